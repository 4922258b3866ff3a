"""How much the parser takes on. Real formulas stay far below each limit."""

MAX_LENGTH = 100_000  # characters in one formula
MAX_EXPANSION = 50_000  # tokens that macros may add to one formula
MAX_DEPTH = 40  # brackets, braces, scripts and arguments inside one another

TOO_LONG = f"the formula is longer than {MAX_LENGTH:,} characters"
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
