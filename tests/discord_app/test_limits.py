import pytest

from bot.discord_app.allowance import Allowance
from bot.referee import Refusal
from tests.discord_app.club import TOY, Club


def test_an_allowance_is_each_person_s_own_and_comes_back():
    now = [0]
    allowance = Allowance(1, lambda: now[0])
    allowance.spend(1), allowance.spend(2)
    with pytest.raises(Refusal, match="not taken"):
        allowance.spend(1)
    now[0] = 60
    allowance.spend(1)


async def test_a_flood_is_refused_in_words_and_holds_nobody_else_up():
    async with Club(commands_a_minute=6) as club:
        ann, bob = await club.game()
        answers = [(await ann.slash("status")).text for _ in range(7)]
        assert "not taken" in answers[-1] and "not taken" not in answers[0]
        assert "not taken" in (await club.order(ann, "Ajax: dive")).text
        assert "dive" in (await club.order(bob, "Boyky: dive")).text


@pytest.mark.slow
async def test_games_are_limited_by_organiser_and_by_server():
    async with Club(games_per_organiser=1, games_per_server=2) as club:
        ann, bob, cat = (club.person(name) for name in ("Ann", "Bob", "Cat"))
        said = [
            (await p.slash("game new", club.lounge, scenario=TOY)).text
            for p in (ann, ann, bob, cat)
        ]
        assert ["unfinished games" in text for text in said] == [False, True, False, True]
        assert "This server has 2" in said[3]
