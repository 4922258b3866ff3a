"""The two ways to fail: the function is wrong, or the check was asked for wrongly."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any


class Mismatch(AssertionError):
    """The function under test is wrong.

    `kind` names the failure. `matches` is the convention or known mistake that the function does
    follow, if there is one, and `inputs` can be handed back to `check` to replay the failure.
    """

    kind: str = ""
    matches: str | None = None
    inputs: Mapping[str, Any] | None = None
    expected: Any = None
    actual: Any = None


def unknown(what: str, name: object, valid: Iterable[object]) -> ValueError:
    names = list(map(str, valid))
    near = get_close_matches(str(name), names, n=1)
    hint = f" (did you mean {near[0]!r}?)" if near else ""
    return ValueError(f"no {what} is named {name!r}{hint}; there are: {', '.join(names) or 'none'}")
