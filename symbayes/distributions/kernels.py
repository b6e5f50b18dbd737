"""The table of kernels. Each family adds itself, and none knows about any other."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import decide, on_constants

FAMILIES: list[Any] = []


class Match(NamedTuple):
    """A shape that is `integral` × the density of offset + scale · `law`, between `low` and `high`.

    `readings` says how the parameters were read off, as {a − 1: 4}. `low` and `high` are on the law's own scale.
    """

    law: Any
    integral: Any
    readings: dict[Any, Any]
    offset: Any = ZERO
    scale: Any = ONE
    low: Any = None
    high: Any = None

    @property
    def is_whole(self) -> bool:
        """Whether the shape covers all of the law's support."""
        return all(
            a == b or (a.is_finite and sp.expand(a - b) == 0)
            for a, b in zip((self.low, self.high), self.law.support(), strict=True)
        )

    @property
    def value(self) -> Any:
        """The shape's integral."""
        return self.integral if self.is_whole else self.integral * self.law.mass_between(self.low, self.high)


def match(shape: Shape) -> Match | None:
    """The family whose kernel `shape` is, after a shift or a stretch if need be. A whole one beats a truncated one."""
    if shape.others:
        return None
    truncated = None
    for offset, scale, placed in _placements(shape):
        for family in FAMILIES:
            found = family.recognise(placed) if family.discrete == shape.whole else None
            if found and _is_valid(found.law) and placed.within(*found.law.support()):
                constant = ONE if placed is shape else sp.Mul(*placed.constant)
                found = found._replace(
                    integral=constant * found.integral,
                    offset=offset,
                    scale=scale,
                    low=placed.low,
                    high=placed.high,
                )
                if found.is_whole:
                    return _accepted(found)
                if found.law.lower_tail(placed.x) is not None or (
                    found.low.is_Integer and found.high == sp.oo
                ):
                    truncated = truncated or found
        if truncated and not shape.whole:
            break
    return truncated and _accepted(truncated)


def _is_valid(law: Any) -> bool:
    """An open condition will do if it is about constants only, since it can then be stated."""
    verdicts = ((decide(condition), condition) for condition, _ in law.conditions())
    return all(
        verdict or (verdict is None and on_constants(condition) is not None)
        for verdict, condition in verdicts
    )


def _accepted(found: Match) -> Match:
    found.law.require_valid()
    return found


def _placements(shape: Shape) -> Iterator[tuple[Any, Any, Shape]]:
    """(offset, scale, the shape in u) for the changes x = offset + scale · u that may reveal a kernel."""
    yield ZERO, ONE, shape
    lines = [] if shape.whole else shape.lines().values()
    lows = [root for root, direction in lines if direction > 0] or [shape.low] * (not shape.low.is_infinite)
    highs = [root for root, direction in lines if direction < 0] or [shape.high] * (
        not shape.high.is_infinite
    )
    if len(lows) > 2 or len(highs) > 1 or (len(shape.powers) > 2 and not shape.whole):
        return
    options = [(low, high - low) for low in lows for high in highs if not shape.whole and not shape.exponent]
    options += [(low, ONE) for low in lows] + [(high, -ONE) for high in highs]
    u = sp.Dummy("u", integer=True) if shape.whole else sp.Dummy("u", real=True)
    for offset, scale in options:
        if (offset, scale) != (0, 1):
            reflected = scale == -1
            ends = [
                end * (-1 if reflected else 1) if end.is_infinite else _ratio(end - offset, scale)
                for end in (shape.low, shape.high)
            ]
            jacobian, (low, high) = ONE if reflected else scale, ends[::-1] if reflected else ends
            yield (offset, scale, shape.substituted(offset + scale * u, u, low, high, jacobian))


def _ratio(top: Any, bottom: Any) -> Any:
    return ONE if top == bottom else top / bottom
