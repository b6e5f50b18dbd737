"""What every distribution has: checked parameters, a density as terms, and a way to be written."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, Self

import sympy as sp

from symbayes.algebra.signs import Inequality, decide, require
from symbayes.algebra.terms import Region, Term
from symbayes.core.dynamic import Dynamic
from symbayes.core.errors import SymbayesError, suggest
from symbayes.core.numbers import exact
from symbayes.distributions import conventions
from symbayes.distributions.parameters import Domain, Parameter
from symbayes.notation.display import applied
from symbayes.notation.latex import latex
from symbayes.notation.plain import plain
from symbayes.notation.unicode import pretty


class Distribution(Dynamic, sp.Basic):
    """An immutable SymPy object whose `args` are its parameters, exact or symbolic."""

    __slots__ = ("_conventions",)

    parameters: ClassVar[tuple[Parameter, ...]] = ()
    nicknames: ClassVar[tuple[str, ...]] = ()
    topic: ClassVar[str | None] = None  # the convention that decides what the positional form means
    meaning: ClassVar[str] = ""  # what its signature leaves unsaid
    discrete: bool = False

    def __new__(cls, *positional: Any, **named: Any) -> Any:
        return cls.rebuilt(conventions.active(), *cls.bind(positional, named))

    @classmethod
    def unchecked(cls, *args: Any) -> Self:
        law: Any = sp.Basic.__new__(cls, *map(sp.S, args))
        law._conventions = conventions.active()
        return law

    @classmethod
    def rebuilt(cls, style: conventions.Conventions, *args: Any) -> Self:
        """With the checks that need no knowledge of the symbols."""
        law: Any = cls.unchecked(*args)
        law._conventions = style
        law.check_form()
        for condition, cause in law.conditions():
            if (not condition.expr.free_symbols and not decide(condition)) or _is_declared_negative(
                condition.expr
            ):
                raise SymbayesError(cause())
        return law

    @property
    def func(self) -> Any:
        return partial(self.rebuilt, self._conventions)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.func, self.args

    @classmethod
    def bind(cls, positional: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
        """The parameters in order, from any of the ways to give them."""
        if len(positional) > len(cls.parameters):
            raise SymbayesError(
                f"{cls.signature()} has {len(cls.parameters)} parameters, not {len(positional)}"
            )
        values = dict(zip(cls.parameters, map(exact, positional), strict=False))
        for keyword, given in named.items():
            parameter = next((p for p in cls.parameters if keyword in p.keywords), None)
            if parameter is None:
                keywords = [keyword for p in cls.parameters for keyword in (p.name, *p.alternatives)]
                raise SymbayesError(f"{cls.title()} has no parameter '{keyword}'{suggest(keyword, keywords)}")
            if parameter in values:
                raise SymbayesError(f"the {parameter.name} of {cls.title()} is given twice")
            value = exact(given)
            if keyword in parameter.alternatives:
                if not value.is_Matrix and value.is_extended_nonpositive:
                    raise SymbayesError(
                        f"the {keyword} of {cls.title()} must be positive, not {pretty(value)}"
                    )
                value = parameter.alternatives[keyword].read(value)
            values[parameter] = value
        if missing := [p.name for p in cls.parameters if p not in values and p.default is None]:
            raise SymbayesError(f"{cls.signature()} needs its {' and '.join(missing)}")
        return [values.get(p, p.default) for p in cls.parameters]

    @classmethod
    def title(cls) -> str:
        return cls.__name__

    @classmethod
    def keywords(cls, style: conventions.Conventions = conventions.DEFAULTS) -> list[str]:
        """What the positional parameters mean under a convention."""
        choice = style.get(cls.topic or "")
        return [choice if choice and choice in p.alternatives else p.name for p in cls.parameters]

    @classmethod
    def signature(cls, style: conventions.Conventions = conventions.DEFAULTS) -> str:
        return f"{cls.title()}({', '.join(cls.keywords(style))})"

    @classmethod
    def convention(cls, style: conventions.Conventions) -> str:
        return f"{cls.signature(style)} {cls.meaning}".strip()

    @classmethod
    def in_letters(cls) -> Self:
        """The member of the family whose parameters are its usual letters, for showing formulas."""
        return cls.unchecked(*(parameter.letter for parameter in cls.parameters))

    def letter_values(self) -> dict[Any, Any]:
        return {parameter.letter: value for parameter, value in zip(self.parameters, self.args, strict=False)}

    def slots(self) -> Iterator[tuple[str, Any, Domain]]:
        """(name, value, domain) for each parameter, and for those of any distribution inside."""
        return (
            (f"the {p.name} of {self.title()}", value, p.domain)
            for p, value in zip(self.parameters, self.args, strict=False)
        )

    def check_form(self) -> None:
        """Refuse a vector for a number, an infinity, and a fraction for a count."""
        for name, value, domain in self.slots():
            entries = value.flat() if value.is_Matrix else [value]
            numbers = [entry for entry in entries if entry.is_number]
            if (
                not isinstance(value, sp.Expr)
                or bool(value.is_Matrix) != domain.is_array
                or not all(number.is_Rational or number.is_real for number in numbers)
                or (domain.assumptions.get("integer") and not all(number.is_integer for number in numbers))
            ):
                raise SymbayesError(_complaint(name, value, domain))

    def conditions(self) -> list[tuple[Inequality, Any]]:
        """What must hold of the parameters, each with a function that words its failure."""
        own = [(c, partial(_complaint, *slot)) for slot in self.slots() for c in slot[2].conditions(slot[1])]
        return own + [
            (c, lambda cause=cause: f"{cause}, but this is {pretty(self)}") for c, cause in self.constraints()
        ]

    def constraints(self) -> list[tuple[Inequality, str]]:
        """Conditions that tie several parameters together."""
        return []

    def require_valid(self) -> None:
        """State whatever is not yet known of the parameters as a condition."""
        for condition, cause in self.conditions():
            if not (verdict := decide(condition)):
                require(condition, SymbayesError(cause() if verdict is False else ""))

    def density(self, x: Any) -> Any:
        """The formula for the density or mass on the support, with Γ, B and C as they are written."""
        raise NotImplementedError

    def region(self, x: Any) -> Region:
        raise NotImplementedError

    def factors(self, x: Any) -> tuple[Any, ...]:
        return sp.Mul.make_args(self.density(x))

    def terms(self, x: Any) -> list[Term]:
        return [Term(self.factors(x), self.region(x))]

    def notation(self) -> Any:
        """The positional form, by the conventions that this distribution was made under."""
        keywords = self.keywords(self._conventions)
        values = (
            p.alternatives[k].write(v) if k in p.alternatives else v
            for p, k, v in zip(self.parameters, keywords, self.args, strict=True)
        )
        return applied(self.title(), *values)

    def __str__(self) -> str:
        return plain(self)

    __repr__ = __str__

    def _sympystr(self, _: Any) -> str:
        return plain(self)

    def _latex(self, _: Any) -> str:
        return latex(self)

    def _repr_latex_(self) -> str:
        return f"${latex(self)}$"


def _complaint(name: str, value: Any, domain: Domain) -> str:
    advice = "; write out its entries, or give it a '~' line" if domain.is_array and value.is_Symbol else ""
    return f"{name} must be {domain.description}, not {pretty(value)}{advice}"


def _is_declared_negative(expr: Any) -> bool:
    number, rest = expr.as_coeff_Mul()
    return bool(rest.is_Symbol and (rest.is_positive if number < 0 else rest.is_negative))
