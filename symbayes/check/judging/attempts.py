"""One reading of an answer, judged as a whole: every member of a chain has to agree."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from symbayes.algebra.rounding import rounds_to, significant_digits
from symbayes.check.judging.classes import region_doubt
from symbayes.check.judging.findings import Finding, Fit, best, unsure, worst
from symbayes.check.judging.judge import Judge
from symbayes.check.judging.laws import ONLY_PARAMETERS
from symbayes.check.judging.naming import Naming
from symbayes.check.judging.questions import first_named, question_of
from symbayes.check.judging.scalars import LEAST_DIGITS, is_nearest
from symbayes.check.keys import Key, symbols_of
from symbayes.check.reading.claims import Claim, Statement, Want, is_number
from symbayes.check.reading.numerals import as_written, decimals_in
from symbayes.check.reading.quantities import Kind
from symbayes.check.reading.transforms import solved
from symbayes.core.errors import NotationError
from symbayes.distributions.base import Distribution


@dataclass(frozen=True)
class Attempt:
    key: Key
    statement: Statement
    digits: float

    @cached_property
    def claims(self) -> list[Claim]:
        """A member in symbols that the key lacks is a general formula on the way, if another has none."""
        claims = [self._solved(claim) for claim in self.statement.claims]
        return [claim for claim in claims if len(claims) == 1 or not self._is_general(claim)] or claims[-1:]

    @cached_property
    def _naming(self) -> Naming | None:
        return Naming(self.key, self.statement.sides) if self.statement.sides else None

    @cached_property
    def _pivot(self) -> tuple[Any, Any] | None:
        is_law = isinstance(self.statement.claims[-1].value, Distribution)
        return self._naming.pivot if is_law and self._naming else None

    def _solved(self, claim: Claim) -> Claim:
        """`(θ − 5)/2 ~ t₈` as a claim about θ."""
        if not (law := self._pivot and solved(claim.value, *self._pivot)):
            return claim
        decimals = {**decimals_in(self.statement.sides[0]), **claim.decimals}
        return replace(claim, value=law, decimals=decimals, is_indirect=True)

    def _is_general(self, claim: Claim) -> bool:
        strangers = symbols_of(claim.value) - self.key.symbols
        is_density = self.key.want is Want.LAW and isinstance(claim.value, sp.Expr) and len(strangers) == 1
        is_kernel = claim.is_proportional and self.key.want is not Want.NUMBER
        return bool(strangers) and not is_density and not is_kernel

    def judged(self, claim: Claim, expected: Any, digits: float | None = None) -> Finding:
        return Judge(self.key, self.statement, claim, digits or self.digits).fit(expected)

    @cached_property
    def findings(self) -> list[Finding]:
        return [self.judged(claim, self.key.value) for claim in self.claims]

    @cached_property
    def finding(self) -> Finding:
        """The right value under another quantity's name may be a slip of the pen, or of thought."""
        found, naming = self._of_the_values(), self._naming
        if naming and naming.named and self._pivot:
            written = self.statement.claims[-1]
            if self.claims[-1] is written:
                return unsure(f"it gives the distribution of {naming.named.text}")
            if not (found.is_match or naming.asked) and self.judged(written, self.key.value).is_match:
                return unsure(f"it gives the distribution of {naming.named.text}, which may not be asked for")
        elif self.statement.has_ratio and self._may_be_a_probability(found):
            return unsure("it gives odds, where a probability may be asked for")
        elif self.statement.ratio_of and self._may_be_turned_round(found):
            return unsure(
                f"it gives {' : '.join(self.statement.ratio_of)}, which may not be the order asked for"
            )
        elif found.is_match and (other := self._other_name()):
            return unsure(f"it gives '{other}', which may not be what is asked for")
        elif found.is_match and (region := self.statement.region):
            return region_doubt(self.key, self.claims[-1].value, region) or found
        return found

    def _other_name(self) -> str | None:
        caption = Naming(self.key, self.statement.caption) if self.statement.caption else None
        return next((name for naming in (self._naming, caption) if naming and (name := naming.other)), None)

    def _may_be_turned_round(self, found: Finding) -> bool:
        """`B : A = 1 : 9` is true where the odds on A are 9, and `B : A = 9 : 1` is not."""
        first, second = self.statement.ratio_of
        leading = first_named(self.key, self.statement.ratio_of)
        if found.is_match:
            return leading == second
        value = self.key.value
        return leading != first and value != 0 and self.judged(self.claims[-1], 1 / value).is_match

    def _may_be_a_probability(self, found: Finding) -> bool:
        """`9 : 1` is the odds 9, and stands for the probability 9/10. So `9 : 10` is not that probability."""
        asked, last = question_of(self.key).asked, self.claims[-1]
        if found.is_match:
            return self.key.want is Want.NUMBER and bool(asked) and asked.kind is Kind.PROBABILITY
        if not is_number(last.value) or not is_number(chance := self.key.value) or chance == 1:
            return False
        is_odds = asked and asked.kind in (Kind.ODDS, Kind.BAYES_FACTOR)
        return not is_odds and self.judged(last, chance / (1 - chance)).is_match

    def _of_the_values(self) -> Finding:
        surest = best(self.findings)
        if len(self.findings) == 1:
            return surest
        if self._ends_as_calculated():
            return unsure("it follows from the decimals in its working, which may have been rounded")
        if not surest.is_match:
            return worst(self.findings)
        clash = worst(filter(None, map(self._clash, self.claims, self.findings)))
        if clash.is_match:
            return surest
        return replace(clash, reason=clash.reason or "the members of the chain do not agree")

    def _ends_as_calculated(self) -> bool:
        """In `1 − Φ(1.22) = 0.111`, the last digit is off only because the input was rounded."""
        *earlier, last = self.findings
        step = self.claims[-2].value
        return (
            last.fit is Fit.DIFFERENT
            and earlier[-1].fit is not Fit.EQUAL
            and all(found.fit <= Fit.UNSURE for found in earlier)
            and isinstance(step, sp.Expr)
            and as_written(step, self.claims[-2].decimals) is None
            and self.judged(self.claims[-1], step).is_match
        )

    def _clash(self, claim: Claim, found: Finding) -> Finding | None:
        """How a member fails to agree with another that is right."""
        if found.is_match or found is ONLY_PARAMETERS or self._has_rounded_inputs(claim):
            return None
        if found.fit is not Fit.COARSE:
            return found
        written = as_written(claim.value, claim.decimals) if isinstance(claim.value, sp.Rational) else None
        if written is None or significant_digits(written) >= LEAST_DIGITS:
            return None
        if isinstance(self.key.value, sp.Expr) and not is_nearest(self.key.value, written):
            return Finding(Fit.DIFFERENT, found.comparison)
        doubt = Finding(Fit.UNSURE, reason="one member is right, and another is only roughly equal to it")
        return None if claim.is_approximate else doubt

    def _has_rounded_inputs(self, claim: Claim) -> bool:
        """Arithmetic on decimals agrees if it gives the rounded result that ends the chain."""
        last, value = self.claims[-1], claim.value
        if isinstance(value, sp.MatrixBase) and claim.is_centred and self.findings[-1].fit is Fit.ROUNDED:
            return self.judged(last, value).is_match
        if self.findings[-1].fit is not Fit.ROUNDED or not isinstance(last.value, sp.Rational):
            return False
        is_arithmetic = isinstance(value, sp.Expr) and value.is_number and value not in claim.decimals
        has_decimals = any(not size.is_Integer for size in claim.decimals)
        written = as_written(last.value, last.decimals)
        return bool(is_arithmetic and has_decimals and written and rounds_to(value, written))

    @property
    def doubt(self) -> NotationError | None:
        """Why an answer that does not fit may not be wrong: its notation is strange, or it has rival parts."""
        if self.finding.is_match:
            return None
        if self.statement.rivalry and any(found.is_match for found in self.findings):
            return self.statement.rivalry
        return next((claim.doubt for claim in self.claims if claim.doubt), None)

    @property
    def implausibility(self) -> tuple[bool, int]:
        """`0,5` is no pair where a number is expected, and `C(5,2)` is no unknown C times 5.2."""
        return any(found.fit is Fit.UNLIKE for found in self.findings), self.statement.new_symbols
