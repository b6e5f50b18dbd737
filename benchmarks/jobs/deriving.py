"""Deriving: integrals, discrete models, long samples, certified digits and conjugate families."""

import json
from fractions import Fraction
from functools import partial
from pathlib import Path

from benchmarks.job import Job

# The model, the range of t, and prior × likelihood for SymPy. The letters a to k are drawn afresh.
TEXTBOOK = [
    ("t ~ Beta({a}, {b}); x ~ Binomial({k} + {c}, t)", (0, 1), "beta_({a}, {b})*binom({k} + {c}, {k}, t)"),
    ("t ~ Beta({a}, {b}); x ~ Geometric(t)", (0, 1), "beta_({a}, {b})*t*(1 - t)**({k} - 1)"),
    ("t ~ Gamma({a}, {b}); x ~ Poisson({c}*t)", (0, "oo"), "gamma_({a}, {b})*poisson({k}, {c}*t)"),
    ("t ~ Gamma({a}/2, {b}); x ~ Exponential(t)", (0, "oo"), "gamma_({a}/2, {b})*t*exp(-{k}*t)"),
    ("t ~ Normal({a}, {b}); x ~ Normal(t, {c})", ("-oo", "oo"), "normal(t, {a}, {b})*normal({k}, t, {c})"),
    ("t ~ Gamma({a}, {b}); x ~ Normal(1, precision = t)", (0, "oo"), "gamma_({a}, {b})*normal({k}, 1, 1/t)"),
    (
        "t ~ InverseGamma({a}, {b}); x ~ Exponential(scale = t)",
        (0, "oo"),
        "{b}**{a}/gamma({a})*t**(-{a} - 2)*exp(-({b} + {k})/t)",
    ),
    ("t ~ Pareto(1, {a}); x ~ Uniform(0, t)", ("{k}", "oo"), "{a}*t**(-{a} - 2)"),
    (
        "t ~ Beta({a}, {b}); x ~ Binomial({k} + {c}, 0.8*t + 0.1)",
        (0, 1),
        "beta_({a}, {b})*binom({k} + {c}, {k}, 4*t/5 + 1/10)",
    ),
    ("t ~ Exponential(1/{a}); x ~ Poisson(t + {b})", (0, "oo"), "exp(-t/{a})/{a}*poisson({k}, t + {b})"),
]


def problem(model, data, *questions):
    asked = "".join(f'q{number} = "{question}"\n' for number, question in enumerate(questions))
    return f'model = """\n{model}\n"""\n[data]\n{data}\n[ask]\n{asked}'


def write_textbook(count, draw):
    integrals = []
    for number in range(count):
        model, ends, joint = TEXTBOOK[number % len(TEXTBOOK)]
        values = {letter: draw.randint(2, 12) for letter in "abck"}
        text = problem(model.format(**values), f"x = {values['k']}", "evidence()", "E[t]")
        Path(f"{number:03}.toml").write_text(text)
        integrals.append([str(part).format(**values) for part in (joint, *ends)])
    Path("peer.json").write_text(json.dumps(integrals))


def problems():
    return sorted(map(str, Path().glob("*.toml")))


def solve(value=float):
    import symbayes as sb

    return lambda: [value(a.result) for file in problems() for a in sb.Problem.load(file).solve().values()]


def derive(*options):
    return ["derive", *problems(), *options]


def for_peer():
    return json.loads(Path("peer.json").read_text())


def sympy_integrate():
    import sympy as sp

    t = sp.Symbol("t", positive=True)
    names = {
        "beta_": lambda a, b: t ** (a - 1) * (1 - t) ** (b - 1) * sp.gamma(a + b) / sp.gamma(a) / sp.gamma(b),
        "gamma_": lambda a, b: b**a * t ** (a - 1) * sp.exp(-b * t) / sp.gamma(a),
        "normal": lambda x, mean, v: sp.exp(-((x - mean) ** 2) / (2 * v)) / sp.sqrt(2 * sp.pi * v),
        "binom": lambda n, k, p: sp.binomial(n, k) * p**k * (1 - p) ** (n - k),
        "poisson": lambda k, rate: rate**k * sp.exp(-rate) / sp.factorial(k),
    }

    def answers(joint, low, high):
        x = t if low >= 0 else sp.Symbol("t", real=True)
        evidence, first = (sp.integrate((f * joint).xreplace({t: x}), (x, low, high)) for f in (1, t))
        return float(evidence), float(first / evidence)

    integrals = [[sp.sympify(part, names | {"t": t}) for part in parts] for parts in for_peer()]
    return lambda: [value for integral in integrals for value in answers(*integral)]


def write_network(size, draw):
    """Each node has two parents among the five before it, and the leaves are observed."""
    parents = [draw.sample(range(max(0, node - 5), node), min(node, 2)) for node in range(size)]
    rows = [sorted({(a, b)[: len(own)] for a in (0, 1) for b in (0, 1)}) for own in parents]
    tables = [[(row, draw.randint(1, 99)) for row in own] for own in rows]
    lines = [
        f"n{node}{' | ' * bool(own)}{', '.join(map('n{} = {}'.format, own, row))} ~ Bernoulli({chance}/100)"
        for node, own in enumerate(parents)
        for row, chance in tables[node]
    ]
    leaves = [node for node in range(size) if not any(node in own for own in parents)]
    data = "\n".join(f"n{node} = 1" for node in leaves)
    Path("p.toml").write_text(problem("\n".join(lines), data, "P(n0 = 1)"))
    Path("peer.json").write_text(json.dumps([parents, tables, leaves]))


