"""What a relation is for: a claim, or a definition, an update, an estimate, an assumption."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from derive.read.discourse import assumptions, trust
from derive.read.discourse.trials import Trial, try_readings
from derive.read.discourse.trust import Setting
from derive.read.meaning import antiderivatives, information
from derive.read.meaning.context import Context
from derive.read.meaning.definitions import EXAMPLE_LETTERS, same_object
from derive.read.meaning.mdp import DELAY
from derive.read.meaning.names import MAIN, MOMENTS, PI, TAU, THETA, Name, is_reference
from derive.read.meaning.process import CRITIC
from derive.read.meaning.steps import Claim
from derive.read.meaning.trees import (
    NotAClaim,
    Unclear,
    bare,
    factors,
    head,
    inside,
    is_constant,
    letter,
    name_node,
    product,
    scientific,
    scripts,
)
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node
from derive.terms import Definition, Function, Term, Variable
from derive.terms.term import SIGNS

_NO_CLAIM = {
    "gets": "an update rule",
    "sim": "an assumption about a distribution",
    "in": "an assumption",
    "notin": "an assumption",
    "subset": "an assumption",
    "perp": "an assumption",
    "=!": "an equation being solved",
    "succ": "a preference",
    "prec": "a preference",
    "ll": "an assumption about sizes",
    "gg": "an assumption about sizes",
}
_WORKED = ("\\sum", "\\int", "\\nabla", "\\mathbb{E}")
_VALUE_LETTERS = frozenset("VvQqA")


@dataclass(frozen=True)
class Link:
    left: Node
    sign: Node
    right: Node
    setting: Setting
    guards: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """A link is `given`, or cannot be tried, or has had its trial. `context` holds after it."""

    context: Context
    given: str | None = None
    obstacle: Unclear | None = None
    trial: Trial | None = None


def settle(link: Link, context: Context, usage: Usage, seed: int) -> Outcome:
    sign, roles = link.sign.text, link.setting.roles
    left, right = (link.right, link.left) if sign == "=:" else (link.left, link.right)
    name = assumptions.subject(left, usage) if link.setting.is_first or sign != "=" else None
    if sign == "subset":
        context = _with_unsettled(context, link)
    if sign in _NO_CLAIM:
        return Outcome(context, given=_NO_CLAIM[sign])
    if sign == "approx" and not _is_number(right):
        return Outcome(context, given="an approximation or an estimate")
    if sign in ("to", "propto") and not any(head(part) in _WORKED for part in left.walk()):
        return Outcome(
            context, given="a definition up to a factor" if sign == "propto" else "a limit or a map"
        )
    relation = {"approx": "~", ":=": "=", "=:": "="}.get(sign, sign)
    if relation not in SIGNS | {"~"}:
        return Outcome(context, obstacle=Unclear("this kind of relation is not checked", link.sign))
    if relation == "=" and link.setting.is_first and _is_update(name, left, right, context, usage):
        if name is not None and _counts_up(name, right, usage):
            context = assumptions.define(context, name, right)
        return Outcome(context, given="an update rule")
    if (
        relation == "="
        and _drops_constant(left, right)
        and not antiderivatives.variable(left, right)
    ):
        return Outcome(context, given="an equality up to terms that it leaves open")
    claim = Claim(left, relation, right, context, usage, exact="exact" in roles and sign == "=")
    try:
        trial = try_readings(claim, seed)
    except NotAClaim as reason:
        is_new = name is not None and name.label not in context.definitions and name.base != "J"
        return Outcome(context, given="a definition" if is_new else str(reason))
    if trial.holds and name is not None and relation == "=":
        return Outcome(_confirmed(name, link, trial), trial=trial)
    if trial.holds or "claim" in roles:
        return Outcome(context, trial=trial)
    return _failing(replace(link, left=left, right=right), name, trial) or _unsettled(
        link, name, trial
    )


def _confirmed(name: Name, link: Link, trial: Trial) -> Context:
    """An equation that holds for a name shows which meaning the name has."""
    context = trial.claim.context
    is_episodic = name.base == "G" and any(part.text == "T" for part in link.right.walk())
    is_episodic &= (
        any(head(part) == "\\sum" for part in link.right.walk()) and not link.setting.is_chained
    )
    if (is_episodic or name.base in ("\\sigma", "J")) and name.label not in context.definitions:
        return assumptions.define(context, name, link.right, roles=link.setting.roles)
    clauses = context.definitions.get(name.label, ())
    if clauses:
        return context.with_clauses(name.label, (replace(c, is_explicit=True) for c in clauses))
    if not any(head(part) in ("\\mathbb{E}", "E", "\\sum") for part in link.right.walk()):
        return context
    answers = {q.text: answer for q, answer in trial.attempts[-1].departures if not q.local}
    if answers.pop(CRITIC, None) and head(factors(link.right)[0]) != "\\sum":
        context = context.with_kind([name.label], "true value")
    if name.base == "G":
        asked = trial.attempts[-1].reading.reader.asked
        answers = {
            question.text: answer for question, answer in asked.items() if question.text == DELAY
        }
    if name.policy is None and name.base != "G":
        return context
    # Only the first such equation counts, or a slip in a later one could change the meaning.
    answers = {
        text: answer for text, answer in answers.items() if not context.is_a(text, "confirmed")
    }
    context = context.with_kind(
        (q.text for q in trial.attempts[-1].reading.reader.asked), "confirmed"
    )
    return replace(context, settled={**context.settled, **answers}).with_kind(
        [name.label], "confirmed"
    )


def _failing(link: Link, name: Name | None, trial: Trial) -> Outcome | None:
    """What a relation is, if it is not a claim, given that it does not hold as one."""
    claim, roles, setting = trial.claim, link.setting.roles, link.setting
    context, usage, left, right = claim.context, claim.usage, link.left, link.right
    is_equation = claim.relation in ("=", "~")
    if "given" in roles and name is None:
        return Outcome(
            assumptions.assume(context, left, claim.relation, right, usage), "an assumption"
        )
    if is_equation and _is_estimate(link, name, trial):
        return Outcome(context, given="an estimate")
    if is_equation and name is not None and _defines(link, name, trial):
        is_standard = (
            usage.is_rl and name.base in _VALUE_LETTERS and (name.policy or "*" in name.tags)
        )
        if is_standard and trial.failure is None:
            return Outcome(context, given="a definition")
        return _definition(link, name, context, usage)
    first, *rest = factors(left)
    logged = (
        assumptions.subject(product(rest), usage) if first.text in ("log", "ln") and rest else None
    )
    if claim.relation == "=" and logged and setting.is_first and _is_only_logged(logged, trial):
        body = product([Node("word", "exp"), Node("group", "()", (right,))])
        return Outcome(assumptions.define(context, logged, body, roles=roles), "a definition")
    result = assumptions.subject(right, usage)
    if (
        is_equation
        and result is not None
        and _is_new(result, trial, side=1)
        and not is_constant(left)
    ):
        families = (
            part
            for part in left.walk()
            if is_reference(part) and scripts(part)[1].text in ("i", "j", "k")
        )
        if head(factors(left)[0]) in (*MOMENTS, "V", "D") and not result.indices:
            context = context.with_kind(map(letter, families), "identical")
        return Outcome(assumptions.define(context, result, left), given="a definition")
    is_zero = bare(right).text == "0" or bare(left).text == "0"
    if "solve" in roles and (is_zero or not setting.is_chained) and not _is_closed(trial):
        return Outcome(replace(context, is_solving=True), given="an equation being solved")
    if (
        context.is_solving
        and "universal" not in roles
        and not setting.is_chained
        and not _is_closed(trial)
        and _is_algebra(trial)
    ):
        return Outcome(context, given="an equation being solved")
    if link.sign.text == ":=":
        return Outcome(context, given="a definition")
    is_passing = not setting.is_prominent and not setting.is_chained and _is_algebra(trial)
    is_passing &= not is_equation or _is_lopsided(trial)
    is_assumed = "assume" in roles or ("property" in roles and _is_algebra(trial))
    is_assumed &= setting.is_first or not setting.is_prominent
    if (is_assumed or is_passing or _bounds_a_letter(trial)) and not _is_closed(trial):
        return Outcome(
            assumptions.assume(context, left, claim.relation, right, usage), "an assumption"
        )
    if is_equation and not setting.is_chained and name is not None and _recurs(name, right, trial):
        return Outcome(_with_unsettled(context, link), "a recurrence")
    if is_equation and not setting.is_chained and _introduces(left, trial):
        return Outcome(_with_unsettled(context, link), "an equation that introduces its symbols")
    return None


def _is_only_logged(name: Name, trial: Trial) -> bool:
    """Whether `log L = ...` is all that is known of L."""
    sides = _sides(trial)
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


def _recurs(name: Name, right: Node, trial: Trial) -> bool:
    """Whether it gives an unknown function in terms of itself, as `T(n) = 2T(n/2) + n` does."""
    if trial.failure is None or not name.args or not all(map(is_reference, name.args)):
        return False
    unknown = {other.label for other in trial.failure.reading.reader.unexplained.values()}
    return name.label in unknown and bool(_uses(name, right, trial.claim.usage))


def _bounds_a_letter(trial: Trial) -> bool:
    """`k ≥ n/2` says what k is."""
    sides = _sides(trial)
    if sides is None or trial.claim.relation in ("=", "~") or trial.failure is None:
        return False
    unknown = trust.one_sided(trial.failure)
    return _is_algebra(trial) and any(side.op == "sym" and side.data in unknown for side in sides)


def _introduces(left: Node, trial: Trial) -> bool:
    """Whether it states a model, as `Ax = b` and `P(y = 1 | x) = σ(wx)` do.

    Each side has unknowns of its own, and nothing in it is defined or averaged.
    """
    sides = _sides(trial)
    if sides is None or trial.failure is None or trial.failure.reading.reader.doubts:
        return False
    if any(isinstance(symbol, Definition) for side in sides for symbol in side.free):
        return False
    is_chance = letter(factors(left)[0]) in MAIN and len(factors(left)) == 2
    if any(part.op in ("expect", "mean") for side in sides[is_chance:] for part in side.walk()):
        return False
    unknown = set(trust.one_sided(trial.failure))
    return all(unknown & side.free for side in sides[is_chance:])


def _unsettled(link: Link, name: Name | None, trial: Trial) -> Outcome:
    """A lone relation that is neither confirmed nor refuted may be what later steps rest on."""
    context = trial.claim.context
    is_undecided = trial.failure is None or any(
        hesitation(trial, link.setting) for hesitation in (trust.doubt, trust.reservation)
    )
    if name is not None and trial.claim.relation == "=" and _may_redefine(name, link, trial):
        context = assumptions.define(context, name, link.right)
        obstacle = Unclear(
            f"it differs from the earlier {name.label}, which it may replace", None, "claim"
        )
        return Outcome(context, obstacle=obstacle)
    # A display that no word introduces is rarely an assumption.
    is_introduced = bool(link.setting.roles - {"", "universal"}) or not link.setting.is_prominent
    if is_undecided and is_introduced and not link.setting.is_chained:
        context = _with_unsettled(context, link)
    return Outcome(context, trial=trial)


def _may_redefine(name: Name, link: Link, trial: Trial) -> bool:
    """A name is bound for good if the text calls it defined, or has only just introduced it."""
    context = trial.claim.context
    clauses = [c for c in context.definitions.get(name.label, ()) if same_object(c.name, name)]
    is_general = all(map(is_reference, (*name.indices, *name.args))) and name.operands == (
        clauses[-1].name.operands if clauses else ()
    )
    is_worked_out = link.setting.is_chained or any(
        letter(part) == name.base for part in link.right.walk()
    )
    if not clauses or clauses[-1].is_explicit or not is_general or is_worked_out:
        return False
    is_fresh = context.paragraph - clauses[-1].paragraph < 2 and name.base not in EXAMPLE_LETTERS
    is_fresh &= set(map(letter, link.right.walk())) <= set(map(letter, clauses[-1].body.walk()))
    return not (is_fresh and _is_understood(trial) and not context.is_a(name.label, "redefined"))


def _with_unsettled(context: Context, link: Link) -> Context:
    relation = Node("relation", "=", (link.left, link.right), link.left.start, link.right.end)
    return replace(context, unsettled=(*context.unsettled[-12:], relation))


def _is_number(node: Node) -> bool:
    node = bare(node)
    node = bare(node.children[0] if node.kind == "signed" else node)
    return node.kind == "number" or bool(scientific(node))


def _sides(trial: Trial) -> tuple[Term, Term] | None:
    step = (trial.failure or trial.attempts[0]).reading.step
    return None if step is None else (step.left, step.right)


def _is_closed(trial: Trial) -> bool:
    """Whether it is plain arithmetic, once definitions and values are filled in."""
    sides, result = _sides(trial), trial.failure and trial.failure.result
    if result and result.counterexample:
        return not result.counterexample.instance
    return sides is not None and not any(
        isinstance(s, Variable | Function) for side in sides for s in side.free
    )


def _is_lopsided(trial: Trial) -> bool:
    sides = _sides(trial)
    return sides is None or sides[0].free != sides[1].free


def _is_algebra(trial: Trial) -> bool:
    """Whether it only relates unknowns, and works nothing out."""
    sides = _sides(trial)
    if sides is None:
        claim = trial.claim
        is_legible = "unreadable" not in (claim.left.kind, claim.right.kind)
        return is_legible and (claim.relation != "=" or is_constant(claim.right))
    is_defined = any(not isinstance(s, Variable | Function) for side in sides for s in side.free)
    return not is_defined and not any(
        part.op in ("diff", "integral", "limit") for side in sides for part in side.walk()
    )


def _summands(node: Node) -> list[Node]:
    node = inside(node)
    return [bare(term.children[0]) for term in node.children] if node.kind == "sum" else [node]


def _is_update(name: Name | None, left: Node, right: Node, context: Context, usage: Usage) -> bool:
    """`θ = θ + αg` or `θ_{k+1} = θ_k + αg`: the old value is a summand of the new."""
    own, terms = factors(left), _summands(right)
    scaled = factors(right.children[0] if right.kind == "fraction" else right)
    is_once = sum(part == left for part in right.walk()) == 1 and left != right
    if name is not None and name.is_plain and left in scaled and is_once and len(scaled) < 3:
        return name.label not in context.definitions
    if len(terms) < 2 or not head(own[0]) or any(part.text != "()" for part in own[1:]):
        return False
    is_scaled = [factors(t)[-len(own) :] == own and len(factors(t)) <= len(own) + 1 for t in terms]
    if name is not None and any(is_scaled):
        return True
    is_standard = (
        usage.is_rl and letter(own[0]) == "G" or (name is not None and name.policy is not None)
    )
    is_known = name is not None and name.label in context.definitions and name.base != THETA
    old, *same = factors(terms[0])
    is_earlier = (
        head(old) == head(own[0]) and own[0].kind != "prime" and same == own[1:] and old != own[0]
    )
    is_numbered = (
        name is not None or scripts(own[0])[2].kind == "sum" and scripts(old)[2].kind == "name"
    )
    return (
        is_earlier
        and not is_standard
        and not is_known
        and (
            is_numbered
            and (
                name is not None
                or letter(old) != "e"
                and (usage.is_rl or letter(old) in (THETA, "w"))
            )
        )
    )


def _counts_up(name: Name, body: Node, usage: Usage) -> bool:
    """Whether it gives each member of a sequence from the one before, and so defines it."""
    earlier = [other.indices[0] for other in _uses(name, body, usage) if len(other.indices) == 1]
    if len(name.indices) != 1 or name.bold or name.base in (THETA, "w") or len(set(earlier)) != 1:
        return False
    ends = [
        bare(index).children[-1].text if bare(index).kind == "sum" else ""
        for index in (*name.indices, earlier[0])
    ]
    return ends in (["+", ""], ["", "-"])


def _drops_constant(left: Node, right: Node) -> bool:
    """`+ C`, `+ O(ε²)` and `+ terms without θ` stand for whatever is left."""
    last = _summands(right)[-1]
    first, *rest = factors(last)
    is_named = head(first).lower().startswith(("const", "cst")) or last == name_node("C")
    is_order = head(first) in ("O", "o", "\\mathcal{O}") and bool(rest)
    is_phrase = first.kind == "word" and " " in first.text.strip()
    is_open_ended = is_named or is_order or is_phrase
    return (len(_summands(right)) > 1 or is_order) and is_open_ended and last not in left.walk()


def _is_estimate(link: Link, name: Name | None, trial: Trial) -> bool:
    """A mean on the left, and on the right what one sample, or several, make of it."""
    sides = _sides(trial)
    is_known = name is None or name.label in trial.claim.context.definitions
    if name is not None and not is_known and _is_new(name, trial):
        return False
    averages = ("\\mathbb{E}", "E")
    if any(head(part) in averages for part in link.right.walk()):
        return False
    first, *rest = factors(
        link.right.children[0] if bare(link.right).kind == "signed" else link.right
    )
    is_average = first.kind == "fraction" and bool(rest) and head(rest[0]) == "\\sum"
    is_mean = any(head(part) in (*averages, "\\nabla") for part in link.left.walk())
    is_summed = any(head(part) == "\\sum" for part in link.left.walk())
    if (
        sides is not None
        and is_average
        and not any(p.op in ("expect", "mean") for p in sides[0].walk())
    ):
        is_mean = is_mean and (trial.claim.usage.is_rl or "estimate" in link.setting.roles)
    if is_average and is_mean and not is_summed and letter(scripts(rest[0])[2]) not in ("T", "H"):
        return True
    is_value = name is not None and name.base in _VALUE_LETTERS and trial.claim.usage.is_rl
    is_value &= any(letter(part) in ("r", "R", "G", "U") for part in link.right.walk())
    is_sampled = sides is not None and bool(sides[1].randoms) and (is_value or not sides[0].randoms)
    return is_sampled and (is_value or is_mean or "estimate" in link.setting.roles)


def _is_new(name: Name, trial: Trial, side: int = 0) -> bool:
    """Whether nothing fixes the name yet, and the other side does not depend on it."""
    claim = trial.claim
    clauses = claim.context.definitions.get(name.label, ())
    if any(same_object(c.name, name) and not c.is_value for c in clauses) or assumptions.is_builtin(
        name
    ):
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
        return side == 0
    is_primitive = own.op == "sym" and isinstance(own.data, Variable | Function)
    if side == 1:
        is_primitive = is_primitive and own.data in trial.attempts[0].reading.reader.unexplained
    return is_primitive and own.data not in other.free


def _is_operator(name: Name) -> bool:
    """Whether it is a probability, an entropy or a divergence, which no equation redefines."""
    parts = factors(name.node)
    is_about_events = name.base in ("P", "Pr", "\\mathbb{P}") and any(
        not is_reference(arg) or letter(arg).isupper() for arg in name.args
    )
    return is_about_events or (len(parts) == 2 and information.kind_of(*parts) is not None)


def _uses(name: Name, node: Node, usage: Usage) -> list[Name]:
    parts = (assumptions.subject(part, usage) for part in node.walk() if is_reference(part))
    return [p for p in parts if p and (p.label, len(p.indices)) == (name.label, len(name.indices))]


def _defines(link: Link, name: Name, trial: Trial) -> bool:
    claim, roles = trial.claim, link.setting.roles
    context, usage = claim.context, claim.usage
    is_said = link.sign.text in (":=", "=:") or bool(roles & {"define", "given"})
    if name.base in MAIN and name.parameter is not None and _is_density(name, link):
        return name.label not in context.definitions or not link.setting.is_chained
    is_derivative = name.primes and replace(name, primes=0).label in context.definitions
    is_of_number = name.base not in MAIN and any(
        arg in link.right.walk()
        and letter(arg) not in {*usage.calls, *usage.indexed}
        and letter(arg).islower()
        for arg in name.args[:1]
    )
    if _is_operator(name) and is_of_number and name.label not in context.definitions:
        return True  # the entropy H(p) of a coin
    if (
        _is_operator(name)
        or is_derivative
        or any(bare(arg).kind in ("sum", "product") for arg in name.args)
    ):
        return "given" in roles
    if context.is_a(name.label, "confirmed") and not is_said and not is_constant(link.right):
        return False
    if _is_new(name, trial) or "given" in roles:
        return True
    clauses = [c for c in context.definitions.get(name.label, ()) if same_object(c.name, name)]
    if _uses(name, link.right, usage) and not (name.args and name.base in (*"pPq", PI)):
        is_standard = usage.is_rl and name.base in _VALUE_LETTERS | {"G"} and len(name.indices) < 2
        is_iterate = (
            bool(name.indices) and name.base != "G" and letter(name.indices[0]) not in ("h", "t")
        )
        is_base_case = all(is_constant(c.body) or name.is_span for c in clauses)
        return bool(name.indices) and is_base_case and (not is_standard or is_iterate)
    if clauses and (not name.operands or name.operands == clauses[-1].name.operands):
        is_other_case = assumptions.is_other_case(name, clauses)
        is_distant = clauses[-1].section != context.section
        is_different = not _is_understood(trial) and not _is_closed(trial)
        is_value = is_constant(link.right) and not _is_closed(trial)
        is_distant &= not (usage.is_rl and name.base in _VALUE_LETTERS and name.policy is not None)
        return (
            is_other_case
            or link.sign.text == ":="
            or is_distant
            or (is_different and (is_said or is_value or _brings_new_symbols(link, trial)))
        )
    if clauses:
        return False
    sides = _sides(trial)
    is_circular = (
        sides is not None and sides[0].data in trial.attempts[0].reading.reader.unexplained
    )
    if assumptions.is_builtin(name) or (is_circular and not _uses(name, link.right, usage)):
        return False
    if is_constant(link.right) and not _is_closed(trial):
        return True
    others = {letter(part) for part in link.right.walk()} & _VALUE_LETTERS - {"A"}
    is_over_time = any(
        part.kind == "dots" or letter(part) in ("t", "h", "k", TAU) for part in link.right.walk()
    )
    is_standard = name.policy is not None and not is_over_time
    is_derived = name.base in _VALUE_LETTERS and (
        bool(others) or is_standard and _is_understood(trial)
    )
    if name.base in ("R", "r") and name.indices and sides is not None and _is_understood(trial):
        return is_said or not any(isinstance(symbol, Definition) for symbol in sides[1].free)
    if name.base in ("J", "\\mathcal{J}", "R", "r") or (name.base == THETA and name.indices):
        return True
    is_return = name.base == "G" and not is_said and _is_understood(trial)
    return (
        not is_derived
        and not is_return
        and (is_said or usage.is_rl and name.base != "P" or _is_density(name, link))
    )


def _brings_new_symbols(link: Link, trial: Trial) -> bool:
    """Whether a lone right side is about things that the earlier definition never mentioned."""
    sides = _sides(trial)
    if sides is None or trial.failure is None or link.setting.is_chained:
        return False
    return any(symbol in sides[1].free for symbol in trust.one_sided(trial.failure))


def _is_understood(trial: Trial) -> bool:
    return trial.failure is not None and not trust.one_sided(trial.failure)


def _is_density(name: Name, link: Link) -> bool:
    """`p(x) = ...` with no other probability on the right gives p its form."""
    others = (name.base, "P", "Pr") if name.parameter is None else (name.base,)
    return not any(letter(part) in others for part in link.right.walk())


def _definition(link: Link, name: Name, context: Context, usage: Usage) -> Outcome:
    if "solve" in link.setting.roles or (context.is_solving and name.is_plain):
        is_solution = "*" in name.tags or name.base.startswith("\\hat")
        context = assumptions.define(context, name, link.right) if is_solution else context
        return Outcome(context, given="an equation being solved")
    if (
        name.indices
        and _uses(name, link.right, usage)
        and not name.is_span
        and not _counts_up(name, link.right, usage)
    ):
        context = assumptions.assume(context, link.left, "=", link.right, usage)
        return Outcome(_with_unsettled(context, link), "a recurrence")
    times = [*name.indices, *(scripts(arg)[1] for arg in name.args)]
    is_at_outcome = any(letter(part) in ("T", "H") for time in times for part in time.walk())
    is_at_outcome |= usage.is_rl and name.policy is not None and bool(name.indices)
    if is_at_outcome and is_constant(link.right):
        return Outcome(
            assumptions.assume(context, link.left, "=", link.right, usage), "an assumption"
        )
    what = "a value" if is_constant(link.right) else "a definition"
    roles = link.setting.roles | ({"define"} if link.sign.text != "=" else set())
    return Outcome(assumptions.define(context, name, link.right, link.guards, roles), given=what)
