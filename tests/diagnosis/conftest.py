import pytest


@pytest.fixture(autouse=True)
def without_the_clock(no_clock):
    """Every test of the diagnosis has it."""
