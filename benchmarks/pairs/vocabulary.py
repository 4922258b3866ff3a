"""The symbols of which steps are made: numbers, tables, laws, random variables and two MDPs."""

from derive.terms import Definition
from derive.terms import build as b
from derive.terms.declare import definition, distribution, function, random, variable, variables
from derive.terms.domains import (
    COUNTS,
    NATURALS,
    POSITIVE,
    PROBABILITY,
    REALS,
    finite_set,
    integers,
    interval,
    values,
)
from derive.terms.models import MDP

x, y, theta = variables("x y theta")
u, p = variable("u", POSITIVE), variable("p", interval(0, 1, "[]"))
q = variable("q", PROBABILITY)
n, m, z = variable("n", NATURALS), variable("m", COUNTS), variable("z", integers(-2, 2))
j, bit = variable("j", integers(0, n)), variable("c", values(0, 1))
i = variable("i", NATURALS)
points = finite_set("X", REALS)
v, w = variables("v w", points)

curve, sequence, weight = function("f", x), function("h", i), function("w", i, into=POSITIVE)
table, grid = function("g", v), function("k", i, variable("l", NATURALS))
mass, other_mass = distribution("P", v, depends=theta), distribution("Q", v)
link, die = distribution("L", w, given=(v,)), distribution("D", variable("d", integers(0, 2)))
X = random("X", points, mass)
Y = random("Y", points, lambda value: link(value, X))
draws = random("Z", points, mass, i)
echoes = random("W", points, lambda value: link(value, draws[i]), i)
coins = random("C", values(0, 1), lambda value: b.cases((b.Eq(value, 1), p), otherwise=1 - p), i)
hidden = definition("H", x, body=x * theta + y)
running = Definition("F", REALS, (i.data,))
running.define(b.cases((i <= 0, x), otherwise=running(i - 1) * y + sequence(i)))

mdp = MDP(theta=theta)
rich = MDP(random_rewards=True)
behaviour = distribution("b", mdp.a, given=(mdp.s,))
switching = definition(
    "c",
    mdp.a,
    mdp.s,
    body=b.cases((n > m, mdp.pi(mdp.a, mdp.s)), otherwise=behaviour(mdp.a, mdp.s)),
)
critic = function("V", mdp.s)
visited, taken = function("s", i, into=mdp.states), function("a", i, into=mdp.actions)
