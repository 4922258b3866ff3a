"""Names that the document defines: matching a use to its defining equations."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.read.meaning import arrays, conditions, products, references, variables
from derive.read.meaning.arrays import Array, Value
from derive.read.meaning.context import Clause
from derive.read.meaning.names import MOMENTS, PI, TAU, THETA, Name, is_reference, kind
from derive.read.meaning.trees import (
    Unclear,
    bare,
    head,
    is_capital,
    is_constant,
    letter,
    mentions,
    name_node,
    scripts,
    swap,
)
from derive.read.parse import show
from derive.read.syntax import Node
from derive.terms import Definition, Symbol, Term, Variable, as_term, substitute
from derive.terms.build import And, Eq, cases
from derive.terms.domains import COUNTS

if TYPE_CHECKING:
    from derive.read.meaning.reader import Reader

# One letter for many densities: p(x) says nothing about p(y).
OVERLOADED = frozenset({"p", "P", "q", "Pr", "\\mathbb{P}"})
EXAMPLE_LETTERS = frozenset("fgpPqxyzXYZ") | {"\\mu", THETA}
_RL_LETTERS = frozenset("rRPVvQASGd") | {PI, "\\tau", "\\gamma"}
EARLIER = "definitions from earlier sections"
VALUES = "numbers given to variables"


def same_object(one: Name, other: Name) -> bool:
    """Whether two references with one label have the same shape."""
    shapes = [(len(name.indices), len(name.args), name.bar, name.bold) for name in (one, other)]
    counts = {len(name.operands) for name in (one, other)} - {0}
    if shapes[0] != shapes[1] or len(counts) > 1 or (other.operands and not one.operands):
        return False
    states = [
        [kind(arg) == "s" for arg in name.args[:1] if is_reference(arg)] for name in (one, other)
    ]
    if one.policy is not None and all(states) and states[0] != states[1]:
        return False
    pairs = list(zip(map(letter, one.args), map(letter, other.args), strict=True))
    if any((x == TAU) != (y == TAU) and "#" not in x + y for x, y in pairs):
        return False
    return one.base not in OVERLOADED or all(
        x.lower() == y.lower() or len(x) != 1 or len(y) != 1 or one.bar or {x, y} == {"a", "b"}
        for x, y in pairs
    )


def clauses_for(reader: Reader, name: Name) -> tuple[Name, list[Clause]]:
    """The clauses that define this use, and the use with any omitted arguments filled in."""
    known = reader.context.definitions.get(name.label, ())
    known = tuple(clause for clause in known if _applies(reader, clause, name))
    if name.policy is not None:
        reader.findings.note("with policy", name.label)
    elif reader.findings.has("with policy", name.label) or reader.context.is_a(
        name.label, "universal"
    ):
        # "Any V", or a V beside V^π, is another function.
        known = tuple(clause for clause in known if clause.name.policy is None)
    found = [clause for clause in known if same_object(clause.name, name)]
    if not found and not name.args:
        for clause in reversed(known):
            filled = replace(name, args=clause.name.args, bar=clause.name.bar)
            is_generic = all(map(is_reference, filled.args)) and name.base not in OVERLOADED
            if is_generic and same_object(clause.name, filled) and not _is_other(reader, name):
                return filled, [clause]
    if not found and len(name.args) == 1 and letter(name.args[0]) == THETA:
        shorter = replace(name, args=(), parameter=name.args[0])
        return shorter, [clause for clause in known if same_object(clause.name, shorter)]
    if name.is_plain and any(head(part) in reader.bound for c in found for part in c.body.walk()):
        question = f"a bound letter in the definition of {name.label} is"
        if reader.choose(question, "the same", "another", local=True) == "another":
            return name, []
    is_listed = bool(found and name.args) and not any(_is_general(reader, c) for c in found)
    if is_listed and all(is_pattern(reader, arg) for arg in name.args):
        question = f"the listed values of {name.label} are"
        if reader.choose(question, "used", "not used", local=True) == "not used":
            return name, []
    if any(clause.is_value for clause in found):
        informed = "used" if found[-1].paragraph >= reader.context.paragraph - 2 else None
        if reader.choose(VALUES, "not used", "used", local=True, informed=informed) == "not used":
            return name, [clause for clause in found if not clause.is_value]
    return name, found


def _applies(reader: Reader, clause: Clause, name: Name) -> bool:
    """An earlier section's f, x or π was probably an example, but its J or δ probably lasts."""
    own = clause.name
    if TAU in map(letter, own.args) and not name.args and not name.node.end:
        return False  # A reward-to-go r_t(τ) is not the reward r_t of a standard return.
    if name.indices and all(map(is_constant, name.indices)) and _rests_on(reader, clause, name):
        return False
    if clause.section == reader.context.section or clause.is_declared:
        return True
    if len(own.indices) != len(name.indices) or (name.args and len(own.args) != len(name.args)):
        return False
    standard = _RL_LETTERS if reader.usage.is_rl else frozenset()
    standard = frozenset() if "^" in own.tags else standard
    is_example = own.base in EXAMPLE_LETTERS | standard or (own.is_plain and len(own.label) == 1)
    if is_example and not name.node.end:
        return False  # It is part of a standard quantity, which no earlier example fixes.
    answer = reader.choose(EARLIER, "apart from examples", "not used", "all used", local=True)
    return answer == "all used" or (answer != "not used" and not is_example)


