import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from derive.sample.alias import AliasTable
from derive.sample.chunks import CHUNK, generator, in_chunks
from derive.sample.moments import Moments

quick = settings(derandomize=True, deadline=None, max_examples=60)
weights = arrays(
    float,
    st.tuples(st.integers(1, 4), st.integers(1, 9)),
    elements=st.sampled_from([0.0, 1.0, 2.0, 1e-7]) | st.floats(1e-3, 5),
).filter(lambda rows: rows.any(axis=1).all())


def bit_patterns(table, row, outcomes):
    """How many of the 2^32 patterns give each outcome, by bisecting every column's switch."""
    bits = (outcomes - 1).bit_length()
    columns, full = np.arange(1 << bits), 1 << (32 - bits)

    def decode(high):
        patterns = (high << bits | columns).astype(np.uint32)
        return table.decode(patterns, np.full(len(columns), row, np.uint32))

    first, low, high = decode(columns * 0), columns * 0, columns * 0 + full
    while (high - low > 1).any():
        middle = (low + high) // 2
        same = decode(middle) == first
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    last = decode(columns * 0 + full - 1)
    return np.bincount(first, high, outcomes) + np.bincount(last, full - high, outcomes)


@quick
@given(weights)
def test_alias_tables_give_each_outcome_its_share_of_the_bits(rows):
    table = AliasTable(rows)
    for at, row in enumerate(rows):
        counts = bit_patterns(table, at, len(row))
        assert abs(counts - 2**32 * row / row.sum()).max() <= 1.001
        assert not counts[row == 0].any()


def test_rows_keep_their_place_across_blocks():
    rows = np.eye(300)[::-1]
    drawn = AliasTable(rows).draw(generator([0], 0), np.arange(299, dtype=np.uint32))
    assert list(drawn) == list(range(299, 0, -1))


def test_frequencies_match_the_weights():
    chances = np.array([[0.1, 0.0, 0.6, 0.05, 0.25]])
    drawn = AliasTable(chances).draw(generator([1], 0), np.zeros(200_000, np.uint32))
    assert np.bincount(drawn) / len(drawn) == pytest.approx(chances[0], abs=0.005)


def normal(rng, size):
    return Moments.of(rng.standard_normal(size))


def test_chunks_differ_from_each_other_but_not_with_the_workers():
    runs = [list(in_chunks(normal, 6 * CHUNK + 5, [7], workers)) for workers in (1, 2, 3)]
    assert runs[0] == runs[1] == runs[2]
    assert [chunk.samples for chunk in runs[0]] == [CHUNK] * 6 + [5]
    assert len({chunk.mean for chunk in runs[0]}) == 7
    assert next(in_chunks(normal, CHUNK, [8])) != runs[0][0]


def test_a_huge_job_starts_without_being_queued():
    tracemalloc.start()
    first = list(itertools.islice(in_chunks(lambda rng, size: size, 10**14, [0], 2), 50))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert first == [CHUNK] * 50 and peak < 1e6


@quick
@given(st.lists(st.lists(st.integers(-50, 50), max_size=6), max_size=5), st.sampled_from([0, 1e8]))
def test_merged_moments_are_those_of_all_the_draws(chunks, offset):
    arrays = [np.array(chunk, float) + offset for chunk in [*chunks, [1, 2]]]
    merged, draws = sum(map(Moments.of, arrays), Moments()), np.concatenate(arrays)
    assert merged.samples == len(draws)
    assert merged.mean == pytest.approx(draws.mean(), rel=1e-12, abs=1e-12)
    assert merged.variance == pytest.approx(draws.var(ddof=1), rel=1e-6)


def test_the_margin_covers_an_event_that_was_never_seen():
    assert Moments.of(np.zeros(1000)).margin(1, 0.01) > 1 - 0.01 ** (1 / 1000)
