"""Challenges, open seats, substitutes, rematches and pings."""

import re
from pathlib import Path

import pytest

from tests.club.members import DUEL, duel, ladder, posted, resign
from tests.discord_app.club import TOY


async def test_a_challenge_is_kept_for_the_person_named_and_has_its_terms(club, four):
    ann, bob, cat, _ = four
    sides = await ann.complete("club challenge", club.lounge, scenario=DUEL, side="")
    assert set(sides.values()) == {"submarine", "surface"}
    terms = {"scenario": DUEL, "opponent": bob, "side": "surface", "deadline": "3d"}
    own = await ann.slash("club challenge", club.lounge, **terms)
    challenge = posted(club.lounge, "Ann challenges Bob")
    assert own.private and challenge.pinged == {bob.id} and "3 days" in challenge.text
    assert "still awaits" in (await ann.slash("club challenge", club.lounge, **terms)).text

    assert "kept for Bob" in (await cat.press(challenge, "Accept")).text
    assert "kept for Bob" in (await cat.slash("game join", club.lounge, side="submarine")).text
    assert "already playing" in (await ann.press(challenge, "Accept")).text
    for other in (ann, cat):
        assert "Only the person" in (await other.press(challenge, "Decline")).text
    assert "None just now" in (await cat.slash("club open", club.lounge)).text

    await club.restart()
    listed = await bob.slash("club open", club.lounge)
    assert "Ann challenges you" in listed.text
    await bob.press(listed.message, "1. Accept")
    assert len(ann.reports) == len(bob.reports) == 1
    assert "has begun" in (await ann.press(own.message, "Withdraw")).text
    assert "has begun" in (await bob.press(challenge, "Decline")).text
    assert "Bob has taken" in (await cat.press(challenge, "Accept")).text


@pytest.mark.slow
async def test_a_challenge_can_be_declined_or_withdrawn_and_counts_for_nothing(club, four):
    ann, bob, cat, _ = four
    await ann.slash("club challenge", club.lounge, scenario=DUEL, opponent=bob)
    await bob.press(posted(club.lounge, "challenges"), "Decline")
    assert "declined" in ann.heard and not club.status_message().buttons
    own = await ann.slash("club challenge", club.lounge, scenario=DUEL)
    await ann.press(own.message, "Withdraw")
    assert "withdrawn" in (await cat.press(posted(club.lounge, "challenges"), "Accept")).text
    assert await ladder(club, ann) == {}


async def test_a_bad_challenge_is_refused_and_leaves_no_game(club, four):
    ann = four[0]
    for terms, why in [
        ({"opponent": ann}, "yourself"),
        ({"opponent": club.world.bot}, "That is a bot"),
        ({"side": "purple"}, "has no side"),
        ({"deadline": "soonish"}, "cannot read"),
    ]:
        assert why in (await ann.slash("club challenge", club.lounge, scenario=DUEL, **terms)).text
    assert "in a channel" in (await ann.slash("club challenge", scenario=DUEL)).text
    assert not club.lounge.messages


@pytest.mark.slow
async def test_people_choose_their_pings_on_each_server(club, four):
    ann, bob, cat, dan = four
    elsewhere = club.channel("general", club.add_server("Elsewhere"))
    for person, where, label in [
        (ann, club.lounge, "Any free seat"),
        (bob, club.lounge, "Never"),
        (cat, club.lounge, "Any free seat"),
        (dan, elsewhere, "Any free seat"),
    ]:
        await person.press((await person.slash("club pings", where)).message, label)
    await ann.slash("club challenge", club.lounge, scenario=DUEL)
    assert posted(club.lounge, "challenges anyone").pinged == {cat.id}
    own = await ann.slash("club challenge", club.lounge, scenario=DUEL, opponent=bob)
    assert not posted(club.lounge, "challenges Bob").pinged and "not to be pinged" in own.text


