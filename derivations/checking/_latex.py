try:
    from derivations.formula.latex import to_latex
except ImportError:
    to_latex = repr
