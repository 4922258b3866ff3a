r"""A reference to a symbol, taken apart: `\hat{A}_t^{(k)}`, `\pi_\theta(a \mid s)`, `x_i^2`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.read.meaning.trees import (
    EMPTY,
    bare,
    factors,
    head,
    inside,
    is_capital,
    items,
    letter,
    product,
    scripts,
    split_given,
)
from derive.read.parse import show
from derive.read.syntax import Node

if TYPE_CHECKING:
    from derive.read.meaning.usage import Usage

THETA, PI, TAU = "\\theta", "\\pi", "\\tau"
INDEX_LETTERS = frozenset("ijklmnth") | {"\\ell", "\\hat{t}", "\\tilde{t}"}
# Letters for the probability of anything, and for a transition.
MAIN = frozenset({"p", "P", "Pr", "\\mathbb{P}", "Prob"})
USUAL_LAWS = MAIN | {"q", PI}
KERNELS = MAIN | {"T", "\\mathcal{P}", "\\mathcal{T}"}
COEFFICIENTS = frozenset({"\\gamma", "\\lambda", "\\alpha", "\\eta", "\\epsilon", "\\beta", "e"})
VALUE_FUNCTIONS = frozenset("VvUuWwQqfg")
MOMENTS = {"\\mathbb{E}": "mean", "E": "mean", "\\mathbf{E}": "mean", "\\mathbb{V}": "variance"}
MOMENTS |= dict.fromkeys(("Var", "var", "\\mathbb{Var}", "\\mathbb{D}"), "variance")
MOMENTS |= dict.fromkeys(("Cov", "cov"), "covariance")
MOMENTS |= dict.fromkeys(("SD", "sd", "Std"), "deviation")
STARS = frozenset({"*", "\\star", "\\ast"})
# Subscripts that name the weights of a learned function.
WEIGHTS = frozenset({THETA, "\\phi", "\\psi", "\\omega"})
POLICY_OWNERS = frozenset("UVvQqAJdPTB") | {
    "\\mathbb{P}",
    "\\mathcal{T}",
    "\\mathcal{B}",
    "\\mathcal{P}",
    "\\mathcal{R}",
    "\\rho",
    "\\eta",
    "\\mu",
    "\\mathcal{J}",
    "p",
    "r",
    "R",
}


@dataclass(frozen=True)
class Name:
    node: Node
    base: str
    bold: bool = False
    primes: int = 0
    # Scripts that are part of the name, such as `old` or a star.
    tags: tuple[str, ...] = ()
    indices: tuple[Node, ...] = ()
    # The θ of `f_θ(x)` or `f(x; θ)`, and the π of `V^π`.
    parameter: Node | None = None
    policy: Node | None = None
    power: Node | None = None
    transposed: bool = False
    args: tuple[Node, ...] = ()
    # How many arguments stand before a conditioning bar.
    bar: int | None = None
    # The functions that it acts on, as in J(q) or (T v)(s), and the letters that name functions.
    operands: tuple[Node, ...] = ()
    functions: frozenset[str] = frozenset()
    policies: frozenset[str] = frozenset()
    samples: frozenset[Node] = frozenset()
    inferred: frozenset[str] = frozenset()
    is_rl: bool = False

    @property
    def label(self) -> str:
        """The name in LaTeX, without indices, arguments, θ or policy."""
        tags = "_{" + ",".join(self.tags) + "}" if self.tags else ""
        return self.base + "'" * self.primes + tags

    @property
    def key(self) -> str:
        """The name with its indices, under which a sum or an expectation binds it."""
        indices = ",".join(map(show, self.indices))
        return f"{self.label}_{{{indices}}}" if indices else self.label

    @property
    def is_plain(self) -> bool:
        return not (self.indices or self.args or self.power or self.transposed)

    @property
    def is_span(self) -> bool:
        """Whether it is like G_{t:h}."""
        return len(self.indices) == 2 and not {"()", "^"} & set(self.tags)

    def called(self, group: Node) -> Name:
        """The name applied to the content of a bracket."""
        content = bare(group.children[0])
        before, after = split_given(content)
        first, second = (
            [x for item in part for x in _split(item)] for part in (items(before), after)
        )
        if before.text == "to" and not second:  # P(x → y)
            first, second = first[1:], first[:1]
        args, bar = [*first, *second], len(first) if second else None
        tags, parameter, policy = self.tags, self.parameter, self.policy
        tags += ("\\succ",) * (before.text == "succ")
        operands = self.operands
        kept: list[Node] = []
        for at, arg in enumerate(args):
            is_start = self.base in MAIN and policy is not None and arg.text in ("\\mu", "\\rho")
            if self.is_rl and at and (is_start or is_usual_draw(arg)):
                continue
            if self.is_rl and (PI in letter(arg) or letter(arg) in self.policies):
                weights = scripts(arg)[1]
                if letter(weights) == THETA and not at:
                    kept.append(weights)
                elif not at or bar is not None or self.base in MAIN:
                    policy = arg
                continue
            if (
                letter(arg) in self.functions
                and is_reference(arg)
                and not scripts(arg)[2].text.isdigit()
            ):
                operands += (arg,)
            elif at and letter(arg) in WEIGHTS - self.inferred and is_reference(arg):
                parameter = arg
                tags += () if letter(arg) == THETA else (show(arg),)
            else:
                kept.append(arg)
        bar = bar if bar is not None and bar < len(kept) else None
        if self.is_rl and self.base == PI and bar is None and [*map(kind, kept)] == ["s", "a"]:
            kept, bar = kept[::-1], 1
        span = Node("product", "", (self.node, group), self.node.start, group.end)
        if self.base in MAIN and content in self.samples:
            # The likelihood of a whole sample is one number, which its factorisation defines.
            return replace(self, node=span, base="L", tags=(show(content),), parameter=parameter)
        return replace(
            self,
            node=span,
            tags=tags,
            parameter=parameter,
            policy=policy,
            args=(*kept,),
            bar=bar,
            operands=operands,
        )


def is_usual_draw(condition: Node) -> bool:
    """`s_0 ∼ μ` and `A_{0:t} ∼ π` only say how the process runs."""
    if (condition.kind, condition.text) != ("relation", "sim"):
        return False
    drawn, law = map(bare, condition.children)
    is_start = kind(drawn) == "s" and scripts(drawn)[1].text in ("0", "1")
    return is_start or (kind(drawn) == "a" and law.text == PI)


def _split(argument: Node) -> list[Node]:
    """`y_1 ≻ y_2` and `s → x` are two arguments, and so is `s a`, where a comma is missing."""
    if argument.kind == "relation" and argument.text in ("succ", "to"):
        return [bare(child) for child in argument.children]
    parts = factors(argument)
    return parts if [kind(part) for part in parts] == ["s", "a"] else [argument]


def is_call(name: Name, bracket: Node) -> bool:
    """Whether a bracket may hold arguments. A square one does only as in `x[n - 1]`."""
    if bracket.kind != "group" or bracket.text != "[]":
        return (bracket.kind, bracket.text) == ("group", "()")
    parts = [part for part in bracket.children[0].walk() if part.kind not in ("sum", "signed")]
    is_index = all(part.kind == "number" or part.text in INDEX_LETTERS for part in parts)
    return is_index and name.base not in COEFFICIENTS | {"E"}


def is_reference(node: Node) -> bool:
    return bool(head(node))


def kind(node: Node) -> str:
    """ "s", "a", "r" or "τ" for a state, an action, a reward or a trajectory, and else "?"."""
    text = letter(node).removeprefix("\\tilde{").removeprefix("\\hat{").rstrip("}")
    return "τ" if text == TAU else text.lower() if text.lower() in ("s", "a", "r") else "?"


def operator_call(bracket: Node, usage: Usage) -> Name | None:
    """The name in `(T v)` or `[T(v)]`, an operator with the function that it acts on."""
    parts = factors(inside(bracket))
    if bracket.kind != "group" or len(parts) != 2 or not usage.is_rl or not is_reference(parts[0]):
        return None
    name, operand = read_name(parts[0], usage), inside(parts[1])
    is_operator = name.base.rstrip("}")[-1:] in "TJBLH" and letter(operand) in VALUE_FUNCTIONS
    return replace(name, operands=(operand,)) if is_operator else None


def read_name(node: Node, usage: Usage) -> Name:
    """The reference that a name with its primes and scripts makes."""
    core, sub, sup = scripts(node)
    if core.kind == "script":  # {V^\pi}^2
        return replace(read_name(core, usage), power=sup)
    primes = 0
    while core.kind == "prime":
        core, primes = bare(core.children[0]), primes + 1
    if core.kind == "script":  # {s_t}'
        return replace(read_name(core, usage), primes=primes)
    name = Name(
        node,
        letter(core),
        core.text.startswith("\\mathbf"),
        primes,
        functions=usage.functions,
        policies=frozenset(usage.policies - {"b"}),
        samples=frozenset(usage.samples),
        inferred=frozenset(usage.inferred if letter(core) in USUAL_LAWS | {"f"} else ()),
        is_rl=usage.is_rl,
    )
    for item in _script_items(sub):
        name = _with_subscript(name, item, usage)
    return name if sup == EMPTY else _with_superscript(name, sup, usage)


def _script_items(script: Node) -> list[Node]:
    """`ij`, `i,j` and `t:h` all hold two items."""
    found: list[Node] = []
    for item in items(script):
        parts = factors(item)
        if item.kind == "given":
            return [Node("word", show(script).replace(" ", ""))]
        if item.kind == "span" or item.text == "to":
            found += map(bare, item.children)
        elif [kind(parts[0]), *map(letter, parts[1:2])] == ["s", PI] and len(parts) == 3:
            found += parts[0], product(parts[1:])  # P_{sπ(s)}
        elif len(parts) in (2, 3) and all(letter(part) in _PAIRED for part in parts):
            found += parts
        else:
            found.append(item)
    return found


_PAIRED = INDEX_LETTERS | {"s", "a", "p", "q"}


def _with_subscript(name: Name, item: Node, usage: Usage) -> Name:
    text = letter(item)
    is_valued = usage.is_rl and text in usage.policies and name.base in "VvQqAJ"
    if is_valued or (PI in text and (name.base in POLICY_OWNERS or usage.is_rl)):
        return replace(name, policy=item)
    is_critic_weight = text == "w" and name.base in ("V", "Q", "v", "q", "\\hat{V}", "\\hat{Q}")
    if (text in WEIGHTS or is_critic_weight) and name.base not in (THETA, "\\sigma", "\\mu"):
        tags = name.tags + (() if text == THETA else (show(item),))
        return replace(name, parameter=item, tags=tags)
    if text == THETA and name.base != THETA:
        return replace(name, parameter=item)
    if name.base == PI and item in usage.snapshots:  # π_old beside θ_old
        return replace(name, parameter=Node("script", "", (Node("name", THETA), item, EMPTY)))
    if (
        name.base == PI
        and usage.is_rl
        and any(letter(part) in ("k", "i", "n") for part in item.walk())
    ):
        return replace(name, tags=(*name.tags, show(item)))
    if item.kind == "relation" and bare(item.children[0]) == EMPTY:  # a_{<t}
        return replace(
            name, tags=(*name.tags, item.text), indices=(*name.indices, item.children[1])
        )
    if _is_index(name, item, usage):
        return replace(name, indices=(*name.indices, item))
    return replace(name, tags=(*name.tags, _tag(item)))


def _is_index(name: Name, item: Node, usage: Usage) -> bool:
    text = letter(item)
    if item.kind == "word" or text in STARS:
        return False
    if item.kind == "product":
        return item.children[0].kind == "number" or head(item.children[0]) in ("min", "max", PI)
    if name.base == THETA and text in ("s", "a", "b"):
        return True
    if text == "l" or (text in ("s", "a") and name.base in _KERNELS and usage.is_rl):
        return text != "l" or text in usage.summed
    if item.kind == "number":
        is_timed = usage.is_rl and name.base.lower() in ("s", "a", "r", "g")
        return is_timed or name.base in usage.indexed or name.base in usage.arrays or name.bold
    if not text:
        return True
    is_count = text.isupper() and text not in "XYZ" and len(text) == 1
    is_count = (
        is_count or text in (usage.limits | usage.counts) - set("XYZ")
    ) and name.base in usage.indexed
    is_count |= (
        text in ("ab" if name.base == "y" and usage.is_rl else "abcy")
        and name.base in usage.indexed - {PI}
        and bool(text)
    )
    is_count |= text in usage.picked and name.base in usage.indexed and not usage.is_rl
    return text in INDEX_LETTERS or (text in usage.summed and text.islower()) or is_count


def _tag(item: Node) -> str:
    if letter(item) in STARS:
        return "*"
    parts = factors(item)
    if all(part.kind in ("name", "word") for part in parts):
        return "".join(part.text for part in parts)
    return show(item)


def _with_superscript(name: Name, sup: Node, usage: Usage) -> Name:
    text = letter(sup)
    if is_transpose(sup) and (text != "T" or name.bold or name.label in usage.arrays):
        return replace(name, transposed=True)
    if text == "R" and usage.is_rl and name.base in "VQAJ":  # of rewards, and not of costs
        return name
    if text == "H" and name.bold:
        return replace(name, power=sup)
    if is_lone_sign(sup):
        return replace(name, tags=(*name.tags, sup.text))
    if text in STARS or sup.kind == "word" or factors(sup)[0].kind == "word" and _is_title(sup):
        return replace(name, tags=(*name.tags, _tag(factors(sup)[0])))
    initials = [part.text for part in factors(sup) if part.kind == "name" and len(part.text) == 1]
    is_word = len(initials) > 2 or (len(initials) == 2 and "".join(initials).isupper())
    if (
        is_word
        and name.base not in COEFFICIENTS
        and factors(sup)[0].kind == "name"
        and is_capital(name.base)
    ):
        return replace(name, tags=(*name.tags, "".join(initials)))
    first, *others = items(sup) or [sup]
    if usage.is_rl and usage.has_raised_time and name.base in "sar" and sup.kind != "number":
        return replace(name, indices=(*name.indices, inside(sup)))
    is_policy = PI in letter(first) or (letter(first) in usage.policies and name.base in "VvQqAJd")
    if is_policy and (name.base in POLICY_OWNERS or (usage.is_rl and name.base != "e")):
        return replace(name, policy=first, tags=name.tags + tuple(map(_tag, others)))
    if text == THETA and name.base in POLICY_OWNERS | {PI} and usage.is_rl and name.base != "p":
        return replace(name, parameter=sup)
    if sup.kind == "group" and sup.text == "()" and name.base != "e":
        content = inside(sup)
        is_later = content.kind == "sum" and letter(content.children[0].children[0]) in ("t", "k")
        if name.base == PI and usage.is_rl:
            return replace(name, tags=(*name.tags, show(sup)))
        is_count = content.kind in ("name", "number") or name.indices or is_later
        if is_count or name.base in (TAU, THETA):
            return replace(name, indices=(*name.indices, content), tags=(*name.tags, "()"))
    is_iterate = text in INDEX_LETTERS or (
        sup.kind == "sum" and letter(sup.children[0].children[0]) in INDEX_LETTERS
    )
    if is_iterate and usage.is_rl and name.base in (THETA, PI):
        return replace(name, tags=(*name.tags, show(sup)))
    is_sample = name.base == TAU or (usage.is_rl and name.base in "sar" and bool(name.indices))
    if (is_sample and text in INDEX_LETTERS) or (
        name.base in _KERNELS and text == "a" and (name.indices or "s" in usage.letters)
    ):
        return replace(name, indices=(*name.indices, sup))
    if (name.base, show(sup)) in usage.titled:
        if text == "\\lambda":  # G^λ is not the G^n at n = λ
            return replace(name, tags=(*name.tags, "^", text), indices=(*name.indices, sup))
        if text in INDEX_LETTERS or sup.kind == "sum":
            return replace(name, tags=(*name.tags, "^"), indices=(*name.indices, sup))
        return replace(name, tags=(*name.tags, _tag(sup)))
    if (name.base, "^") in usage.titled and name.indices:
        return replace(name, tags=(*name.tags, "^"), indices=(*name.indices, sup))
    return replace(name, power=sup)


_KERNELS = frozenset({"P", "p", "R", "r", "\\mathcal{P}", "\\mathcal{R}"})


def _is_title(sup: Node) -> bool:
    return head(factors(sup)[0]) not in ("log", "ln", "exp", "sin", "cos", "min", "max")


def is_transpose(sup: Node) -> bool:
    return sup.kind in ("name", "word") and sup.text in ("\\top", "T", "\\intercal", "\\mathsf{T}")


def is_lone_sign(sup: Node) -> bool:
    return sup.text in ("+", "-") and sup.children in ((), (EMPTY,))
