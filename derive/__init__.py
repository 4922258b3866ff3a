"""A checker for derivations in probability and reinforcement learning."""

from importlib import import_module
from typing import Any

# Each name is imported when it is first used, so that `derive --help` and pytest start at once.
_HOMES = {
    "derive.batch.api": ("check", "check_many", "Results"),
    "derive.read.find": ("Unreadable",),
    "derive.results": ("Result", "InternalError"),
    "derive.derivation": ("Derivation", "Line"),
}
_MODULES = ("api", "library", "oracle")
__all__ = [*(name for names in _HOMES.values() for name in names), *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
