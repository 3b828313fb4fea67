"""How much a run plays: a sample for `make test`, or everything when `ALL_TESTS` is set."""

import os

import pytest

ALL_TESTS = bool(os.environ.get("ALL_TESTS"))


def slow_except(values, *quick):
    """Parameters, of which only the `quick` ones are played by default."""
    values = list(values)
    assert all(one in values for one in quick)
    return [pytest.param(one, marks=() if one in quick else pytest.mark.slow) for one in values]
