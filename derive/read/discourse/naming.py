"""Whether an equation defines the name on its left, and what the name means afterwards."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from derive.read.discourse import assumptions, trust
from derive.read.discourse.forms import VALUE_LETTERS, counts_down, counts_up, uses_of
from derive.read.discourse.link import Link, Outcome, with_unsettled
from derive.read.discourse.traits import is_closed, is_understood, sides_of
from derive.read.discourse.trials import Trial
from derive.read.meaning.chance import information
from derive.read.meaning.context import Clause, Context
from derive.read.meaning.decisions import matrices
from derive.read.meaning.decisions.mdp import DELAY
from derive.read.meaning.decisions.quantities import CRITIC
from derive.read.meaning.definitions import EXAMPLE_LETTERS, same_object
from derive.read.meaning.names import MAIN, MOMENTS, PI, TAU, THETA, Name, is_reference
from derive.read.meaning.trees import (
    EMPTY,
    bare,
    factors,
    has_dots,
    head,
    is_constant,
    letter,
    name_node,
    product,
    scripts,
)
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node
from derive.terms import Definition, Function, Variable


def confirmed(name: Name, link: Link, trial: Trial) -> Context:
    """An equation that holds for a name shows which meaning the name has."""
    context = trial.claim.context
    if _is_adopted(name, link, trial):
        return assumptions.define(context, name, link.right, roles=link.setting.roles)
    if clauses := context.definitions.get(name.label):
        return context.with_clauses(name.label, (replace(c, is_explicit=True) for c in clauses))
    is_averaged = any(head(part) in ("\\mathbb{E}", "E", "\\sum") for part in link.right.walk())
    return _with_conventions(name, link, trial) if is_averaged else context


def _is_adopted(name: Name, link: Link, trial: Trial) -> bool:
    """Whether the text's own formula should replace the standard one, or an earlier section's."""
    context, heads = trial.claim.context, set(map(head, link.right.walk()))
    if not all(map(is_reference, (*name.indices, *name.args))):
        return False
    if clauses := context.definitions.get(name.label):
        is_restated = clauses[-1].section != context.section and "define" in link.setting.roles
        return is_restated and not uses_of(name, link.right, trial.claim.usage)
    is_episodic = name.base == "G" and {"T", "\\sum"} <= heads and not link.setting.is_chained
    return is_episodic or name.base in ("\\sigma", "J", "\\eta")


def _with_conventions(name: Name, link: Link, trial: Trial) -> Context:
    """Keep the answers under which a standard quantity equals what the text says that it is."""
    context, attempt = trial.claim.context, trial.attempts[-1]
    asked = {question.text: answer for question, answer in attempt.reading.reader.asked.items()}
    answers = {q.text: answer for q, answer in attempt.departures if not q.local}
    if answers.pop(CRITIC, None) and head(factors(link.right)[0]) != "\\sum":
        context = context.with_kind([name.label], "true value")
    if name.base == "G":
        answers = {DELAY: asked[DELAY]} if DELAY in asked else {}
    elif name.policy is None:
        return context
    # Only the first such equation counts, or a slip in a later one could change the meaning.
    new = {text: answer for text, answer in answers.items() if not context.is_a(text, "confirmed")}
    context = context.with_kind([name.label, *asked], "confirmed")
    return replace(context, settled={**context.settled, **new})


def is_only_logged(name: Name, trial: Trial) -> bool:
    """Whether `log L = ...` is all that is known of L."""
    sides = sides_of(trial)
    if sides is None or name.label in trial.claim.context.definitions or sides[0].op != "fn":
        return False
    own = sides[0].args[0]
    is_other_chance = name.base in (*MAIN, PI) and any(
        letter(part) in (*MAIN, PI) and bracket.text == "()"
        for node in trial.claim.right.walk()
        for part, bracket in pairwise(node.children)
    )
    is_free = own.op == "sym" and isinstance(own.data, Variable | Function)
    return is_free and own.data not in sides[1].free and not is_other_chance


def may_redefine(name: Name, link: Link, trial: Trial) -> bool:
    """A name is bound for good if the text calls it defined, or has only just introduced it."""
    context = trial.claim.context
    clauses = [c for c in context.definitions.get(name.label, ()) if same_object(c.name, name)]
    is_general = all(map(is_reference, (*name.indices, *name.args))) and name.operands == (
        clauses[-1].name.operands if clauses else ()
    )
    is_worked_out = link.setting.is_chained or any(
        letter(part) == name.base for part in link.right.walk()
    )
    if clauses and bare(link.right).kind == bare(clauses[-1].body).kind == "cases":
        return not link.setting.is_chained
    if not clauses or clauses[-1].is_explicit or not is_general or is_worked_out:
        return False
    is_fresh = context.paragraph - clauses[-1].paragraph < 2 and name.base not in EXAMPLE_LETTERS
    is_fresh &= bare(link.right).kind != "cases"
    is_fresh &= set(map(letter, link.right.walk())) <= set(map(letter, clauses[-1].body.walk()))
    return not (is_fresh and is_understood(trial) and not context.is_a(name.label, "redefined"))


def is_new(name: Name, trial: Trial, side: int = 0) -> bool:
    """Whether nothing fixes the name yet, and the other side does not depend on it."""
    claim = trial.claim
    clauses = claim.context.definitions.get(name.label, ())
    is_defined = any(same_object(c.name, name) and not c.is_value for c in clauses)
    if is_defined or assumptions.is_builtin(name):
        return False
    step = trial.attempts[0].reading.step
    if step is None:
        return (
            side == 0
            and not _is_operator(name)
            and not claim.context.is_a(name.label, "true value")
        )
    own, other = (step.left, step.right)[side], (step.right, step.left)[side]
    own = own.args[0] if own.op == "pow" and name.power is not None else own
    while own.op == "at":
        own = own.args[2]
    if own.op == "const" or name.bold:
        return side == 0 and (name.bold or bool(other.free))
    is_primitive = own.op == "sym" and isinstance(own.data, Variable | Function)
    if side == 1:
        # A moment may be named by a letter whose range is already stated.
        is_moment = head(factors(claim.left)[0]) in MOMENTS and name.base in ("\\sigma", "\\mu")
        is_primitive &= is_moment or own.data in trial.attempts[0].reading.reader.unexplained
    return is_primitive and own.data not in other.free


def _is_operator(name: Name) -> bool:
    """Whether it is a probability, an entropy or a divergence, which no equation redefines."""
    parts = factors(name.node)
    is_about_events = name.base in ("P", "Pr", "\\mathbb{P}") and any(
        not is_reference(arg) or letter(arg).isupper() for arg in name.args
    )
    return is_about_events or (len(parts) == 2 and information.kind_of(*parts) is not None)


def defines(link: Link, name: Name, trial: Trial) -> bool:
    """Whether an equation that does not hold as a claim gives the name on its left a meaning."""
    context, usage = trial.claim.context, trial.claim.usage
    is_declared = "given" in link.setting.roles
    if name.base in MAIN and name.parameter is not None and _is_density(name, link):
        return name.label not in context.definitions or not link.setting.is_chained
    is_factorised = name.base in MAIN and name.args and not _is_density(name, link)
    if is_factorised and sides_of(trial) is None and not usage.is_rl and not _is_said(link):
        return False
    if _is_operator(name):
        return is_declared or (
            name.label not in context.definitions and _is_of_number(name, link, usage)
        )
    is_derivative = name.primes and replace(name, primes=0).label in context.definitions
    if is_derivative or any(bare(arg).kind in ("sum", "product") for arg in name.args):
        return is_declared
    if context.is_a(name.label, "confirmed") and not _is_said(link) and not is_constant(link.right):
        return False
    is_matrix_form = matrices.policy_of(trial.attempts[0].reading.reader) is not None
    if is_matrix_form and name.is_plain and name.base in "Vv" and not _is_said(link):
        return False
    if is_declared or is_new(name, trial):
        return True
    clauses = [c for c in context.definitions.get(name.label, ()) if same_object(c.name, name)]
    if uses_of(name, link.right, usage) and not (name.args and name.base in (*"pPq", PI)):
        return _is_recursion(name, clauses, usage)
    if not clauses:
        return _overrides_standard(link, name, trial)
    is_same_operand = not name.operands or name.operands == clauses[-1].name.operands
    return is_same_operand and _replaces(link, name, clauses, trial)


def _is_said(link: Link) -> bool:
    return link.sign.text in (":=", "=:") or bool(link.setting.roles & {"define", "given"})


def _is_of_number(name: Name, link: Link, usage: Usage) -> bool:
    """Whether it is like the entropy H(p) of a coin, and not of a distribution p."""
    letters = {letter(arg) for arg in name.args[:1] if arg in link.right.walk()}
    return name.base not in MAIN and any(map(str.islower, letters - {*usage.calls, *usage.indexed}))


def _is_recursion(name: Name, clauses: list[Clause], usage: Usage) -> bool:
    """Whether it defines a sequence. A Bellman equation is a claim; its iteration is not."""
    if not name.indices or not all(is_constant(c.body) or name.is_span for c in clauses):
        return False
    is_standard = usage.is_rl and name.base in VALUE_LETTERS | {"G"} and len(name.indices) < 2
    return not is_standard or (name.base != "G" and letter(name.indices[0]) not in ("h", "t"))


def _replaces(link: Link, name: Name, clauses: list[Clause], trial: Trial) -> bool:
    """Whether it adds a case to an earlier definition, or takes its place."""
    context, usage = trial.claim.context, trial.claim.usage
    is_standard = usage.is_rl and name.base in VALUE_LETTERS and name.policy is not None
    is_distant = clauses[-1].section != context.section and not is_standard
    is_another_value = is_constant(link.right) and is_constant(clauses[-1].body)
    if is_distant or is_another_value:
        return True
    if link.sign.text == ":=" or assumptions.is_other_case(name, clauses):
        return True
    is_different = not is_understood(trial) and not is_closed(trial)
    return is_different and (
        _is_said(link) or is_constant(link.right) or _brings_new_symbols(link, trial)
    )


def _overrides_standard(link: Link, name: Name, trial: Trial) -> bool:
    """Whether it gives its own meaning to a name that would otherwise have the usual one."""
    sides, usage, is_said = sides_of(trial), trial.claim.usage, _is_said(link)
    is_unknown = sides is not None and sides[0].data in trial.attempts[0].reading.reader.unexplained
    if assumptions.is_builtin(name) or (is_unknown and not uses_of(name, link.right, usage)):
        return False
    if is_constant(link.right):
        return is_said or not is_closed(trial)
    if name.base in ("R", "r") and name.indices and sides is not None and is_understood(trial):
        return is_said or not any(isinstance(symbol, Definition) for symbol in sides[1].free)
    if name.base in ("J", "\\mathcal{J}", "R", "r") or (name.base == THETA and name.indices):
        return True
    if _is_derived(link, name, trial) or (
        name.base == "G" and not is_said and is_understood(trial)
    ):
        return False
    return is_said or (usage.is_rl and name.base != "P") or _is_density(name, link)


def restates_a_value(link: Link) -> bool:
    """Whether the right side is a Bellman backup, and not the best value of any policy."""
    is_best = letter(scripts(factors(link.right)[0])[1]) == PI and head(factors(link.right)[0]) in (
        "max",
        "sup",
    )
    return (
        not is_best
        and link.sign.text == "="
        and not (VALUE_LETTERS - {"A"}).isdisjoint(map(letter, link.right.walk()))
    )


def _is_derived(link: Link, name: Name, trial: Trial) -> bool:
    """Whether it gives a value function in other terms than rewards over time."""
    letters = set(map(letter, link.right.walk()))
    is_over_time = has_dots(link.right) or not letters.isdisjoint(("t", "h", "k", TAU))
    is_over_time &= "G" not in letters or "\\sum" in letters
    is_one_step = name.policy is not None and not is_over_time and is_understood(trial)
    return name.base in VALUE_LETTERS and (is_one_step or bool(letters & VALUE_LETTERS - {"A"}))


def _brings_new_symbols(link: Link, trial: Trial) -> bool:
    """Whether a lone right side is about things that the earlier definition never mentioned."""
    sides = sides_of(trial)
    if sides is None or trial.failure is None or link.setting.is_chained:
        return False
    return any(symbol in sides[1].free for symbol in trust.one_sided(trial.failure))


def _is_density(name: Name, link: Link) -> bool:
    """`p(x) = ...` with no other probability on the right gives p its form."""
    others = (name.base, "P", "Pr") if name.parameter is None else (name.base,)
    return not any(letter(part) in others for part in link.right.walk())


def as_definition(link: Link, name: Name, context: Context, usage: Usage) -> Outcome:
    is_solved = "solve" in link.setting.roles or (context.is_solving and name.is_plain)
    if is_solved and link.sign.text != ":=":
        is_solution = "*" in name.tags or name.base.startswith("\\hat")
        context = assumptions.define(context, name, link.right) if is_solution else context
        return Outcome(context, given="an equation being solved")
    uses = uses_of(name, link.right, usage)
    is_recurrence = any(not is_constant(index) for use in uses for index in use.indices)
    if (
        is_recurrence
        and not name.is_span
        and not any(counts(name, link.right, usage) for counts in (counts_up, counts_down))
    ):
        context = assumptions.assume(context, link.left, "=", link.right, usage)
        return Outcome(with_unsettled(context, link), "a recurrence")
    times = [*name.indices, *(scripts(arg)[1] for arg in name.args)]
    is_at_outcome = any(letter(part) in ("T", "H") for time in times for part in time.walk())
    is_at_outcome |= (
        usage.is_rl and (name.policy is not None or name.base == "G") and bool(name.indices)
    )
    if is_at_outcome and is_constant(link.right):
        return Outcome(
            assumptions.assume(context, link.left, "=", link.right, usage), "an assumption"
        )
    what = "a value" if is_constant(link.right) else "a definition"
    roles = link.setting.roles | ({"define"} if link.sign.text != "=" else set())
    return Outcome(assumptions.define(context, name, link.right, link.guards, roles), given=what)


def normalised(name: Name, weight: Node) -> Node | None:
    """The distribution that `π(a | s) ∝ weight` defines."""
    outcomes = name.args[: name.bar]
    if name.base not in (PI, "q") or len(outcomes) != 1 or not is_reference(outcomes[0]):
        return None
    if factors(name.node)[0] in factors(weight):
        return None
    over = Node("script", "", (name_node("\\sum"), outcomes[0], EMPTY))
    return Node("fraction", "", (weight, product([over, Node("group", "()", (weight,))])))
