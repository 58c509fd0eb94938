r"""The author's macros outside formulas: aliases such as \be … \ee, wrappers of mathematics, and abbreviations."""

import re
from collections.abc import Sequence

from derivations.limits import FORMULA_CHARACTERS
from derivations.reading.chains.words import words_of
from derivations.reading.formats.scanner import DISPLAYS, Scanner
from derivations.reading.macros import Macro, Macros, expand
from derivations.reading.macros.definitions import Parameter
from derivations.reading.mathematics import mathematics_of
from derivations.reading.stream import Stream, spell
from derivations.reading.tokens import Token, Unreadable, tokenize

_NAMES = "|".join(sorted(DISPLAYS))
_OPENS = re.compile(rf"\\begin\{{(?:{_NAMES})\*?\}}|\\(?:{_NAMES})(?![A-Za-z])|(?<!\\)\\[\[(]|(?<!\\)\$|\\ensuremath")
_CLOSES = re.compile(rf"\\end\{{(?:{_NAMES})\*?\}}|\\end(?:{_NAMES})(?![A-Za-z])|\\[\])]|\$\$")
_ENSURE, _ENSURED = r"\@ensure", r"\@ensured"  # the ends of \ensuremath, which do nothing inside a formula
_CLOSER = {_ENSURE: _ENSURED, "$": "$", r"\[": r"\]", r"\(": r"\)"}
_DEEPEST_ALIAS = 4
# Inside an environment's definition, \align and \endalign stand for its \begin and \end.
_BARE_FORMS = {
    f"\\{prefix}{name}": Macro((f"\\{command}", "{", *name, "}"))
    for name in ("equation", "align", "gather", "multline", "eqnarray")
    for prefix, command in (("", "begin"), ("end", "end"))
}


