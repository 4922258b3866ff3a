"""The prover ends on any input, by counting its work, and keeps no state between calls."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from random import Random

import pytest

from benchmarks.pairs.vocabulary import (
    curve,
    grid,
    i,
    j,
    mdp,
    n,
    q,
    running,
    sequence,
    u,
    weight,
    x,
    y,
    z,
)
from benchmarks.soundness import pair
from derive.api import (
    NATURALS,
    E,
    Gradient,
    Product,
    Sum,
    exp,
    log,
    number,
    smaller,
    variable,
    variables,
)
from derive.prove import prove
from derive.terms import Step, Term
from derive.terms.declare import definition

k = variable("k", NATURALS)


def nested(wrap, times, start=x):
    return reduce(lambda term, _: wrap(term), range(times), start)


def doubling(start):
    """A term of 40 definitions, which would have 2^40 parts if they were written out."""
    return nested(lambda t: definition("D", body=curve(t) + exp(t)), 40, start)


def triangular_sums(count):
    indices = variables(" ".join("k" * count), NATURALS)
    body = indices[0] * sequence(sum(indices))
    for index, last in zip(indices, (*indices[1:], n), strict=True):
        body = Sum(body, index, 0, last)
    return body


HOSTILE = {
    "huge power": (x + y + u) ** 10**12,
    "tower of powers": nested(lambda t: 9**t, 6, number(9)),
    "bounds with many digits": nested(lambda t: (t + 2) ** -16, 12, q),
    "huge prime": log(number(2**9000 + 1)),
    "twenty sums": triangular_sums(20),
    "long sum": Sum(2**k, k, 0, 10**12),
    "long product": Product(k, k, 1, 10**12),
    "long recursion": running(10**12),
    "late reward": E(mdp.r(mdp.S[10**12], mdp.A[10**12])),
    "deep": nested(lambda t: curve(t) + 1, 3000),
    "wide": Term("mul", tuple(map(sequence, range(5000)))),
    "shared parts": nested(lambda t: t * 2 + t, 60),
    "shared parts in a sum": Sum(Sum(doubling(grid(i, k)), i, 0, n), k, 0, n),
    "shared parts in a derivative": Gradient(doubling(x), x),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_it_gives_up(name):
    assert prove(Step(HOSTILE[name], ">=", y * u)) is None


def test_many_assumptions():
    rng, unknowns = Random(0), variables("a b c d e f g h i j k l")
    facts = tuple(sum(rng.randint(-9, 9) * t for t in unknowns) > -1 for _ in range(40))
    assert prove(Step(unknowns[0], ">", unknowns[1], facts)) is None


def test_size_alone_is_no_obstacle():
    assert prove(Step(Sum(k, k, 1, 10**12), "=", number(10**12 * (10**12 + 1) // 2)))


def test_factors_with_large_coefficients():
    product = (x + 2**70 * y) * (x + 2**80 * y + 1)
    assert prove(Step(exp(log(product)), "=", product))


def test_a_product_inside_a_sum_that_is_always_empty():
    product = Product(smaller(weight(i + k), 0.5), k, 0, z)
    assert prove(Step(Sum(product, i, n, n - j - 1), "=", number(0)))


def test_threads_find_the_same_proofs():
    steps = [pair(number) for number in range(25)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(prove, steps)) == list(map(prove, steps))
