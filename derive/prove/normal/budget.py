"""Work is counted, not timed, so that a verdict does not depend on the machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class GiveUp(Exception):
    """This route leads to no proof."""


class Exhausted(Exception):
    """The work allowed for the step is used up."""


_left: ContextVar[list[int]] = ContextVar("work_left")


@contextmanager
def allowance(units: int) -> Iterator[None]:
    """A unit is about one product of two monomials."""
    token = _left.set([units])
    try:
        yield
    finally:
        _left.reset(token)


def spend(units: int) -> None:
    left = _left.get()
    left[0] -= units
    if left[0] < 0:
        raise Exhausted
