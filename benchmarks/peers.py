"""`python peers.py math-verify|equals FILE` prints the peer's answer to each pair of sides in a JSON list."""

import json
import logging
import sys
from pathlib import Path

from math_verify import parse, verify
from math_verify.errors import TimeoutException
from math_verify.utils import timeout


def math_verify(lhs: str, rhs: str) -> bool | None:
    sides = parse(f"${lhs}$"), parse(f"${rhs}$")
    return verify(*sides) if all(sides) else None


@timeout(5)  # math-verify's own limit
def equals(lhs: str, rhs: str) -> bool | None:
    """SymPy's `equals`, on the sides as math-verify reads them."""
    return parse(f"${lhs}$")[0].equals(parse(f"${rhs}$")[0])


def answer(peer: str, lhs: str, rhs: str) -> bool | None:
    try:
        found = {"math-verify": math_verify, "equals": equals}[peer](lhs, rhs)
    except Exception, TimeoutException:  # a peer that fails has given no answer
        return None
    return None if found is None else bool(found)


if __name__ == "__main__":
    logging.disable()
    pairs = json.loads(Path(sys.argv[2]).read_text())
    print(json.dumps([answer(sys.argv[1], lhs, rhs) for lhs, rhs in pairs]))
