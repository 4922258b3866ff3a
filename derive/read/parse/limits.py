"""How much the parser takes on. Real formulas stay far below each limit."""

MAX_LENGTH = 100_000  # characters in one formula
MAX_EXPANSION = 50_000  # tokens that macros may yield in one formula
MAX_DEPTH = 30  # brackets, scripts, arguments or macros inside one another
MAX_DIGITS = 1_000  # in one number

TOO_LONG = f"the formula is longer than {MAX_LENGTH:,} characters"
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
