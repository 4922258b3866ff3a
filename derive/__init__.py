"""A checker for derivations in probability and reinforcement learning."""
