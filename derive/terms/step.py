"""A claim: one relation sign with its two sides."""

from dataclasses import dataclass

from derive.terms.term import Term


@dataclass(frozen=True)
class Step:
    """It claims the relation for every value of its free symbols that meets the `facts`.

    `relation` is one of SIGNS, or "~" for approximately. A lone decimal on the right may be the
    value rounded or cut, unless the step is `exact`.
    """

    left: Term
    relation: str
    right: Term
    facts: tuple[Term, ...] = ()
    exact: bool = False
