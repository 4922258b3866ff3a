"""Find the formulas, prose, declarations and macros of a document, with exact positions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from derive.read.document import Block
from derive.read.find.files import Unreadable, included_file, read_text, refuse_if_large
from derive.read.find.scanner import DEFINITION, Found, Include, source_of

__all__ = ["SUFFIXES", "Unreadable", "find_blocks", "find_includes", "find_macros", "read_text"]

# What a folder is searched for. A file that is named outright may have any suffix.
SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".tex", ".rst", ".ipynb")
MAX_INCLUDE_DEPTH = 32


def find_blocks(
    text: str, suffix: str, path: Path | None = None, root: Path | None = None
) -> list[Block]:
    """Split a document into blocks. An unknown suffix is read as Markdown.

    Includes are followed only if `path` is given, and only inside `root` (by default, the folder
    of `path`). Raises Unreadable if the container itself cannot be read.
    """
    chain = (path.resolve(),) if path else ()
    if path and not root:
        root = path.parent
    return list(_blocks(text, suffix, chain, root, set(chain)))


def find_macros(path: Path, root: Path | None = None) -> list[Block]:
    """The definitions in a file and in the files that it includes."""
    return list(_definitions(find_blocks(read_text(path), path.suffix, path, root)))


def find_includes(path: Path, root: Path | None = None) -> list[Path]:
    """The files that a file includes, directly or not."""
    seen = {path.resolve()}
    list(_blocks(read_text(path), path.suffix, tuple(seen), root or path.parent, seen))
    return sorted(seen - {path.resolve()})


def _blocks(
    text: str, suffix: str, chain: tuple[Path, ...], root: Path | None, seen: set[Path]
) -> Iterator[Block]:
    for found in _scan(text, suffix):
        if not isinstance(found, Include):
            yield found
        elif root and 0 < len(chain) <= MAX_INCLUDE_DEPTH:
            # Sphinx and Quarto look beside the including file, and TeX beside the main one.
            folders = (chain[-1].parent, chain[0].parent, root)
            path = included_file(found.names, folders, root)
            if path and path not in seen:
                seen.add(path)
                try:
                    inner = _blocks(read_text(path), path.suffix, (*chain, path), root, seen)
                    yield from _definitions(inner)
                except Unreadable as error:
                    raise Unreadable(f"it includes {path.name}: {error}") from None


def _definitions(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind in ("macros", "inline", "display") and DEFINITION.search(block.text):
            yield Block("macros", block.text, block.source, block.offsets)


def _scan(text: str, suffix: str) -> list[Found]:
    """Each format's library is imported only when a document needs it."""
    refuse_if_large(len(text), suffix)
    source = source_of(text)
    match suffix.lower():
        case ".tex" | ".ltx" | ".latex" | ".sty" | ".cls":
            from derive.read.find.tex import TexScanner

            return TexScanner(source).scan()
        case ".rst":
            from derive.read.find.rest import RestScanner

            return RestScanner(source).scan()
        case ".ipynb":
            from derive.read.find.notebook import scan_notebook

            return scan_notebook(source.text)
        case _:
            from derive.read.find.markdown import MarkdownScanner

            return MarkdownScanner(source, mdx=suffix.lower() == ".mdx").scan()
