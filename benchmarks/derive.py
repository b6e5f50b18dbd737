"""Deriving, beside its peers: python benchmarks/derive.py [integrals] [command] [textbook] [discrete] [draws]

Needs the `bench` extra, and a system with fork. SymPy's cache is cleared before every timed call.
"""

import compileall
import json
import multiprocessing
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import sympy as sp
from sympy import Rational as R
from sympy import exp, oo, pi, sqrt
from sympy.core.cache import clear_cache

import symbayes as sb

ROOT = Path(__file__).parents[1]
PATIENCE = 10  # seconds that a peer gets for one problem

t = sp.Symbol("t", real=True)


def beta(a, b):
    return t ** (a - 1) * (1 - t) ** (b - 1) * sp.gamma(a + b) / (sp.gamma(a) * sp.gamma(b))


def gamma(a, b):
    return b**a * t ** (a - 1) * exp(-b * t) / sp.gamma(a)


def normal(x, mean, variance):
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


def binomial(n, k, p=t):
    return sp.binomial(n, k) * p**k * (1 - p) ** (n - k)


def poisson(k, rate=t):
    return rate**k * exp(-rate) / sp.factorial(k)


# prior, likelihood, data, prior × likelihood, range
PROBLEMS = [
    ("Uniform(0, 1)", "Binomial(5, t)", 4, binomial(5, 4), (0, 1)),
    ("Beta(3, 7)", "Binomial(30, t)", 11, beta(3, 7) * binomial(30, 11), (0, 1)),
    ("Beta(50, 50)", "Binomial(20, t)", 9, beta(50, 50) * binomial(20, 9), (0, 1)),
    ("Beta(1/2, 1/2)", "Binomial(12, t)", 8, beta(R(1, 2), R(1, 2)) * binomial(12, 8), (0, 1)),
    ("Beta(2, 3)", "Geometric(t)", [4, 1, 6], beta(2, 3) * t**3 * (1 - t) ** 8, (0, 1)),
    ("Beta(2, 2)", "NegativeBinomial(3, t)", 5, beta(2, 2) * 21 * t**3 * (1 - t) ** 5, (0, 1)),
    ("Gamma(2, 1)", "Poisson(t)", [3, 1, 4], gamma(2, 1) * poisson(3) * poisson(1) * poisson(4), (0, oo)),
    ("Gamma(120, 10)", "Poisson(t)", [12, 9], gamma(120, 10) * poisson(12) * poisson(9), (0, oo)),
    ("Gamma(5/2, 4)", "Exponential(t)", [1.5, 3], gamma(R(5, 2), 4) * t**2 * exp(-R(9, 2) * t), (0, oo)),
    ("Gamma(3, 2)", "Gamma(2, t)", 1.5, gamma(3, 2) * t**2 * R(3, 2) * exp(-R(3, 2) * t), (0, oo)),
    (
        "Gamma(2, 3)",
        "Normal(10, precision = t)",
        [9, 12],
        gamma(2, 3) * t * exp(-R(5, 2) * t) / (2 * pi),
        (0, oo),
    ),
    ("InverseGamma(3, 2)", "Normal(0, t)", 2, 4 * t**-4 * exp(-2 / t) * normal(2, 0, t), (0, oo)),
    ("InverseGamma(4, 3)", "Exponential(scale = t)", 2, R(27, 2) * t**-6 * exp(-5 / t), (0, oo)),
    (
        "Normal(5, 1/2)",
        "Normal(t, 1/4)",
        6.5,
        normal(t, 5, R(1, 2)) * normal(R(13, 2), t, R(1, 4)),
        (-oo, oo),
    ),
    (
        "Normal(0, 9)",
        "Normal(t, 2)",
        [1, 3, 2],
        normal(t, 0, 9) * sp.prod(normal(x, t, 2) for x in (1, 3, 2)),
        (-oo, oo),
    ),
    ("Gamma(2, 1)", "density(t*x^(t - 1), 0, 1)", 0.5, gamma(2, 1) * t * R(1, 2) ** (t - 1), (0, oo)),
    ("Pareto(4, 3)", "Uniform(0, t)", [3, 8], 192 * t**-6, (8, oo)),
    (
        "Beta(1, 4)",
        "Binomial(20, 0.85*t + 0.05)",
        6,
        beta(1, 4) * binomial(20, 6, R(17, 20) * t + R(1, 20)),
        (0, 1),
    ),
    ("Truncated(Normal(0, 4), 0, oo)", "Normal(t, 1)", -1, 2 * normal(t, 0, 4) * normal(-1, t, 1), (0, oo)),
    ("Exponential(1/4)", "Poisson(t + 2)", 5, exp(-t / 4) / 4 * poisson(5, t + 2), (0, oo)),
]


