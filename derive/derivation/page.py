"""A derivation: definitions and claims in reading order, and their checking."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from derive.derivation.line import Line
from derive.results import Result
from derive.terms import Definition, Operand, Step, Term, as_term
from derive.terms.declare import definition, generic
from derive.terms.notation import RELATIONS
from derive.terms.term import EVENTS

Link = tuple[str, Operand, str]


@dataclass(eq=False)
class Derivation:
    """Definitions and claims in reading order. Each claim may use those proved before it."""

    name: str
    title: str
    builds_on: Sequence[Derivation] = ()
    lines: list[Line] = field(default_factory=list, init=False, repr=False)
    _assumed: tuple[Term, ...] = field(default=(), init=False, repr=False)
    _results: dict[tuple[int, int], Result] = field(default_factory=dict, init=False, repr=False)

    def define(self, name: str, *params: Term, body: Operand, reason: str, latex: str = "") -> Any:
        """Name a term. With parameters the result is something to call, and without, a term."""
        defined = definition(name, *params, body=body, latex=latex)
        self.recall(defined, reason)
        return defined

    def recall(self, defined: Definition | Term, reason: str) -> None:
        """Show a definition that was made elsewhere."""
        symbol = defined.data if isinstance(defined, Term) else defined
        self._add(Line(generic(symbol), "=", symbol.body, reason=reason, expected="given"))

    def assume(self, *facts: Term) -> None:
        """Take conditions for granted in every claim from here on."""
        self._assumed += tuple(map(_condition, facts))

    def claim(
        self,
        left: Operand,
        relation: str,
        right: Operand,
        reason: str,
        *,
        given: Sequence[Term] = (),
        label: str = "",
    ) -> Line:
        """Claim a relation wherever the conditions `given` hold. "~" means approximately."""
        return self._add(replace(self._line(left, (relation, right, reason), given), label=label))

    def mistake(
        self, left: Operand, relation: str, right: Operand, reason: str, given: Sequence[Term] = ()
    ) -> Line:
        """Record a wrong claim, which the check is expected to refute."""
        line = self._line(left, (relation, right, reason), given)
        return self._add(replace(line, expected="refuted"))

    def chain(
        self, first: Operand, *links: Link, given: Sequence[Term] = (), label: str = ""
    ) -> None:
        """Claim each link: a relation, the next expression and the reason.

        A label adds the conclusion, from the first expression to the last, as a claim of its own.
        """
        lines: list[Line] = []
        for link in links:
            line = self._line(lines[-1].right if lines else first, link, given)
            lines.append(replace(line, continues=bool(lines)))
        if label:
            overall = _overall([line.relation for line in lines]), lines[-1].right
            line = self._line(first, (*overall, "by the chain above"), given)
            lines.append(replace(line, label=label))
        for line in lines:
            self._add(line)

    def _line(self, left: Operand, link: Link, given: Sequence[Term]) -> Line:
        relation, right, reason = link
        if relation not in RELATIONS:
            raise ValueError(f"{relation!r} is not one of the relations {', '.join(RELATIONS)}")
        facts = (*self._assumed, *map(_condition, given))
        return Line(as_term(left), relation, as_term(right), facts, reason=reason)

    def _add(self, line: Line) -> Line:
        if line.label and any(line.label == other.label for other in self.lines):
            raise ValueError(f"{self.name} already has a step labelled {line.label!r}")
        self.lines.append(line)
        return line

    @property
    def steps(self) -> list[Line]:
        """The claims, recorded mistakes among them."""
        return [line for line in self.lines if line.expected != "given"]

    def __getitem__(self, label: str) -> Line:
        labelled = {line.label: line for line in self.lines if line.label}
        if label not in labelled:
            raise KeyError(f"{self.name} has no step {label!r}, only {', '.join(labelled)}")
        return labelled[label]

    def check(self, seed: int = 0, samples: int = 100_000) -> Iterator[Result]:
        """One result a line. `samples` is the number of draws for Monte Carlo, or 0 for none."""
        lemmas = self.borrowed(seed)
        for position, line in enumerate(self.lines):
            result = self._results[seed, position] = self._judge(line, seed, lemmas, samples)
            if result.verdict == "proved":
                lemmas += (line,)
            yield result

    def _judge(self, line: Line, seed: int, lemmas: tuple[Step, ...], samples: int) -> Result:
        from derive.judge import judge

        if line.expected == "given":
            result = Result("given", line.latex(), "a definition")
        else:
            result = replace(judge(line, seed, lemmas, samples), expected=line.expected)
        return replace(result, step=line, derivation=self.name, reason=line.reason)

    def borrowed(self, seed: int = 0) -> tuple[Step, ...]:
        """The proved steps of the derivations that this one builds on."""
        return tuple(dict.fromkeys(step for base in self.builds_on for step in base._proved(seed)))

    def _proved(self, seed: int) -> list[Step]:
        known = [self._results.get((seed, position)) for position in range(len(self.lines))]
        results = [r for r in known if r] if all(known) else self.check(seed, samples=0)
        own = [line for line, r in zip(self.lines, results, strict=True) if r.verdict == "proved"]
        return [*self.borrowed(seed), *own]

    def latex(self) -> str:
        """A section of a LaTeX document, with prose that says what each symbol is."""
        from derive.derivation.typeset import section

        return section(self.title, self.lines)

    def _repr_latex_(self) -> str:
        rows = r" \\ ".join(line.latex() for line in self.lines)
        return rf"$$\begin{{gathered}} {rows} \end{{gathered}}$$"


def _condition(fact: Operand) -> Term:
    term = as_term(fact)
    if term.op not in EVENTS:
        raise TypeError(f"{fact!r} is not a condition; for == and != write Eq(a, b) and Ne(a, b)")
    return term


def _overall(relations: list[str]) -> str:
    """The relation between the two ends of a chain."""
    signs = set(relations) - {"="}
    for strict in "<>":
        if signs == {strict, f"{strict}="}:
            return strict
    if len(signs) > 1 or relations.count("!=") > 1:
        raise ValueError(f"a chain of {', '.join(relations)} has no conclusion to label")
    return signs.pop() if signs else "="
