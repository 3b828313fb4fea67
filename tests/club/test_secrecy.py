"""Twin clubs whose running game differs in a secret. The club's messages must not differ."""

import pytest
from sqlmodel import select

from storage.tables import Seat
from tests.club.members import DUEL, beat, confirmed, photograph, posted, record
from tests.discord_app.test_secrecy import differing

EVERY_POST = [
    "challenges Dan", "challenges anyone", "to a rematch", "declined", "wants a substitute as",
    "communiqué from Blue", "communiqué from Red", "logged a battle", "disputes",
    "corrected a battle", "confirmed by", "asks to remove", "**Ladder**", "Turn 2 has run",
]  # fmt: skip


async def a_busy_evening(club, secret):
    ann, bob = await club.game(pace="fixed")
    cat, dan = club.person("Cat"), club.person("Dan")
    # In one twin Red moves and meets its deadlines. In the other it is silent.
    for orders in ("Boyky: goto 3030, dive\nmark Lair at 3535", "Bodry: goto 3535"):
        await bob.dm(orders if secret else "help")
        await club.wait(hours=24)
    await bob.dm("ready" if secret else "help")
    for player in (ann, bob):
        await player.slash("club communique", text="All is well.")
    await bob.slash("club substitute")

    await beat(club, cat, dan)
    await cat.answer("Rematch")
    await dan.press(posted(club.lounge, "to a rematch"), "Decline")
    await cat.slash("club challenge", club.lounge, scenario=DUEL)
    withdrawn = await dan.slash("club challenge", club.lounge, scenario=DUEL)
    await dan.press(withdrawn.message, "Withdraw")
    await dan.slash("club challenge", club.lounge, scenario=DUEL, opponent=bob)
    await bob.press(posted(club.lounge, "challenges Bob"), "Decline")
    own = await record(club, cat, dan)
    await dan.press(posted(club.lounge, "logged a battle"), "Dispute")
    await cat.choose(own.message, "I drew")
    thanks = await confirmed(club, cat, bob, photo=("a.jpg", photograph()), account="Close.")
    await bob.press(thanks.message, "Open")
    await bob.answer("Remove battle")
    await bob.answer("Remove it")
    for person in (ann, cat):
        await person.slash("club open", club.lounge)
        await person.slash("club profile", club.lounge, player=bob)
        await person.slash("club logbook", club.lounge)
        await person.press((await person.slash("club ladder", club.lounge)).message, "Post")
    assert [words for words in EVERY_POST if words not in club.lounge.text] == []
    return ann, bob, cat, dan


@pytest.mark.slow
async def test_nothing_that_the_club_says_comes_from_a_running_game_s_secrets():
    assert await differing(a_busy_evening) == {"Bob"}


async def a_look_at_a_profile(club, secret):
    ann, bob = await club.game(pace="fixed")
    await bob.dm("Boyky: dive" if secret else "help")
    await club.wait(hours=24)
    await ann.slash("club profile", club.lounge, player=bob)
    return [ann]


async def test_a_profile_says_nothing_of_a_running_game():
    assert await differing(a_look_at_a_profile) == set()


@pytest.mark.slow
async def test_the_twins_catch_a_profile_that_counts_a_running_game_s_deadlines(monkeypatch):
    def leaky(session, player_id, *_):
        seats = session.exec(select(Seat).where(Seat.player_id == player_id)).all()
        return sum(s.deadlines_met for s in seats), sum(s.deadlines_missed for s in seats)

    monkeypatch.setattr("bot.referee.club.standings.deadlines_of", leaky)
    assert await differing(a_look_at_a_profile) == {"Ann"}
