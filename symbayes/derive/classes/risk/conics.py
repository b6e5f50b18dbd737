"""The least loss for Gaussian classes in the plane, where each class's region is bounded by conics.

For each class, take coordinates u and v that are independent within it. At a fixed u each boundary is a
quadratic in v, so the chance of a miss is a sum of Φ's at its roots. Between the values of u where roots
appear or cross, the same roots count, and each is integrated along its arc.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import combinations, count, pairwise
from typing import Any, NamedTuple

from flint import acb, acb_poly, arb, ctx, fmpq, fmpq_mat, fmpq_poly

from symbayes.algebra.balls import ball, midpoint
from symbayes.algebra.signs import real_roots
from symbayes.core.errors import IntractableError
from symbayes.core.limits import check_time
from symbayes.core.numbers import to_flint
from symbayes.derive.classes.risk.missed import (
    Missed,
    as_balls,
    give_or_take,
    integral,
    nudger,
    reach,
    sign_of,
)

Path = Callable[[acb, bool], tuple[acb, Any, acb]]  # from t to u, |du/dt| and √discriminant


class Conics(Missed):
    """`Conics(weights, means, covariances)`"""

    def compute(self, bits: int) -> arb:
        with ctx.workprec(4 * bits):
            nudged, weights = nudger(bits), [ball(weight).real for weight in self.args[0]]
            classes = [_Class(nudged, *given) for given in zip(weights, *self.args[1:], strict=True)]
            misses = [_Region(own, classes, bits).miss() for own in classes]
            losses = (w * (miss + own.moved) for w, miss, own in zip(weights, misses, classes, strict=True))
            return sum(losses, arb(0))


class _Class:
    """With fractions for its parameters. `moved` bounds the change that makes in the loss, over its weight."""

    def __init__(self, nudged: Callable[[arb], fmpq], weight: arb, mean: Any, covariance: Any) -> None:
        self.mean, self.covariance = _fractions(mean), _fractions(covariance)
        self.precision = self.covariance.inv()
        penalty = arb(self.covariance.det()).log() - 2 * weight.log()
        self.penalty = nudged(penalty)
        # By Pinsker's inequality, two densities differ in total by at most the root of twice their divergence.
        gap, ratio = as_balls(mean) - self.mean, self.precision * as_balls(covariance)
        divergence = (gap.transpose() * self.precision * gap)[0, 0] + ratio.trace() - 2 - ratio.det().log()
        self.moved = give_or_take(2 * divergence.abs_upper().sqrt() + 2 * abs(penalty - self.penalty))

    def form(self, left: fmpq_mat, right: fmpq_mat) -> fmpq:
        return (left.transpose() * self.precision * right)[0, 0]

    def cost(self, centre: fmpq_mat, across: fmpq_mat, up: fmpq_mat) -> list[fmpq_poly]:
        """−2 log(weight × density) at centre + u · across + v · up, as the coefficients of v², v and 1."""
        gap, form = centre - self.mean, self.form
        return [
            fmpq_poly([form(up, up)]),
            2 * fmpq_poly([form(gap, up), form(across, up)]),
            fmpq_poly([form(gap, gap) + self.penalty, 2 * form(gap, across), form(across, across)]),
        ]


def _fractions(matrix: Any) -> fmpq_mat:
    near = (entry if entry.is_Rational else midpoint(ball(entry).real) for entry in matrix)
    return fmpq_mat(matrix.rows, matrix.cols, list(map(to_flint, near)))


class _Conic:
    """a v² + b(u) v + c(u), which is positive where the class beats one rival."""

    def __init__(self, a: fmpq_poly, b: fmpq_poly, c: fmpq_poly) -> None:
        self.a, self.b, self.c = a, b, c
        self.discriminant = b * b - 4 * a * c

    @property
    def is_upright(self) -> bool:
        """Whether some of it runs off along v, where no quadratic in v would follow it."""
        return self.a == 0 and (self.b.degree() > 0 or (self.b == 0 and self.c.degree() > 0))

    def crossings(self, other: "_Conic") -> fmpq_poly:
        """It is 0 at each u where the two have a common root."""
        ab, ac = self.a * other.b - other.a * self.b, self.a * other.c - other.a * self.c
        bc = self.b * other.c - other.b * self.c
        return bc if self.a == 0 == other.a else ac * ac - ab * bc

    def is_negative_below(self) -> bool:
        """As v → −∞."""
        return (self.a[0] or -self.b[0] or self.c[0]) < 0

    def roots(self, u: fmpq) -> list[tuple[arb, int]]:
        """Each with its branch: 1 where the conic rises through 0, and −1 where it falls."""
        if (square := self.discriminant(u)) <= 0:
            return []
        branches = (1, -1) if self.a else (1 if self.b[0] > 0 else -1,)
        return [(self.root(acb(u), acb(square).sqrt() * branch).real, branch) for branch in branches]

    def root(self, u: acb, slope: acb) -> acb:
        """The v at which the conic is 0 with this slope, by whichever formula cancels less."""
        a, b0, b1, c0, c1, c2 = self._coefficients
        b, c = b1 * u + b0, (c2 * u + c1) * u + c0
        usual, other = (slope - b) / (2 * a), -2 * c / (slope + b)
        return usual if usual.is_finite() and not other.rad() < usual.rad() else other

    @cached_property
    def _coefficients(self) -> list[acb]:
        return list(map(acb, [self.a[0], self.b[0], self.b[1], self.c[0], self.c[1], self.c[2]]))

    def paths(self, low: arb, high: arb, near: arb) -> Iterator[tuple[Path, arb, arb]]:
        """Paths and their ranges, which together cover low < u < high.

        Near a turning point, u = turn ± t² takes away the square root's singularity.
        """
        square = self.discriminant
        curve, turns = arb(square[2]), real_roots(square) if square.degree() > 0 else []
        turns = [turn for turn in turns if abs(turn.mid()) < near]
        for turn in turns:
            side = sign_of(slope := square[1] + 2 * curve * turn)
            ends = [side * (end - turn) for end in (low, high)[::side]]
            if len(turns) == 2 and curve < 0:  # each end of an ellipse has half of it
                ends = [end.min((turns[1] - turns[0]) / 2) for end in ends]
            start, stop = (end.max(0).nonnegative_part().sqrt() for end in ends)
            yield partial(_from_turn, turn, side, abs(slope), curve), start, stop
        if not turns:
            middle = -square[1] / (2 * square[2]) if square[2] else fmpq(0)
            about = acb_poly([square(middle), square.derivative()(middle), curve])
            yield lambda u, analytic: (u, 1, about(u - middle).sqrt(analytic=analytic)), low, high


def _from_turn(turn: arb, side: int, slope: arb, curve: arb, t: acb, analytic: bool) -> tuple[acb, acb, acb]:
    return turn + side * t * t, 2 * t, t * (slope + curve * t * t).sqrt(analytic=analytic)


class _Arc(NamedTuple):
    """Going up across it, one leaves the region if `branch` is −1. With no conic, it is v = −∞."""

    conic: _Conic | None
    branch: int


class _Region:
    """Where one class beats all the others."""

    def __init__(self, own: _Class, classes: list[_Class], bits: int) -> None:
        self.bits, self.tolerance = bits, arb(2) ** -bits
        for tilt in count():
            up, across = fmpq_mat([[tilt], [1]]), own.covariance * fmpq_mat([[1], [-tilt]])
            cost = own.cost(own.mean, across, up)
            rivals = (other.cost(own.mean, across, up) for other in classes if other is not own)
            self.conics = [_Conic(*(p - q for p, q in zip(rival, cost, strict=True))) for rival in rivals]
            # They take u and v to a variance of 1/2, which is what erf assumes.
            self.u_scale, self.v_scale = ((arb(own.form(axis, axis)) / 2).sqrt() for axis in (across, up))
            if not any(conic.is_upright for conic in self.conics):
                break
        self.edge = reach(bits) / (arb(2).sqrt() * self.u_scale)

    def miss(self) -> arb:
        """The chance that a case of the class falls outside."""
        cuts, ended, running = self._cuts(), [], {}
        for low, high in pairwise(cuts):
            if (high - low) * self.u_scale > self.tolerance:
                arcs = self._arcs_at(to_flint(midpoint((low + high) / 2)))
                ended += [(arc, start, low) for arc, start in running.items() if arc not in arcs]
                running = {arc: running.get(arc, low) for arc in arcs}
        spans = ended + [(arc, start, self.edge) for arc, start in running.items()]
        # The two far sides, and the slivers that were passed over, each have a chance below the tolerance.
        slivers = len(cuts) * (2 * len(self.conics) + 1) * self.tolerance
        with ctx.workprec(2 * self.bits):
            return sum((self._above(*span) for span in spans), give_or_take(slivers))

    def _cuts(self) -> list[arb]:
        polynomials = [conic.discriminant for conic in self.conics]
        polynomials += [first.crossings(second) for first, second in combinations(self.conics, 2)]
        roots = [root for p in polynomials if p.degree() > 0 for root in real_roots(p)]
        inner = sorted((root for root in roots if abs(root) < self.edge), key=arb.mid)
        return [-self.edge, *inner, self.edge]

    def _arcs_at(self, u: fmpq) -> list[_Arc]:
        check_time()
        roots = sorted(
            ((v, _Arc(conic, branch)) for conic in self.conics for v, branch in conic.roots(u)),
            key=lambda root: root[0].mid(),
        )
        if not all(lower < upper for (lower, _), (upper, _) in pairwise(roots)):
            raise IntractableError("cannot tell these boundaries apart")
        beaten = sum(conic.is_negative_below() for conic in self.conics)
        arcs = [_Arc(None, -1)] if beaten else []
        for _, arc in roots:
            if 0 in (beaten, beaten := beaten - arc.branch):
                arcs.append(arc)
        return arcs

    def _above(self, arc: _Arc, low: arb, high: arb) -> arb:
        """The chance of lying above an arc, with the sign that it has in the miss."""
        conic, branch = arc
        if conic is None:
            return ((high * self.u_scale).erf() - (low * self.u_scale).erf()) / 2

        def along(path: Path, t: acb, analytic: bool) -> acb:
            u, speed, slope = path(t, analytic)
            z, v = u * self.u_scale, conic.root(u, branch * slope)
            return (-z * z).exp() * (v * self.v_scale).erfc() * speed * self.u_scale

        paths = conic.paths(low, high, near=2 * self.edge)
        parts = (integral(partial(along, path), start, stop, self.tolerance) for path, start, stop in paths)
        total = sum(parts, acb(0)).real
        return -branch * total / (2 * arb.pi().sqrt())
