import pytest

from derive.read.document import Block, Source
from derive.read.parse import Macros, parse, show


@pytest.fixture(scope="session")
def read():
    """Parse some LaTeX, after learning the definitions in `preamble`."""

    def read(latex, preamble=""):
        macros = Macros()
        macros.learn(preamble)
        return parse(Block("display", latex, Source(latex), range(len(latex))), macros)

    return read


@pytest.fixture(scope="session")
def tree(read):
    """The tree of LaTeX that holds one expression."""

    def tree(latex, preamble=""):
        (chain,) = read(latex, preamble).chains
        (side,) = chain.sides
        return side

    return tree


@pytest.fixture(scope="session")
def outline(read):
    """Each chain as `lead: side sign side`. Asides are in brackets; `?` is unreadable."""

    def line(chain):
        text = show(chain.sides[0])
        for sign, side in zip(chain.signs, chain.sides[1:], strict=True):
            text += f" {sign.text} {show(side)}"
        text = f"{chain.lead}: {text}" if chain.lead else text.strip()
        return f"[{text}]" if chain.aside else text

    return lambda latex, preamble="": " ;; ".join(map(line, read(latex, preamble).chains))
