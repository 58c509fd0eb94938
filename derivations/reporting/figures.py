"""Figures as SVG: the same bytes each time, and within a page in the colours of its theme."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib.figure
import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import MaxNLocator

from derivations.reporting import wording
from derivations.reporting.plain import one_line
from derivations.verdict import Figure, Series

_INK, _RULE = "#23211d", "#8d887d"
_COLOURS = ("#1f5fa8", "#c2451e", "#1d7a55", "#8a4fa8", "#a87800", "#3a8ea0")
# Series differ in shape as well, for print and for readers who do not tell the colours apart.
_MARKERS = "os^Dv<"
_DASHES: tuple[tuple[float, ...], ...] = ((), (7, 1.2), (1, 1.2), (5, 1.2, 1, 1.2))
_THEME = {_INK: "ink", _RULE: "axis", **{colour: f"series-{k}" for k, colour in enumerate(_COLOURS)}}
_COORDINATES = re.compile(r' (?:d|x|y|width|height|viewBox)="[^"]*"|translate\([^)]*\)')
_STYLE: dict[str, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 12,
    "axes.formatter.use_mathtext": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "legend.frameon": False,
    "legend.fontsize": 11.5,
    "legend.columnspacing": 1.4,
    "lines.linewidth": 1.5,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), _INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), _RULE),
}


def to_svg(figure: Figure) -> str:
    """A file of its own, on white, since it cannot know the page behind it."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        labels = [one_line(series.label) for series in figure.series if series.label]
        columns = max(1, min(len(labels), 3, 64 // (6 + max(map(_printed_length, labels), default=0))))
        height = _height(figure) + 0.24 * -(-len(labels) // columns)
        canvas = matplotlib.figure.Figure(figsize=(5.6, height), layout="constrained", facecolor="white")
        _plot(canvas.add_subplot(facecolor="none"), figure)
        if labels:
            canvas.legend(loc="outside lower center", ncols=columns)
        file = io.StringIO()
        canvas.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = re.sub(r"<!--.*?-->|<defs>\s*<style.*?</defs>", "", file.getvalue(), flags=re.DOTALL)
    svg = _COORDINATES.sub(lambda found: _to_hundredths(found[0]), _renumbered(svg[svg.index("<svg") :]))
    return re.sub(r"\s+", " ", svg).replace("> <", "><").strip() + "\n"


def inline(svg: str, name: str, description: str) -> Markup:
    """The same figure for a page, with ids of its own and no background."""
    svg = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{name}-", svg).replace("fill: #ffffff", "fill: none")
    svg = re.sub("|".join(_THEME), lambda colour: f"var(--{_THEME[colour[0]]})", svg)
    label = Markup('<svg role="img" aria-label="{}"').format(one_line(wording.without_dollars(description)))
    return label + Markup(svg.removeprefix("<svg"))


def _renumbered(svg: str) -> str:
    """Only the ids in use, numbered in order. Matplotlib's own are hashes, which the last bit of a float changes."""
    used = dict.fromkeys(re.findall(r'(?:href="|url\()#([^")]+)', svg))
    ids = {old: f"i{k}" for k, old in enumerate(used)}
    svg = re.sub(r' id="([^"]+)"', lambda found: f' id="{ids[found[1]]}"' if found[1] in ids else "", svg)
    return re.sub(r'(href="#|url\(#)([^")]+)', lambda found: found[1] + ids[found[2]], svg)


def _to_hundredths(coordinates: str) -> str:
    """A hundredth of a point cannot be seen. Noise about zero leaves no sign behind."""
    return re.sub(r"-(?=0(?:\.00)?(?![.\d]))", "", re.sub(r"(?<=\.\d\d)\d+", "", coordinates))


def _height(figure: Figure) -> float:
    """In inches. With equal axes it follows the shape of the data."""
    if not figure.equal_axes:
        return 3.1
    xs, ys = ([value for series in figure.series for value in getattr(series, axis)] or [0] for axis in "xy")
    return min(3.7, 0.5 + 5 * (max(ys) - min(ys)) / (max(xs) - min(xs) or 1))


def _plot(axes: Axes, figure: Figure) -> None:
    axes.set(xscale=figure.x_scale, yscale=figure.y_scale, xlabel=_label(figure.x_label), ylabel=_label(figure.y_label))
    if figure.equal_axes:
        axes.set_aspect("equal")
    if not (figure.x_label or figure.y_label):
        axes.set_axis_off()
    elif figure.x_scale == "linear" and all(float(x).is_integer() for series in figure.series for x in series.x):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=(1, 2, 5, 10), integer=True))
    styles = [series.style for series in figure.series]
    # Curves differ in their dashes, unless their points or their places already tell them apart.
    dashes = _DASHES if axes.axison and "points" not in styles else _DASHES[:1]
    for series, k in zip(figure.series, _families(styles), strict=True):
        colour = _RULE if k is None else _COLOURS[k % len(_COLOURS)]
        _draw(axes, series, colour, _MARKERS[(k or 0) % len(_MARKERS)], dashes[(k or 0) % len(dashes)])


def _families(styles: list[str]) -> Iterator[int | None]:
    """A number for each series. A curve shares one with its band and its points; a lone dashed guide gets None."""
    family = -1
    for before, style, after in zip(["", *styles], styles, [*styles[1:], ""], strict=False):
        rival = (before, style, after) == ("line", "dashed", "points")
        if style == "dashed" and styles.count(style) == 1 and not rival:
            yield None
            continue
        measured = style == "points" and before in ("line", "dashed", "band") and after != "points"
        family += family < 0 or not (rival or measured or style == "band")
        yield family


def _draw(axes: Axes, series: Series, colour: str, marker: str, dashes: tuple[float, ...]) -> None:
    common: dict[str, Any] = {"color": colour, "label": _label(series.label)}
    if series.style == "area":
        axes.fill(series.x, series.y, alpha=0.2, linewidth=0, **common)
    elif series.style == "band":
        axes.fill_between(series.x, series.lower, series.upper, alpha=0.18, linewidth=0, **common)
    elif series.style == "points":
        axes.plot(series.x, series.y, marker, markersize=4.5 if len(series.x) < 60 else 2.5, zorder=3, **common)
        if series.lower:
            axes.vlines(series.x, series.lower, series.upper, color=colour, linewidth=0.9)
    elif series.style == "dashed":
        axes.plot(series.x, series.y, "--", linewidth=1.1, **common)
    else:
        axes.plot(series.x, series.y, dashes=dashes, **common)


def _label(prose: str) -> str:
    """Mathematics that matplotlib cannot set is shown as source."""
    text = one_line(prose)
    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return text.replace("$", "")
    return text


def _printed_length(label: str) -> int:
    return len(re.sub(r"[${}^_]", "", re.sub(r"\\[A-Za-z]+", "x", label)))
