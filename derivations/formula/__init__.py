"""Formulas as immutable trees, the functions and distributions that they may name, and their LaTeX and SymPy forms."""
