"""The search for a proof that a normal form has a sign: by cases, and point by point."""
