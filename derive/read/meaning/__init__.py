"""The meaning of a syntax tree: a term, given what the document has said so far."""
