"""What counts on the ladder, and for whom."""

import io

import pytest
from PIL import Image

from tests.club.members import DUEL, beat, confirmed, duel, ladder, posted, resign, tallies


@pytest.mark.slow
async def test_only_results_between_people_on_this_server_count(club, four):
    ann, bob, cat, dan = four
    await ann.slash("game new", club.lounge, scenario=DUEL, solo=True)
    await resign(ann)
    await duel(club, cat, dan)
    await cat.slash("game abandon")
    await dan.answer("Agree")
    assert await ladder(club, ann) == {}

    await beat(club, ann, bob)
    await duel(club, cat, dan)
    await cat.slash("game draw")
    await dan.answer("Agree")
    rungs = await ladder(club, ann)
    assert tallies(rungs) == {"Ann": "1–0–0", "Bob": "0–0–1", "Cat": "0–1–0", "Dan": "0–1–0"}
    assert list(rungs) == ["Ann", "Dan", "Cat", "Bob"], "Dan held the weaker side to a draw"
    elsewhere = club.channel("general", club.add_server("Elsewhere"))
    assert await ladder(club, ann, elsewhere) == {}
    assert "no results" in (await ann.slash("club profile", elsewhere)).text


@pytest.mark.slow
async def test_a_team_shares_its_result_and_a_spectator_has_none(club):
    ann, cat, bob = await club.team_game()
    eve = club.person("Eve")
    await eve.slash("watch", club.lounge, what="blue")
    await ann.answer("Agree")
    await resign(ann)
    assert await ladder(club, cat) == {}, "Red is still fighting the computer"
    await club.play_out(bob)
    assert tallies(await ladder(club, cat)) == {"Ann": "0–0–1", "Cat": "0–0–1", "Bob": "1–0–0"}


@pytest.mark.slow
async def test_a_result_is_theirs_who_played_most_of_the_game(club, four):
    ann, bob, cat, _ = four
    await duel(club, ann, bob, pace="fixed")
    for _ in range(3):
        await club.turn(ann, bob)
    await bob.slash("game substitute", old=bob, new=cat)
    await club.turn(ann, cat)
    await resign(cat)
    assert tallies(await ladder(club, ann)) == {"Ann": "1–0–0", "Bob": "0–0–1"}


@pytest.mark.slow
async def test_deadlines_show_once_the_game_is_over(club, four):
    ann, bob, *_ = four

    async def deadlines(of):
        text = (await ann.slash("club profile", club.lounge, player=of)).text
        return next(line for line in text.splitlines() if line.startswith("Deadlines"))

    await duel(club, ann, bob, pace="fixed")
    await club.turn(ann, bob)
    await club.turn(ann)
    await club.wait(hours=24)
    await ann.slash("game absence", policy="wait")
    await club.turn(ann)
    for _ in range(2):
        await club.wait(hours=24)
    await club.turn(bob)
    assert club.turns_run == 3 and await deadlines(bob) == "Deadlines: no record yet"
    await resign(ann)
    assert await deadlines(ann) == "Deadlines: met 3 of 3 (100%)"
    assert await deadlines(bob) == "Deadlines: met 1 of 3 (33%)"


@pytest.mark.slow
async def test_a_campaign_counts_once_and_not_until_its_battles_are_unsealed(club, four):
    ann, bob, *_ = four
    [gulf] = (await ann.complete("campaign new", club.lounge, campaign="ten days")).values()
    await ann.slash("campaign new", club.lounge, campaign=gulf, side="blue")
    await bob.press(club.status_message(), "Join")
    battles = 0
    while "The campaign's seed" not in club.lounge.text:
        assert await ladder(club, ann) == {} and battles < 6
        await club.turn(ann, bob)
        await resign(bob)
        battles += 1
    assert battles > 1 and not any("Rematch" in "".join(m.buttons) for m in club.lounge.messages)
    assert tallies(await ladder(club, ann)) == {"Ann": "1–0–0", "Bob": "0–0–1"}


async def test_a_profile_has_head_to_head_results_and_a_picture(club, four, real_plots):
    ann, bob, cat, dan = four
    await confirmed(club, ann, bob)
    await confirmed(club, ann, bob, result="drew")
    await confirmed(club, cat, ann, ally=dan, opponent2=bob, title="Jutland")
    listed = (await dan.slash("club ladder", club.lounge)).message
    await dan.press(listed, "Post in channel")
    assert posted(club.lounge, "**Ladder**").text == listed.text
    profile = (await bob.choose(posted(club.lounge, "**Ladder**"), "Ann")).message
    assert profile.private
    for words in ("Won 1, drew 1, lost 1", "- Bob: 1–1–0", "- Cat: 0–0–1", "Lost to Cat and Dan"):
        assert words in profile.text
    [picture] = profile.pictures
    assert Image.open(io.BytesIO(picture.data)).size == (800, 540) and "from 1500" in picture.alt
