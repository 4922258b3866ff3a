"""To maximise an objective, step along its gradient."""

from derive.api import At, Derivation, Gradient, function, variables

page = Derivation("ascent", "Why the update adds the gradient")

theta, alpha = variables("theta alpha")
J = function("J", theta)
slope = Gradient(J(theta), theta)


def gain(updated):
    """How fast the objective changes as the step size grows from 0."""
    return At(Gradient(J(updated), alpha), alpha, 0)


page.chain(
    gain(theta + alpha * slope),
    ("=", slope**2, "the chain rule"),
    (">=", 0, "so a small step does not lose, to first order"),
)
page.claim(
    theta - alpha * Gradient(-J(theta), theta),
    "=",
    theta + alpha * slope,
    "descending the negated objective is the same update",
)
page.mistake(gain(theta - alpha * slope), ">=", 0, "subtracting the gradient goes downhill")
