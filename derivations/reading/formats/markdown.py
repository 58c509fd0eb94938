"""Markdown in its common dialects, and plain text: what stands within a line.

One pass over the text finds everything with its offset, which a CommonMark parser does not give for inline elements.
"""

import html
import re

from derivations.reading.document import Code
from derivations.reading.formats.configuration import define_configured
from derivations.reading.formats.delimiters import looks_unclosed
from derivations.reading.formats.markdown_blocks import BlockScanner
from derivations.reading.formats.scanner import DISPLAYS, blank
from derivations.reading.macros import DEFINERS
from derivations.reading.mathematics import read_directive, without_comments
from derivations.reading.stream import named

_MARK = re.compile(
    r"[\n$`<]|\\(?:begin ?\{([^{}\n]{1,40})\}|\\[(\[]|[A-Za-z]+|[^\n])|\]\(|\{(?:%|/\*|math\}`|eq\}`)|:(?:math|eqref):`"
    r"|~~(?=[^\s~])[^~\n]{1,500}(?<=\S)~~|@eq-[\w-]+|https?://[!#-&*-;=?-Z_a-z~]+"
)
_TAG = re.compile(r"</?([A-Za-z][\w.-]*)(?:\s(?:[^<>\"]|\"[^\"]{0,2000}\"){0,500})?/?>")
_HTML = named(
    "a b i u p br hr em strong div span img sub sup ul ol li table thead tbody tr td th center font details summary"
    " figure figcaption blockquote small iframe video source h1 h2 h3 h4 h5 h6"
)
_LINK_TARGET = re.compile(r"\]\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?: \"[^\"\n]{0,200}\")?\)")
_LIQUID = re.compile(r"\{%-?\s*(\w+)[^%\n]{0,200}%\}")
_TICKS = re.compile("`+")
_EMPHASIS = re.compile(r"\*+(?=\S)|(?<=\S)\*+|(?<!\w)_+(?=\S)|(?<=\S)_+(?!\w)|~~|!?\[(?!\^)|\A\*+|\*+\Z")
_MATHEMATICAL = re.compile(r"[\\^_=<>+]|\A\s*[A-Za-z]\s*\Z|\n")
_LABEL = re.compile(r"[ \t]*(?:\{#([\w:.-]+)[^}\n]*\}|\(([A-Za-z][\w:.-]*)\)(?=[ \t]*\n))|\s{0,3}:eqlabel:`([^`\n]+)`")
_SINGLE_DOLLARS = re.compile(r"(?<![$\\])\$[^\s$\d][^$\n]{0,200}\$(?!\$)")
_ESCAPED = re.compile(r"\\\\|\\[_*]|&(?:lt|gt|amp|nbsp);|<br ?/?>|<!--(?:(?!-->).){0,500}-->", re.DOTALL)
_DOUBLED = re.compile(r"\\\\(?:\\\\|(?=\S))")
_COMMENTS = re.compile(r"(?<!\\)%+(.*)|<!--(.{0,500}?)-->")


