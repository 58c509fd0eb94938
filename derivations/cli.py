"""The `derivations` command: its subcommands, each imported when it is called."""

import mmap
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from derivations.errors import DerivationsError
from derivations.exits import one_line_failures
from derivations.version import __version__

_COMMANDS = {
    "audit": "Find the wrong steps in Markdown, LaTeX and notebooks.",
    "check": "Prove or refute a claim written in LaTeX.",
    "report": "Verify derivations encoded in SymPy and write a report.",
    "phase": "Show where a random deep network is critical.",
}
_WITH_NUMPY, _NUMPY_BYTES = ("report", "phase"), 400 * 2**20


class _Commands(click.Group):
    """Imports a subcommand only when it is called, which keeps start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in _WITH_NUMPY:
            # Short of memory, OpenBLAS would end this process with status 1. Reserving it first fails cleanly.
            mmap.mmap(-1, _NUMPY_BYTES, mmap.MAP_PRIVATE).close()
        return getattr(import_module(f"derivations.commands.{name}"), name) if name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        # Left to Click, an interrupt or a broken pipe would end in status 1.
        with one_line_failures(click.ClickException, click.exceptions.Exit):
            try:
                Path.cwd()
            except FileNotFoundError:
                raise DerivationsError("the working folder has been deleted; change to another") from None
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="derivations")
def main() -> None:
    """Find the wrong step in mathematical notes."""