def timed(call, repeats=5):
    """The median time, and the last result."""
    seconds = []
    for _ in range(repeats):
        clear_cache()
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def bounded(call):
    """(seconds, result) from a forked process; None if it fails or runs out of patience."""
    queue = multiprocessing.get_context("fork").SimpleQueue()

    def work():
        sys.stderr = open("/dev/null", "w")  # noqa: SIM115
        queue.put(timed(call, 1))

    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join(PATIENCE)
    process.kill()
    return None if queue.empty() else queue.get()


def by_symbayes(prior, likelihood, data):
    text = f'model = "t ~ {prior}; x ~ {likelihood}"\n[data]\nx = {data}\n[ask]\na = "evidence()"\nb = "E[t]"'
    return [float(answer.result) for answer in sb.Problem.from_toml(text).solve().values()]


def by_integrate(joint, ends):
    evidence = sp.integrate(joint, (t, *ends))
    return [float(evidence), float(sp.integrate(t * joint, (t, *ends)) / evidence)]


def by_probstats(joint, ends):
    from probstats.bayes import Factor, Model, Parameter
    from probstats.bayes.exact import evidence

    theta = Parameter(t, sp.Interval(*ends))
    models = (
        Model((theta,), (Factor.from_log_density(theta, sp.log(joint)),)) for joint in (joint, t * joint)
    )
    total, first = (
        evidence(model, backend="sympy") for model in models
    )  # it has no mean, so that is a second integral
    return [float(total), float(first / total)]


def integrals():
    """From problem text to the evidence and the posterior mean."""
    ours = [timed(lambda problem=problem: by_symbayes(*problem[:3])) for problem in PROBLEMS]
    seconds = [seconds for seconds, _ in ours]
    print(f"symbayes: median {statistics.median(seconds) * 1e3:.1f} ms, worst {max(seconds) * 1e3:.0f} ms")
    for peer in (by_integrate, by_probstats):
        peer(*PROBLEMS[0][3:])  # its imports are not timed
        ratios = []
        for (own, values), problem in zip(ours, PROBLEMS, strict=True):
            found = bounded(lambda peer=peer, problem=problem: peer(*problem[3:]))
            if found and all(abs(a - b) < 1e-9 * abs(a) for a, b in zip(values, found[1], strict=True)):
                ratios.append(found[0] / own)
        ratio = statistics.geometric_mean(ratios)
        print(f"{peer.__name__[3:]}: solved {len(ratios)} of {len(PROBLEMS)}, {ratio:.0f}× slower")


