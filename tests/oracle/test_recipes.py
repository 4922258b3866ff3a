"""The recipes in the docs are the tests against real libraries."""

import re
from pathlib import Path

import pytest

RECIPES = Path(__file__).parents[2] / "docs" / "recipes.md"


@pytest.mark.parametrize("library", ["stable_baselines3", "torchrl", "tianshou", "rlax"])
def test_recipe(library):
    pytest.importorskip(library)
    blocks = re.findall(r"```python\n(.*?)```", RECIPES.read_text(encoding="utf-8"), re.DOTALL)
    (block,) = [block for block in blocks if re.search(rf"^(from|import) {library}", block, re.M)]
    module = {}
    exec(block, module)
    tests = [test for name, test in module.items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()
