"""The checker can fail: every true step is spoilt in several ways, and each must be refuted."""

import tomllib
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from derive.evaluate import compare
from derive.library import load, names
from derive.prove import prove
from derive.terms import Variable
from derive.terms.domains import INFINITY
from derive.terms.latex import latex
from derive.terms.term import BINDERS

LISTED = tomllib.loads(Path(__file__).with_name("mutants.toml").read_text(encoding="utf-8"))
EQUIVALENT, UNDECIDED = (
    {mutant for group in LISTED[kind] for mutant in group["mutants"]}
    for kind in ("equivalent", "undecided")
)
REVERSED = {"<": ">", "<=": ">", ">": "<", ">=": "<"}


def put(term, position, *parts):
    args = (*term.args[:position], *parts, *term.args[position + 1 :])
    return args[0] if len(args) == 1 and term.op == "mul" else term.with_args(args)


def sign(term, _):
    if term.op == "neg":
        yield term.args[0]
    if term.op == "add" and term.args[-1].op != "neg":
        yield put(term, len(term.args) - 1, -term.args[-1])


def index(term, _):
    if term.op == "sym":
        for position, arg in enumerate(term.args):
            if term.data.params[position].domain.op == "range":
                yield put(term, position, arg + 1)


def prime(term, variables):
    """Another variable of the same finite set, as s for s'."""
    if term.op == "sym":
        for position, arg in enumerate(term.args):
            for other in variables:
                if arg in variables and other != arg and other.data.domain == arg.data.domain:
                    yield put(term, position, other)


def factor(term, _):
    if term.op == "mul":
        yield from (put(term, position) for position in range(len(term.args)))
    if term.op == "div":
        yield term.args[0]


def limit(term, _):
    if term.op in ("sum", "prod") and (domain := term.args[1]).op == "range":
        yield put(term, 1, put(domain, 0, domain.args[0] + 1))
        if domain.args[1].op != "const":
            yield put(term, 1, put(domain, 1, domain.args[1] - 1))


def everywhere(mutation, term, variables):
    """Domains are left to `limit`, and a series keeps the factors that make it converge."""
    yield from mutation(term, variables)
    for position, arg in enumerate(term.args):
        if term.op not in BINDERS or position > 1 or term.op in ("at", "limit"):
            for changed in everywhere(mutation, arg, variables):
                if not is_series(term) or powers(changed) == powers(arg):
                    yield put(term, position, changed)


def is_series(term):
    return term.op == "sum" and term.args[1].args[-1] == INFINITY


def powers(term):
    return sum(part.op == "pow" for part in term.walk())


def mutants(step):
    """One mutant of each kind that applies, at a place drawn by a seed that is the step itself."""
    rng = Random(latex(step))
    parts = [*step.left.walk(), *step.right.walk()]
    variables = dict.fromkeys(
        part for part in parts if isinstance(part.data, Variable) and part.data.domain.op == "set"
    )
    for mutation in (sign, index, prime, factor, limit):
        found = [
            replace(step, **{side: changed})
            for side in ("left", "right")
            for changed in everywhere(mutation, getattr(step, side), variables)
        ]
        if found:
            yield rng.choice(found)
    if step.relation in REVERSED:
        yield replace(step, relation=REVERSED[step.relation])
    else:
        yield replace(step, right=step.right + 1 if latex(step.right) == "0" else -step.right)


def true_steps(derivation):
    return [step for step in derivation.steps if step.expected is None]


@pytest.mark.parametrize("name", names())
def test_mutants_are_refuted_and_never_proved(name):
    steps = true_steps(load(name)[name])
    for position, step in enumerate(steps):
        for mutant in mutants(step):
            written, is_refuted = latex(mutant), compare(mutant).failure is not None
            if written in EQUIVALENT:
                assert not is_refuted, f"listed as equivalent: {written}"
                continue
            assert is_refuted or written in UNDECIDED, f"not in mutants.toml: {written}"
            # Not even with the help of the step that it was made from.
            lemmas = [lemma for lemma in steps[: position + 1] if lemma.relation != "~"]
            claim = replace(mutant, relation=mutant.relation.replace("~", "="))
            assert not is_refuted or prove(claim, lemmas) is None, f"proved: {written}"


def test_the_lists_are_current_and_98_in_100_mutants_are_refuted():
    steps = [step for derivation in load().values() for step in true_steps(derivation)]
    written = {latex(mutant) for step in steps for mutant in mutants(step)}
    assert not (EQUIVALENT | UNDECIDED) - written
    assert len(UNDECIDED) <= 0.02 * len(written - EQUIVALENT)
