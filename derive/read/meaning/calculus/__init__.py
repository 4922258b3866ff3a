"""Sums, integrals, derivatives and optima, and how far each reaches."""
