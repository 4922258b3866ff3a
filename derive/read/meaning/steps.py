"""From two syntax trees to a step, in as many passes as it takes to learn what each letter is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from derive.read.meaning import arrays, conditions, twins
from derive.read.meaning.calculus import antiderivatives, derivatives, optima
from derive.read.meaning.context import Context
from derive.read.meaning.decisions import tokens
from derive.read.meaning.findings import Findings
from derive.read.meaning.reader import Reader
from derive.read.meaning.trees import ONE, NotAClaim, Unclear, letter
from derive.read.meaning.usage import Usage
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Definition, Random, Step, Term, Variable, unfold
from derive.terms.build import At
from derive.terms.domains import is_finite
from derive.terms.term import BINDERS

MAX_PASSES = 9
# Notation has no end of forms, and one that trips us must not cost the other steps.
SLIPS = ArithmeticError, AttributeError, LookupError, TypeError, ValueError
UNFORESEEN = "this notation is combined in a way that is not supported"
_FUNCTIONS = frozenset("fghFGLJRAQr") | {"\\phi", "\\psi", "\\ell", "\\hat{A}", "\\mathcal{L}"}
ASSUMED = "earlier assumptions"


@dataclass(frozen=True)
class Claim:
    """A relation as written, with all that the document has said before it."""

    left: Node
    relation: str
    right: Node
    context: Context
    usage: Usage
    exact: bool = False


@dataclass(frozen=True)
class Reading:
    """A claim under some answers: its step, or why it has none. The reader holds what was asked."""

    reader: Reader
    step: Step | None
    obstacle: Unclear | None = None


def read_claim(claim: Claim, answers: Mapping[str, str]) -> Reading:
    findings = Findings()
    if rewritten := tokens.as_process(claim.left, claim.right, claim.context):
        left, right, context = rewritten
        usage = replace(claim.usage, horizons=[(ONE, tokens.HORIZON)])
        claim = Claim(left, claim.relation, right, context, usage)
    for _ in range(MAX_PASSES):
        reader = Reader(claim.context, claim.usage, answers, findings)
        try:
            reading = Reading(reader, _step(reader, claim))
        except Unclear as obstacle:
            reading = Reading(reader, None, obstacle)
        except SLIPS as fault:
            reading = Reading(reader, None, Unclear(f"{UNFORESEEN} ({type(fault).__name__})"))
        except RecursionError:
            return Reading(reader, None, Unclear("the step or its definitions nest too deeply"))
        if findings.settle():
            return reading
    return Reading(
        reader, None, reading.obstacle or Unclear("its letters have no consistent reading")
    )


def _step(reader: Reader, claim: Claim) -> Step:
    sides, obstacles = [], []
    reader.concluded = list(claim.right.walk())
    reader.claimed = [*claim.left.walk(), *reader.concluded]
    if claim.relation == "=" and (step := optima.same_optimum(reader, claim.left, claim.right)):
        return step
    nodes = [claim.left, claim.right]
    if claim.relation == "=" and (x := antiderivatives.variable(*nodes)):
        reader.notes["both sides are differentiated"] = None
        nodes = [antiderivatives.differentiated(node, x) for node in nodes]
    for node in nodes:
        # One side may hold the clue to the other, so both are always read.
        try:
            sides.append(reader.read(node))
        except Unclear as obstacle:
            obstacles.append(obstacle)
    if obstacles:
        raise obstacles[0]
    if len({isinstance(side, arrays.Array) for side in sides}) > 1:
        # A gradient that is compared with a vector needs its entries.
        for key in reader.findings.all("weights"):
            reader.findings.guess("array", key)
    if claim.relation == "!=" and any(isinstance(side, arrays.Array) for side in sides):
        raise Unclear("≠ between vectors or matrices is not checked")
    left, right = arrays.components(*sides)
    if derivatives.is_idle(reader):
        variable = show(reader.findings.all("still")[0])
        raise Unclear(f"nothing says what depends on {variable}")
    _refuse_hidden_arguments(reader, left, right)
    twins.refuse(reader.claimed, reader.usage.is_rl)
    for weights, copy in reader.held.items():
        left, right = (At(side, copy(), weights()) for side in (left, right))
    if (count := _loose_count(reader, left, right)) is not None:
        reader.doubt(f"{count} may count the terms of a sum that has no limits")
    facts = [*_assumed(reader, left, right), *_proper_ranges(left, right)]
    free = left.free | right.free
    facts += [fact for fact in reader.implied if fact.free and fact.free <= free]
    return Step(left, claim.relation, right, tuple(dict.fromkeys(facts)), claim.exact)


def _refuse_hidden_arguments(reader: Reader, *sides: Term) -> None:
    """`max_x f` would hold for a constant f whatever the step says, but f hides its argument."""
    free = frozenset().union(*(side.free for side in sides))
    for part in (part for side in sides for part in side.walk() if part.op in BINDERS):
        variable, _, body = part.args[:3]
        for symbol in body.free & free if variable.data not in body.free else ():
            name = reader.unexplained.get(symbol)
            is_bare = name is not None and name.is_plain and symbol.domain.op == "interval"
            if is_bare and name is not None and name.base in _FUNCTIONS:
                message = f"{name.label} may be a function of {variable.data.name}"
                raise Unclear(message, name.node, f"{name.label} constant")


def _loose_count(reader: Reader, *sides: Term) -> str | None:
    """A letter such as n that may be the size of one of the step's sets, without saying so."""
    parts = [part for side in sides for part in side.walk()]
    domains = [part.args[1] for part in parts if part.op in BINDERS]
    limits = {symbol.name for domain in domains for symbol in domain.free}
    indices = {s.name for part in parts if part.op == "sym" for arg in part.args for s in arg.free}
    free = (symbol for side in sides for symbol in side.free)
    counts = {s.name for s in free if s.name in (*("nNmMkK" if s.domain.op == "range" else "nN"),)}
    if not reader.findings.all("unsized"):
        is_unsized = "dim" in limits or any(domain.op == "set" for domain in domains)
        powers = {s.name for part in parts if part.op == "pow" for s in part.args[1].free}
        if any(part.op == "det" for part in parts):  # det(cA) has a power of the dimension
            counts, powers = counts | (powers & {*"ndDkmp"}), set()
        counts = counts - limits - indices - powers if is_unsized else set()
    return min(counts, default=None)


