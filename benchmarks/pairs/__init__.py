"""Seeded random steps that are true, or nearly so, for testing that the prover is sound."""
