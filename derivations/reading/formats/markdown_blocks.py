"""Markdown's blocks: front matter, fences, headings, quotes, lists, and the lead-ins of theorems and proofs."""

import re
from dataclasses import replace

from derivations.reading.document import Code, Mathematics
from derivations.reading.formats.blocks import kind_of, kind_of_lead_in
from derivations.reading.formats.configuration import define_configured
from derivations.reading.formats.scanner import Scanner
from derivations.reading.macros import Macros, define_all

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w\"'#-][^\n]*[:=]|#)")
_TITLE = re.compile(r"^title\s*[:=]\s*[\"']?(.*?)[\"']?$", re.MULTILINE)
_PREFIX = re.compile(
    r"(?P<quote>(?:[ \t]{0,8}>[ ]?)*)(?P<indent>[ \t]*)(?P<item>(?:[-*+•]|\d{1,3}[.)])[ \t]+(?![-*] *[-*]))?"
)
_BLOCK = re.compile(
    r"(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}|:{3,})[ \t]*(?P<info>.*)|(?P<hashes>#{1,6})[ \t\u3000]+(?P<title>.*)"
    r"|(?P<rule>={3,}|-{3,})[ \t]*$|(?:!!!|\?\?\?\+?|===) +(?P<admonition>\S.*)|(?P<remark>%.*|\[(?://|comment)\]: .*)"
    r"|(?:\*\*|__|[*_【]|<(?:b|strong)>)(?P<lead>[^\W\d_][^*_【】<\n]{0,80})(?:[*_】<$]|$)"
    r"|(?P<bare>[^\W\d_]{1,14}) ?[\d.]{0,8}(?: ?\([^()\n]{0,60}\))?(?:：|[.:](?=\s|[^\x00-\x7f]))",
    re.MULTILINE,
)
_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:.*\n)*")
_LABEL_OPTION = re.compile(r":(?:label|name): *(\S+)")
_CONTAINERS = re.compile(
    r"\{(?:prf:\w+|note|tip|hint|warning|important|caution|attention|danger|error|seealso|admonition|dropdown|margin"
    r"|sidebar|toggle|card|grid\S*|tab\S*|div|exercise\S*|solution\S*|proof|theorem|epigraph|topic|list-table|figure)\}"
)


