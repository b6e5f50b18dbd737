"""Verdicts on short pieces of mathematics, as people write them."""

import random
from fractions import Fraction

import pytest

from symbayes.check.proofread.documents import verify

RIGHT = [
    r"$\frac{3}{8} + \frac18 = 0.5 = 50\%$",
    r"$2/3 = 0.66$",
    r"$\left(\begin{array}{c} 5 \\ 2 \end{array}\right) = \begin{pmatrix} 5 \\ 3 \end{pmatrix}$",
    r"$.6 - (.6)^2 = .24$",
    r"$\frac{1}{2}.\frac{1}{3} = 1/6$",
    r"$P(D|+) = \frac{P(+|D)P(D)}{P(+)}$",
    r"$0.667 \approx 2/3$",
    r"$\frac{3}{4} \times 100 = 75\%$",
    r"$\binom{52}{5} \approx 2600000$",
    r"$\frac{1}{52!} \approx 1.24 \times 10^{-68}$",
    r"$\log 1000 = 3$",
    r"$\log_2 8 = 3$",
    r"$-0.5\log_2 0.5 - 0.5 \log_2 0.5 = 1$",
    r"$\ln(1-0.5)^2 = 2 \ln 0.5$",
    r"$1/2\pi \approx 0.159$",
    r"$2\frac{1}{2} \cdot 2 = 5$",
    r"$10.000 \cdot 0,01 = 100$",
    r"$1{,}000 \times 0.02 = 20$",
    r"$C_5^2 + {}^6C_2 + 4C1 = 29$",
    r"$\sum_{k=0}^{3} \binom{3}{k} = 8$",
    r"$\sum_{k=0}^{\infty} \frac{2^k}{k!} = e^2$",
    r"$\int_0^\infty x^2 e^{-3x}\,dx = \frac{2}{27}$",
    r"$\int_0^1 \theta^y (1-\theta)^{n-y} d\theta = \frac{y!(n-y)!}{(n+1)!}$",
    r"$\left[\frac{x^3}{3}\right]_0^2 = \frac83$",
    r"$\frac{d}{dp}\left(7\log p + 3\log(1-p)\right) = \frac{7}{p} - \frac{3}{1-p}$",
    r"$\frac{\partial^2}{\partial \mu^2} (x-\mu)^2 = 2$",
    r"$L = \prod_{i=1}^n \lambda e^{-\lambda x_i} = \lambda^n e^{-\lambda \sum x_i}$",
    r"$\sum_{i=1}^n (x_i - \mu)^2 = \sum_{i=1}^n (x_i - \bar x)^2 + n(\bar x - \mu)^2$",
    r"$\begin{vmatrix} 2 & 1 \\ 1 & 3 \end{vmatrix} = 5$",
    r"$\Phi^{-1}(0.975) \approx 1.96$",
    r"$N(\frac{12}{2}, \frac{1}{2+4}) = N(6, 0.167)$",
    r"$p(\lambda|y) \propto \lambda^{3} e^{-\lambda/2} \sim \text{Gamma}(4, 2)$",
    r"$p(\mu|x) \propto e^{-(\mu-1)^2/8} \propto N(1, 2)$",
    r"$p(\theta|y) \propto \frac{1}{p(y)}\theta^y (1-\theta)^{n-y} \propto \theta^y (1-\theta)^{n-y}$",
    r"$P(A|B) = \frac{P(B|A)P(A)}{P(B)}$",
    r"$p(\theta \mid y) \propto p(y \mid \theta) p(\theta)$",
    r"Let $P(A) = 0.2$ and $P(B) = 0.5$. Then $P(A)P(B) = 0.1$.",
    r"$\frac{1/3}{2/3} = \frac{0.333}{0.667} = 0.5$",
    r"So $\frac14 + \frac14$ = $\frac12$.",
    r"So $\frac14 + \frac14$ = 0.5, as hoped.",
    "The answer is (3 + 1)/(10 + 2) = 1/3.",
    "確率は3/4×2/3=1/2です。",
    "$$a = \\frac12 +\\\\ \\frac14 \\\\ = \\frac34$$",
    "\\begin{align} a &= \\frac12 \\\\ &\\quad + \\frac14 \\\\ &= \\frac34 \\end{align}",
    "\\begin{eqnarray} a &=& 2 \\cdot 3 \\\\ &=& 6 \\end{eqnarray}",
    "\\begin{align} a &= 1+1 & b &= 5 \\\\ &= 2 \\end{align}",
    "\\begin{align} a &= 1+1 \\\\ &\\qquad \\text{since } b = 7 \\\\ &= 2 \\end{align}",
    "```math\n2^5 = 32\n```",
    r"$a = 1+1 = 2, b = 2+2 = 4$",
    r"$\boxed{x = \frac{6}{8} = 0.75}$",
]