def _rests_on(reader: Reader, clause: Clause, member: Name) -> bool:
    """Whether it gives a whole sequence from this one member, as `x_t = x_0 + t d` does."""
    parts = (part for part in clause.body.walk() if part.kind == "script" and is_reference(part))
    uses = (reader.name(part) for part in parts if letter(part) == member.base)
    return {use.indices for use in uses if use.label == member.label} == {member.indices}


def _is_other(reader: Reader, name: Name) -> bool:
    """A bare letter with a range of its own is not the function of that name, nor is 2π."""
    if name.base == PI and reader.findings.has("doubled", name.node.start):
        return True
    return reader.context.knows(name.label) and not reader.context.is_a(name.label, "function")


def defined(reader: Reader, name: Name, clauses: list[Clause]) -> Value:
    first = clauses[0].name
    if name.operands and name.operands != first.operands:
        swaps = dict(zip(first.operands, name.operands, strict=True))
        clauses = [replace(clause, body=swap(clause.body, swaps)) for clause in clauses]
    aliases = reader.aliases
    if name.policy and first.policy:
        policy = aliases.get(name.policy, name.policy)
        aliases = {} if policy == first.policy else {first.policy: policy}
    holder = variables.holder_of(name)
    if name.args != first.args and THETA in map(letter, first.args):
        reader.findings.note("other weights")
    is_sampled = any("family " + letter(part) in reader.bound for part in clauses[-1].body.walk())
    if (
        is_sampled
        or _hides_a_draw(reader, name, clauses[-1])
        or any(_is_vector(reader, node) for node in first.args)
    ):
        return _inlined(reader, name, clauses[-1])
    if _is_statistic(clauses[-1]):
        return _of_other_variables(reader, name, clauses[-1])
    args = variables.arguments(reader, name, holder)
    key = "definition", holder, name.bold, tuple(map(letter, first.args)), (*aliases.items(),)
    with reader.setting("aliases", aliases):
        symbol, shape = reader.once(key, lambda: _define(reader, key, holder, clauses))
    is_distant = clauses[-1].section != reader.context.section and not clauses[-1].is_declared
    is_distant &= reader.context.is_a(name.label, "redefined") or not clauses[-1].is_explicit
    if is_distant or reader.context.is_a(name.label, "unsure"):
        reader.findings.note("distant", name.label)

    def entry(*at: Term) -> Term:
        return variables.at_parameter(reader, name, symbol(*args, *at), first.parameter)

    return entry() if shape is None else Array(shape.rows, shape.columns, entry)


def _hides_a_draw(reader: Reader, name: Name, clause: Clause) -> bool:
    """Whether k_t is defined through an o_t that a sum or an expectation has bound."""
    keys = (
        reader.name(part).key for part in clause.body.walk() if part.kind == "script" and head(part)
    )
    is_as_defined = bool(name.indices) and name.indices == clause.name.indices
    return is_as_defined and any("node " + key in reader.bound for key in keys)


def _is_vector(reader: Reader, node: Node) -> bool:
    return is_reference(node) and reader.findings.has("entries", reader.name(node).key)


def _is_statistic(clause: Clause) -> bool:
    """Whether it acts on whole random variables, as ρ(X, Y) does, and not on their values."""
    is_averaged = any(head(part) in MOMENTS for part in clause.body.walk())
    return is_averaged and any(letter(arg) in ("X", "Y", "Z") for arg in clause.name.args)


