r"""The syntax of a formula. It records what is written and leaves every meaning open.

    kind      text              children
    number    digits                                  `12`, `0.5`; `1{,}000` is 1000
    name      canonical LaTeX                         see below
    word      its letters                             `\text{old}`, `\mathrm{Var}`, `\log`, `log`
    dots                                              any ellipsis
    empty                                             a missing script, or nothing in brackets
    script                      base, sub, super      also `\underset{sub}{base}` and `\limits`
    prime                       base                  innermost: `s_t'` and `s'_t` are one tree
    factorial                   base
    group     both brackets     content               `()`, `[]`, `{}`, `||`, `‖‖`, `[)`, `<>`,
                                                      `⌊⌋`, `⌈⌉`, and "" for invisible braces
    fraction                    top, bottom
    binomial                    top, bottom
    root                        radicand, degree
    cases                       a `list` (value, condition) for each row
    matrix    its brackets      a `list` for each row
    bar                                               an evaluated-at bar: the base of a script
    operator  `*` `/` `∘` `⊙`                         only inside `product`; `\cdot`, `\times`: `*`
    product                     factors, operators    everything juxtaposed, flat and in order
    signed    `+` `-` `±` `∓`   operand               a term of a sum, a factor, or alone
    sum                         `signed` terms
    join      `∪` `∩` `∖` `∧` `∨`  left, right
    span                        first, last           `t:t+n`, `0:T`; either may be `empty`
    relation  its sign          left, right           inside brackets or scripts; nests to the left
    list      `,` or `;`        items                 `;` binds looser; rows of `\substack` use `,`
    given     `|` or `‖`        left, right           looser than `list`
    unreadable  the cause

A name is one letter or symbol command with its font and accents: `x`, `\theta`, `\hat{y}`,
`\mathcal{L}`, `\mathbb{E}`, and `\mathbf{x}` for every kind of bold or arrow. Variants such as
`\varepsilon` take the plain spelling. `\sum`, `\prod`, `\int`, `\nabla`, `\partial`, `\infty`,
`\top`, `\forall`, `\neg`, `\emptyset`, a placeholder `\cdot` and a star `*` are names too. So
`\sum_a f(a) \log x` is a flat product of five nodes: scope and application are matters of meaning.

Relation signs are `=`, `:=` (any defining sign), `=:`, `!=`, `<`, `<=`, `>`, `>=`, `approx`,
`propto`, `sim`, `in`, `notin`, `subset`, `to`, `gets`, `succ`, `prec`, `perp`, `ll` and `gg`.
Rarer ones are `supset`, `ni`, `lesssim`, `gtrsim`, `asymp`, `=d` (equal in law), `=c` (equal up to
a constant), `=!` (required to be equal), and `not ` before any other.

Invisible braces and decoration make a group only round a sum, a divisor, the base of a script, an
argument (`\exp{-x}`, `\Pr{X = 1}`), or what `\left.` and an evaluated-at bar enclose. A colon
before a condition is a `given`. An `unreadable` node is always a whole side, spanning the fault.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Node:
    """`start` and `end` are offsets in the source. What a macro yields has the span of its use,
    apart from the macro's arguments, which keep their own."""

    kind: str
    text: str = ""
    children: tuple[Node, ...] = ()
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def __repr__(self) -> str:
        if not self.children:
            return self.text or self.kind
        return f"{self.kind}{self.text}<{' '.join(map(repr, self.children))}>"


@dataclass(frozen=True)
class Chain:
    """Expressions linked by relation signs: `signs[i]` stands between `sides[i]` and the next.

    A sign is a `relation` node without children. An expression on its own is a chain without
    signs. The first side is `empty` if the chain continues one from an earlier formula. A side may
    be a `list`, as in `a, b > 0` or `t = 0, ..., T`.
    """

    sides: tuple[Node, ...]
    signs: tuple[Node, ...] = ()
    # The words or sign just before it in the formula: "where", "for all", "s.t.", "implies".
    lead: str = ""
    # It qualifies the chain before it, as in `x^2 > x, \quad x > 1`, or stands in a reason.
    aside: bool = False


@dataclass(frozen=True)
class Formula:
    """`words` come from reasons and marks on signs; `labels` are (label, part) for each brace."""

    chains: tuple[Chain, ...]
    words: str = ""
    labels: tuple[tuple[Node, Node], ...] = ()
