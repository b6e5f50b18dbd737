"""The least loss for standard normal classes in three dimensions, where each region is a polyhedron.

By the divergence theorem, the chance of lying outside a region is a flux through its faces. The same
theorem within each face leaves one integral along each edge.
"""

from typing import NamedTuple

from flint import acb, arb, arb_mat, ctx

from symbayes.algebra.balls import ball
from symbayes.core.limits import check_time
from symbayes.derive.classes.risk.missed import Missed, give_or_take, integral, nudger, reach, sign_of


class Polyhedra(Missed):
    """`Polyhedra(weights, means)`"""

    def compute(self, bits: int) -> arb:
        with ctx.workprec(6 * bits):
            nudged, weights = nudger(bits), [ball(weight).real for weight in self.args[0]]
            logs = [nudged(weight.log()) for weight in weights]
            means = [arb_mat([[nudged(ball(entry).real)] for entry in mean]) for mean in self.args[1]]
            total = arb(0)
            for k, weight in enumerate(weights):
                gaps = [(means[j] - means[k], logs[k] - logs[j]) for j in range(len(means)) if j != k]
                faces = [_unit(gap, _dot(gap, gap) / 2 + lead) for gap, lead in gaps]
                total += weight * (_outside(faces, bits) + give_or_take(arb(2) ** (3 - bits)))
            return total


class _Side(NamedTuple):
    """normal · z < offset, for a normal of length 1."""

    normal: arb_mat
    offset: arb


def _unit(normal: arb_mat, offset: arb) -> _Side:
    length = _dot(normal, normal).sqrt()
    return _Side(normal / length, offset / length)


def _dot(a: arb_mat, b: arb_mat) -> arb:
    return (a.transpose() * b)[0, 0]


def _cross(a: arb_mat, b: arb_mat) -> arb_mat:
    return arb_mat([[a[i, 0] * b[j, 0] - a[j, 0] * b[i, 0]] for i, j in ((1, 2), (2, 0), (0, 1))])


def _outside(faces: list[_Side], bits: int) -> arb:
    """The chance that a standard normal lies outside a polyhedron."""
    total = arb(any(sign_of(face.offset) < 0 for face in faces))
    for face in faces:
        normal, height = face
        cosines = [(other, _dot(other.normal, normal)) for other in faces if other is not face]
        sides = [_unit(other.normal - normal * cos, other.offset - height * cos) for other, cos in cosines]
        if all(sign_of(side.offset) > 0 for side in sides):  # the point nearest the origin is on the face
            total += sign_of(height) * (abs(height) / arb(2).sqrt()).erfc() / 2
        for side in sides:
            check_time()
            along, low, high = _cross(normal, side.normal), arb(-reach(bits)), arb(reach(bits))
            for other in sides:
                if other is not side:
                    slope = _dot(other.normal, along)
                    corner = (other.offset - side.offset * _dot(other.normal, side.normal)) / slope
                    low, high = (low, high.min(corner)) if sign_of(slope) > 0 else (low.max(corner), high)
            if not low > high:
                total -= sign_of(high - low) * _edge(height, side.offset, low, high, bits)
    # Each edge is cut short where the rest of it adds less than 2^−bits.
    return total + give_or_take(len(faces) ** 2 * arb(2) ** -bits)


def _edge(height: arb, offset: arb, low: arb, high: arb, bits: int) -> arb:
    """Over the points (height, offset, t) for low < t < high, with t = |offset| sinh w."""
    start, end = ((t / abs(offset)).asinh() for t in (low, high))
    with ctx.workprec(bits + 32):
        root_two = arb(2).sqrt()

        def flux(w: acb, analytic: bool) -> acb:
            stretch = w.cosh()
            distance = (height * height + (offset * stretch) ** 2).sqrt(analytic=analytic)
            return height / distance * (distance / root_two).erfc() / stretch

        return sign_of(offset) * integral(flux, start, end, arb(2) ** -bits).real / (4 * arb.pi())
