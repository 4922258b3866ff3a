"""A brief run of benchmarks/soundness.py: no proof of a random step is contradicted."""

from collections import Counter

from benchmarks.soundness import outcome


def test_no_proof_is_contradicted():
    counts = Counter(map(outcome, range(200)))
    assert not counts["contradicted"]
    assert counts["proved and confirmed"] > 100
    assert counts["not proved"] > 40


def test_a_prover_that_accepts_everything_is_caught(monkeypatch):
    monkeypatch.setattr("benchmarks.soundness.prove", lambda step: True)
    assert "contradicted" in map(outcome, range(20))
