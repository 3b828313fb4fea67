"""Schedules, reminders, extensions, pauses and away dates."""

import asyncio

import pytest

from tests.discord_app.club import is_over, stamp
from tests.standin import until


@pytest.mark.slow
async def test_a_time_of_day_on_chosen_weekdays(club):
    ann, bob = await club.game(deadline="20:00 Europe/Paris wed fri")
    assert stamp(days=2) in ann.reports[-1].text
    await club.wait(days=2)
    assert stamp(days=4) in club.status_message().content

    assert "Only the organiser" in (await bob.slash("game schedule", deadline="none")).text
    await ann.slash("game schedule", deadline="none")
    await club.wait(days=30)
    assert club.turns_run == 1 and "no deadline" in club.status_message().content


@pytest.mark.slow
async def test_reminders_go_to_the_silent_at_their_own_times(club):
    ann, bob, cat = await club.game(players=3)
    await ann.dm("Ajax: dive")
    await bob.slash("remind", before="12h, 1h")
    await cat.slash("remind", before="off")
    for hours, expected in [(11, 0), (1, 1), (10, 1), (1, 2)]:
        await club.wait(hours=hours)
        assert bob.heard.count("Reminder") == expected
    assert "Reminder" not in ann.heard + cat.heard + club.lounge.text
    assert "You are ready" in (await bob.answer("Ready")).text


@pytest.mark.slow
async def test_a_last_second_extension_holds_and_extensions_run_out(club):
    ann, bob = await club.game(extensions=1)
    await club.wait(hours=23, minutes=59, seconds=59)
    assert "not playing" in (await club.person("Eve").slash("extend", club.lounge)).text
    await ann.slash("extend", by="24h")
    assert stamp(hours=48) in bob.inbox[-1].text and stamp(hours=48) in club.lounge.text
    assert "no extensions left" in (await ann.slash("extend")).text

    reminded = bob.heard.count("Reminder")
    for hours in (1, 21, 1):
        await club.wait(hours=hours)
    assert (club.turns_run, bob.heard.count("Reminder")) == (0, reminded + 1)
    await club.wait(hours=2)
    assert club.turns_run == 1


async def test_the_organiser_pauses_and_resumes_and_others_must_ask(club):
    ann, bob = await club.game()
    assert "Only the organiser" in (await bob.slash("game pause")).text
    await ann.slash("game pause")
    await club.wait(days=9)
    assert "paused by Ann" in club.status_message().content
    assert "I have asked" in (await bob.slash("game resume")).text
    await ann.slash("game resume")
    assert club.turns_run == 0 and stamp(days=10) in bob.inbox[-1].text


async def test_the_game_waits_for_someone_away_until_they_are_back(club):
    _, bob = await club.game()
    await bob.slash("away", until="2027-03-10")
    await club.wait(days=3)
    assert club.turns_run == 0 and "waits for a player who is away" in club.lounge.text
    await bob.slash("back")
    assert stamp(days=4) in club.status_message().content


@pytest.mark.parametrize("last_turn", [False, True])
async def test_a_ready_a_deadline_and_a_force_together_run_one_turn(club, last_turn):
    una, ann, bob = await club.umpired_game()
    if last_turn:
        for unit in ("red Boyky", "red Bodry", "green Corvo"):
            await una.slash("umpire edit", change=f"set {unit}: hits=99")
    await ann.dm("ready")
    await club.wait(hours=23, minutes=59)
    racing = [bob.press(bob.reports[0], "Ready"), una.slash("umpire force"), club.wait(minutes=1)]
    # The umpire's command names no turn, so it must be in before the turn is stored.
    async with club.settling:
        race = asyncio.gather(*racing)
        await until(lambda: len(bob.exchanges) > 1 and bob.exchanges[-1].answered)
        await until(lambda: "runs now" in una.exchanges[-1].text)
    await race
    assert [len(player.reports) for player in (ann, bob)] == [2, 2]
    assert is_over(club.lounge) == last_turn
    if last_turn:
        said = len(club.lounge.messages), len(ann.inbox)
        await club.wait(days=10)
        assert (len(club.lounge.messages), len(ann.inbox)) == said