def lea_network():
    import lea

    def work(parents, tables, leaves):
        nodes = []
        for own, table in zip(parents, tables, strict=True):
            laws = {tuple(row): lea.bernoulli(Fraction(chance, 100)) for row, chance in table}
            nodes.append(lea.joint(*(nodes[p] for p in own)).switch(laws) if own else laws[()])
        return [float(nodes[0].given(*(nodes[leaf] == 1 for leaf in leaves)).p(1))]

    return partial(work, *for_peer())


def write_hypotheses(size, draw):
    seen = draw.randint(20, 90)
    model = f"N ~ DiscreteUniform(1, {size}); x ~ DiscreteUniform(1, N)"
    Path("p.toml").write_text(problem(model, f"x = {seen}", "P(N <= 100)"))
    Path("peer.json").write_text(json.dumps([size, seen]))


def lea_hypotheses():
    import lea

    def work(most, seen):
        size = lea.vals(*range(1, most + 1), prob_type="r")
        hit = size.switch({n: lea.event(Fraction(int(n >= seen), n)) for n in range(1, most + 1)})
        return [float(size.given(hit).map(lambda n: n <= 100).p(True))]

    return partial(work, *for_peer())


def write_sample(size, draw):
    model = "tau ~ Gamma(1, 1); mu ~ Normal(0, precision = tau); x ~ Normal(mu, precision = tau)"
    Path("x.csv").write_text("x\n" + "".join(f"{draw.gauss(3, 2):.6f}\n" for _ in range(size)))
    Path("p.toml").write_text(problem(model, 'x = { file = "x.csv" }', "E[mu]", "E[tau]"))


def write_outliers(size, draw):
    draws = [round(draw.gauss(2, 2), 1) for _ in range(size)]
    Path("p.toml").write_text(problem("t ~ Normal(0, 9); x ~ Cauchy(t, 1)", f"x = {draws}", "E[t]"))
    Path("peer.json").write_text(json.dumps(draws))


def sympy_quadrature():
    """Its digits are not certified."""
    import sympy as sp

    t = sp.Symbol("t", real=True)
    joint = sp.exp(-(t**2) / 18) / sp.prod(1 + (t - sp.Rational(str(x))) ** 2 for x in for_peer())
    first, total = (sp.Integral(f * joint, (t, -sp.oo, sp.oo)) for f in (t, 1))
    return lambda: [float(sp.N(first / total, 25))]


def write_multinomial(size, draw):
    Path("lines").write_text(
        f"x ~ Multinomial({draw.randint(9, 99)}, p)\np ~ Dirichlet({', '.join('1' * size)})"
    )


def conjugate():
    import symbayes as sb

    return lambda: sb.Model.from_text(Path("lines").read_text()).observe().ask("family(x)").text()


def plotted():
    import io

    import symbayes as sb

    return lambda: [sb.plot(sb.Problem.load(file)).savefig(io.BytesIO()) for file in problems()]


def laid_out():
    import symbayes as sb

    return lambda: [a.latex() for file in problems() for a in sb.Problem.load(file).solve().values()]


def to_25_digits(value):
    return float(value.n(25))


JOBS = [
    Job("textbook", "problems", (10, 100), write_textbook, solve, derive, "sympy.integrate", sympy_integrate),
    Job("network", "nodes", (20, 200), write_network, solve, derive, "Lea", lea_network, warm_up=5),
    Job(
        "hypotheses",
        "values",
        (10**4, 10**5),
        write_hypotheses,
        solve,
        derive,
        "Lea",
        lea_hypotheses,
        warm_up=200,
    ),
    Job("sample", "draws", (10**5, 10**6), write_sample, solve, derive, warm_up=100),
    Job(
        "25-digits",
        "draws",
        (3, 30),
        write_outliers,
        partial(solve, to_25_digits),
        derive,
        "sympy.N",
        sympy_quadrature,
        warm_up=1,
    ),
    Job(
        "conjugate",
        "categories",
        (3, 30),
        write_multinomial,
        conjugate,
        lambda: ["conjugate", *Path("lines").read_text().splitlines()],
        warm_up=2,
    ),
    Job("recompute", "problems", (3, 30), write_textbook, command=partial(derive, "--check")),
    Job("latex", "problems", (10, 100), write_textbook, laid_out, partial(derive, "-o", "out.tex")),
    Job("html", "problems", (10, 100), write_textbook, command=partial(derive, "-o", "out.html")),
    Job("pdf", "problems", (10, 100), write_textbook, command=partial(derive, "-o", "out.pdf")),
    Job("plot", "problems", (1, 10), write_textbook, plotted, partial(derive, "--plot", "-o", "out.html")),
]
