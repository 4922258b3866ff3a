import numpy as np
import pytest

from derive.oracle.tabular import check_mean


def coin(heads):
    return lambda rng, samples: rng.random(samples) < heads


def verdict(*args, **options):
    try:
        return check_mean(*args, **options).verdict
    except AssertionError as error:
        assert str(error).startswith(error.report.verdict)
        return error.report.verdict


def test_the_three_verdicts():
    assert verdict(coin(0.3), 0.3, 0.01) == "within tolerance"
    assert verdict(coin(1), 1, 0.01) == "within tolerance"
    assert verdict(coin(0.32), 0.3, 0.01) == "biased"
    assert verdict(coin(0.3), 0.3, 0.01, max_samples=5000) == "inconclusive"
    with pytest.raises(AssertionError, match="raise max_samples"):
        check_mean(coin(0.3), 0.3, 1e-5)


def test_a_sampler_of_single_draws_gets_a_new_seed_each_time():
    def draw(seed):
        return np.random.default_rng(seed).normal(2)

    report = check_mean(draw, 2, 0.5)
    assert report.standard_error == pytest.approx(report.samples**-0.5, rel=0.1)
    assert report == check_mean(draw, 2, 0.5) != check_mean(draw, 2, 0.5, seed=1)


def test_the_entry_that_is_off_is_named():
    with pytest.raises(AssertionError, match=r"biased: the mean of entry \[1\] is 1.0"):
        check_mean(lambda rng, samples: rng.uniform(0.9, 1.2, (samples, 3)), [1.05, 2, 1.05], 0.1)


@pytest.mark.parametrize(("heads", "wrong"), [(0.3501, "within tolerance"), (0.3499, "biased")])
def test_the_error_rate_holds_at_the_edge_of_the_tolerance(heads, wrong):
    options = {"error_rate": 0.05, "max_samples": 8192, "bounds": (0, 1)}
    verdicts = [verdict(coin(heads), 0.3, 0.05, seed=seed, **options) for seed in range(100)]
    assert verdicts.count(wrong) <= 5


def test_a_rare_large_draw_is_not_taken_for_bias_or_missed():
    def lottery(rng, samples):
        return 1e4 * (rng.random(samples) < 1e-4)

    for seed in range(5):
        assert verdict(lottery, 1, 0.1, seed=seed) == "inconclusive"
        assert verdict(lottery, 0, 0.1, seed=seed) != "within tolerance"
        assert verdict(lottery, 0, 0.1, seed=seed, bounds=(0, 1e4)) != "within tolerance"


def test_draws_outside_the_bounds_fail():
    with pytest.raises(AssertionError, match="out of bounds"):
        check_mean(lambda rng: rng.normal(), 0, 1, bounds=(-1, 1))


@pytest.mark.parametrize(
    "options",
    [{"tolerance": 0}, {"error_rate": 1}, {"bounds": (1, 0)}, {"expected": np.nan}, {"seed": -1}],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(ValueError):
        check_mean(coin(0.5), **{"expected": 0.5, "tolerance": 0.1, **options})
