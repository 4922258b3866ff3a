"""The commands and their options."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

_STATUSES = (
    "exit status: 0 nothing refuted, 1 something refuted (with --strict, also open), "
    "2 bad usage or unreadable input, 3 internal error"
)


def unknown(kind: str, name: str, known: list[str]) -> str:
    near = get_close_matches(name, known, cutoff=0.5) or [each for each in known if name in each]
    hint = f"did you mean {' or '.join(near)}?" if near else f"choose from {', '.join(known)}"
    return f"no {kind} is named {name!r}; {hint}"


class _Version(argparse.Action):
    """Looks the version up only when asked, since that takes longer than all the rest."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"derive {version('derive')}")
        parser.exit()


def _at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return integer


def _samples(text: str) -> int:
    if not text.replace("_", "").isdecimal() or 0 < int(text) < 1000:
        raise argparse.ArgumentTypeError("must be a whole number from 1000 up, or 0 for none")
    return int(text)


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("must be NAME=VALUE")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value


def _seed(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--seed", type=_at_least(0), default=0, metavar="N", help="of all randomness (default 0)"
    )


def _checking(command: argparse.ArgumentParser, sampled: bool) -> None:
    add = command.add_argument
    add("--format", choices=("text", "json", "github", "html"), default="text")
    amount = command.add_mutually_exclusive_group().add_argument
    amount("-q", "--quiet", action="store_true", help="print the summary alone")
    amount("-v", "--verbose", action="store_true", help="print every step's reading and proof")
    add("--strict", action="store_true", help="fail on open steps too")
    add("-j", "--jobs", type=_at_least(1), metavar="N", help="processes (default: one a core)")
    _seed(command)
    if sampled:
        help = "Monte Carlo draws a step, or 0 for none (default 100000)"
        add("--samples", type=_samples, default=100_000, metavar="N", help=help)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="derive",
        description="Check derivations in probability and reinforcement learning, step by step.",
        epilog=_STATUSES,
    )
    top.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, help: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=help, description=help, epilog=_STATUSES)

    check = command("check", "check the maths in Markdown, LaTeX, reST and notebooks")
    check.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin")
    check.add_argument(
        "--macros",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="read macro definitions from this file first (repeatable)",
    )
    check.add_argument("--watch", action="store_true", help="check again whenever a file is saved")
    _checking(check, sampled=False)

    everything = command("all", "prove, test and sample every built-in derivation")
    everything.set_defaults(names=[])
    _checking(everything, sampled=True)

    command("list", "list the built-in derivations")

    show = command("show", "show a built-in derivation in readable maths, with its numbers")
    show.add_argument("names", nargs="+", metavar="NAME")
    _checking(show, sampled=True)

    latex = command("latex", "print built-in derivations as LaTeX")
    latex.add_argument("names", nargs="*", metavar="NAME", help="default: all of them")
    latex.add_argument("--standalone", action="store_true", help="a whole file for pdflatex")

    vectors = command("vectors", "print JSON test vectors for an implementation in any language")
    add = vectors.add_argument
    add("quantity", metavar="QUANTITY", help="such as gae or grpo")
    help = "choose a convention, or hold an input at one value (repeatable)"
    add("--convention", action="append", default=[], type=_setting, metavar="NAME=VALUE", help=help)
    help = "add an optional input or another view, such as mask or dones (repeatable)"
    add("--input", action="append", default=[], metavar="NAME", help=help)
    add("--dtype", default="float64", help="float64 (default), float32 or bfloat16")
    _seed(vectors)

    grade = command("grade", "judge an implementation's answers to test vectors")
    grade.epilog = "exit status: 0 every answer is right, 1 some are not, 2 a malformed file"
    grade.add_argument("vectors", type=Path, metavar="VECTORS", help="from `derive vectors`")
    grade.add_argument(
        "outputs", type=Path, metavar="OUTPUTS", help="a JSON list, one answer a case"
    )

    return top
