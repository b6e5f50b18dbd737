"""Claims about a problem's model, such as `P(H_1 | A) = 0.3`, against what the model really gives."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symbayes.check.checking import check
from symbayes.check.proofread.links import Judgement, right, unchecked, wrong
from symbayes.check.proofread.steps.reader import tree
from symbayes.check.proofread.steps.trees import is_label, key
from symbayes.check.results import Verdict, shown_value
from symbayes.core.errors import SymbayesError
from symbayes.derive.statements import name_of
from symbayes.files.documents.reading import Chain
from symbayes.files.problem import Problem
from symbayes.notation.reader import name_key
from symbayes.notation.tree import Group, Name, Node, as_call, as_keyword, names_in

_SUMMARIES = {"E": "E", "Var": "Var", "var": "Var", "V": "Var", "mode": "mode", "Mode": "mode"}
_DENSITIES = ("P", "p", "Prob", "f", "pi")


class Asked(NamedTuple):
    """`data` is how the author writes what is given."""

    question: str
    data: str


class Truth:
    def __init__(self, problem: Problem | str | Path) -> None:
        self.problem = problem if isinstance(problem, Problem) else Problem.load(problem)
        state, reader = self.problem.posterior.state, self.problem.model.reader
        self.unknowns = {name_key(variable.name) for variable in state.unknowns.values()}
        self.owners = {
            name_key(label.name): name_of(variable)
            for variable, labels in reader.variable_labels.items()
            for label in labels
        }
        self.observed = {name_key(name): raw for name, raw in self.problem.data.items()}

    def judgements(self, chains: Sequence[Chain]) -> dict[int, Judgement]:
        """By each chain's `id`. If the document conditions on several sets of data, none is refuted."""
        asked = [(chain, found) for chain in chains if (found := self._asked(chain))]
        is_clear = len({found.data for _, found in asked}) == 1
        return {id(chain): self._judged(chain, found.question, is_clear) for chain, found in asked}

    def _asked(self, chain: Chain) -> Asked | None:
        try:
            head, last = (tree(step.text) for step in (chain.steps[0], chain.steps[-1]))
        except SymbayesError:
            return None
        name, group = as_call(head) or (None, head)
        if not (isinstance(group, Group) and len(group.items) == 1 and self._is_the_data(group.given)):
            return None
        if not chain.relations <= {"=", "≈", "∝", "~"} or (is_label(last) and chain.relations <= {"=", "≈"}):
            return None
        data = ",".join(key((as_keyword(given) or (given,))[0]) for given in group.given)
        return Asked(question, data) if (question := self._question(name, group.items[0])) else None

    def _question(self, name: Name | None, subject: Node) -> str | None:
        names = {self._variable(inner) for inner in names_in(subject)}
        if not names or not names <= self.unknowns:
            return None
        if name and name.text in _SUMMARIES:
            return f"{_SUMMARIES[name.text]}({subject.span.text})"
        if name and name.text not in _DENSITIES:
            return None
        if isinstance(subject, Name):
            owner = self.owners.get(key(subject))
            return f"P({owner} = {key(subject)})" if owner else subject.text
        return name and f"P({subject.span.text})"

    def _variable(self, name: Name) -> str:
        return name_key(self.owners.get(key(name), name.text))

    def _is_the_data(self, given: tuple[Node, ...]) -> bool:
        """Whether what follows the bar may be all the data and nothing else."""
        return bool(given and self.observed) and all(map(self._is_observed, given))

    def _is_observed(self, node: Node) -> bool:
        if keyword := as_keyword(node):
            name, value = map(key, keyword)
            return name in self.observed and name_key(str(self.observed[name])) == value
        if key(node) in self.owners:
            return self.observed.get(self._variable(Name(node.span, key(node)))) == key(node)
        return isinstance(node, Name) and key(node) not in self.unknowns

    def _judged(self, chain: Chain, question: str, is_clear: bool) -> Judgement:
        last = chain.steps[-1]
        is_kernel = "∝" in chain.relations and last.relation != "~"
        try:
            truth = self.problem.posterior.ask(question)
        except SymbayesError as error:
            return unchecked(f"the model cannot answer {question}: {error.cause}")
        found = check(truth, "∝ " * is_kernel + last.text, conventions=self.problem.model.conventions)
        if found.accepted:
            return right(f"the model gives the same for {question}")
        letters = {x.name for value in found.values for x in getattr(value, "free_symbols", ())}
        if found.verdict != Verdict.INCORRECT or found.mistake == "too-few-digits" or letters - self.unknowns:
            return unchecked("it cannot be compared with the model")
        if not is_clear or last.partial or re.search(r"[PpfL]\s*(?:\\left)?\(.*(?:\||\\mid)", last.text):
            return unchecked("cannot tell whether it is given all of the problem's data")
        mistake = f"; the likely mistake is {found.mistake}" if found.mistake else ""
        return wrong(f"this is not what the model gives{mistake}", shown_value(truth.result), found.read_as)
