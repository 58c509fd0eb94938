"""A file's text, with everything else that reading it needs."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

from derivations.errors import DerivationsError
from derivations.limits import FILE_BYTES
from derivations.results import Problem

FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd", ".rmarkdown", ".jmd", ".mdx"), "markdown"),
    **dict.fromkeys((".tex", ".ltx", ".latex"), "latex"),
    ".txt": "text",
    ".ipynb": "notebook",
}
# Documents that a search names, though it cannot read them.
UNREAD_FORMATS = {
    **dict.fromkeys((".adoc", ".asciidoc"), "AsciiDoc"),
    **dict.fromkeys((".rnw", ".rtex"), "Sweave"),
    **dict.fromkeys((".texi", ".texinfo"), "Texinfo"),
    **dict.fromkeys((".wiki", ".mediawiki"), "MediaWiki"),
    **dict.fromkeys((".rst", ".rest"), "reStructuredText"),
    ".org": "Org",
    ".typ": "Typst",
    ".ptx": "PreTeXt",
    ".lyx": "LyX",
    ".tm": "TeXmacs",
    ".docx": "Word",
    ".odt": "OpenDocument",
}
type Imports = tuple[tuple[int, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Source:
    """`imports` are definitions from other files, each batch with the offset in the normalised text where it starts."""

    path: str
    text: str
    imports: Imports = ()
    problems: tuple[Problem, ...] = ()

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii((self.path, self.text, self.imports, self.problems)).encode()).hexdigest()


class UnusableFile(DerivationsError):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def format_of(path: str) -> str:
    """A file that is named outright is plain text unless its suffix says otherwise."""
    suffix = Path(path).suffix.lower()
    return "latex" if suffix in (".sty", ".cls") else FORMATS.get(suffix, "text")


def is_markup(path: str | Path) -> bool:
    """Whether its suffix shows a file to be somebody's document, which that of plain text does not."""
    return format_of(str(path)) != "text" or Path(path).suffix.lower() in UNREAD_FORMATS


def read_text(path: Path, encoding: str) -> str:
    """As saved, but for a byte-order mark and the kind of line ending."""
    try:
        if (size := path.stat().st_size) > FILE_BYTES:
            raise UnusableFile(f"has {size / 10**6:,.0f} MB, past the limit of {FILE_BYTES // 10**6} MB for a file")
        with path.open("rb") as file:
            data = file.read(-1 if path.is_file() else FILE_BYTES + 1)  # a pipe or a device may never end
        if len(data) > FILE_BYTES:
            raise UnusableFile(f"is past the limit of {FILE_BYTES // 10**6} MB for a file")
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except OSError as error:
        raise UnusableFile(f"cannot be opened: {error.strerror or error}") from error
    except UnicodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else None
        name = encoding.removesuffix("-sig").upper()
        raise UnusableFile(
            f"is not {name} text; unless it is binary, name its encoding with --encoding", line
        ) from error
    except (LookupError, ValueError) as error:
        raise UnusableFile(f"cannot be opened: {error}") from error
    if "\0" in text:
        raise UnusableFile("holds NUL bytes: it is binary, or text whose encoding must be named with --encoding")
    return text.removeprefix("\ufeff")