WRONG = [
    r"$5/7 \approx 0.714289$",
    r"$0.6 \cdot 0.05 + 0.4 \cdot 0.15 = 0.10$",
    r"$0.6 \cdot 0.05 + 0.4 \cdot 0.15 = 0.03 + 0.07$",
    r"$\frac{0.02}{0.023} = 0.857$",
    r"$5\% = 0.5$",
    r"$\sqrt{5000! + 1} = 2$",
    r"$0.37^{0.1234567} = 0.1$",
    r"$\sqrt{2\pi} = 2.6$",
    r"$\log 1000 = 4$",
    r"$\sum_{k=1}^{4} k^2 = 20$",
    r"$\int_0^1 x^2\,dx = \frac12$",
    r"$\int_0^1 \theta^y (1-\theta)^{n-y} d\theta = \frac{y!(n-y)!}{n!}$",
    r"$\frac{d}{dp} \log(1-p) = \frac{1}{1-p}$",
    r"$L = \prod_{i=1}^n \lambda e^{-\lambda x_i} = \lambda^n e^{\lambda \sum x_i}$",
    r"$3x^2 - 12x + 5 = 3(x-2)^2 + 7$",
    r"$E[X] = \frac{a+y}{a+b+n} = \frac{a}{a+b+n} + \frac{y}{n}$",
    r"$V = np - np^2 = np(1+p)$",
    r"$p(\theta|y) \propto \theta^y (1-\theta)^{n-y} \theta^{a-1} \propto \theta^{y+a} (1-\theta)^{n-y}$",
    r"$p(\theta|y) \propto \theta^4 (1-\theta) \propto \text{Beta}(4, 1)$",
    r"Since $p(\lambda|y) \propto \lambda^{3} e^{-2\lambda}$, $\lambda | y \sim \text{Gamma}(3, 2)$.",
    r"$N(\frac{12}{2}, \frac16) = N(5, \frac16)$",
    r"$P(A|B) = \frac{P(A \cap B)}{P(A)}$",
    r"$P(A|B) = \frac{P(A|B)P(A)}{P(B)}$",
    r"With $m = 10$, $\frac{m}{m+2} = \frac57$.",
    r"Let $g(p) = 5p^3$. Then $\frac{d \log g(p)}{dp} = \frac{15}{p}$.",
    r"$(x-1)^2 = x^2 + 2x + 1$",
    r"$\frac{1}{a} + \frac{1}{b} = \frac{a-b}{ab}$",
    r"So $p(\theta|y) \propto \theta^4 (1-\theta)$, which is the kernel of a Beta(4, 1).",
    r"$$p(\theta|y) \propto \theta^4 (1-\theta)$$ and so $p(\theta \mid y) = Beta(5, 3)$.",
    "We get 0.3 x 0.2 = **0.6** in all.",
    "The total is 12 + 30 = 43.",
    r"Broken, $\frac{1}{2 = 3$, and then $1 + 1 = 3$.",
    "\\begin{align} a &= (1 + 2 \\\\ &= 1 + 2 \\\\ &= 4 \\end{align}",
    "$$ a = b\n\nThis sentence goes on for a while.\n\n$$2 + 2 = 5$$",
    "- An item\n\n      $$\\frac12 = 0.2$$",
]

