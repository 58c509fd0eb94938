"""Macros replaced by their bodies, within limits. Arguments keep their own places in the source."""

from collections.abc import Callable, Sequence
from functools import partial

from derivations.limits import FORMULA_CHARACTERS, MACRO_DEPTH
from derivations.reading.macros.definitions import DEFINERS, Macro, Macros, Parameter
from derivations.reading.stream import Stream, named, spell
from derivations.reading.tokens import Token, Unreadable

EXPANDED_TOKENS = 5 * FORMULA_CHARACTERS

_TWO_ARGUMENTS = named(r"\frac \dfrac \tfrac \cfrac \binom \dbinom \tbinom \overset \underset \stackrel")
_TAKES_ARGUMENT = _TWO_ARGUMENTS | named(
    r"\sqrt \hat \widehat \bar \overline \underline \vec \tilde \widetilde \dot \ddot \mathbf \boldsymbol \mathrm"
    r" \mathcal \mathbb \boxed \pmod"
)


def expand(tokens: Sequence[Token], macros: Macros) -> list[Token]:
    """Definitions among the tokens are carried out, and stay in `macros`. Raises `Unreadable` past a limit."""
    commands = macros.commands
    texts = {token.text for token in tokens}
    if commands.keys().isdisjoint(texts) and _PRIMITIVES.isdisjoint(texts):
        return list(tokens)
    stream, budget = Stream(tokens), _Budget()
    rest = stream.rest
    output: list[Token] = []
    while rest:
        token = rest.pop()
        text = token.text
        if text not in commands and text not in _PRIMITIVES:
            output.append(token)
        elif text in DEFINERS:
            DEFINERS[text](stream, macros)
        elif text in _CONDITIONALS:
            budget.spend(token, len(rest) // 100)
            stream.push(_CONDITIONALS[text](stream))
        else:
            _call(token, stream, macros, output, budget)
    return output


class _Budget:
    def __init__(self) -> None:
        self.spent = 0
        self.floors: list[int] = []  # for each expansion under way, how many tokens lie beneath it in the stream

    def spend(self, call: Token, tokens: int) -> None:
        self.spent += tokens
        if self.spent > EXPANDED_TOKENS:
            raise Unreadable(f"{call.text} expands past the limit of {EXPANDED_TOKENS:,} tokens", call.start, call.end)

    def descend(self, call: Token, before_arguments: int, after_arguments: int) -> None:
        self.floors = [min(floor, after_arguments) for floor in self.floors if floor <= before_arguments]
        self.floors.append(after_arguments)
        if len(self.floors) > MACRO_DEPTH:
            reason = f"{call.text} expands past the limit of {MACRO_DEPTH} levels of macros"
            raise Unreadable(reason, call.start, call.end)


def _call(token: Token, stream: Stream, macros: Macros, output: list[Token], budget: _Budget) -> None:
    height, stream.end = len(stream.rest), token.end
    name = token.text
    if name in (r"\begin", r"\end"):
        group = stream.unit()
        name += spell(group)
        if name not in macros.commands:
            output += [token, *group]
            return
    macro = macros.commands[name]
    arguments = _arguments(macro, stream, token)
    if arguments is None:
        budget.spend(token, height)
        output.append(token)
        return
    start, end = token.start, stream.end
    body: list[Token] = []
    for part in macro.body:
        if isinstance(part, str):
            body.append(Token(part, start, end))
        elif part < len(arguments):
            budget.spend(token, len(arguments[part]))
            body += arguments[part]
    if macro.final:
        output += body
        return
    if len(body) > 1 and not macro.parameters and _awaits_argument(output):
        body = [Token("{", start, end), *body, Token("}", start, end)]
    budget.spend(token, len(macro.body) + 1)
    budget.descend(token, height, len(stream.rest))
    stream.push(body)


def _arguments(macro: Macro, stream: Stream, call: Token) -> list[list[Token]] | None:
    """None if what follows does not fit. The name then stays in the formula, which is unread because of it."""
    if not all(stream.take(mark) for mark in macro.prefix):
        return None
    arguments: list[list[Token]] = []
    for parameter in macro.parameters:
        if (argument := _argument(parameter, stream, call)) is None:
            for taken in reversed(arguments):
                if spell(taken) not in (r"\NoValue", r"\BooleanFalse"):
                    stream.push([call._replace(text="{"), *taken, call._replace(text="}")])
            return None
        arguments.append(argument)
    return arguments


def _argument(parameter: Parameter, stream: Stream, call: Token) -> list[Token] | None:
    match parameter.kind:
        case "plain":
            return None if stream.peek() in ("", "}") else stream.argument()
        case "flag":
            return [call._replace(text=r"\BooleanTrue" if stream.take(parameter.marks[0]) else r"\BooleanFalse")]
        case "until":
            return stream.until(parameter.marks)
    found = stream.optional(*parameter.marks)
    if found is None and parameter.kind == "optional":
        return [call._replace(text=text) for text in parameter.default]
    return found


def _awaits_argument(output: list[Token]) -> bool:
    r"""In `\frac\a\b` each macro is one argument, however many tokens it holds."""
    depth = units = 0
    for token in reversed(output):
        if token.text == " ":
            continue
        if not depth and token.text in (_TWO_ARGUMENTS if units else _TAKES_ARGUMENT):
            return True
        depth += (token.text == "}") - (token.text == "{")
        units += not depth
        if depth < 0 or units > 1:
            break
    return False


def _choose(stream: Stream, test: Callable[[str], bool], branches: str = "TF") -> list[Token]:
    outcome = "T" if test(stream.name()) else "F"
    return {branch: stream.argument() for branch in branches}.get(outcome, [])


def _if_star(stream: Stream) -> list[Token]:
    starred, plain = stream.argument(), stream.argument()
    return starred if stream.take("*") else plain


def _if_math_mode(stream: Stream) -> list[Token]:
    branches = Stream(stream.until([r"\fi"]) or [])
    chosen = branches.until([r"\else"])
    return branches.rest[::-1] if chosen is None else chosen


def _if_then_else(stream: Stream) -> list[Token]:
    condition = stream.argument()
    words = Stream(condition)
    test, first, second = words.name(), words.name(), words.name()
    if test not in (r"\equal", r"\isempty"):
        return condition
    then, otherwise = stream.argument(), stream.argument()
    return then if first == second else otherwise


_TESTS: dict[str, Callable[[str], bool]] = {
    r"\IfNoValue": lambda text: text == r"\NoValue",
    r"\IfValue": lambda text: text != r"\NoValue",
    r"\IfBoolean": lambda text: text == r"\BooleanTrue",
    r"\IfBlank": lambda text: not text,
}
_CONDITIONALS: dict[str, Callable[[Stream], list[Token]]] = {
    **{
        name + branches: partial(_choose, test=test, branches=branches)
        for name, test in _TESTS.items()
        for branches in ("TF", "T", "F")
    },
    **dict.fromkeys((r"\ifblank", r"\ifstrempty"), partial(_choose, test=_TESTS[r"\IfBlank"])),
    r"\@ifstar": _if_star,
    r"\ifmmode": _if_math_mode,
    r"\ifthenelse": _if_then_else,
}
_PRIMITIVES = frozenset({*DEFINERS, *_CONDITIONALS, r"\begin", r"\end"})
