r"""What \newcommand, \def and their kin define."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from derivations.reading.stream import Stream, named, spell
from derivations.reading.tokens import Token, tokenize

type Body = tuple[str | int, ...]  # tokens, and the places of arguments, counted from 0


class Parameter(NamedTuple):
    """`marks` are the two brackets of an optional or required argument, a flag, or the tokens that end it."""

    kind: Literal["plain", "optional", "required", "flag", "until"] = "plain"
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (r"\NoValue",)


class Macro(NamedTuple):
    body: Body
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # tokens that must follow the name
    final: bool = False  # \let to a command of LaTeX's own, which a later definition of that command does not change


@dataclass
class Macros:
    r"""An environment is the two commands `\begin{name}` and `\end{name}`."""

    commands: dict[str, Macro] = field(default_factory=dict)
    theorems: dict[str, str] = field(default_factory=dict)  # environment: its printed title
    standard: dict[str, Macro] = field(default_factory=dict)  # the commands before the author defined any

    def is_authors(self, name: str) -> bool:
        return self.commands.get(name) is not self.standard.get(name)

    def set(self, name: str, macro: Macro) -> None:
        is_bracket = name in _DELIMITERS and any(_SIZE.match(str(part)) for part in macro.body[:1])
        if name.startswith("\\") and (name not in _RESTYLED or is_bracket):
            self.commands[name] = macro


# Authors redefine these for their looks, with TeX programs that we could not follow, and never for their meaning.
_RESTYLED = named(
    r"\left \right \frac \sqrt \sum \prod \int \lim \begin \end \label \tag \ref \eqref \item \[ \] \( \) \\ \quad"
    r" \qquad \text \part \chapter \section \subsection \subsubsection \paragraph \begin{equation} \end{equation}"
    r" \begin{align} \end{align} \begin{eqnarray} \end{eqnarray} \begin{cases} \end{cases} \begin{pmatrix}"
    r" \end{pmatrix} \begin{bmatrix} \end{bmatrix}"
)
_DELIMITERS = named(r"\( \) \[ \]")  # which some authors give up, to have short names for \left( and its kin
_SIZE = re.compile(r"\\(?:left|right|[bB]ig)")
_TOKEN = re.compile(r"\\[A-Za-z@]+|\\.|\s+|.", re.DOTALL)  # as in a package, @ is a letter
_DIGITS = frozenset("123456789")


def _texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _body(tokens: Iterable[Token]) -> Body:
    body: list[str | int] = []
    after_hash = False
    for text in _texts(tokens):
        if after_hash:
            body.append(int(text) - 1 if text in _DIGITS else text)
        elif text != "#":
            body.append(text)
        after_hash = text == "#" and not after_hash
    return tuple(body)


def _counted_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = spell(stream.optional() or ())
    parameters = [Parameter()] * (int(count) if count in _DIGITS else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = Parameter("optional", ("[", "]"), _texts(default))
    return tuple(parameters)


def _specified_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """The argument specification of xparse. A kind that we do not know makes a macro that never matches."""
    letters, parameters = Stream(stream.argument()), []
    while letter := letters.name():
        if letter in "+!":
            continue
        kind = letter.lower()
        marks = {"o": ("[", "]"), "g": ("{", "}"), "s": ("*",)}.get(kind, ())
        marks += tuple(letters.name() or "{" for _ in range({"d": 2, "r": 2, "t": 1}.get(kind, 0)))
        default = _texts(letters.argument()) if letter.isupper() else Parameter().default
        if kind == "m":
            parameters.append(Parameter())
        elif kind in ("s", "t"):
            parameters.append(Parameter("flag", marks))
        elif kind in ("o", "g", "d"):
            parameters.append(Parameter("optional", marks, default))
        else:
            parameters.append(Parameter("required", marks or (r"\NoValue", "")))
    return tuple(parameters)


type Signature = Callable[[Stream], tuple[Parameter, ...]]


def _command(stream: Stream, macros: Macros, signature: Signature, provide: bool = False) -> None:
    stream.take("*")
    name = stream.name()
    parameters = signature(stream)
    body = _body(stream.argument())
    if not (provide and macros.is_authors(name)):
        macros.set(name, Macro(body, parameters))


def _environment(stream: Stream, macros: Macros, signature: Signature) -> None:
    stream.take("*")
    name = stream.name()
    parameters = signature(stream)
    macros.set(rf"\begin{{{name}}}", Macro(_body(stream.argument()), parameters))
    macros.set(rf"\end{{{name}}}", Macro(_body(stream.argument())))


def _def(stream: Stream, macros: Macros) -> None:
    name = stream.name()
    pattern = []
    while stream.rest and stream.rest[-1].text != "{":
        pattern.append(stream.pop())
    pieces: list[list[str]] = [[]]
    for part in _body(pattern):
        if isinstance(part, int):
            pieces.append([])
        elif part != " ":
            pieces[-1].append(part)
    parameters = tuple(Parameter("until", tuple(marks)) if marks else Parameter() for marks in pieces[1:])
    macros.set(name, Macro(_body(stream.argument()), parameters, tuple(pieces[0])))


def _let(stream: Stream, macros: Macros) -> None:
    name = stream.name()
    stream.take("=")
    meaning = stream.name()
    if meaning in (r"\relax", r"\undefined", r"\@undefined"):
        macros.commands.pop(name, None)
    elif meaning:
        macros.set(name, macros.commands.get(meaning) or Macro((meaning,), final=True))


def _operator(stream: Stream, macros: Macros) -> None:
    stream.take("*")
    name = stream.name()
    macros.set(name, Macro((r"\operatorname", "{", *_texts(stream.argument()), "}")))


def _paired_delimiter(stream: Stream, macros: Macros, with_body: bool = False) -> None:
    name = stream.name()
    parameters = _counted_parameters(stream) if with_body else (Parameter(),)
    left, right = _texts(stream.argument()), _texts(stream.argument())
    inside = _body(stream.argument()) if with_body else (0,)
    shifted = (part + 2 if isinstance(part, int) else part for part in inside)
    size = (Parameter("flag", ("*",)), Parameter("optional", ("[", "]")))
    macros.set(name, Macro((r"\left", *left, " ", *shifted, r"\right", *right), size + parameters))


def _theorem(stream: Stream, macros: Macros) -> None:
    stream.take("*")
    stream.optional()
    name = stream.name()
    stream.optional()
    macros.theorems[name] = spell(stream.optional("{", "}") or ()) or name
    stream.optional()


def _each(names: str, definer: Callable[[Stream, Macros], None]) -> dict[str, Callable[[Stream, Macros], None]]:
    return {f"\\{name}": definer for name in names.split()}


DEFINERS = {
    **_each("newcommand renewcommand DeclareRobustCommand", partial(_command, signature=_counted_parameters)),
    **_each("newrobustcmd renewrobustcmd", partial(_command, signature=_counted_parameters)),
    **_each("providecommand", partial(_command, signature=_counted_parameters, provide=True)),
    **_each(
        "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand NewExpandableDocumentCommand",
        partial(_command, signature=_specified_parameters),
    ),
    **_each("ProvideDocumentCommand", partial(_command, signature=_specified_parameters, provide=True)),
    **_each("newenvironment renewenvironment", partial(_environment, signature=_counted_parameters)),
    **_each("NewDocumentEnvironment RenewDocumentEnvironment", partial(_environment, signature=_specified_parameters)),
    **_each("def gdef edef xdef", _def),
    **_each("let NewCommandCopy LetLtxMacro", _let),
    **_each("DeclareMathOperator", _operator),
    **_each("DeclarePairedDelimiter", _paired_delimiter),
    **_each("DeclarePairedDelimiterX", partial(_paired_delimiter, with_body=True)),
    **_each("newtheorem declaretheorem newtcbtheorem newmdtheoremenv", _theorem),
}


def define(text: str, macros: Macros) -> int:
    """Carry out the definition with which `text` begins, and return its length."""
    stream = Stream(tokenize(text, pattern=_TOKEN))
    if definer := DEFINERS.get(stream.name()):
        definer(stream, macros)
    return stream.end


def define_all(text: str, macros: Macros) -> None:
    """Carry out every definition in `text`, and pass over the rest."""
    stream = Stream(tokenize(text, pattern=_TOKEN))
    while stream.rest:
        if definer := DEFINERS.get(stream.pop().text):
            definer(stream, macros)
