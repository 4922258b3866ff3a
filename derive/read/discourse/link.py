"""One relation sign with its two sides, and what became of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.read.discourse.trials import Trial
from derive.read.discourse.trust import Setting
from derive.read.meaning.context import Context
from derive.read.meaning.trees import (
    Unclear,
)
from derive.read.syntax import Node


@dataclass(frozen=True)
class Link:
    left: Node
    sign: Node
    right: Node
    setting: Setting
    guards: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """A link is `given`, or cannot be tried, or has had its trial. `context` holds after it."""

    context: Context
    given: str | None = None
    obstacle: Unclear | None = None
    trial: Trial | None = None


def with_unsettled(context: Context, link: Link) -> Context:
    relation = Node("relation", "=", (link.left, link.right), link.left.start, link.right.end)
    return replace(context, unsettled=(*context.unsettled[-12:], relation))
