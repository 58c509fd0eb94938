"""The known probability distributions, one row each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Distribution:
    name: str
    spellings: tuple[str, ...]  # as in \mathrm{NAME} or \mathcal{NAME}
    parameters: tuple[str, ...]


_ROWS = (
    Distribution("normal", ("N", "Normal"), ("mean", "variance")),
    Distribution("lognormal", ("LogNormal", "LN"), ("mean of the logarithm", "variance of the logarithm")),
    Distribution("uniform", ("U", "Unif", "Uniform"), ("lower", "upper")),
    Distribution("exponential", ("Exp", "Exponential"), ("rate",)),
    Distribution("gamma", ("Gam", "Gamma", "Ga"), ("shape", "rate")),
    Distribution("beta", ("Bet", "Beta"), ("alpha", "beta")),
    Distribution("chi_square", ("chi",), ("degrees of freedom",)),
    Distribution("laplace", ("Laplace", "Lap"), ("location", "scale")),
    Distribution("bernoulli", ("Bern", "Bernoulli", "Ber"), ("probability",)),
    Distribution("binomial", ("Bin", "Binomial", "Binom"), ("trials", "probability")),
    Distribution("poisson", ("Poiss", "Poisson", "Pois", "Po"), ("rate",)),
)
DISTRIBUTIONS = {row.name: row for row in _ROWS}
