"""Runs a sampling job in chunks, on threads, in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

T = TypeVar("T")

CHUNK = 1 << 16


def generator(seed: Sequence[int], chunk: int) -> np.random.Generator:
    """The random stream of one chunk."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(chunk,))))


def in_chunks(
    work: Callable[[np.random.Generator, int], T],
    samples: int,
    seed: Sequence[int],
    workers: int | None = None,
) -> Iterator[T]:
    """Yield `work(rng, size)` for each chunk, in order, whatever the number of workers."""

    def run(start: int) -> T:
        return work(generator(seed, start // CHUNK), min(CHUNK, samples - start))

    starts = range(0, samples, CHUNK)
    # Starting a thread only pays once it has a few chunks to do.
    workers = min(workers or processors(), len(starts) // 2)
    if workers <= 1:
        yield from map(run, starts)
        return
    with ThreadPoolExecutor(workers) as pool:
        # Executor.map would queue every chunk at once.
        pending: deque[Future[T]] = deque()
        for start in starts:
            pending.append(pool.submit(run, start))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
