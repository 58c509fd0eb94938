"""The way in for the `derivations` command, and for `python -m derivations`."""

from derivations.exits import one_line_failures
lazy from derivations.cli import main


def run() -> None:
    with one_line_failures():  # of loading Click too, and of printing help or a usage error
        main(prog_name="derivations")


if __name__ == "__main__":
    run()
