"""The `derive` command. Nothing heavy is imported until the arguments have been read."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence

from derive.cli.arguments import parser

# What a shell reports for a process that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    _tune()
    try:
        from derive.cli.commands import run

        status = run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return status


def _tune() -> None:
    """Settings of the whole process, which the library leaves to its caller."""
    # Our matrices are tiny, and a pool of BLAS threads is slow to start and unsafe to fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At the default of 700, looking for cycles among our many small terms takes a sixth of a run.
    gc.set_threshold(10_000, 20, 20)
    # Once glibc has freed a large block, it reuses the sampler's arrays and stops unmapping them.
    bytes(16 << 20)
