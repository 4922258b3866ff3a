"""The normal form: sums of monomials over atoms. Each constructor applies rules of the table."""

from derive.prove.normal import ranges, score  # noqa: F401  (they register rules for atoms)