def _of_other_variables(reader: Reader, name: Name, clause: Clause) -> Value:
    scripted = (scripts(part)[1] for part in clause.body.walk() if head(part) not in MOMENTS)
    if any(sub in clause.name.args for sub in scripted):
        raise Unclear("a subscript names one of its arguments")
    values = (arg if is_reference(arg) else Node("group", "()", (arg,)) for arg in name.args)
    return reader.read(swap(clause.body, dict(zip(clause.name.args, values, strict=True))))


def _inlined(reader: Reader, name: Name, clause: Clause) -> Value:
    """A function of vectors, or of a sample that is being drawn, written out at its arguments."""
    patterns, nodes = ((*each.indices, *each.args) for each in (clause.name, name))
    if not _is_general(reader, clause):
        raise Unclear(f"the definition of {name.label} is not understood", name.node)
    values = {
        reader.name(pattern).key: (
            products.vector if _is_vector(reader, pattern) else references.argument
        )(reader, node)
        for pattern, node in zip(patterns, nodes, strict=True)
        if pattern != node
    }
    with reader.binding(values):
        return reader.read(clause.body)


def _define(
    reader: Reader, key: object, holder: str, clauses: list[Clause]
) -> tuple[Definition, Array | None]:
    last = clauses[-1].name
    slots = (*last.indices, *last.args)
    params = list(variables.slot_variables(reader, holder, len(last.indices), len(slots)))
    general = [clause for clause in clauses if _is_general(reader, clause)]
    if general:
        # The parameters are the step's own variables, so that hidden mentions of them follow.
        pattern = general[-1].name
        for at, node in enumerate((*pattern.indices, *pattern.args)):
            params[at] = _pattern_variable(reader, node, at < len(pattern.indices)).data
            reader.findings.link((holder, at), params[at].name)
    template = show(_generic(last)) if slots else ""
    symbol = Definition(last.label, params=tuple(params), latex=template)
    # A sequence of vectors must have its shape before its recursion is read.
    shape = _shape_of_sequence(reader, clauses[-1])
    entry = [arrays.index(domain) for domain in shape.domains] if shape else []
    symbol.params += tuple(index.data for index in entry)
    reader.keep(key, (symbol, shape))
    try:
        branches = [_branch(reader, clause, params) for clause in clauses]
    except Unclear:
        reader.forget(key)
        raise
    if shape is not None:
        symbol.latex, params = "", list(symbol.params)
        branches = [
            (tests, b.entry(*entry) if isinstance(b, Array) else b) for tests, b in branches
        ]
    if any(isinstance(body, Array) for _, body in branches):
        return _define_array(symbol, branches[-1][1])
    special = [(And(*tests), arrays.scalar(body)) for tests, body in branches if tests]
    others = [arrays.scalar(body) for tests, body in branches if not tests]
    if last.indices and others and any(part.data == symbol for part in others[-1].walk()):
        special.append(
            (
                _recursion_ends(reader, clauses[-1], params, bool(special)),
                _elsewhere(reader, last, params),
            )
        )
    if special and not others:
        if reader.usage.is_rl and (last.base in ("G", "V", "Q", "v", "q") or last.policy):
            reader.doubt(f"only some values of {last.label} are given", last.node)
        others = [_elsewhere(reader, last, params)]
    symbol.define(cases(*special, otherwise=others[-1]) if special else others[-1])
    if symbol.is_recursive and not special:
        reader.forget(key)
        raise Unclear("it refers to itself")
    return symbol, shape


def _shape_of_sequence(reader: Reader, clause: Clause) -> Array | None:
    own = clause.name
    uses = (reader.name(part) for part in clause.body.walk() if letter(part) == own.base)
    earlier = [use for use in uses if use.label == own.label and use.indices and own.indices]
    if is_capital(own.base) or not any(variables.is_array(reader, use) for use in earlier):
        return None
    return Array(variables.dimension(reader), None, lambda i: i)


def _recursion_ends(
    reader: Reader, clause: Clause, params: list[Variable], has_start: bool
) -> Term:
    """Where a recursion stops, at a value that the text may leave unstated."""
    name = clause.name
    uses = (reader.name(part) for part in clause.body.walk() if letter(part) == name.base)
    is_backward = any(
        use.label == name.label and show(use.indices[0]) == "t + 1" for use in uses if use.indices
    )
    if not name.is_span and not is_backward:
        starts = ("0", "1") if any(mentions(index, "t") for index in name.indices) else ("1", "0")
        return params[0]() <= int(reader.choose(f"{name.label} starts at", *starts))
    if not (has_start and name.is_span) and any(
        head(part) in ("\\sum", "\\prod") for part in reader.claimed
    ):
        reader.doubt(f"nothing says where the recursion for {name.label} ends")
    end = params[1]() if name.is_span else reader.once("end", lambda: Variable("end", COUNTS))()
    return end <= params[0]()


