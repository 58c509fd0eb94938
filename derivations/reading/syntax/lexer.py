"""Tokens as letters, words and signs in one spelling each, with fonts applied and layout left out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from derivations.reading.syntax import vocabulary as v
from derivations.reading.syntax.nodes import Gap, Kind, Syntax
from derivations.reading.tokens import Token, Unreadable

_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣᵏᵀ", "0123456789+-()nixkT", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₙᵢⱼₖₘₜₓ", "0123456789+-()nijkmtx", strict=True))
_UNICODE_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}
_COMBINING = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0307": r"\dot", "\u0308": r"\ddot"}
_DIGRAPHS = {"<=": r"\le", ">=": r"\ge", ":=": "=", r"\not=": r"\ne", r"\not\in": r"\notin", r"\perp\perp": r"\perp"}
_PRONOUNCEABLE = re.compile(r"(?=.*[aeiou].*[aeiouy]|.{4,5}$)[A-Z]?(?:[b-df-hj-np-tv-z]{0,3}[aeiouy]{1,2})+[a-z]{0,3}")
_PLAIN_NAME = re.compile("|".join(sorted(v.PLAIN_NAMES, key=lambda name: (-len(name), name))))
_DIFFERENTIALS = re.compile(r"(?:d[xyztuvsr])+")


def lex(tokens: Sequence[Token]) -> list[Syntax]:
    return _Lexer([plain for token in tokens for plain in _respell(token)]).run()


def _respell(token: Token) -> Iterator[Token]:
    """What a character outside ASCII would be in LaTeX."""
    text = token.text
    spelled: Sequence[str]
    if text.isascii() and text not in v.SYNONYMS:
        yield token
        return
    if text in _RAISED or text in _LOWERED or text in _COMBINING or text in v.IGNORED or len(text) == 2:
        spelled = [v.SYNONYMS.get(text, text) if len(text) == 2 else text]
    elif text in v.SYNONYMS:
        spelled = [v.SYNONYMS[text]]
    else:
        plain = unicodedata.normalize("NFKD", text)
        spelled = [v.SYNONYMS.get(char, char) for char in plain]
        name = unicodedata.name(text[0], "")
        if "⁄" in plain:
            top, bottom = plain.split("⁄")
            spelled = [r"\frac", "{", *top, "}", "{", *bottom, "}"]
        elif font := next((font for word, font in _UNICODE_FONTS.items() if word in name.split()), None):
            spelled = [font, "{", *spelled, "}"]
        elif len(plain) > 1 and plain[-1] not in _COMBINING and text.isalpha():
            spelled = [text]
    if spelled == [r"\degree"]:
        spelled = ["^", r"\circ"]
    yield from (Token(part, token.start, token.end) for part in spelled)


_LENGTH = re.compile(r" *-? *[\d.]+ *(?:mu|pt|em|ex|mm)")


class _Lexer:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.position = tokens, 0
        self.out: list[Syntax] = []
        self.gap = Gap.NONE
        self.fonts = [""]  # one for each open brace
        self.next_font: str | None = None  # for the next token or group alone
        self.start: int | None = None  # of the font command that waits for its argument

    def run(self) -> list[Syntax]:
        while self.position < len(self.tokens):
            token = self.tokens[self.position]
            self.position += 1
            if not self._layout(token):
                self._content(token)
        if self.start is not None:
            raise Unreadable("a font command has no argument", self.start, self.tokens[-1].end)
        return self.out

    def _peek(self, ahead: int = 0) -> str:
        place = self.position + ahead
        return self.tokens[place].text if place < len(self.tokens) else ""

    def _emit(self, kind: Kind, text: str, token: Token) -> None:
        start = token.start if self.start is None else self.start
        self.out.append(Syntax(kind, text, (), start, self.tokens[self.position - 1].end, self.gap))
        self.gap, self.next_font, self.start = Gap.NONE, None, None

    def _layout(self, token: Token) -> bool:
        text = token.text
        if text == " ":
            self.gap = max(self.gap, Gap.BLANK)
        elif text in v.SPACES:
            self.gap = Gap.SPACE
        elif text in v.FONTS:
            self.next_font = self.next_font or v.FONTS[text]
            self.start = token.start if self.start is None else self.start
            self.position += self._peek() == "*"
        elif text in v.FONT_SWITCHES:
            self.fonts[-1] = v.FONT_SWITCHES[text]
        elif text in v.SKIPS:
            length = _LENGTH.match("".join(self._peek(k)[:1] for k in range(16)))
            self.position += length.end() if length else 0
        elif text in v.IGNORED_WITH_ARGUMENT:
            self.position += self._peek() == "*"
            self._raw_argument(token)
        else:
            return text in v.IGNORED
        return True

    def _content(self, token: Token) -> None:
        text = token.text
        font = self.fonts[-1] if self.next_font is None else self.next_font
        if text in _RAISED or text in _LOWERED:
            self._unicode_script(token)
        elif text in _COMBINING and self.out:
            letter = self.out.pop()
            self.out += [letter._replace(kind=Kind.SIGN, text=_COMBINING[text]), letter._replace(end=token.end)]
        elif len(text) == 1 and text.isalpha():
            self._letters(token, font)
        elif text in v.LETTERS or (text in ("0", "1") and font in (r"\mathbf", r"\mathbb") and self._stands_alone()):
            plain = font in ("", v.UPRIGHT) or text == r"\top"
            self._emit(Kind.LETTER, text if plain else f"{font}{{{text}}}", token)
        elif text in v.TEXTS:
            self._text(token)
        elif text in (r"\begin", r"\end"):
            self._emit(Kind.SIGN, f"{text}{{{self._raw_argument(token).rstrip('*')}}}", token)
        elif text in v.UNITS:
            self._unit(token)
        elif text[1:] in v.NAMES and text[0] == "\\":
            self._emit(Kind.WORD, text[1:], token)
        else:
            self._sign(token, font)

    def _sign(self, token: Token, font: str) -> None:
        text = token.text
        if text == "{":
            self.fonts.append(font)
        elif text == "}" and len(self.fonts) > 1:
            self.fonts.pop()
        elif text == "." == self._peek() == self._peek(1):
            text = r"\dots"
            while self._peek() == ".":
                self.position += 1
        elif (
            text == "=" and self.out and self.out[-1].text + text in _DIGRAPHS and self.out[-1].kind is Kind.SIGN
        ) or (self.out and len(text) > 1 and self.out[-1].text + text in _DIGRAPHS):
            self.out[-1] = self.out[-1]._replace(text=_DIGRAPHS[self.out[-1].text + text], end=token.end)
            return
        waiting = self.next_font
        self._emit(Kind.OPERATOR if text in v.OPERATORS else Kind.SIGN, text, token)
        if text in ("^", "_") and font != v.UPRIGHT:
            self.next_font = ""  # in \mathbf{x_i} the index is the same i as elsewhere
        elif text in v.ACCENTS:
            self.next_font = waiting

    def _stands_alone(self) -> bool:
        return self.next_font is not None or (self._peek() == "}" and bool(self.out) and self.out[-1].text == "{")

    def _letters(self, first: Token, font: str) -> None:
        """A letter, or the word that it begins."""
        previous = self.out[-1].text if self.out else ""
        alone = self.next_font is not None or previous in ("^", "_", r"\sqrt") or previous in v.ARITIES
        begin = end = self.position - 1
        while end < min(len(self.tokens), begin + 40) and self._continues_word(end, font):
            end += 1
        letters = first.text if alone else "".join(token.text for token in self.tokens[begin:end])
        following = self._peek(len(letters) - 1) if len(letters) > 1 else ""
        word = _word(letters, font, following) if len(letters) > 1 or font or not letters.isascii() else ""
        if word:
            self.position = begin + (len(word) if word != letters else 1 if alone else end - begin)
            self._word(word.replace(r"\_", "_"), first)
        else:
            self._emit(Kind.LETTER, f"{font}{{{first.text}}}" if font not in ("", v.UPRIGHT) else first.text, first)

    def _continues_word(self, place: int, font: str) -> bool:
        text = self.tokens[place].text
        is_letter = len(text) == 1 and text.isalpha() and text not in _RAISED and text not in _LOWERED
        return is_letter or (text == r"\_" and font == v.UPRIGHT)

    def _word(self, word: str, token: Token) -> None:
        if word == "lim":
            self._emit(Kind.OPERATOR, r"\lim", token)
        elif word in ("max", "min") and self.out and self.out[-1].is_a(Kind.WORD, "arg"):
            self.out[-1] = self.out[-1]._replace(text="arg" + word, end=self.tokens[self.position - 1].end)
            self.gap = Gap.NONE
        elif word in v.CONNECTIVES:
            self._emit(Kind.SIGN, v.CONNECTIVES[word], token)
        else:
            self._emit(Kind.TEXT if " " in word else Kind.WORD, word, token)

    def _text(self, token: Token) -> None:
        raw = self._raw_argument(token)
        words = " ".join(raw.split())
        if raw[:1] == " ":
            self.gap = Gap.SPACE
        if not words or words in (",", ";"):
            self.gap = Gap.SPACE
            if words:
                self._emit(Kind.SIGN, words, token)
        elif token.text == r"\textbf" and len(words) == 1 and words.isalpha():
            self._emit(Kind.LETTER, rf"\mathbf{{{words}}}", token)
        elif re.fullmatch(r"[0-9]+(\.[0-9]+)?", words):
            self._emit(Kind.NUMBER, words, token)
        elif words.isalpha() or words in v.CONNECTIVES:
            self._word(words, token)
        else:
            self._emit(Kind.TEXT, f"{{{words}}}" if words[0] == "\\" else words, token)

    def _unit(self, token: Token) -> None:
        arguments = []
        if self._peek() == "[":
            end = next((k for k in range(self.position, len(self.tokens)) if self.tokens[k].text == "]"), self.position)
            arguments.append("".join(inner.text for inner in self.tokens[self.position + 1 : end]))
            self.position = end + 1
        arguments += [self._raw_argument(token) for _ in range(1 if token.text in (r"\unit", r"\si") else 2)]
        self._emit(Kind.OPERATOR, r"\unit " + " ".join(arguments), token)

    def _unicode_script(self, token: Token) -> None:
        table = _RAISED if token.text in _RAISED else _LOWERED
        end = self.position
        while end < len(self.tokens) and self.tokens[end].text in table:
            end += 1
        inner = [part._replace(text=table[part.text]) for part in self.tokens[self.position - 1 : end]]
        opening = [token._replace(text="^" if table is _RAISED else "_"), token._replace(text="{")]
        self.tokens[self.position : end] = [*opening, *inner, inner[-1]._replace(text="}")]

    def _raw_argument(self, command: Token) -> str:
        while self._peek() == " ":
            self.position += 1
        depth, pieces = 0, []
        while text := self._peek():
            self.position += 1
            depth += (text == "{") - (text == "}")
            if text not in ("{", "}") and text not in v.FONT_SWITCHES:
                pieces.append(" " if text in v.SPACES else "_" if text == r"\_" else text)
            if depth == 0:
                return "".join(pieces)
        raise Unreadable(f"the argument of {command.text} is missing or never closed", command.start, command.end)


def _word(letters: str, font: str, following: str) -> str:
    """The start of a row of letters that is one name, or "" if the first is a letter by itself."""
    if font == v.UPRIGHT:
        return "d" if _DIFFERENTIALS.fullmatch(letters) else ("" if re.fullmatch("[xyztuvsr]d.*", letters) else letters)
    if not letters.isascii():
        return letters if not letters[0].isascii() else ""
    if (known := _PLAIN_NAME.match(letters)) and len(letters) <= len(known[0]) + 1:
        if following in ("(", "[", r"\left") and known[0] == letters:
            return letters
        if len(known[0]) > 2 and known[0].islower() and known[0] not in ("var", "det", "deg", "inf", "hom", "ker"):
            return known[0]
    is_product = (
        list(letters) == sorted(letters) or _DIFFERENTIALS.fullmatch(letters[-2:]) or _PLAIN_NAME.match(letters, 1)
    )
    long_enough = len(letters) > 4 or (len(letters) == 4 and following == "(")
    return letters if long_enough and not is_product and _PRONOUNCEABLE.fullmatch(letters) else ""
