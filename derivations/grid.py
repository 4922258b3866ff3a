"""A 4 by 4 grid of (row, column), with the start at (3, 0), a goal at (0, 3) and a trap at (1, 2).

We assume that a move goes surely to the cell beside, that the reward comes on entering a cell,
that all other cells pay nothing, and that the goal and the trap end the episode.
"""

from derive.api import (
    NATURALS,
    And,
    At,
    Derivation,
    Eq,
    cases,
    integers,
    interval,
    number,
    variable,
    variables,
)

page = Derivation("grid", "Returns in a grid world")

i, j = variables("i j", integers(0, 3))
t = variable("t", NATURALS)
gamma = variable("gamma", interval(0, 1, "[)"))

r = page.define(
    "r",
    i,
    j,
    body=cases((And(Eq(i, 0), Eq(j, 3)), 10), (And(Eq(i, 1), Eq(j, 2)), -5), otherwise=0),
    reason="the reward for entering a cell; moves are sure, and a reward ends the episode",
    latex="r(#1, #2)",
)
page.claim(abs(number(3) - 0) + abs(number(0) - 3), "=", 6, "the fewest moves from start to goal")


def walk(*cells):
    """The discounted return of entering these cells in turn."""
    first, *later = (r(*cell) for cell in cells)
    return sum((gamma**t * reward for t, reward in enumerate(later, 1)), first)


safe = walk((2, 0), (1, 0), (0, 0), (0, 1), (0, 2), (0, 3))
trapped = walk((2, 0), (1, 0), (1, 1), (1, 2))
page.claim(safe, "=", 10 * gamma**5, "up the left side and along the top", label="goal")
page.claim(At(10 * gamma**5, gamma, 0.9), "=", 5.9049, "with a discount of 0.9")
page.claim(trapped, "=", -5 * gamma**3, "turning right too early")
page.mistake(safe, "=", 10 * gamma**6, "the first reward is not discounted")
