"""Tokens to a tree, by recursive descent. The methods run from the loosest binding to the tightest."""

import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from itertools import islice

from symbayes.core import limits
from symbayes.core.errors import LimitError, NotationError
from symbayes.notation.alphabet import BRACKETS, RELATIONS
from symbayes.notation.lexer import Token, tokenize
from symbayes.notation.tree import (
    Accumulation,
    Chain,
    Draw,
    Grid,
    Group,
    Name,
    Node,
    Number,
    Omission,
    Operation,
    Pair,
    Quoted,
    Run,
    Span,
    as_keyword,
    bare,
    children,
)

_ACCUMULATIONS = {"integral", "sum", "product"}
_ATOMS = {"number", "name", "word", "quoted", "..."}
_STARTS_OPERAND = {*_ATOMS, "frac", "binom", "sqrt", "begin", *BRACKETS, *_ACCUMULATIONS}
_ENDS_ARITHMETIC = {",", ":", "~", "and", "or", "stop", *RELATIONS}
_LOOK_AHEAD = 200  # tokens; no condition after a bar is so long without a sign that ends it


Respelling = Callable[[list[Token]], list[Token]]


def parse(source: str, comma: str = "separator", respell: Respelling = list) -> Node:
    """The tree of a formula, a list, a condition or a `~` line."""
    parser = _Parser(respell(tokenize(source, comma)))
    listing = parser.listing("", parser.next.span)
    if parser.take("~"):
        law = parser.chain()
        node = Draw(listing.span.to(law.span), listing, law)
    else:
        node = listing.items[0] if len(listing.items) == 1 and not listing.given else listing
    if parser.next.kind != "stop":
        raise parser.next.span.error(f"unexpected '{parser.next.span.text}'")
    return node


