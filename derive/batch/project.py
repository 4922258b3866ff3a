"""The project around a document: its root, its `[tool.derive]` table, and its other documents."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from derive.read.find import SUFFIXES, Unreadable, read_text

_KEYS = ("declarations", "macros", "exclude")
_NOT_NOTES = ("node_modules", "site-packages", "_build", "_site", "__pycache__")


@dataclass(frozen=True)
class Project:
    """Includes stay inside `root`. Without a root, none is followed."""

    root: Path | None = None
    declarations: tuple[str, ...] = ()
    macros: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()

    def excludes(self, path: Path) -> bool:
        relative = Path(os.path.relpath(path, self.root))
        return any(
            fnmatchcase(part.as_posix(), pattern.removeprefix("./").rstrip("/"))
            for part in (relative, *relative.parents[:-1])
            for pattern in self.exclude
        )


def project_of(path: Path, named: Path | None = None) -> Project:
    """The nearest folder with a pyproject.toml or a repository is the root.

    Failing that, it is the folder that was `named` for checking, the working folder if it holds
    `path`, or the document's own.
    """
    path = Path(os.path.abspath(path))
    for folder in path.parents:
        if os.path.isfile(folder / "pyproject.toml"):
            return _configured(folder)
        if os.path.exists(folder / ".git"):
            return Project(folder)
    return Project(named or (Path.cwd() if path.is_relative_to(Path.cwd()) else path.parent))


def _configured(root: Path) -> Project:
    file = root / "pyproject.toml"
    try:
        tools = tomllib.loads(read_text(file)).get("tool", {})
    except (Unreadable, tomllib.TOMLDecodeError) as error:
        raise Unreadable(f"{file}: {error}") from None
    table = tools.get("derive", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise Unreadable(f"{file}: tool.derive must be a table")
    for key, value in table.items():
        if key not in _KEYS:
            raise Unreadable(f"{file}: [tool.derive] has no key {key!r}, only {', '.join(_KEYS)}")
        if not (isinstance(value, list) and all(isinstance(entry, str) for entry in value)):
            raise Unreadable(f"{file}: tool.derive.{key} must be a list of strings")
    declarations, macros, exclude = (tuple(table.get(key, ())) for key in _KEYS)
    for name in macros:
        if "\0" in name or not Path(os.path.realpath(root / name)).is_relative_to(root.resolve()):
            raise Unreadable(f"{file}: the macros file {name!r} is outside the project")
    return Project(root, declarations, tuple(root / name for name in macros), exclude)


def documents_in(folder: str) -> Iterator[str]:
    """In sorted order, without hidden folders, environments and build output.

    A folder that cannot be listed is yielded itself, so that it is reported as unreadable.
    """
    errors: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name in _NOT_NOTES)
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        for name in sorted(files):
            path = os.path.join(parent, name)
            if (
                name.lower().endswith(SUFFIXES)
                and not name.startswith(".")
                and os.path.isfile(path)
            ):
                yield path
    yield from (error.filename for error in errors)
