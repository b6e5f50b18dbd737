"""The mistakes that can be named, each with a hint that does not give the answer away."""

from enum import StrEnum


class Mistake(StrEnum):
    """Where several fit, the one listed first is the closest to what was asked."""

    TOO_FEW_DIGITS = "too-few-digits"
    OTHER_HYPOTHESIS = "other-hypothesis"
    MODE_FOR_MEAN = "mode-for-mean"
    LIKELIHOOD_AS_POSTERIOR = "likelihood-as-posterior"
    NOT_NORMALISED = "not-normalised"
    PLUG_IN = "plug-in"
    PRECISION_FOR_VARIANCE = "precision-for-variance"
    SD_FOR_VARIANCE = "sd-for-variance"
    SCALE_FOR_RATE = "scale-for-rate"
    DATA_IGNORED = "data-ignored"
    PRIOR_IGNORED = "prior-ignored"
    EXPONENTS_AS_PARAMETERS = "exponents-as-parameters"
    COMPLEMENT = "complement"
    MEAN_FOR_MODE = "mean-for-mode"
    MEAN_FOR_MEDIAN = "mean-for-median"
    MODE_FOR_MEDIAN = "mode-for-median"
    SECOND_MOMENT_FOR_VARIANCE = "second-moment-for-variance"
    POSTERIOR_FOR_PREDICTIVE = "posterior-for-predictive"
    MAXIMUM_LIKELIHOOD = "maximum-likelihood"
    EVIDENCE_AS_POSTERIOR = "evidence-as-posterior"
    ODDS_FOR_PROBABILITY = "odds-for-probability"
    RATIO_INVERTED = "ratio-inverted"
    ODDS_FOR_BAYES_FACTOR = "odds-for-bayes-factor"
    COEFFICIENT_DROPPED = "coefficient-dropped"
    PARAMETERS_SWAPPED = "parameters-swapped"
    SUCCESSES_AND_FAILURES_SWAPPED = "successes-and-failures-swapped"
    TRIALS_FOR_FAILURES = "trials-for-failures"
    COUNT_AND_SUM_SWAPPED = "count-and-sum-swapped"
    MEAN_FOR_SUM = "mean-for-sum"
    WEIGHTS_SWAPPED = "weights-swapped"
    WEIGHTS_NOT_UPDATED = "weights-not-updated"
    CENSORING_IGNORED = "censoring-ignored"
    ONE_OBSERVATION = "one-observation"
    PERCENT_SIGN_MISSING = "percent-sign-missing"

    @property
    def hint(self) -> str:
        return _HINTS[self]


_HINTS = {
    Mistake.TOO_FEW_DIGITS: "Give more digits, or the exact value.",
    Mistake.OTHER_HYPOTHESIS: "Check which hypothesis was asked about, and which likelihood belongs to it.",
    Mistake.MODE_FOR_MEAN: "The peak of a density is its mode. The mean is an average over all of it.",
    Mistake.LIKELIHOOD_AS_POSTERIOR: "P(data | hypothesis) is not P(hypothesis | data). Use Bayes' rule.",
    Mistake.NOT_NORMALISED: "Prior × likelihood is only proportional to the posterior, which must total 1.",
    Mistake.PLUG_IN: "The parameter is still uncertain. Average over its posterior, not at one estimate.",
    Mistake.PRECISION_FOR_VARIANCE: "Check where you have a variance, and where its reciprocal, a precision.",
    Mistake.SD_FOR_VARIANCE: "Check where you have a variance, and where a standard deviation.",
    Mistake.SCALE_FOR_RATE: "Check whether the distribution is written with a rate or with a scale.",
    Mistake.DATA_IGNORED: "This is what was believed before the data. Update it.",
    Mistake.PRIOR_IGNORED: "This would follow from a flat prior. Use the prior that is given.",
    Mistake.EXPONENTS_AS_PARAMETERS: "The exponents in a kernel are not the distribution's parameters.",
    Mistake.COMPLEMENT: "Check which side of the event was asked for.",
    Mistake.MEAN_FOR_MODE: "The mode is where the density peaks, which need not be at the mean.",
    Mistake.MEAN_FOR_MEDIAN: "The median has half of the probability on each side. The mean need not.",
    Mistake.MODE_FOR_MEDIAN: "The median has half of the probability on each side. The peak need not.",
    Mistake.SECOND_MOMENT_FOR_VARIANCE: "A variance is measured about the mean, not about zero.",
    Mistake.POSTERIOR_FOR_PREDICTIVE: "A new draw has noise of its own, besides the parameter's uncertainty.",
    Mistake.MAXIMUM_LIKELIHOOD: "This is the estimate from the data alone. Work from the posterior.",
    Mistake.EVIDENCE_AS_POSTERIOR: "This is the probability of the data, which is only one part of Bayes' rule.",
    Mistake.ODDS_FOR_PROBABILITY: "Odds compare two hypotheses. A probability is a share of the total.",
    Mistake.RATIO_INVERTED: "Check which hypothesis belongs above the line.",
    Mistake.ODDS_FOR_BAYES_FACTOR: "Posterior odds hold the prior odds too. A Bayes factor does not.",
    Mistake.COEFFICIENT_DROPPED: "The data do not say in which order the draws came. Count the orders.",
    Mistake.PARAMETERS_SWAPPED: "Check the order of the distribution's parameters.",
    Mistake.SUCCESSES_AND_FAILURES_SWAPPED: "Check which parameter grows with the successes.",
    Mistake.TRIALS_FOR_FAILURES: "Check what is added to the second parameter: not every trial is a failure.",
    Mistake.COUNT_AND_SUM_SWAPPED: "Check which parameter grows with the number of draws, and which with their sum.",
    Mistake.MEAN_FOR_SUM: "Check whether the likelihood holds the draws' sum or their mean.",
    Mistake.WEIGHTS_SWAPPED: "The more precise of the prior and the data should get the more weight.",
    Mistake.WEIGHTS_NOT_UPDATED: "The data also change how likely each component of the mixture is.",
    Mistake.CENSORING_IGNORED: "A censored draw is known only to lie past its bound. Use that probability.",
    Mistake.ONE_OBSERVATION: "Every observation counts. Check where the size of the sample enters.",
    Mistake.PERCENT_SIGN_MISSING: "A probability is at most 1. A percentage needs its % sign.",
}
