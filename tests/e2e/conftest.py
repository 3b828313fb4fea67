import pytest

from tests.standin import StandIn


@pytest.fixture
async def standin():
    async with StandIn() as standin:
        yield standin
