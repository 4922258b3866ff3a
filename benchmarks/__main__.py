"""Measure each speed target beside its alternative, and print a Markdown table of the ratios.

The exit status is 1 if a target is missed. It needs the `benchmarks` extra.
"""

import argparse
import compileall
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import derive
from benchmarks import command_line, oracle_check, policy_gradient, rollouts, scalar_cases
from benchmarks.timing import HEADER

# Each group's measurement, and the package that its alternative needs.
GROUPS = {
    "commands": (command_line.measure, None),
    "scalar": (scalar_cases.measure, "math_verify"),
    "oracle": (oracle_check.measure, None),
    "gradient": (policy_gradient.measure, "torch"),
    "rollouts": (rollouts.measure, "jax"),
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--cases", nargs="+", type=Path, metavar="FILE", help=scalar_cases.FORMAT)
    options = parser.parse_args()

    # pip compiled the alternatives as it installed them, but it leaves a checkout alone.
    package = Path(derive.__file__).parent
    for folder in (package, package.with_name("derivations")):
        compileall.compile_dir(folder, quiet=2)

    print(HEADER)
    is_met = True
    for name in options.only:
        measure, needed = GROUPS[name]
        if needed and not find_spec(needed):
            print(f"{name} is skipped: it needs {needed}", file=sys.stderr)
        elif name == "scalar" and not options.cases:
            print(f"{name} is skipped: it needs --cases", file=sys.stderr)
        else:
            for row in (partial(measure, options.cases) if name == "scalar" else measure)():
                print(row, flush=True)
                is_met &= row.is_met
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
