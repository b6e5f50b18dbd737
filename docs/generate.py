"""Writes what the engine generates: the examples' solutions, the conjugate pairs and the tutorial's output.

Run `python docs/generate.py` after a change to the working. A test fails if these files are stale.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import nbformat
import sympy as sp
from nbclient import NotebookClient

import symbayes as sb
from symbayes.derive.families import conjugate
from symbayes.export.formats import as_markdown
from symbayes.export.solution import solution
from symbayes.notation.latex import latex

ROOT = Path(__file__).parent.parent
TUTORIAL = ROOT / "docs" / "tutorial.ipynb"

SAMPLE = {"n": "n"}
MEAN = "mu ~ Normal(mu_0, tau^2)"
PAIR = "[[s, 0], [0, s]]"

# likelihood, priors, data; the posterior of each prior's variable is tabled
PAIRS = [
    ("x ~ Bernoulli(p)", ["p ~ Beta(a, b)"], SAMPLE),
    ("x ~ Binomial(m, p)", ["p ~ Beta(a, b)"], SAMPLE),
    ("x ~ NegativeBinomial(r, p)", ["p ~ Beta(a, b)"], SAMPLE),
    ("x ~ Geometric(p)", ["p ~ Beta(a, b)"], SAMPLE),
    ("x ~ Hypergeometric(N, K, m)", ["K ~ BetaBinomial(N, a, b)"], "k"),
    ("x ~ Binomial(N, p)", ["N ~ Poisson(lambda)"], "k"),
    ("x ~ Categorical(p)", ["p ~ Dirichlet(a_1, a_2, a_3)"], {"counts": {1: "c_1", 2: "c_2", 3: "c_3"}}),
    ("x ~ Multinomial(c_1 + c_2 + c_3, p)", ["p ~ Dirichlet(a_1, a_2, a_3)"], ["c_1", "c_2", "c_3"]),
    ("x ~ Poisson(lambda)", ["lambda ~ Gamma(a, b)"], SAMPLE),
    ("x ~ Poisson(t*lambda)", ["lambda ~ Gamma(a, b)"], SAMPLE),
    ("x ~ Exponential(lambda)", ["lambda ~ Gamma(a, b)"], SAMPLE),
    ("x ~ Exponential(scale = theta)", ["theta ~ InverseGamma(a, b)"], SAMPLE),
    ("x ~ Gamma(k, lambda)", ["lambda ~ Gamma(a, b)"], SAMPLE),
    ("x ~ Gamma(k, scale = theta)", ["theta ~ InverseGamma(a, b)"], SAMPLE),
    ("x ~ InverseGamma(k, theta)", ["theta ~ Gamma(a, b)"], SAMPLE),
    ("x ~ Weibull(k, theta^(1/k))", ["theta ~ InverseGamma(a, b)"], SAMPLE),
    ("x ~ Pareto(m, alpha)", ["alpha ~ Gamma(a, b)"], SAMPLE),
    ("x ~ Beta(theta, 1)", ["theta ~ Gamma(a, b)"], SAMPLE),
    ("x ~ Laplace(m, theta)", ["theta ~ InverseGamma(a, b)"], SAMPLE),
    ("x ~ Uniform(0, theta)", ["theta ~ Pareto(m, a)"], SAMPLE),
    ("x ~ Normal(mu, sigma^2)", [MEAN], SAMPLE),
    ("x ~ Normal(mu, precision = lambda)", ["mu ~ Normal(a, precision = b)"], SAMPLE),
    ("x ~ Normal(m, v)", ["v ~ InverseGamma(a, b)"], SAMPLE),
    ("x ~ Normal(m, precision = lambda)", ["lambda ~ Gamma(a, b)"], SAMPLE),
    (
        "x ~ Normal(mu, precision = lambda)",
        ["lambda ~ Gamma(a, b)", "mu ~ Normal(m, precision = kappa*lambda)"],
        SAMPLE,
    ),
    ("x ~ Normal(mu, v)", ["v ~ InverseGamma(a, b)", "mu ~ Normal(m, v/kappa)"], SAMPLE),
    ("x ~ LogNormal(mu, sigma^2)", [MEAN], SAMPLE),
    ("x ~ LogNormal(m, precision = lambda)", ["lambda ~ Gamma(a, b)"], SAMPLE),
    ("x ~ LogNormal(mu, v)", ["v ~ InverseGamma(a, b)", "mu ~ Normal(m, v/kappa)"], "y"),
    ("x ~ Normal(beta*t, sigma^2)", ["beta ~ Normal(m, tau^2)"], ["y_1", "y_2"]),
    ("x ~ Normal(beta*t, v)", ["v ~ InverseGamma(a, b)", "beta ~ Normal(0, v/kappa)"], ["y_1", "y_2"]),
    ("x ~ VonMises(mu, kappa)", ["mu ~ VonMises(m, c)"], SAMPLE),
    (f"x ~ Normal(mu, {PAIR})", ["mu ~ Normal([m_1, m_2], [[w, 0], [0, w]])"], ["y_1", "y_2"]),
    (
        f"x ~ Normal(mu, precision = {PAIR})",
        ["mu ~ Normal([m_1, m_2], precision = [[w, 0], [0, w]])"],
        ["y_1", "y_2"],
    ),
    ("x ~ Normal([0, 0], Sigma)", [f"Sigma ~ InverseWishart(nu, {PAIR})"], ["y_1", "y_2"]),
    ("x ~ Normal([0, 0], precision = Lambda)", [f"Lambda ~ Wishart(nu, {PAIR})"], ["y_1", "y_2"]),
    (
        "x ~ Normal(mu, Sigma)",
        [f"Sigma ~ InverseWishart(nu, {PAIR})", "mu ~ Normal([0, 0], Sigma/kappa)"],
        ["y_1", "y_2"],
    ),
]
UNNAMED = ["x ~ Gamma(alpha, 1)", "x ~ Gamma(alpha, beta)", "x ~ Beta(alpha, beta)", "x ~ VonMises(0, kappa)"]

INTRODUCTION = """# Conjugate pairs

