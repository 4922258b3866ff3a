"""Jupyter notebooks: each Markdown cell is a source of its own."""

from __future__ import annotations

import json

from derive.read.find.files import Unreadable, refuse_if_large
from derive.read.find.markdown import MarkdownScanner
from derive.read.find.scanner import Found, source_of


def scan_notebook(text: str) -> list[Found]:
    try:
        cells = {
            number: "".join(cell["source"])
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "markdown"
        }
    except json.JSONDecodeError as error:
        raise Unreadable(f"not a notebook: line {error.lineno} is not valid JSON") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise Unreadable("not a notebook: it lacks the cells of nbformat 4") from None
    refuse_if_large(sum(map(len, cells.values())), ".md")
    return [
        found
        for number, cell in cells.items()
        for found in MarkdownScanner(source_of(cell, number)).scan()
    ]
