"""The built-in derivations, which are written in the folder `derivations`."""

import importlib
import importlib.util
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from derive.derivation import Derivation

# Imported under our own name, so that a folder `derivations` of the user's is never taken for it.
_PACKAGE = f"{__name__}.derivations"
_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper, landscape, margin=2cm]{geometry}
\usepackage{amsmath, amssymb}
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\begin{document}"""


def names() -> list[str]:
    """The names of the derivations in reading order. None is built."""
    return [topic.replace("_", "-") for topic in _package().TOPICS]


def load(*wanted: str) -> dict[str, Derivation]:
    """The derivations with these names, or all of them."""
    known = names()
    if unknown := [name for name in wanted if name not in known]:
        raise KeyError(f"no derivation is named {unknown[0]!r}")
    return {
        name: importlib.import_module(f"{_PACKAGE}.{name.replace('-', '_')}").page
        for name in wanted or known
    }


def standalone(derivations: Iterable[Derivation]) -> str:
    """A whole document, for pdflatex."""
    sections = [derivation.latex() for derivation in derivations]
    return "\n\n".join([_PREAMBLE, *sections, r"\end{document}"]) + "\n"


def _package() -> ModuleType:
    """A wheel holds the folder inside this package, and a checkout holds it at the top."""
    if _PACKAGE not in sys.modules and importlib.util.find_spec(_PACKAGE) is None:
        source = Path(__file__).resolve().parents[2] / "derivations" / "__init__.py"
        spec = importlib.util.spec_from_file_location(_PACKAGE, source)
        assert spec is not None and spec.loader is not None
        sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[_PACKAGE])
    return importlib.import_module(_PACKAGE)
