"""`derivations phase`: the critical initialisation of a deep network, and its phase diagram."""

import io
import json
import math
from pathlib import Path

import click
import numpy as np
lazy from matplotlib.colors import LogNorm
lazy from matplotlib.figure import Figure
lazy from matplotlib.patches import Patch

import numerics
from derivations.commands.output import replace_files, show
from numerics.activations import ACTIVATIONS

_PLOT_FORMATS = ("png", "svg", "pdf")
_GRID = 160


@click.command(context_settings={"show_default": True})
@click.argument("activation", type=click.Choice(list(ACTIVATIONS)), metavar="ACTIVATION")
@click.option("--bias-variance", "-b", type=float, default=0.0, metavar="VARIANCE", help="Variance of a bias.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the diagram: .png, .svg or .pdf.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print the result.")
def phase(activation: str, bias_variance: float, plot: Path | None, style: str) -> None:
    """Print the critical weight variance of a wide random network, with its activity and depth scales.

    ACTIVATION is tanh, erf, logistic, relu, gelu or swish. In a layer of n inputs, each weight has the weight variance
    divided by n.
    """
    kind = plot.suffix[1:].lower() if plot else None
    if plot and kind not in _PLOT_FORMATS:
        raise click.BadParameter(f"{plot.name!r} must end in .png, .svg or .pdf", param_hint="--plot")
    try:
        point = numerics.critical_point(activation, bias_variance)
        note = _note(activation, bias_variance, point)
        if plot:
            image = io.BytesIO()
            _diagram(activation, bias_variance, point.weight_variance).savefig(image, format=kind, dpi=150)
            replace_files({plot: image.getvalue()})
    except (ValueError, numerics.ConvergenceError) as error:
        raise click.UsageError(str(error)) from error
    values = {
        "bias_variance": bias_variance,
        "critical_weight_variance": point.weight_variance,
        "activity": point.activity,
        "activity_depth_scale": point.activity_depth,
        "correlation_depth_scale": math.inf,
    }
    if style == "json":
        numbers = {name: float(value) if math.isfinite(value) else None for name, value in values.items()}
        show(json.dumps({"activation": activation, **numbers, "note": note}, indent=2) + "\n")
        return
    show(f"{'activation':26}{activation}\n")
    for name, value in values.items():
        show(f"{name.replace('_', ' '):26}{f'{value:.12g}' if math.isfinite(value) else 'infinite'}\n")
    if note:
        show(f"\n{note}\n")


def _note(activation: str, bias: float, point: numerics.CriticalPoint) -> str | None:
    """Why the figures cannot be taken at face value, if they cannot."""
    if math.isinf(point.activity):
        return "The activity has no finite fixed point here: the bias adds to it in every layer."
    count = numerics.fixed_point(activation, point.weight_variance, bias, strict=False).count
    if math.isinf(count):
        return "Every activity is a fixed point here."
    if not point.stable or count == 0:
        return "This activity is an unstable fixed point: a deep network drifts away from it."
    if count > 1:
        return "The activity has several fixed points here: which one a network reaches depends on its input."
    return None


def _diagram(activation: str, bias: float, critical: float) -> Figure:
    widest, highest = 2.5 * critical, max(2 * bias, 0.5)
    centres = (np.arange(_GRID) + 0.5) / _GRID
    grid = numerics.fixed_point(activation, widest * centres, highest * centres[:, None], strict=False)
    # The line leaves the axis steeply, so its points crowd there.
    biases = highest * np.linspace(0, 1, _GRID) ** 3
    line = numerics.critical_point(activation, biases)

    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=r"weight variance $\sigma_w^2$", ylabel=r"bias variance $\sigma_b^2$")
    axes.set_title(f"{activation}: ordered to the left of the critical line")
    extent = (0, widest, 0, highest)
    depths = np.clip(grid.correlation_depth, 0.5, 200)
    image = axes.imshow(depths, origin="lower", extent=extent, aspect="auto", norm=LogNorm(0.5, 200))
    figure.colorbar(image, label="correlation depth scale (layers)", extend="both")
    patches = []
    regions = (grid.count == 0, "0.88", "no finite fixed point"), (grid.count > 1, "0.62", "several fixed points")
    for region, grey, label in regions:
        if region.any():
            pixels = np.dstack([np.full((*region.shape, 3), float(grey)), region])
            axes.imshow(pixels, origin="lower", extent=extent, aspect="auto")
            patches.append(Patch(color=grey, label=label))
    curves = axes.plot(line.weight_variance, biases, color="crimson", label=r"critical line, $\chi_1 = 1$")
    marks = axes.plot(critical, bias, "o", color="white", mec="black", clip_on=False, label=f"{critical:.6g}, {bias:g}")
    axes.set(xlim=(0, widest), ylim=(0, highest))
    axes.legend(handles=[*curves, *marks, *patches], loc="upper right")
    return figure
