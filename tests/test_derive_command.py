import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from symbayes.cli import main

COIN = ["derive", "theta ~ Beta(1,1)", "z ~ Binomial(5,theta)", "z = 4"]
EXAMPLES = sorted((Path(__file__).parents[1] / "derivations").glob("*.toml"))
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def compiled(source, folder):
    (folder / "out.tex").write_text(source, encoding="utf-8")
    result = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "out.tex"], cwd=folder, capture_output=True
    )
    assert result.returncode == 0, result.stdout.decode(errors="replace")[-800:]


def test_json():
    answer = json.loads(run(*COIN, "--ask", "E[theta]", "--format", "json", "--check").stdout)["answers"]["a"]
    assert answer["result"] == {"text": "5/7", "latex": r"\frac{5}{7}", "decimal": "0.714286"}
    assert answer["steps"][0]["rule"] == "bayes-rule"
    assert answer["check"]["agrees"]


@pytest.mark.parametrize(
    ("data", "posterior"),
    [
        ("x = [3, 1/2]", "Gamma(3, 9/2)"),
        ("x = 3, 0.5", "Gamma(3, 9/2)"),
        ("x = {n = N, sum = S}", "Gamma(N + 1, S + 1)"),
        ("x > 5", "Gamma(1, 6)"),
    ],
)
def test_data_as_arguments(data, posterior):
    assert f"~ {posterior}" in run("derive", "r ~ Gamma(1, 1)", "x ~ Exponential(r)", data).stdout


def test_the_extension_picks_the_format(tmp_path):
    assert run(*COIN, "-o", tmp_path / "a.tex").stdout == ""
    assert (tmp_path / "a.tex").read_text().startswith(r"\documentclass")
    assert "documentclass" not in run(*COIN, "-f", "latex-fragment").stdout
    assert "$$" in run(*COIN, "-f", "markdown").stdout


def test_bad_input_writes_nothing(tmp_path):
    target = tmp_path / "a.md"
    target.write_text("before")
    result = run(*COIN[:-1], "z = 6", "-o", target)
    assert (result.exit_code, result.stdout, target.read_text()) == (2, "", "before")
    assert result.stderr.startswith("error: line 3: z = 6 is impossible")
    assert (
        run("derive", tmp_path / "missing.toml").exit_code
        == run(*COIN, "-o", tmp_path / "no/a.md").exit_code
        == 2
    )


def test_conjugate():
    assert "~ NegativeBinomial(v₁ + 1, v₂/(v₂ + 1))" in run("conjugate", "x ~ Poisson(lambda)").stdout
    assert "~ Dirichlet(v₁ + 1, v₂ + 1, v₃ + 1)" in run("conjugate", "x ~ Multinomial(n, [a, b, c])").stdout
    both = run(
        "conjugate", "x ~ Normal(m, S)", "S ~ InverseWishart(4, [[1, 0], [0, 1]])", "m ~ Normal([0, 0], S)"
    ).stdout
    assert "~ InverseWishart(" in both
    assert "no exponential family" in run("conjugate", "x ~ Uniform(0, theta)").stderr


def test_examples():
    assert {line.split()[0] for line in run("examples").stdout.splitlines()} == {
        path.stem for path in EXAMPLES
    }
    assert "Beta(5, 2)" in run("examples", "drug-trial").stdout
    assert "did you mean 'drug-trial'" in run("examples", "drugtrial").stderr


def test_help_does_not_import_sympy():
    script = "import sys; from symbayes.cli import main; main(['derive', '--help'], standalone_mode=False)"
    script += "; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@needs_tex
def test_every_example_compiles(tmp_path):
    start = run(*COIN, "-f", "latex").stdout.partition(r"\begin{document}")[0]
    fragments = [run("derive", path, "-f", "latex-fragment").stdout for path in EXAMPLES]
    fragments.append(
        run("conjugate", "x ~ Normal(mu, precision = tau)", "--proofs", "-f", "latex-fragment").stdout
    )
    compiled("\n".join([start, r"\begin{document}", *fragments, r"\end{document}"]), tmp_path)


@needs_tex
def test_a_users_text_stays_text(tmp_path):
    problem = tmp_path / "p.toml"
    problem.write_text(
        r"""title = '100% of a_b & #1 \input{nowhere} <b>'
statement = 'Costs $5 or $6; $\theta^2$ is mathematics, $\input{nowhere}$ is not; θ ≥ ½ × 2.'
model = 'my_coin ~ {"50% & more": 1, "$\fair_": 2}'
""",
        encoding="utf-8",
    )
    source = run("derive", problem, "-f", "latex").stdout
    assert r"\input" not in source and r"$\theta^2$" in source
    compiled(source, tmp_path)
    assert all("<b>" not in run("derive", problem, "-f", form).stdout for form in ("markdown", "html"))


@pytest.mark.parametrize("path", EXAMPLES[::4], ids=lambda path: path.stem)
def test_every_formula_becomes_mathml(path):
    page = run("derive", path, "-f", "html").stdout
    assert "<math" in page and "<code>" not in page
