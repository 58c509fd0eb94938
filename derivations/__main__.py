"""`python -m derivations`, for where the command is not on the path."""

from derivations.cli import main

if __name__ == "__main__":
    main(prog_name="derivations")
