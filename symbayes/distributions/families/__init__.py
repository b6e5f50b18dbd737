"""One file for each family. Importing a family adds its kernel to the table."""

from symbayes.distributions.families.bernoulli import Bernoulli
from symbayes.distributions.families.beta import Beta
from symbayes.distributions.families.beta_binomial import BetaBinomial
from symbayes.distributions.families.beta_geometric import BetaGeometric
from symbayes.distributions.families.beta_negative_binomial import BetaNegativeBinomial
from symbayes.distributions.families.beta_prime import BetaPrime
from symbayes.distributions.families.binomial import Binomial
from symbayes.distributions.families.cauchy import Cauchy
from symbayes.distributions.families.dirichlet import Dirichlet
from symbayes.distributions.families.discrete_uniform import DiscreteUniform
from symbayes.distributions.families.exponential import Exponential
from symbayes.distributions.families.gamma import Gamma
from symbayes.distributions.families.geometric import Geometric
from symbayes.distributions.families.hypergeometric import Hypergeometric
from symbayes.distributions.families.inverse_gamma import InverseGamma
from symbayes.distributions.families.laplace import Laplace
from symbayes.distributions.families.log_normal import LogNormal
from symbayes.distributions.families.lomax import Lomax
from symbayes.distributions.families.multinomial import DirichletMultinomial, Multinomial
from symbayes.distributions.families.multivariate_normal import MultivariateNormal
from symbayes.distributions.families.multivariate_t import MultivariateT
from symbayes.distributions.families.negative_binomial import NegativeBinomial
from symbayes.distributions.families.normal import Normal
from symbayes.distributions.families.pareto import Pareto
from symbayes.distributions.families.poisson import Poisson
from symbayes.distributions.families.student_t import StudentT
from symbayes.distributions.families.uniform import Uniform
from symbayes.distributions.families.von_mises import VonMises
from symbayes.distributions.families.weibull import Weibull
from symbayes.distributions.families.wishart import InverseWishart, Wishart

__all__ = [
    "Bernoulli",
    "Beta",
    "BetaBinomial",
    "BetaGeometric",
    "BetaNegativeBinomial",
    "BetaPrime",
    "Binomial",
    "Cauchy",
    "Dirichlet",
    "DirichletMultinomial",
    "DiscreteUniform",
    "Exponential",
    "Gamma",
    "Geometric",
    "Hypergeometric",
    "InverseGamma",
    "InverseWishart",
    "Laplace",
    "LogNormal",
    "Lomax",
    "Multinomial",
    "MultivariateNormal",
    "MultivariateT",
    "NegativeBinomial",
    "Normal",
    "Pareto",
    "Poisson",
    "StudentT",
    "Uniform",
    "VonMises",
    "Weibull",
    "Wishart",
]
