"""Turn tokens into atoms: commands take their arguments, and decoration falls away."""

from derive.read.parse.scan.commands import scan
from derive.read.parse.scan.reader import Notes

__all__ = ["Notes", "scan"]