def _generic(name: Name) -> Node:
    """The reference with `#1`, `#2` in place of its indices and arguments."""
    slots = {id(node): at for at, node in enumerate((*name.indices, *name.args), 1)}

    def rewrite(node: Node) -> Node:
        if id(node) in slots:
            return name_node(f"#{slots[id(node)]}")
        return Node(node.kind, node.text, tuple(map(rewrite, node.children)))

    return rewrite(name.node)


def _define_array(symbol: Definition, body: Value) -> tuple[Definition, Array]:
    if not isinstance(body, Array):
        raise Unclear(f"{symbol.name} is defined both as a number and as a vector")
    at = [arrays.index(domain) for domain in body.domains]
    symbol.params, symbol.latex = (*symbol.params, *(index.data for index in at)), ""
    return symbol.define(body.entry(*at)), body


def _elsewhere(reader: Reader, name: Name, params: list[Variable]) -> Term:
    """The value where no clause applies."""
    nodes = [name_node(f"#{at}") for at in range(len(params))]
    count = len(params) - len(name.args)
    blank = replace(name, indices=(*nodes[:count],), args=(*nodes[count:],), bold=False)
    blank = replace(blank, tags=(*name.tags, "?"))
    with reader.binding({node.text: param() for node, param in zip(nodes, params, strict=True)}):
        return arrays.scalar(variables.arbitrary(reader, blank))


def _is_general(reader: Reader, clause: Clause) -> bool:
    slots = (*clause.name.indices, *clause.name.args)
    return len(set(slots)) == len(slots) and all(is_pattern(reader, node) for node in slots)


def is_pattern(reader: Reader, node: Node) -> bool:
    """Whether an argument of a defined name stands for any value."""
    if not is_reference(node) or bare(node).kind == "word":
        return False
    name = reader.name(node)
    return name.power is None and name.base != "\\infty"


def _pattern_variable(reader: Reader, node: Node, is_index: bool) -> Term:
    name = reader.name(node)
    reader.process.claim_sort(name)
    with reader.setting("is_counting", is_index and name.base != "\\lambda"):
        return variables.variable(reader, name)


def _branch(reader: Reader, clause: Clause, params: list[Variable]) -> tuple[list[Term], Value]:
    """When a clause applies, and its value, both in terms of the parameters."""
    name = clause.name
    own: dict[str, Term] = {}
    meanings: dict[Symbol, Term] = {}
    tests: list[Term] = []
    for at, (node, param) in enumerate(zip((*name.indices, *name.args), params, strict=True)):
        is_index = at < len(name.indices)
        unknowns = [
            part
            for part in ([node] if is_pattern(reader, node) else _summands(node))
            if is_pattern(reader, part) and reader.name(part).key not in own
        ]
        for part in unknowns:
            own[reader.name(part).key] = _pattern_variable(reader, part, is_index)
        with reader.binding(own), reader.setting("is_counting", is_index):
            value = references.argument(reader, node)
        if len(unknowns) > 1:
            raise Unclear("an index of a definition mentions two new letters", node)
        if not unknowns:
            tests.append(Eq(param(), substitute(value, meanings)))
            continue
        # In G_{t:t+n} the second index is h, so n is h - t.
        unknown = own[reader.name(unknowns[0]).key].data
        rest = substitute(value, {**meanings, unknown: as_term(0)})
        meanings[unknown] = param() if value.op == "sym" else param() - rest
    with reader.binding(
        {key: value for key, value in own.items() if not _may_be_vector(reader, key, name)}
    ):
        body = reader.read(clause.body)
        guards = [conditions.condition(reader, guard) for guard in clause.guards]
    tests += [substitute(guard, meanings) for guard in guards]
    return tests, arrays.each(lambda term: substitute(term, meanings), body)


def _may_be_vector(reader: Reader, key: str, name: Name) -> bool:
    names = (reader.name(node) for node in name.args if is_reference(node))
    return any(arg.key == key and variables.is_array(reader, arg) for arg in names)


def _summands(node: Node) -> list[Node]:
    node = bare(node)
    added = (term for term in node.children if term.text == "+") if node.kind == "sum" else ()
    return [bare(term.children[0]) for term in added]