def _operation(operator: str, *operands: Node, span: Span | None = None) -> Operation:
    return Operation(span or operands[0].span.to(operands[-1].span), operator, operands)


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.pending = tokens[::-1]
        self.last = tokens[0]
        self.depth = 0
        self.in_bars = False
        self.in_integral = False

    @property
    def next(self) -> Token:
        return self.pending[-1]

    def advance(self) -> Token:
        self.last = self.pending.pop()
        return self.last

    def take(self, *kinds: str) -> Token | None:
        return self.advance() if self.pending[-1].kind in kinds else None

    def since(self, first: Span) -> Span:
        return first.to(self.last.span)

    def expected(self, what: str) -> NotationError:
        token = self.next
        found = "the text ends" if token.kind == "stop" else f"found '{token.span.text}'"
        return token.span.error(f"expected {what}, but {found}")

    def close(self, kind: str, opener: Token) -> None:
        if not self.take(kind):
            if self.next.kind == "stop":
                raise opener.span.error(f"this '{opener.span.text}' is never closed")
            raise self.expected(f"'{kind}'")

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise LimitError(f"a formula may be nested at most {limits.NESTING} deep", self.next.span.place)
        node = rule()
        self.depth -= 1
        return node

    def listing(self, bracket: str, first: Span) -> Group:
        items = self.items()
        given = self.items() if self.take("|") else ()
        return Group(self.since(first), bracket, items, given)

    def items(self) -> tuple[Node, ...]:
        items = [self.item()]
        while self.take(",", ";") and self.next.kind not in BRACKETS.values():
            items.append(self.item())
        return tuple(items)

    def item(self) -> Node:
        key = self.logic("or")
        if self.take(":"):
            value = self.logic("or")
            return Pair(key.span.to(value.span), key, value)
        if infix := self.take("over", "choose"):
            return _operation("frac" if infix.kind == "over" else "binom", key, self.sum())
        return key

    def logic(self, operator: str) -> Node:
        operands = []
        while not operands or self.take(operator):
            operands.append(self.logic("and") if operator == "or" else self.chain())
        return operands[0] if len(operands) == 1 else _operation(operator, *operands)

    def chain(self) -> Node:
        if negation := self.take("not"):
            return _operation("not", self.nested(self.chain), span=self.since(negation.span))
        members, relations = [self.sum()], []
        while relation := self.take(*RELATIONS):
            relations.append(relation.kind)
            members.append(self.interval() if relation.kind == "in" else self.sum())
        return (
            Chain(self.since(members[0].span), tuple(members), tuple(relations)) if relations else members[0]
        )

    def interval(self) -> Node:
        """What follows ∈, where a square bracket may close a round one."""
        if not (opener := self.take("(", "[")):
            return self.sum()
        items = self.nested(lambda: self.listing("", opener.span))
        self.close("]" if self.next.kind == "]" else ")", opener)
        return Group(self.since(opener.span), opener.kind, children(items))

    def sum(self) -> Node:
        terms = [self.signed(self.product)]
        while self.next.kind in ("+", "-"):
            terms.append(self.signed(self.product))
        total = terms[0] if len(terms) == 1 else _operation("+", *terms)
        return self.difference(total) if self.at_limits("|") and self.take("|") else total

    def at_limits(self, kind: str) -> bool:
        return self.next.kind == kind and self.pending[-2].kind == "_" and not self.in_bars

    def difference(self, body: Node) -> Accumulation:
        """An antiderivative between its limits, as in `[F]_a^b` and `F |_a^b`."""
        variable, low, high = self.limits()
        return Accumulation(self.since(body.span), "difference", body, variable, low, high)

    def signed(self, rule: Callable[[], Node]) -> Node:
        first, negative = self.next.span, False
        while sign := self.take("+", "-"):
            negative ^= sign.kind == "-"
        node = rule()
        return _operation("-", node, span=self.since(first)) if negative else node

    def product(self) -> Node:
        factors = [self.run()]
        while sign := self.take("*", "/"):
            factor = self.signed(self.run)
            factors.append(_operation("/", factor) if sign.kind == "/" else factor)
        return factors[0] if len(factors) == 1 else _operation("*", *factors)

    def run(self) -> Node:
        items = [self.power()]
        while self.continues_run():
            if self.next.kind == "number" and isinstance(items[-1], Number):
                raise self.next.span.error("two numbers stand side by side; a sign or a comma is missing")
            items.append(self.power())
        return items[0] if len(items) == 1 else Run(items[0].span.to(items[-1].span), tuple(items))

    def continues_run(self) -> bool:
        limits.check_time()
        if self.next.kind == "|":
            return not self.in_bars and not self.at_limits("|") and self.bars_pair_up()
        if self.next.kind in ("^", "_"):
            return self.at_combinations()
        return self.next.kind in _STARTS_OPERAND and not (self.in_integral and self.at_differential())

    def at_combinations(self) -> bool:
        """Whether `^5C_2` or `_5C_2` comes next, and not a power."""
        ahead = self.pending[-2:-7:-1]
        after = ahead[3:4] if ahead[0].kind == "{" else ahead[1:2]
        follows_another = self.last.text.startswith("C_") or self.next.kind == "_"
        return follows_another and any(token.text.startswith("C_") for token in after)

    def bars_pair_up(self) -> bool:
        """Whether the next bar opens `|x|`, as in `2|x|`, rather than a condition."""
        depth = bars = 0
        for token in islice(reversed(self.pending), _LOOK_AHEAD):
            depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
            if depth < 0 or (depth == 0 and token.kind in _ENDS_ARITHMETIC):
                return bars % 2 == 0
            bars += depth == 0 and token.kind == "|"
        return True

    def power(self) -> Node:
        node, marks = self.nested(self.atom), 0
        while not (self.next.kind == "^" and self.at_combinations()) and (mark := self.take("!", "%", "^")):
            marks += 1
            if marks > limits.NESTING or (mark.kind == "!" and self.next.kind == "!"):
                raise mark.span.error(f"a repeated '{mark.kind}' is ambiguous; use brackets")
            operands = (node, self.nested(self.exponent)) if mark.kind == "^" else (node,)
            if isinstance(node, Name) and self.next.kind == "_" and not self.at_combinations():
                operands = (self.subscripted(node), *operands[1:])
            node = _operation(mark.kind, *operands, span=self.since(node.span))
        return node

    def subscripted(self, name: Name) -> Name:
        """The σ₀ of `\\sigma^2_0`, whose subscript comes after its power."""
        self.advance()
        before = list(self.pending)
        self.nested(self.atom)
        script = "".join(token.text for token in reversed(before[len(self.pending) :]))
        return Name(name.span, f"{name.text}_{script.strip('{}')}", name.whole)

    def exponent(self) -> Node:
        base = self.signed(self.atom)
        if not self.take("^"):
            return base
        negated = base.operands[0] if isinstance(base, Operation) and base.operator == "-" else None
        tower = _operation("^", negated or base, self.nested(self.exponent))
        return _operation("-", tower) if negated else tower

    def atom(self) -> Node:
        if self.next.kind not in _STARTS_OPERAND and self.next.kind not in ("|", "_", "^"):
            raise self.expected("a number, a name or a bracket")
        token = self.advance()
        match token.kind:
            case "number":
                return self.number(token)
            case "name" | "word":
                return Name(token.span, token.text, whole=token.kind == "word")
            case "quoted":
                return Quoted(token.span, token.text)
            case "...":
                return Omission(token.span)
            case "frac" | "binom":
                return _operation(token.kind, self.argument(), self.argument(), span=self.since(token.span))
            case "sqrt":
                return self.root(token)
            case "|":
                return _operation("abs", self.enclosed(token, "|", self.sum), span=self.since(token.span))
            case "_" | "^":
                return self.combinations(token)
            case "begin":
                return self.grid(token)
            case "{" if self.next.kind == "}" and self.pending[-2].kind in ("_", "^"):
                self.advance()
                return self.combinations(self.advance())
            case bracket if bracket in BRACKETS:
                group = self.group(token)
                return self.difference(group) if bracket == "[" and self.next.kind == "_" else group
        return self.accumulation(token)

    def number(self, token: Token) -> Number:
        try:
            return Number(token.span, Decimal(token.text))
        except InvalidOperation:
            raise LimitError("this number's exponent is too large", token.span.place) from None

    def enclosed(self, opener: Token, closer: str, rule: Callable[[], Node]) -> Node:
        outer = self.in_bars, self.in_integral
        self.in_bars, self.in_integral = closer == "|", False
        node = rule()
        self.close(closer, opener)
        self.in_bars, self.in_integral = outer
        return node

    def group(self, opener: Token) -> Group:
        if opener.kind == "(" and self.take(")"):
            return Group(self.since(opener.span), "(", ())
        inner = self.enclosed(opener, BRACKETS[opener.kind], lambda: self.listing(opener.kind, opener.span))
        assert isinstance(inner, Group)
        return Group(self.since(opener.span), opener.kind, inner.items, inner.given)

    def argument(self) -> Node:
        """A LaTeX argument, which without braces is one character: `\\frac13`."""
        kind, text, span = self.next
        is_typed = kind in ("number", "name") or (
            kind == "word" and span.text == text and text[1:].isdecimal()
        )
        if is_typed and len(text) > 1 and text.replace("C_", "C").isalnum():
            cut = span.start + 1
            rest = tokenize(text[1:])[0]
            self.pending[-1:] = [
                Token(rest.kind, rest.text, Span(span.source, cut, span.end)),
                Token(kind, text[0], Span(span.source, span.start, cut)),
            ]
        return self.nested(self.atom)

    def root(self, sign: Token) -> Node:
        if opener := self.take("["):
            index = self.enclosed(opener, "]", self.sum)
            return _operation("root", self.argument(), index, span=self.since(sign.span))
        return _operation("sqrt", self.nested(self.atom), span=self.since(sign.span))

    def combinations(self, underscore: Token) -> Node:
        """`{}_nC_k` or `{}^nC_k`"""
        is_number = self.next.kind == "number"
        total = self.nested(self.atom) if is_number or self.next.kind == "stop" else self.argument()
        if not self.next.text.startswith("C_"):
            raise underscore.span.error(f"nothing stands before this '{underscore.kind}'")
        last = self.advance()
        try:
            chosen = parse(last.text[2:])
        except NotationError as error:
            raise last.span.error(error.cause) from None
        return _operation("binom", total, chosen, span=self.since(underscore.span))

    def grid(self, opener: Token) -> Grid:
        rows: list[list[Node]] = [[]]
        while self.next.kind not in ("end", "stop"):
            rows[-1].append(self.logic("or"))
            self.take(",")
            if self.take("\\\\"):
                rows.append([])
            elif self.next.kind not in ("end", "stop") and not self.take("&"):
                raise self.expected(r"'&', '\\' or \end")
        self.close("end", opener)
        return Grid(self.since(opener.span), opener.text, tuple(tuple(row) for row in rows if row))

    def limits(self) -> tuple[Name | None, Node | None, Node | None]:
        """The variable, the low end and the high end, as far as `_{k=1}^n`, `_0^1`, `_{[0, 1]}` or `_k` says."""
        written: dict[str, Node] = {}
        while self.next.kind not in written and (mark := self.take("_", "^")):
            written[mark.kind] = self.signed(self.atom if self.next.kind == "number" else self.argument)
        below, above = written.get("_"), written.get("^")
        match below and bare(below), above:
            case Chain(members=(Name() as variable, low), relations=("=",)), _:
                keyword = above and as_keyword(bare(above))
                return variable, low, keyword[1] if keyword and keyword[0].text == variable.text else above
            case Group(bracket="[" | "(", items=(low, high)), None:
                return None, low, high
            case Chain(members=(Name() as variable, low), relations=(">=",)), None:
                return variable, low, Name(low.span, "oo")
            case Chain(members=(low, Name() as variable, high), relations=("<=", "<=")), None:
                return variable, low, high
            case Name(text="R") as line, None if "math" in line.span.text:
                return None, _operation("-", Name(line.span, "oo")), Name(line.span, "oo")
            case Name() as variable, None:
                return variable, None, None
        return None, below, above

    def accumulation(self, sign: Token) -> Accumulation:
        variable, low, high = self.limits()
        if sign.kind != "integral":
            body = self.product()
        elif self.at_differential():
            variable = self.differential(variable, low)
            body = self.product() if self.continues_run() else Number(sign.span, Decimal(1))
        else:
            outer, self.in_integral = self.in_integral, True
            body, self.in_integral = self.sum(), outer
            variable = self.differential(variable, low)
        return Accumulation(self.since(sign.span), sign.kind, body, variable, low, high)

    def at_differential(self) -> bool:
        kind, text, _ = self.next
        if text == "d" and kind in ("name", "word"):
            return self.pending[-2].kind in ("name", "word")
        return kind == "name" and re.fullmatch(r"d[^\W\d]\w*", text) is not None and text != "det"

    def differential(self, named: Name | None, low: Node | None) -> Name:
        """The x of `dx`, which must be the one that is `named` in a limit such as `x = 0`."""
        if not self.at_differential():
            raise self.expected("the integral's variable, as in 'dx'")
        first = self.advance()
        variable = Name(first.span, first.text[1:] or self.advance().text)
        if self.next.kind == "^":
            raise self.next.span.error("an integral is over one letter; give this power a name of its own")
        if named and low and named.text != variable.text:
            raise named.span.error(f"the integral is over {variable.text}")
        return variable
