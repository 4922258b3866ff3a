"""Every rule that a proof may use, with the condition under which it is applied."""

from typing import NamedTuple


class Rule(NamedTuple):
    statement: str
    condition: str = ""


_DIFFERENTIABLE = "what is differentiated is differentiable"

RULES = {
    "algebra": Rule("The laws of a commutative ring."),
    "definitions": Rule("A defined symbol is its body."),
    "defined terms": Rule(
        "What a side needs in order to have a value may be assumed.", "both sides are defined"
    ),
    "assumed equations": Rule("Equals may be put for equals.", "the stated assumptions hold"),
    "equal arguments": Rule("An operator has one value at equal arguments."),
    "cases": Rule("A claim holds if it holds where a condition is true and where it is false."),
    "fractions": Rule("x / x = 1, and fractions have a common denominator.", "no denominator is 0"),
    "roots": Rule("(xy)^q = |x|^q |y|^q for a broken q.", "no root is taken of a negative number"),
    "powers": Rule(
        "b^x = exp(x log |b|) sign(b)^x if b is not 0, and 0^x is 1 at x = 0 only.",
        "a negative base has an integer exponent",
    ),
    "exponentials": Rule("exp(x + y) = exp(x) exp(y), and exp(log x) = x."),
    "logarithms": Rule(
        "log(xy) = log |x| + log |y|, and log(exp x) = x.", "logarithms are of positive numbers"
    ),
    "absolute value": Rule("|xy| = |x| |y|, |x|^2 = x^2, and |x| is x or -x by the sign of x."),
    "standard functions": Rule(
        "max, min, sign, floor, factorials, binomials, and circular and hyperbolic functions."
    ),
    "linearity": Rule("Sums add, swap, and let factors out that lack their variable."),
    "shifting an index": Rule("A sum is the same after a one-to-one change of integer variable."),
    "splitting a sum": Rule("A sum or product over a region is made of those over its parts."),
    "one term of a sum": Rule("The sum of [i = j] f(i) over a set that holds j is f(j)."),
    "polynomial sum": Rule("The sum of k^d between two limits is a polynomial, or 0 if reversed."),
    "geometric sum": Rule("The sum of k^d r^k between two limits telescopes, if r is not 1."),
    "absolute convergence": Rule(
        "A series with a geometric or factorial decay may be split and reordered.",
        "series converge absolutely",
    ),
    "bounded sequences": Rule(
        "A function of an integer that has no end is bounded.", "sequences are bounded"
    ),
    "convergent series": Rule(
        "A series that converges may be shifted and scaled, and may lose its first terms.",
        "series converge",
    ),
    "induction": Rule("Induction on an integer, or on the calls of a recursion that ends."),
    "monotone functions": Rule("log and exp keep the order, and so does a root."),
    "geometric series": Rule(
        "The sum of r^k from 0 is 1 / (1 - r).", "the ratio is below 1 in size"
    ),
    "exponential series": Rule("The series of exp, sin, cos, sinh and cosh."),
    "logarithmic series": Rule(
        "The sum of r^k / k from 1 is -log(1 - r).", "the ratio is below 1 in size"
    ),
    "binomial theorem": Rule("The sum of C(n, k) r^k is (1 + r)^n."),
    "products": Rule("A product splits over factors; positive ones give exp of a sum of logs."),
    "derivatives": Rule("The sum, product and chain rules.", _DIFFERENTIABLE),
    "one-sided derivative": Rule(
        "At a kink or an edge, a derivative is the one from the right.", _DIFFERENTIABLE
    ),
    "derivative of a sum": Rule("A sum is differentiated term by term.", _DIFFERENTIABLE),
    "derivative of a chain": Rule("The product rule for n steps of a chain.", _DIFFERENTIABLE),
    "score function": Rule(
        "The derivative of E[f] is E[f' + f (log p)'], if p is the positive law of finitely many "
        "outcomes.",
        _DIFFERENTIABLE,
    ),
    "continuous functions": Rule(
        "A function of real numbers is continuous.", "functions of real numbers are continuous"
    ),
    "limits": Rule(
        "A limit is that of the leading terms, found by l'Hopital's rule if they cancel.",
        "limits exist and are finite",
    ),
    "equal limits": Rule(
        "A limit that is not found may be infinite, so it is only equated with another limit."
    ),
    "antiderivative": Rule("An integral is the change in a function that has its body as slope."),
    "change of measure": Rule("A product of ratios of laws turns one law into the other."),
    "lemmas": Rule(
        "A proved step may be used where its assumptions hold and its sides are defined."
    ),
    "normalisation": Rule("A distribution sums to 1, so its derivatives sum to 0."),
    "expectation": Rule("An expectation is linear, and is a sum weighted by the law."),
    "independence": Rule("Given its parents, a variable is independent of its non-descendants."),
    "conditioning": Rule(
        "A given value may be put in, and E[X | A] = E[X 1_A] / P(A).",
        "conditions have positive probability",
    ),
    "Markov property": Rule("A later state depends on the past through the latest state alone."),
    "Chapman-Kolmogorov": Rule("m steps of a chain and then n steps are m + n steps."),
    "chain rule of probability": Rule("A path's probability is the product of its steps' laws."),
    "signs": Rule("Bounds follow from domains and assumptions, linearly and factor by factor."),
    "sign of a sum": Rule("A sum has the sign of its terms, or is 0 if it may be empty."),
    "point by point": Rule("Sums and expectations keep an order that holds at every point."),
    "maximum": Rule(
        "A maximum is attained, bounds every value, and lets out constants and positive factors.",
        "no maximum is over an empty set",
    ),
    "tangent of the logarithm": Rule("log x <= x - 1. In a sum this is Jensen's or Gibbs's bound."),
    "tangent of the exponential": Rule("exp x >= 1 + x. In a sum this is Jensen's bound."),
    "squares": Rule("A square is not negative."),
    "assumed bounds": Rule("An inequality may be multiplied by what is not negative."),
}
