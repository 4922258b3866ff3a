"""`pytest --derive`. Every run of pytest loads this file, so it imports nothing of ours."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("derive").addoption
    add("--derive", action="store_true", help="collect documents and derivations as tests")
    add("--derive-strict", action="store_true", help="as --derive, and fail on open steps too")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("derive") or config.getoption("derive_strict"):
        config.pluginmanager.import_plugin("derive.cli.collect")
