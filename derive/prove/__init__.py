"""Symbolic proofs of steps, for any finite sets and any horizon. docs/proofs.md explains them."""

from derive.prove.prover import prove

__all__ = ["prove"]
