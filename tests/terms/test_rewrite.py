from hypothesis import given, settings
from hypothesis import strategies as st

from derive.api import NATURALS, At, Gradient, Sum, function, number, variable, variables
from derive.evaluate import Evidence
from derive.terms import Step, substitute
from derive.terms.declare import definition

x, y = variables("x y")
i, j = variables("i j", NATURALS)
unused = variable("w")
# Both depend on variables that they do not show.
hiding = definition("d", y, body=x * y + i)
tied = function("f", depends=x)()

scalars = st.sampled_from([x, y, i, j, tied, number(2)])
terms = st.recursive(
    scalars,
    lambda parts: st.one_of(
        st.builds(lambda a, b: a + b, parts, parts),
        st.builds(lambda a, b: a * b, parts, parts),
        st.builds(hiding, parts),
        st.builds(lambda body, k: Sum(body, k, 1, 2), parts, st.sampled_from([i, j])),
        st.builds(At, parts, st.sampled_from([x, y]), parts),
        st.builds(Gradient, scalars, st.sampled_from([x, y])),
    ),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(terms, st.sampled_from([x, y, i]), terms)
def test_substitution_never_captures(term, target, value):
    """It means the same as evaluating the term with the variable bound to the value."""
    result = substitute(term, {target.data: value})
    evidence = Evidence(Step(result, "=", At(term, target, value)), 0).run(2)
    assert evidence.agreed and not evidence.failure
    assert result.free <= (term.free - {target.data}) | value.free


@settings(max_examples=100, derandomize=True, deadline=None)
@given(terms)
def test_several_values_go_in_at_once(term):
    swapped = substitute(term, {x.data: y, y.data: x})
    in_turn = At(At(At(term, x, unused), y, x), unused, y)
    evidence = Evidence(Step(swapped, "=", in_turn), 0).run(2)
    assert evidence.agreed and not evidence.failure