class Calls:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.macros = scanner, scanner.macros
        self._texts: dict[Macro, str] = {}
        self._closers: tuple[int, str] = (-1, "")

    def _text(self, macro: Macro, depth: int = 0) -> str:
        """A macro's body, with those of the author's other macros in place of their names."""
        if macro not in self._texts:
            pieces = []
            for part in macro.body:
                nested = isinstance(part, str) and depth < _DEEPEST_ALIAS and self.macros.is_authors(part)
                inner = self.macros.commands.get(part) if nested and isinstance(part, str) else None
                pieces.append(Token(self._text(inner, depth + 1) if inner else str(part), 0, 0))
            self._texts[macro] = spell(pieces)[:1000]
        return self._texts[macro]

    def _closing_aliases(self) -> str:
        """A pattern for whatever may end a display."""
        if self._closers[0] != len(self.macros.commands):
            texts = {n: self._text(m) for n, m in self.macros.commands.items() if self.macros.is_authors(n)}
            names = [n for n, text in texts.items() if _CLOSES.search(text) and not _OPENS.search(text.strip("$"))]
            names = [n for n in names if not re.search("split|ed}|cases", texts[n])]
            pattern = "".join(rf"{re.escape(name)}(?![A-Za-z])|" for name in names if not name.startswith(r"\end{"))
            self._closers = (len(self.macros.commands), pattern)
        return self._closers[1]

    def display(self, start: int, end: int, name: str) -> int:
        """An environment, which an alias may close."""
        scanner = self.scanner
        if start not in scanner.extents.environments and (aliases := self._closing_aliases()):
            closer = scanner.extents.search(aliases + rf"\\begin\{{{re.escape(name)}\}}", end)
            if closer and not closer[0].startswith(r"\begin"):
                return self._expand_call(start, self._after_closer(closer))
        return scanner.display_environment(start, name)

    def read(self, name: str, start: int, end: int) -> int | None:
        """Where to go on after the call, or None if it is to be read like a command that nobody defined."""
        scanner, macro = self.scanner, self.macros.commands.get(name)
        if macro is None or name.startswith(r"\end{"):
            return None
        text = r"\ensuremath" if name == r"\ensuremath" else self._text(macro)
        opener = _OPENS.search(text)
        if name.startswith(r"\begin{"):
            closing = self.macros.commands.get(name.replace("begin", "end", 1))
            if not (opener and closing and _CLOSES.search(self._text(closing))):
                return None
            after = scanner.extents.environments.get(start)
            return scanner.unclosed(start, name) if after is None else self._expand_call(start, after)
        after = self._after_arguments(macro, end)
        if opener and opener[0] != r"\ensuremath" and _is_left_open(text, opener):
            return self._read_to_closer(name, opener[0], start, after)
        if re.search(r"ref\{0\}", text) and scanner.extents.group(end):
            return scanner.cite(start, after)
        if opener or (not macro.parameters and re.fullmatch(r"(?:[\w\s.,'-]|\\xspace|\\ )+", text)):
            return self._expand_call(start, after)
        if macro.parameters and not any(isinstance(part, int) for part in macro.body):
            return scanner.replace(start, after)
        return None

    def _read_to_closer(self, name: str, opener: str, start: int, end: int) -> int:
        again = rf"{re.escape(name)}(?![A-Za-z])|"
        closer = self.scanner.extents.search(self._closing_aliases() + again + _closer_of(opener), end)
        if closer is None or (closer[0] == name and opener != "$"):
            return self.scanner.unclosed(start, name)
        return self._expand_call(start, self._after_closer(closer))

    def _after_closer(self, closer: re.Match[str]) -> int:
        alias = self.macros.commands.get(closer[0])
        return self._after_arguments(alias, closer.end()) if alias else closer.end()

    def _after_arguments(self, macro: Macro, position: int) -> int:
        extents = self.scanner.extents
        for parameter in macro.parameters:
            if parameter.kind == "until":
                mark = extents.search(r"\s*".join(map(re.escape, parameter.marks)), position)
                position = mark.end() if mark else position
            elif parameter == Parameter() or parameter.marks[0] == "{":
                bare = re.compile(r" *(?:\\[A-Za-z]+|\w)").match(extents.text, position)
                group = extents.group(position)
                position = group[1] if group else bare.end() if bare and parameter == Parameter() else position
            else:
                position = extents.after_option(position)
        return position

    def _expand_call(self, start: int, end: int) -> int:
        scanner = self.scanner
        if end - start > FORMULA_CHARACTERS:
            return scanner.formula((start, end), (start, end), True)
        dollars = {r"\ensuremath": Macro((_ENSURE, 0, _ENSURED), (Parameter(),))}
        macros = Macros({**_BARE_FORMS, **self.macros.commands, **dollars})
        try:
            stretches = _split(expand(tokenize(scanner.visible[start:end], start), macros))
            formulas = [
                mathematics_of(
                    [t for t in tokens if t.text not in (_ENSURE, _ENSURED)], (start, end), display, scanner.text
                )
                for tokens, display in stretches
                if display is not None
            ]
        except Unreadable:
            return scanner.formula((start, end), (start, end), True)
        if not formulas:
            return scanner.replace(start, end, " ".join(words_of(tokens) for tokens, _ in stretches))
        for mathematics in formulas:
            scanner.emit_mathematics(mathematics)
        return end


def _is_left_open(text: str, opener: re.Match[str]) -> bool:
    if opener[0] == "$":
        return text.strip() in ("$", "$$")
    return not re.search(_closer_of(opener[0]), text)


def _closer_of(opener: str) -> str:
    if opener in _CLOSER:
        return r"\$\$?" if opener == "$" else re.escape(_CLOSER[opener])
    return re.escape(opener.replace("begin", "end", 1) if "{" in opener else r"\end" + opener[1:])


def _split(tokens: Sequence[Token]) -> list[tuple[list[Token], bool | None]]:
    """Stretches of words (None), inline mathematics (False) and displayed mathematics (True)."""
    stream = Stream(tokens)
    stretches: list[tuple[list[Token], bool | None]] = [([], None)]
    while stream.rest:
        token = stream.pop()
        if token.text in _CLOSER:
            doubled = token.text == "$" and stream.take("$") is not None
            inside = stream.until(["$", "$"]) if doubled else stream.enclosed(token.text, _CLOSER[token.text])
            stretches += [(inside or [], doubled or token.text == r"\["), ([], None)]
        elif token.text == r"\begin" and spell(name := stream.unit()).strip("{*}") in DISPLAYS:
            inside = stream.enclosed(r"\begin", r"\end")
            stretches += [([token, *name, *inside, token._replace(text=r"\end"), *stream.unit()], True), ([], None)]
        else:
            stretches[-1][0].append(token)
    return stretches
