"""The normal form: sums of monomials over atoms. Each constructor applies rules of the table."""

from derive.prove.normal import ranges  # noqa: F401  (it registers the bounds of atoms)
