import pytest

from tests.discord_app.club import Club


@pytest.fixture
async def club(tmp_path):
    async with Club(tmp_path) as club:
        yield club