SILENT = [
    r"$n - 1 = 5$, and in prose n - 1 + 2 = 5, or log 2/3 = -0.405, or 20% of 5/2 = 0.5",
    r"$x$ + $2 \cdot 3 = 7$",
    r"$3/4 = 75$%",
    r"$\frac{k}{p} = \frac{n-k}{1-p}$ and $(x-1)^2 = (x-3)^2$",
    r"$\hat p = \arg\max_p 2p(1-p) = \arg\max_p p(1-p)$",
    r"$m = \max_p 2p(1-p) = \max_p p(1-p)$",
    r"$V = np(p+q)^{n-1} = np(p+q)$",
    r"$\ell(\mu) = -\frac{(x-\mu)^2}{2} - \log 2 = -\frac{(x-\mu)^2}{2}$",
    r"$\log p(\theta|y) \propto 3 \log\theta + \log 5 \propto 3\log\theta$",
    r"$f(x) = 2 c x^2 = c x^2$",
    r"$p(\theta|y) \propto \theta^4 (1-\theta)$, and the prior is $Beta(1, 1)$.",
    r"$\frac{x}{\theta} = \frac{1-x}{1-\theta}$ and $2x + 1 = 3x + 1$",
    r"$X = \sigma Z + \mu \sim N(\mu, \sigma^2)$ and $Z := 2X \sim N(0, 4)$",
    r"$s = \sum_{k=t}^n k = \frac{(n+t)(n-t+1)}{2}$ and $C_n^N = \binom{N}{n}$",
    r"$d = P(X=1) a - P(X=1) - P(X=0) b = P(X=1) a + P(X=0) - 1 - P(X=0) b$",
    "\\begin{align} & u = e^{-x} \\\\ &-\\log u = 2x - \\log u \\\\ &-x = x^2 + u \\end{align}",
    "| h | prior | likelihood | product |\n|-|-|-|-|\n| a | 0.33 | 0.9 | 0.300 |\n| b | 0.33 | 0 | 0 |",
    r"$L = \prod_{i=1}^d (s_i + x_i)^{x_i} (2 - x_i)^{1 - x_i} = \prod_{i=1}^d (s_i + 1)^{x_i} 2^{1 - x_i}$",
    r"$N(0, 4) = N(0, 2)$",
    r"It is a fallacy that $P(A|B) = P(B|A)$.",
    r"By independence $P(A|B) = P(A)$ and $P(A \cap B) = P(A)P(B)$.",
    r"$\sin 30 = 0.5$",
    r"$1101 + 11 = 10000$",
    r"$7 + 8 = 3 \pmod{12}$",
    r"$3/4 = 0.75 \times 100 = 75\%$",
    r"The odds are $6:2 = 3:1$, and $x = 6:(1+1) = 3$.",
    r"$3 \text{ out of all } 2 + 2 = 0.75$",
    r"$1+1=2,2+2=4$",
    r"$0.99^{100} \approx e^{-1}$ and $e^x \approx 1 + x$",
    r"$S = \sum_i \hat p_i^2 - \sum_i \hat p_i = \sum_i \hat p_i^2 - 1$",
    r"$r = 2h + o(h) + o(h) = 2h + o(h)$",
    r"$C(x, y) = x^2 + y^2$",
    r"$s = x^T A y + y^T A x = 2 x^T A y$",
    r"$\frac{0.3829}{0.5123} = 0.74750$",
    "On 2020-01-05 = day 5, pages 3-4 = 2 pages",
    'Never write "2+2+2=3".',
    "~~$1 + 1 = 3$~~",
    "    total = 1 + 1 = 3",
    "$1 + 1 = 3$ <!-- symbayes: ignore -->",
    "<!-- symbayes: ignore -->\n$$\na = 1 + 1\n= 3\n$$",
    "<!-- symbayes: off -->\n\n$1 + 1 = 3$\n\n$1 + 1 = 4$\n\n<!-- symbayes: on -->",
    r"$9^{9^{9^9}} = 1$, $(2^{40})! = 2$, $\frac{1}{0} = 3$, $\sqrt{-4} = 2$",
    "$" + "(" * 5000 + "1" + ")" * 5000 + " = 2$",
    r"$\newcommand{\loop}{\loop\loop} \loop = 2$",
]


@pytest.fixture
def verdicts(tmp_path):
    def of(text):
        path = tmp_path / "note.md"
        path.write_text(text + "\n", encoding="utf-8")
        links = verify(path).links
        assert not [link for link in links if "could not be worked out" in link.reason]
        return [str(link.verdict) for link in links]

    return of


def short(text):
    return text[:60]


@pytest.mark.parametrize("text", RIGHT, ids=short)
def test_sound_working_is_confirmed(verdicts, text):
    found = verdicts(text)
    assert "right" in found and "wrong" not in found


@pytest.mark.parametrize("text", WRONG, ids=short)
def test_a_slip_is_found(verdicts, text):
    assert "wrong" in verdicts(text)


@pytest.mark.parametrize("text", SILENT, ids=short)
def test_no_false_alarm(verdicts, text):
    assert "wrong" not in verdicts(text)


def test_sums_of_fractions_agree_with_pythons(verdicts):
    draw, lines, expected = random.Random(0), [], []
    for _ in range(100):
        terms = [(draw.randint(1, 40), draw.randint(2, 40)) for _ in range(3)]
        slip = draw.choice([0, 1])
        total = sum(Fraction(*term) for term in terms)
        left = " + ".join(rf"\frac{{{top}}}{{{bottom}}}" for top, bottom in terms)
        lines.append(rf"$${left} = \frac{{{total.numerator + slip}}}{{{total.denominator}}}$$")
        expected.append("wrong" if slip else "right")
    assert verdicts("\n\n".join(lines)) == expected
