"""What the form of a step says about how to test it."""

import itertools
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from derive.evaluate.resolution import JUMPS
from derive.terms import Definition, Random, Step, Term, lower, parts
from derive.terms.term import AVERAGES

_CHOICES = ("argmax", "argmin")
_PIECEWISE = frozenset(
    {*_CHOICES, "max", "min", "clip", "cases", "indicator"}
    | {"abs", "sign", "floor", "ceiling", "sqrt", "asin", "acos", "atan"}
)
_ANALYTIC = frozenset({"sum", "integral", "limit", "diff", *AVERAGES})


@dataclass(frozen=True)
class Traits:
    step: Step

    @cached_property
    def _parts(self) -> list[Term]:
        sides = self.step.left, self.step.right
        hidden = sorted(s for side in sides for s in side.free)
        densities = [s.density for s in hidden if isinstance(s, Random)]
        found = [part for side in sides for part in parts(side)]
        return found + [part for density in densities for part in density.walk()]

    @cached_property
    def is_piecewise(self) -> bool:
        """A smooth identity that fails does so almost everywhere. These may fail only rarely."""
        return self.step.relation not in ("=", "~") or any(map(_is_switch, self._parts))

    @cached_property
    def landmarks(self) -> list[Fraction] | None:
        """The step's own numbers, with points between and beyond them."""
        # A quadrature can step over a narrow peak, so integrals get moderate values only.
        domains = (p.data.domain if isinstance(p.data, Random) else p for p in self._parts)
        if any(domain.op == "interval" for domain in domains):
            return None
        numbers = {lower(part).data for part in self._parts if part.op in ("num", "decimal")}
        numbers |= {1 / x for x in (*numbers, Fraction(2)) if x}
        own = sorted(numbers)[:20] if self.is_piecewise else []
        between = [(low + high) / 2 for low, high in itertools.pairwise(own)]
        beyond = [x * factor for x in own for factor in (Fraction(9, 10), Fraction(11, 10), 3)]
        return [sign * x for x in (*own, *between, *between, *beyond) for sign in (1, -1)]

    @cached_property
    def is_constant(self) -> bool:
        free = self.step.left.free | self.step.right.free
        return all(isinstance(symbol, Random | Definition) for symbol in free)

    @property
    def has_choice(self) -> bool:
        """Whether a side shows an arg max, and not just a policy that is defined by one."""
        sides = self.step.left, self.step.right
        return any(part.op in _CHOICES for side in sides for part in side.walk())

    @property
    def has_real_jump(self) -> bool:
        return any(map(_is_real_jump, self._parts))

    @property
    def is_arithmetic(self) -> bool:
        return not any(part.op in _ANALYTIC for part in self._parts)


def _is_switch(part: Term) -> bool:
    """Whether the term takes one of several forms, of which some may be rare."""
    if (part.data if part.op == "fn" else part.op) not in _PIECEWISE:
        return False
    if part.op == "max" and part.args[1].op == "maps":
        return False  # The search over policies that defines an optimal value.
    deciding = part.args[:-1:2] if part.op == "cases" else part.args
    symbols = [s for arg in deciding for s in arg.free if not isinstance(s, Definition)]
    # Every instance goes through all the outcomes of a random variable with listed values.
    is_random = any(arg.randoms for arg in deciding)
    return not all(s.domain.op == "values" or (is_random and _is_label(s.domain)) for s in symbols)


def _is_real_jump(part: Term) -> bool:
    """Labels and integers are compared exactly."""
    if part.data not in JUMPS and part.op not in _CHOICES:
        return False
    return not all(x.op == "sym" and _is_label(x.data.domain) for x in part.args)


def _is_label(domain: Term) -> bool:
    return (domain.args[0] if domain.op == "set" else domain).op == "range"