The engine derived every row; it holds no such table.
Parameters follow the [default conventions](notation.md#distributions).
A sample is $x_1, \\ldots, x_n$, with mean $\\bar{x}$.
Vectors are shown with two or three entries, and may have any number.
Where two unknowns are listed, the second is given the first.

| Likelihood | Prior | Data | Posterior |
|---|---|---|---|"""


def pair_problem(likelihood: str, priors: list[str], data: object) -> tuple[sb.Posterior, list[str]]:
    names = [prior.split()[0] for prior in priors]
    covariate = {"t": ["t_1", "t_2"]} if "beta*t" in likelihood else {}
    posterior = sb.Model.from_text("\n".join([*priors, likelihood])).observe({"x": data, **covariate})
    return posterior, [names[0], *(f"{name} | {names[0]}" for name in names[1:])]


def conjugate_table() -> str:
    rows = [INTRODUCTION]
    for likelihood, priors, data in PAIRS:
        posterior, questions = pair_problem(likelihood, priors, data)
        results = "<br>".join(f"${latex(posterior.ask(question).source.result)}$" for question in questions)
        seen = "a sample" if data == SAMPLE else f"`{data}`".replace("'", "")
        rows.append(
            f"| `{likelihood}` | {'<br>'.join(f'`{prior}`' for prior in priors)} | {seen} | {results} |"
        )
    rows.append("\nThese likelihoods have a conjugate prior whose $z(v)$ has no closed form.\n")
    rows.append("| Likelihood | $\\phi$ | $g(x)$ |\n|---|---|---|")
    for likelihood in UNNAMED:
        family = conjugate(sb.Model.from_text(likelihood).observe(), ()).result
        rows.append(f"| `{likelihood}` | ${latex(sp.Tuple(*family.phi))}$ | ${latex(sp.Tuple(*family.g))}$ |")
    return "\n".join(rows) + "\n"


def worked(path: Path) -> str:
    problem = sb.Problem.load(path)
    return as_markdown(solution(problem, problem.solve()))


def generated() -> Iterator[tuple[Path, Callable[[], str]]]:
    """Each generated file, with the function that writes it."""
    yield ROOT / "docs" / "conjugate-pairs.md", conjugate_table
    for path in sorted((ROOT / "derivations").glob("*.toml")):
        yield path.with_suffix(".md"), partial(worked, path)


def said(notebook: nbformat.NotebookNode) -> list[list[dict[str, str]]]:
    """What each cell prints and shows, but for pictures, whose pixels differ between machines."""
    return [
        [
            {
                kind: value
                for kind, value in out.get("data", {"text": out.get("text")}).items()
                if "png" not in kind
            }
            for out in cell.get("outputs", ())
        ]
        for cell in notebook.cells
    ]


def tutorial(run: bool) -> nbformat.NotebookNode:
    """As it is stored, or run afresh."""
    notebook = nbformat.read(TUTORIAL, as_version=4)
    if run:
        NotebookClient(
            notebook, record_timing=False, resources={"metadata": {"path": TUTORIAL.parent}}
        ).execute()
        del notebook.metadata["language_info"]
    return notebook


if __name__ == "__main__":
    if said(fresh := tutorial(run=True)) != said(tutorial(run=False)):
        nbformat.write(fresh, TUTORIAL)
    for target, write in generated():
        target.write_text(write(), encoding="utf-8")
