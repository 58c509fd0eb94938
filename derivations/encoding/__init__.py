"""Derivations written in SymPy: the words to write them in, and the way from a file of them to a report."""
