"""Captains, side rooms and signals."""

import pytest

from tests.standin.world import PRIVATE_THREAD


def rooms(club):
    return [channel for channel in club.server.channels if channel.type == PRIVATE_THREAD]


async def test_a_captain_needs_the_commanders_consent(club):
    ann, bob = await club.game(teams=True)
    eve = club.person("Eve")
    await eve.press(club.status_message(), "Join Blue")
    await ann.answer("Refuse")
    assert "Only the organiser" in (await bob.press(club.status_message(), "Start")).text
    await ann.slash("game start", club.lounge)
    assert "Blue refused" in eve.heard and "bluebell" not in eve.heard and ann.reports


@pytest.mark.slow
async def test_a_captain_orders_only_his_units_and_hears_of_overrides(club):
    ann, cat, bob = await club.team_game()
    assert "Cat: L'Audacieux" in (await cat.slash("team roster")).text
    for command, options in [
        ("team assign", {"captain": cat, "units": "Ajax"}),
        ("team room", {}),
        ("game resign", {}),
        ("extend", {}),
    ]:
        assert "Only your side's commander" in (await cat.slash(command, **options)).text
    assert "not on your side" in (await ann.slash("team assign", captain=bob, units="Ajax")).text

    assert "1 line refused" in (await club.order(cat, "Ajax: dive\nL'Aud: speed 10")).text
    assert "make 10 kt" in (await ann.slash("status")).text
    await ann.dm("L'Aud: speed 20")
    assert "Ann has given orders to your units" in cat.inbox[-1].text

    await club.turn(ann, bob)
    assert club.turns_run == 0
    await club.turn(cat)
    assert "20 kt" in cat.reports[-1].text and "dived" not in cat.reports[-1].text


@pytest.mark.slow
async def test_a_side_does_not_wait_for_an_absent_captain(club):
    ann, cat, bob = await club.team_game()
    await ann.slash("game absence", policy="standing", after=1)
    await club.turn(ann, bob)
    await club.wait(hours=24)
    assert "Cat is absent, so their units are yours" in ann.heard
    await club.turn(ann, bob)
    assert club.turns_run == 2 and "Ann has your units" in cat.heard


@pytest.mark.slow
async def test_a_side_room_comes_with_a_warning_and_follows_the_crew(club):
    ann, cat, _ = await club.team_game()
    assert "administrators" in (await ann.slash("team room")).text
    assert "administrators" in cat.heard
    [room] = rooms(club)
    assert room.members == {ann.id, cat.id}
    assert (await cat.slash("report", room)).private
    eve = club.person("Eve")
    await ann.slash("game substitute", old=cat, new=eve)
    assert room.members == {ann.id, eve.id} and not room.messages


async def test_signals_reach_only_those_addressed(club):
    ann, cat, bob = await club.team_game()
    await cat.slash("signal", club.lounge, text="feint north")
    await ann.dm("signal red: heave to\nAjax: dive")
    assert "feint north" in ann.heard and "feint north" not in bob.heard
    assert "heave to" in bob.heard and "dive" not in bob.heard
    public = club.lounge.text + (await bob.slash("game log", club.lounge)).text
    assert "feint" not in public and "heave" not in public
    stranger = await club.person("Eve").slash("signal", club.lounge, text="psst", to="red")
    assert "not playing" in stranger.text and "psst" not in bob.heard


@pytest.mark.slow
async def test_under_radio_discipline_a_signal_can_be_missed_and_overheard(club):
    ann, cat, bob = await club.team_game(radio_discipline=True, pace="fixed")
    assert "only by `/signal`" in (await ann.slash("team room")).text
    await cat.dm("L'Audacieux: dive")
    await club.turn(ann, cat, bob)
    await ann.slash("signal", text="feint north")
    await club.turn(ann, cat, bob)
    assert "feint north" not in cat.heard + bob.heard
    assert "radio" in bob.reports[-1].text and "radio" not in bob.reports[-2].text
    await cat.dm("L'Audacieux: surface")
    await club.turn(ann, cat, bob)
    assert "feint north" in cat.reports[-1].text