def _assumed(reader: Reader, left: Term, right: Term) -> Iterator[Term]:
    """The document's assumptions that are about this step's symbols alone."""
    symbols = left.free | right.free
    letters = set(reader.findings.all("mentions"))
    for node in reader.context.facts:
        own = {
            letter(part)
            for part in node.walk()
            if part.kind == "name" and "\\mathbb" not in part.text
        }
        summed = reader.usage.summed if "\\sum" in own else {*"ijk"}
        if own - letters - summed - {"\\sum", "\\top", "T", "E", "P"}:
            continue
        if reader.choose(ASSUMED, "not used", "used", local=True, informed="used") == "not used":
            return
        try:
            fact = conditions.condition(reader, node)
        except (Unclear, NotAClaim):
            reader.doubt("an earlier assumption could not be read", node)
            continue
        is_of_family = any(isinstance(p.data, Random) and p.args for p in fact.walk())
        if is_of_family and not reader.usage.is_rl:
            reader.doubt("an earlier assumption about a whole family could not be used", node)
        unknown = {s for s in fact.free - symbols if not isinstance(s, Definition)}
        if fact.free & symbols and len(unknown) <= 1:
            yield fact


def _proper_ranges(*sides: Term) -> Iterator[Term]:
    """No sum runs backwards: the notation itself assumes that, as with t ≤ T in G_t. Nor is a
    recursion used past its end."""
    pending = [(side, frozenset[object](), 0) for side in sides]
    while pending:
        term, bound, depth = pending.pop()
        if term.op in BINDERS:
            domain = term.args[1]
            is_free = domain.op == "range" and is_finite(domain) and bound.isdisjoint(domain.free)
            variables = [symbol for symbol in domain.free if isinstance(symbol, Variable)]
            is_shifted = is_free and bool(variables and depth) and domain.args[1].op != "sym"
            if is_free and (len(variables) > 1 or is_shifted) and not domain.randoms:
                yield domain.args[0] <= domain.args[1] + 1
            bound |= {term.args[0].data}
        if isinstance(term.data, Definition) and term.data.is_recursive:
            body = unfold(term)
            is_free = any(arg.free for arg in term.args)
            if is_free and body.op == "cases" and bound.isdisjoint((end := body.args[-3]).free):
                if term.data.latex and not depth:
                    yield Term("not", (end,))
                elif end.data == ">":  # V* exists one step past the last action
                    yield end.args[0] <= end.args[1] + 1
        elif isinstance(term.data, Definition) and depth < 3:
            pending.append((unfold(term), bound, depth + 1))
        pending += [(arg, bound, depth) for arg in term.args]