def run(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def command():
    compileall.compile_dir(Path(sb.__file__).parent, quiet=1)
    derive = ["-m", "symbayes", "derive", "t ~ Beta(1,1)", "z ~ Binomial(5,t)", "z = 4", "--ask", "E[t]"]
    runs = [(run("-c", "import sympy"), run(*derive), run("-m", "symbayes", "--help")) for _ in range(11)]
    sympy, whole, help_ = map(statistics.median, zip(*runs, strict=True))
    print(f"import sympy {sympy:.2f} s; derive {whole:.2f} s ({whole / sympy:.2f}×); --help {help_:.2f} s")


def textbook():
    """Each question of the test suite's problems by itself, from the text."""
    closed, numerical = [], []
    for case in map(
        json.loads, (ROOT / "tests/cases/derivations.jsonl").read_text(encoding="utf-8").splitlines()
    ):
        for name, want in case["expect"].items() if case["expect"] != "error" else ():

            def answer(case=case, name=name, want=want):
                result = sb.Problem.from_toml(case["problem"]).answer(name).result
                return sp.N(result, 25) if want.get("form") == "any" else result

            is_numerical = want.get("form") == "any"
            (numerical if is_numerical else closed).append(
                (timed(answer, 1 if is_numerical else 3)[0], f"{case['id']} {name}")
            )
    for kind, times, limit in (("closed form", closed, 0.1), ("25 certified digits", numerical, 1)):
        slow = [f"{name} {seconds:.2f} s" for seconds, name in sorted(times, reverse=True) if seconds > limit]
        median = statistics.median(seconds for seconds, _ in times)
        print(
            f"{kind}: {len(times)} questions, median {median * 1e3:.0f} ms, {len(slow)} over {limit} s",
            *slow,
            sep="\n    ",
        )


def _network(size):
    chance = random.Random(size)
    parents = [chance.sample(range(node), min(node, 2)) for node in range(size)]
    rows = [[(a, b)[: len(own)] for a in (0, 1) for b in (0, 1)] for own in parents]
    return parents, [{row: chance.randint(1, 99) for row in own} for own in rows]


def discrete():
    import lea

    parents, tables = _network(20)
    lines = [
        f"n{node}{' | ' * bool(own)}{', '.join(map('n{} = {}'.format, own, row))} ~ Bernoulli({chance}/100)"
        for node, own in enumerate(parents)
        for row, chance in tables[node].items()
    ]
    seen = {f"n{node}": 1 for node in range(20) if not any(node in own for own in parents)}

    def network_by_lea():
        nodes = []
        for own, table in zip(parents, tables, strict=True):
            laws = {row: lea.bernoulli(Fraction(chance, 100)) for row, chance in table.items()}
            nodes.append(lea.joint(*(nodes[p] for p in own)).switch(laws) if own else laws[()])
        return nodes[0].given(*(nodes[int(name[1:])] == 1 for name in seen)).p(1)

    def hypotheses_by_lea():
        size = lea.vals(*range(1, 10_001), prob_type="r")
        hit = size.switch({n: lea.event(Fraction(int(n >= 60), n)) for n in range(1, 10_001)})
        return size.given(hit).map(lambda n: n <= 100).p(True)

    jobs = [
        ("20-node network", "\n".join(lines), seen, "P(n0 = 1)", network_by_lea),
        (
            "10,000 hypotheses",
            "N ~ DiscreteUniform(1, 10000); x ~ DiscreteUniform(1, N)",
            {"x": 60},
            "P(N <= 100)",
            hypotheses_by_lea,
        ),
    ]
    for name, model, data, question, peer in jobs:
        own, result = timed(
            lambda model=model, data=data, question=question: (
                sb.Model.from_text(model).observe(data).ask(question).result
            )
        )
        seconds, value = timed(peer, 1)
        assert Fraction(result.p, result.q) == value
        print(f"{name}: {own * 1e3:.0f} ms; Lea {seconds:.2f} s ({seconds / own:.0f}×)")


def draws():
    """The whole command, on a column of a file."""
    chance = random.Random(0)
    model = "tau ~ Gamma(1, 1); mu ~ Normal(0, precision = tau); x ~ Normal(mu, precision = tau)"
    with tempfile.TemporaryDirectory() as folder:
        problem = Path(folder, "p.toml")
        problem.write_text(f'model = "{model}"\n[data]\nx = {{ file = "d.csv", column = "x" }}')
        for size in (100_000, 1_000_000, 2_000_000):
            Path(folder, "d.csv").write_text(
                "x\n" + "".join(f"{chance.gauss(3, 2):.6f}\n" for _ in range(size))
            )
            seconds = run("-m", "symbayes", "derive", str(problem))
            megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(f"{size:,} draws: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    for job in (draws, command, integrals, textbook, discrete):
        if job.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            job()
