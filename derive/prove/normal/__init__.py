"""The normal form: sums of monomials over atoms. Each constructor applies rules of the table."""
