import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import derive

QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)
PIECES = [
    r"x",
    r"s",
    r"a",
    r"t",
    r"1",
    r"2",
    r"+",
    r"-",
    r"=",
    r"\le",
    r",",
    r"|",
    r"(",
    r")",
    r"[",
    r"]",
    r"^2",
    r"_t",
    r"_{t+1}",
    r"'",
    r"\sum_a",
    r"\sum_{t=0}^T",
    r"\int",
    r"dx",
    r"\nabla",
    r"\log",
    r"\max_a",
    r"\mathbb{E}",
    r"\pi",
    r"\pi_\theta",
    r"\gamma",
    r"V^\pi",
    r"Q",
    r"P",
    r"R",
    r"G",
    r"X",
    r"\dots",
    r"\sim",
    r"\in",
    r"\frac{d}{dx}",
    r"\mathbf{w}",
    r"^\top",
]
u, v = sympy.symbols("u v")
EXPRESSIONS = st.recursive(
    st.sampled_from([u, v, sympy.Integer(2), sympy.Integer(-3), sympy.exp(u), sympy.sin(v)]),
    lambda inner: st.builds(lambda x, y, z: (x + y) * z, inner, inner, inner),
    max_leaves=7,
)


def verdict(left, right):
    step = f"{sympy.latex(left)} = {sympy.latex(right)}"
    (result,) = derive.check(f"<!-- derive: claim -->\n$${step}$$")
    return result.verdict


@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=16))
def test_any_formula_leaves_its_neighbours_their_verdicts(pieces):
    results = derive.check(f"$$2 + 2 = 4$$\n\n$${' '.join(pieces)} $$\n\n$$3 \\cdot 3 = 8$$")
    assert (results[0].verdict, results[-1].verdict) == ("proved", "refuted")


@QUICK
@given(EXPRESSIONS)
def test_an_expansion_holds_and_fails_with_an_extra_term(expression):
    assert verdict(expression, expression.expand()) in ("proved", "tested")
    assert verdict(expression, expression.expand() + u * v) == "refuted"