class MarkdownScanner(BlockScanner):
    doubled = False  # backslashes are typed twice in the formula being read, to get them past Markdown
    kramdown: bool | None = None

    def scan(self) -> None:
        position = self.line(self.front_matter())
        while match := _MARK.search(self.visible, position):
            position = self._mark(match)
        self.close_blocks(len(self.text))

    def plain(self, prose: str) -> str:
        return html.unescape(_EMPHASIS.sub("", prose))

    def _mark(self, match: re.Match[str]) -> int:
        mark, (start, end) = match[0], match.span()
        if mark == "\n":
            return self.line(end)
        if mark == "$":
            return self._dollar(start)
        if mark[0] == "\\":
            return self._backslash(match)
        if mark[0] == "~":  # struck out
            return self.replace(start, end)
        if mark[-1] == "`":
            return self._code_span(start, end - 1)
        if mark == "<":
            return self._html(start)
        if mark == "](":
            target = _LINK_TARGET.match(self.visible, start)
            return self.replace(start, target.end()) if target else end
        if mark[0] == "@":
            return self.cite(start, end)
        if mark == "{/*":
            return self._comment(start, end, r"\*/\}")
        return self._liquid(start) if mark == "{%" else end

    def _dollar(self, start: int) -> int:
        if self.visible.startswith("$`", start):
            closer = self.extents.search(r"`\$|\n\n", start + 2)
            if closer and closer[0] == "`$" and "`" not in self.visible[start + 2 : closer.start()]:
                return self.formula((start, closer.end()), (start + 2, closer.start()), False)
        end = self.dollar(start)
        if end > start + 4 and self.visible.startswith("$$", start) and (label := _LABEL.match(self.visible, end)):
            self.label_last(label[label.lastindex or 0])
            return self.replace(end, label.end())
        return end

    def is_display(self, start: int, end: int) -> bool:
        """In kramdown, which has no single dollars, double ones among words are inline."""
        if self.kramdown is None:
            self.kramdown = _SINGLE_DOLLARS.search(self.visible) is None
        if not self.kramdown or "\n" in self.visible[start:end]:
            return True
        before = self.visible[max(start - 40, 0) : start].rpartition("\n")[2]
        after = _LABEL.sub("", self.visible[end : end + 80]).partition("\n")[0]
        return re.search(r"[^\W\d_]{2}", f"{before} {after}") is None

    def formula_text(self, start: int, end: int) -> str:
        latex = self.visible[start:end]
        if self.quoted and "\n" in latex:
            latex = re.sub(rf"(?<=\n)(?:[ \t]*>){{1,{self.quoted}}}", lambda quote: blank(quote[0]), latex)
        if "derivations" in latex:
            for comment in _COMMENTS.finditer(self.visible, start, end):
                inside = comment.span(comment.lastindex or 0)
                if directive := read_directive(self.text, comment.span(), inside, self.macros):
                    self.elements.append(directive)
        if self.doubled or (r"\\{" in latex and r"\\}" in latex):
            latex = _DOUBLED.sub(lambda slashes: "  \\\\" if len(slashes[0]) == 4 else " \\", latex)
        return without_comments(_ESCAPED.sub(_unescape, latex))

    def _backslash(self, match: re.Match[str]) -> int:
        mark, (start, end) = match[0], match.span()
        if match[1]:
            return self.display_environment(start, match[1]) if match[1].rstrip("*") in DISPLAYS else end
        if mark[-1] in "([":
            return self._bracket(start, mark)
        if mark in DEFINERS:
            return self.definition(start, end)
        if mark in (r"\eqref", r"\ref") and (label := self.extents.group(end)):
            return self.cite(start, label[1])
        return end if mark[1].isalpha() else self.replace(start, end, mark[1])

    def _bracket(self, start: int, opener: str) -> int:
        r"""Markdown also escapes plain brackets this way, as in \[1\]."""
        end, closer = start + len(opener), self.bracket_end(start, opener)
        if closer is None and looks_unclosed(self.visible, end, opener[-1] == "["):
            return self.unclosed(start, opener)
        if closer is None or (opener[-1] == "[" and not _MATHEMATICAL.search(self.visible[end:closer])):
            return self.replace(start, end, "(")
        self.doubled = len(opener) == 3
        end = self.formula((start, closer + len(opener)), (end, closer), opener[-1] == "[")
        self.doubled = False
        return end

    def _code_span(self, start: int, ticks: int) -> int:
        """`start` to `ticks` is a role of MyST or Sphinx, if there is one."""
        run = _TICKS.match(self.visible, ticks)
        inside = run.end() if run else ticks + 1
        closer = self.extents.search(rf"(?<!`)`{{{inside - ticks}}}(?!`)|\n[ \t]*\n", inside)
        if (
            closer is None
            or closer[0][0] != "`"
            or (self.dialect == "text" and "'" in self.text[inside : closer.end()])
        ):
            return inside
        role, content = self.visible[start:ticks].strip("{}:"), self.visible[inside : closer.start()]
        if role == "math":
            return self.formula((start, closer.end()), (inside, closer.start()), False)
        return self.cite(start, closer.end()) if role else self.replace(start, closer.end(), content)

    def _comment(self, start: int, inside: int, closing: str) -> int:
        closer = self.extents.search(closing, inside)
        if closer is None:
            self.complaints.append((start, "this comment is not closed, so what follows is audited as text"))
            return inside
        return self.comment((start, closer.end()), (inside, closer.start()))

    def _html(self, start: int) -> int:
        if self.visible.startswith("<!--", start):
            return self._comment(start, start + 4, "-->")
        tag = _TAG.match(self.visible, start)
        name = tag[1].lower() if tag else ""
        if tag and name in ("pre", "code", "script", "style", "kbd", "svg", "del", "s") and tag[0][1] != "/":
            closer = self.extents.search(rf"(?i)</{name}\s*>", tag.end())
            return self._raw_element(tag, closer) if closer else tag.end()
        if tag and (name in _HTML or (tag[1][0].isupper() and len(name) > 2)) and "$$" not in tag[0]:
            return self.replace(start, tag.end(), " " if name in ("br", "td", "p", "li") else "")
        return start + 1

    def _raw_element(self, tag: re.Match[str], closer: re.Match[str]) -> int:
        span, inside = (tag.start(), closer.end()), (tag.end(), closer.start())
        if "math/tex" in tag[0]:
            return self.formula(span, inside, "display" in tag[0])
        if tag[1].lower() == "pre":
            return self.emit(Code(*span, self.text[inside[0] : inside[1]]))
        if tag[1].lower() == "script":
            define_configured(self.text[inside[0] : inside[1]], self.macros)
        return self.replace(*span)

    def _liquid(self, start: int) -> int:
        tag = _LIQUID.match(self.visible, start)
        if tag is None:
            return start + 2
        hides = tag[1] in ("comment", "highlight")
        closer = self.extents.search(rf"\{{%-?\s*end{tag[1]}\s*-?%\}}", tag.end()) if hides else None
        return self.comment((start, closer.end()), (tag.end(), closer.start())) if closer else self.replace(*tag.span())


def _unescape(match: re.Match[str]) -> str:
    """What Markdown would hand to the typesetter, padded to the length that was typed."""
    mark = match[0]
    if mark[0] == "<":
        return blank(mark)
    return mark if mark == "\\\\" else (mark[1] if mark[0] == "\\" else html.unescape(mark)).ljust(len(mark))
