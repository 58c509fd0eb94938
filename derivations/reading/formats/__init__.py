"""From paths to documents: find the files, load each with the macros that it inherits, and read it."""

from derivations.reading.formats.finding import find_documents
from derivations.reading.formats.project import Project
from derivations.reading.formats.readers import read_document
from derivations.reading.formats.source import Source
from derivations.reading.mathematics import read_mathematics

__all__ = ["Project", "Source", "find_documents", "read_document", "read_mathematics"]
