"""From paths to documents: find the files, load each with the macros that it inherits, and read it."""

from derivations.reading.formats.finding import Collection, collect
from derivations.reading.formats.ignoring import Patterns
from derivations.reading.formats.locations import Locator
from derivations.reading.formats.project import Project
from derivations.reading.formats.readers import read_document
from derivations.reading.formats.source import FORMATS, Source, is_markup
from derivations.reading.mathematics import read_mathematics

__all__ = [
    "FORMATS",
    "Collection",
    "Locator",
    "Patterns",
    "Project",
    "Source",
    "collect",
    "is_markup",
    "read_document",
    "read_mathematics",
]