class BlockScanner(Scanner):
    """`dialect` is "markdown", or "text" or "mdx", in which indentation does not make code."""

    def __init__(self, text: str, macros: Macros, dialect: str = "markdown") -> None:
        super().__init__(text, text, macros)
        self.dialect = dialect
        self.quoted = 0  # the depth of quotation on this line
        self.after_blank = True
        self.items: list[tuple[int, int, str | None]] = []  # open by indentation: the marker's, the content's, kind
        self.fences: list[tuple[str, str | None]] = []  # open containers: the fence, and the kind of block
        self.lead_in: str | None = None

    def front_matter(self) -> int:
        opener = _FRONT_MATTER.match(self.text)
        closer = opener and self.extents.search(rf"\n(?:{re.escape(opener[1])}|\.\.\.)[ \t]*(?:\n|\Z)", opener.end())
        if not opener or not closer or "$$\n" in self.text[: closer.start()].replace("|\n", "").partition("\n\n")[2]:
            return 0
        settings = self.text[opener.end() : closer.start()]
        define_configured(settings, self.macros)
        title = _TITLE.search(settings)
        return self.heading(0, closer.end(), 1, title[1]) if title else self.replace(0, closer.end())

    def line(self, start: int) -> int:
        """Read what only the start of a line can hold."""
        prefix = _PREFIX.match(self.text, start)
        assert prefix is not None  # every part of it is optional
        after_blank, position = self.after_blank, prefix.end()
        self.after_blank = self.text[position : position + 1] in ("\n", "")
        self.quoted = prefix["quote"].count(">")
        if self.after_blank:
            return self.replace(start, position) if position > start else position
        indent = len(prefix["indent"].expandtabs(4))
        if after_blank and self.dialect == "markdown" and indent >= self._code_indent():
            return self._indented_code(start, prefix["quote"])
        if prefix["item"] or after_blank:
            self._close_items(start, indent)
        if prefix["item"]:
            self.items.append((indent, indent + len(prefix["item"]), "item"))
            self.boundary(start, position, "item", True)
        elif self.quoted:
            self.replace(start, position)
        block = _BLOCK.match(self.text, position)
        return self._block(block, indent, after_blank) if block else position

    def _code_indent(self) -> int:
        if self.items:
            return max(self.items[-1][1], self.items[-1][0] + 4) + 4
        return 1000 if self.fences else 4

    def _indented_code(self, start: int, quote: str) -> int:
        closer = self.extents.search(rf"\n(?!{re.escape(quote)}(?: {{{self._code_indent()}}}|\t)|[ \t]*\n)", start)
        end = closer.start() if closer else len(self.text)
        return self.emit(Code(start, end, self.text[start:end]))

    def _close_items(self, position: int, indent: int) -> None:
        while self.items and indent <= self.items[-1][0]:
            if kind := self.items.pop()[2]:
                self.boundary(position, position, kind, False)

    def _close_lead_in(self, position: int) -> None:
        if self.lead_in:
            self.boundary(position, position, self.lead_in, False)
        self.lead_in = None

    def close_blocks(self, position: int) -> None:
        self._close_items(position, 0)
        self._close_lead_in(position)

    def _block(self, block: re.Match[str], indent: int, after_blank: bool) -> int:
        start, end = block.span()
        if block["fence"]:
            return self._fence(block)
        if block["hashes"]:
            self.close_blocks(start)
            return self.heading(start, end, len(block["hashes"]), self._title(block["title"]))
        if block["rule"]:
            return self.replace(start, end, "\n") if after_blank else self._underlined_heading(block)
        if block["admonition"]:
            kind = kind_of(block["admonition"])
            self.items.append((indent, indent + 4, kind))
            return self.boundary(start, block.start("admonition"), kind, True) if kind else block.start("admonition")
        if block["remark"]:
            marks = re.match(r"%+|\S+ (?:#|<>) [(\"]|", block[0])
            return self.comment((start, end), (start + len(marks[0] if marks else ""), end - (block[0][0] == "[")))
        title = block["lead"] or block["bare"]
        if (block["lead"] or after_blank) and not self.items and (kind := kind_of_lead_in(title)):
            self._close_lead_in(start)
            self.lead_in = kind
            self.boundary(start, start, kind, True)
        return start

    def _title(self, title: str) -> str:
        return self.plain(re.sub(r"\{#[^{}]*\}|\]\([^()]*\)|<[^<>]*>|[$`]", "", title).rstrip("# "))

    def _underlined_heading(self, rule: re.Match[str]) -> int:
        start = self.text.rfind("\n", 0, max(rule.start() - 1, 0)) + 1
        if start < self._claimed or self.items:
            return self.replace(*rule.span())
        self.close_blocks(start)
        return self.heading(start, rule.end(), 1 + (rule[0][0] == "-"), self._title(self.text[start : rule.start()]))

    def _fence(self, opener: re.Match[str]) -> int:
        fence, info, (start, end) = opener["fence"], opener["info"].strip(), opener.span()
        if not info and self.fences and fence.startswith(self.fences[-1][0]):
            kind = self.fences.pop()[1]
            return self.boundary(start, end, kind, False) if kind else self.replace(start, end, "\n")
        is_mathematics = re.match(r"\{?(?:math|katex)\b", info) is not None
        if _CONTAINERS.match(info) or (fence[0] == ":" and not is_mathematics and not info.startswith("{code")):
            kinds = (kind_of(word) for word in re.findall(r"[^\W\d_]+", info.replace("prf:", ""))[:3])
            self.fences.append((fence, kind := next(filter(None, kinds), None)))
            return self.boundary(start, end, kind, True) if kind else self.replace(start, end, "\n")
        if self.dialect == "text" and not info and fence[0] == "~":
            return end
        closer = self.extents.search(rf"\n[ \t>]*{fence[0]}{{{len(fence)},}}[ \t]*(?=\n|\Z)", end)
        if closer is None:
            self.complaints.append((start, f"{fence} is not closed, so the rest is read as code and not audited"))
        inside, end = (end, closer.start() if closer else len(self.text)), closer.end() if closer else len(self.text)
        if is_mathematics and closer:
            return self._math_fence((start, end), inside)
        if info in ("{=latex}", "{=tex}"):
            define_all(self.text[inside[0] : inside[1]], self.macros)
        return self.emit(Code(start, end, self.text[inside[0] + 1 : inside[1]]))

    def _math_fence(self, span: tuple[int, int], inside: tuple[int, int]) -> int:
        options = _OPTIONS.match(self.text, inside[0] + 1, max(inside[1], inside[0] + 1))
        start = options.end() if options and options[0] else inside[0]
        dollars = re.compile(r"\s*\$\$(.*)\$\$\s*", re.DOTALL).fullmatch(self.text, start, inside[1])
        self.formula(span, dollars.span(1) if dollars else (start, inside[1]), True)
        if label := _LABEL_OPTION.search(self.text, inside[0], start):
            self.label_last(label[1])
        return span[1]

    def label_last(self, label: str) -> None:
        """Give a label that stands outside a formula to its chains."""
        last = self.elements[-1]
        if isinstance(last, Mathematics):
            chains = tuple(replace(chain, labels=(*chain.labels, label)) for chain in last.chains)
            self.elements[-1] = replace(last, chains=chains)
