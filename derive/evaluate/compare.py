"""Testing a step on instances, smallest first."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from flint import arb

from derive.evaluate.describe import describe
from derive.evaluate.errors import Diverges, TooMuchWork, Undefined
from derive.evaluate.evaluator import Evaluator
from derive.evaluate.facts import Solver
from derive.evaluate.instance import DARING, Instance
from derive.evaluate.numbers import BALLS, digits, show
from derive.evaluate.resolution import could_hide, loses_a_term
from derive.evaluate.scope import TOP, Scope
from derive.evaluate.sides import INACCURATE, is_rounding, order_of, pairs, printed_decimal
from derive.evaluate.tensor import Value
from derive.evaluate.traits import Traits
from derive.results import Counterexample
from derive.terms import Step, Symbol, Term, Variable, parts
from derive.terms.domains import is_infinite

# Work is counted in the evaluator's units, each a few microseconds.
INSTANCE_WORK = 80_000
STEP_WORK = 12_000
MAX_ATTEMPTS = 600
SEVERAL = 4
_BLURRED = "the sides could differ by less than can be computed"


@dataclass
class Evidence:
    """What the instances so far have shown. `run` may be called again to see more."""

    step: Step
    seed: int
    patience: int = MAX_ATTEMPTS
    agreed: int = 0
    # The two sides agree only once the decimal is taken as rounded.
    rounded: bool = False
    # The step mentions nothing that could vary, so one instance is all there is.
    closed: bool = False
    failure: tuple[Instance, arb, arb] | None = None
    # Why instances that agree are not enough, if they are not.
    doubt: str = ""
    obstacles: Counter[str] = field(default_factory=Counter)
    _attempts: int = 0
    _orders: set[int] = field(default_factory=set)
    _solver: Solver = field(default_factory=lambda: Solver(2 * INSTANCE_WORK))
    # For an inequality: the least room that it has had to spare, and where.
    _closest: tuple[arb, Instance] | None = None
    work: int = 0

    @cached_property
    def traits(self) -> Traits:
        return Traits(self.step)

    @property
    def enough(self) -> int:
        """How many instances must agree. A wrong bound, or choice of action, often holds."""
        if self.step.relation not in ("=", "~"):
            return 10
        return 24 if self.traits.has_choice else SEVERAL - 1

    @property
    def counterexample(self) -> Counterexample | None:
        if self.failure is None:
            return None
        instance, left, right = self._smaller_failure(self.failure[0].level) or self.failure
        shown = show(left), show(right)
        for count in (12, 24, 48, 90):
            if shown[0] == shown[1] and not left.overlaps(right):
                shown = digits(left, count), digits(right, count)
        return Counterexample(*shown, describe(instance))

    def run(self, wanted: int | None = None) -> "Evidence":
        """Try instances until `wanted` agree or, without it, until the step's work is used up."""
        most = wanted or (300 if self.traits.is_piecewise else 24)
        while self.agreed < most and self._attempts < self.patience:
            allowance = STEP_WORK * (6 if self.traits.is_piecewise else 1)
            spent = allowance if self.agreed > self.enough else 2 * INSTANCE_WORK
            if self.failure or self.closed or self.work > spent or self._is_hopeless():
                break
            self._attempt(self._next_instance())
        return self

    def _is_hopeless(self) -> bool:
        most = STEP_WORK if self._attempts >= 8 else INSTANCE_WORK
        return self._solver.budget < 0 or (not self.agreed and self.work > most)

    def glance(self, count: int) -> None:
        """Up to this many more instances, while they are cheap, if failures may be rare."""
        last, spent = self._attempts + count, min(self.work, STEP_WORK // 4) + STEP_WORK // 10
        while self.traits.is_piecewise and self._attempts < last and self.work < spent:
            if self.failure or self.closed:
                break
            self._attempt(self._next_instance())

    def _smaller_failure(self, level: int) -> tuple[Instance, arb, arb] | None:
        """Each small level had only one try, so try them again for a plainer counterexample."""
        again = Evidence(self.step, self.seed)
        for count in range(30 if level >= 2 else 0):
            if again.failure or again.work > min(self.work, STEP_WORK) + 1000:
                break
            again._attempt(Instance(~(self.seed * MAX_ATTEMPTS + count), count // 15))
        return again.failure

    def _next_instance(self) -> Instance:
        seed = self.seed * MAX_ATTEMPTS + self._attempts
        # Instances that miss the assumptions should not use up the small levels.
        level = self.agreed + sum(self.obstacles.values()) // 3
        if self._closest and level >= DARING and self._attempts % 2:
            return self._closest[1].neighbour(seed)
        # Where instances are costly there are few, so bold ones come soon.
        if self.traits.is_piecewise:
            level = max(level, min(self.work // 2000, DARING - 1))
        is_costly = self.work > STEP_WORK // 4 * self._attempts
        return Instance(seed, level, None, self.traits.landmarks, is_lean=is_costly)

    def _attempt(self, instance: Instance) -> None:
        # If nothing can vary, the one instance may use the work of several.
        budget = INSTANCE_WORK * (3 if self.traits.is_constant else 1)
        if instance.level >= DARING and self.agreed > self.enough:
            budget = STEP_WORK // 6  # One large integer must not use up what is left.
        evaluator = Evaluator(instance, budget=budget)
        self._attempts += 1
        try:
            if not self._solver.meet(instance, self.step.facts):
                raise Undefined("no instance was found that meets the assumptions")
            for scope in self._scopes(instance):
                left, right = self.step.left, self.step.right
                sides = _value(evaluator, left, right, scope), _value(evaluator, right, left, scope)
                self.closed = not instance.entries and not instance.sets
                for left, right in pairs(*sides):
                    if not self._holds(instance, left, right):
                        self.failure = instance, left, right
                        return
            self.agreed += 1
        except Undefined as obstacle:
            self.obstacles[str(obstacle)] += 1
            self.closed = not instance.entries and not instance.sets
        except RecursionError:
            self.obstacles[str(TooMuchWork())] += 1
            self.work += INSTANCE_WORK
        finally:
            self.work += evaluator.work + 10
            evaluator.release()

    def _scopes(self, instance: Instance) -> Iterator[Scope]:
        """The instance as drawn. If failures may be rare, then also at its other states or actions.

        These are nearly free, because a value function is computed for all of them at once.
        """
        yield TOP
        symbols = [symbol for symbol, _ in instance.entries]
        is_tied = any(symbol.domain.free for symbol in symbols)
        if self.traits.is_piecewise and self.agreed >= 2 and not is_tied:
            free = [s for s in symbols if isinstance(s, Variable) and s.domain.op == "set"]
            free = [s for s in free if not any(s in fact.free for fact in self.step.facts)]
            choices = itertools.product(*(instance.sets[symbol.domain] for symbol in free))
            for members in itertools.islice(choices, 6 if free else 0):
                bound: dict[Symbol, Value] = dict(zip(free, members, strict=True))
                instance.entries.update({(symbol, ()): x for symbol, x in bound.items()})
                yield Scope(bound)

    def _holds(self, instance: Instance, left: arb, right: arb) -> bool:
        step, order = self.step, order_of(left, right)
        is_equation = step.relation in ("=", "~")
        if is_equation and order and not step.exact and (printed := printed_decimal(step)):
            self.rounded = True
            return is_rounding(left, right, printed)
        holds = bool(BALLS.functions[step.relation.replace("~", "=")](order, 0))
        if not left.is_finite() or not right.is_finite():
            # With symbols, it may just be an instance in which something fails to converge.
            if not holds and not self.closed:
                raise Undefined("a side is infinite")
            return holds
        error = 0 if order else (left - right).rad() / (1 + abs(left))
        if holds:
            self._note(instance, order, abs(left - right))
            is_arithmetic = self.closed and self.traits.is_arithmetic
            if is_arithmetic and error > 0 and loses_a_term(step, instance):
                self.doubt = _BLURRED
            return True
        if (error > 0 or self.traits.has_real_jump) and could_hide(step, instance, error):
            # With ordinary numbers a tie is suspicious, though it refutes nothing.
            if not order and instance.is_ordinary:
                self.doubt = _BLURRED
            raise Undefined(INACCURATE)
        return False

    def _note(self, instance: Instance, order: int, room: arb) -> None:
        self._orders.add(order)
        if self._orders >= {1, -1}:
            self.doubt = "each side is sometimes the larger, so they may meet in between"
        if order and self.step.relation != "!=" and (not self._closest or room < self._closest[0]):
            self._closest = room, instance


def _value(evaluator: Evaluator, side: Term, other: Term, scope: Scope) -> Value:
    """A divergent series has a value only where the step says that it is infinite."""
    try:
        return evaluator.value(side, scope)
    except Diverges as series:
        is_bare = side.op == "sum" and all(part.op != "sum" for part in parts(side)[1:])
        if series.sign and is_bare and is_infinite(other):
            return series.sign * arb("inf")
        raise


def compare(step: Step, seed: int = 0) -> Evidence:
    return Evidence(step, seed).run()
