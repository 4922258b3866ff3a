import pytest

from derive import oracle


@pytest.fixture
def failure():
    """Checks a function that must fail, and gives the error."""

    def fail(fn, quantity, **options):
        with pytest.raises(oracle.Mismatch) as raised:
            oracle.check(fn, quantity, **options)
        return raised.value

    return fail


@pytest.fixture
def passes():
    """Checks a function that must pass in both usual precisions."""

    def succeed(fn, quantity, **options):
        for dtype in ("float64", "float32"):
            assert oracle.check(fn, quantity, dtype=dtype, **options) > 10

    return succeed
