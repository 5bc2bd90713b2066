import pytest

from tests.limits.capped import capped


@pytest.fixture(scope="package")
def client():
    with capped() as opened:
        yield opened
