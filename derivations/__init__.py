"""The built-in derivations. Each topic is a module that defines `page`, a Derivation."""

TOPICS = (
    "coin",
    "sigmoid",
    "objective",
    "log_trick",
    "likelihood",
    "monte_carlo",
    "mdp",
    "returns",
    "bellman",
    "greedy",
    "grid",
    "trajectory",
    "one_step",
    "two_actions",
    "softmax",
    "ascent",
    "policy_gradient",
)