@pytest.mark.slow
async def test_open_seats_are_the_server_s_own_and_only_in_channels_one_can_see(club, four):
    ann, bob, cat, _ = four
    den, staff = club.channel("den"), club.channel("staff")
    staff.hidden_from.add(bob.id)
    elsewhere = club.channel("general", club.add_server("Elsewhere"))
    await club.restart()
    for where in (den, staff, elsewhere):
        await ann.slash("club challenge", where, scenario=DUEL, name=f"at {where.name}")
    for_cat, for_bob = [await one.slash("club open", club.lounge) for one in (cat, bob)]
    assert "at staff" in for_cat.text and "at general" not in for_cat.text
    assert "at staff" not in for_bob.text and f"<#{den.id}>" in for_bob.text
    await bob.press(for_bob.message, "1. Take")
    assert "has begun" in den.text and bob.reports

    staff.hidden_from.add(cat.id)
    await club.restart()
    assert "cannot see" in (await cat.press(for_cat.message, "1. Take")).text


@pytest.mark.slow
async def test_many_open_seats_come_in_pages(club, four):
    ann, bob, *_ = four
    for _ in range(3):
        await ann.slash("game new", club.lounge, scenario=TOY)
    listed = (await bob.slash("club open", club.lounge)).message
    assert "page 1 of 2" in listed.text
    await bob.press(listed, "Next")
    assert "**9.**" in listed.text and "Next" not in listed.buttons


@pytest.mark.slow
async def test_a_substitute_is_found_but_never_from_the_other_side(club, four):
    ann, bob, cat, dan = four
    await duel(club, ann, bob)
    assert "not playing" in (await cat.slash("club substitute", club.lounge)).text
    asked = await bob.slash("club substitute")
    call = posted(club.lounge, "Bob wants a substitute as")
    await bob.press(asked.message, "Keep my seat")
    assert "no longer on offer" in (await cat.press(call, "Take over")).text

    await bob.slash("club substitute")
    assert "already playing" in (await ann.press(call, "Take over")).text
    await ann.slash("game leave")
    assert "rules out" in (await ann.press(call, "Take over")).text
    listed = await cat.slash("club open", club.lounge)
    assert "Under way, at turn 1" in listed.text and "Bob wants a substitute" in listed.text
    await cat.press(listed.message, "2. Take over")
    assert cat.reports and "Cat has taken over your seat" in bob.heard
    assert "no longer on offer" in (await dan.press(call, "Take over")).text


@pytest.mark.slow
async def test_a_rematch_swaps_the_sides_and_keeps_the_terms(club, four):
    ann, bob, cat, _ = four
    await duel(club, ann, bob, deadline="3d", absence="wait")
    assert "that has ended" in (await ann.slash("club rematch")).text
    before = club.status_message().text
    await resign(bob)
    ending = posted(club.lounge, "is over")
    assert "Only someone who commanded" in (await cat.press(ending, "Rematch")).text
    await bob.answer("Rematch")
    assert posted(club.lounge, "Bob challenges Ann** to a rematch").pinged == {ann.id}
    assert "already" in (await bob.press(ending, "Rematch")).text
    await ann.press(ending, "Rematch")
    after = club.status_message().text

    def sides(text):
        return [line.rpartition(": ")[2] for line in text.splitlines() if line.startswith("- ")]

    assert sides(before)[:2] == sides(after)[1::-1] == ["Ann", "Bob"]
    assert "3 days" in after and "the game waits" in after and "turn 1" in after


async def test_a_rematch_against_the_computer_starts_at_once(club, four):
    ann = four[0]
    await ann.slash("game new", scenario=DUEL, solo=True)
    await resign(ann)
    before = len(ann.reports)
    assert "You command" in (await ann.answer("Rematch")).text
    assert b"plot surface" in ann.reports[before].pictures[0].data


@pytest.mark.slow
async def test_a_rematch_keeps_a_group_s_own_scenario_with_new_dice(club, four):
    ann, bob, *_ = four
    own = (Path(__file__).parents[1] / "formats" / "format-1" / "upscope.toml").read_bytes()
    await ann.slash("game new", club.lounge, file=("mine.toml", own), side="submarine")
    await bob.press(club.status_message(), "Join")
    await resign(bob)
    await bob.slash("club rematch")
    await ann.slash("club rematch")
    assert "the first game's organiser uploaded" in club.status_message().text
    assert len(set(re.findall(r"sealed: `(\w+)`", club.lounge.text))) == 2
