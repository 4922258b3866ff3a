"""From the rows of a display to statements and remarks."""

from derive.read.parse.layout.statements import Layout, Statement

__all__ = ["Layout", "Statement"]
