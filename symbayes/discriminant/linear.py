"""LDA's discriminants as one affine map, in the form that scikit-learn gives them."""

import numpy as np
from flint import arb, arb_mat, fmpq_mat

from symbayes.discriminant.affine import Affine
from symbayes.discriminant.fit import Fit
from symbayes.discriminant.moments import column


def discriminants(fit: Fit) -> Affine:
    """Measured from the mean that the priors give. For two classes, the log odds of the second."""
    priors, means = np.array(fit.priors), np.array([mean.entries() for mean in fit.means])
    centre = priors @ means
    gaps = fmpq_mat((means - centre).T.tolist())
    weights = np.array(fit.spreads[0].covariance.solve(gaps).tolist()).T
    distances = (weights * (means - centre)).sum(axis=1)
    if len(priors) == 2:
        weights, distances, priors = np.diff(weights, axis=0), np.diff(distances), priors[1:] / priors[0]

    def balls(_: int) -> tuple[arb_mat, arb_mat]:
        offsets = [[arb(p).log() - distance / 2] for p, distance in zip(priors, distances, strict=True)]
        return arb_mat(weights.tolist()), arb_mat(offsets)

    return Affine(fit.kept, column(centre.tolist()), balls)
