import pytest

from bot.referee import NotPermitted, Refusal, Room
from bot.referee.lobby.joining import Lobby
from bot.referee.lobby.privacy import Privacy
from bot.referee.lobby.seats import Seats
from bot.referee.lobby.spectators import Spectators
from bot.referee.lobby.teams import Teams
from bot.referee.orders.signals import Signals
from bot.referee.reports.intelligence import Intelligence
from bot.referee.turns.deadlines import Deadlines
from game.core.archive import verify


def team_game(club, **terms):
    """Ann commands Blue, with Cal as captain of L'Audacieux. Bob is Red."""
    ann, bob = club.game(teams=True, **terms)
    cal = club.member("Cal")
    cal.press(club.status, "Join Blue")
    ann.agree()
    ann.do(Lobby.start)
    ann.do(Teams.assign, cal, "l’aud")
    return ann, cal, bob


def test_a_captain_is_admitted_only_by_the_commander(club):
    ann, bob = club.game()
    eve = club.member("Eve")
    eve.do(Lobby.join, "blue")
    with pytest.raises(Refusal, match="not waiting for your answer"):
        bob.press(ann.inbox[-1], "Agree")
    ann.agree("Refuse")
    assert "Blue refused" in eve.heard and "bluebell" not in eve.heard


def test_captains_order_their_own_units_and_the_commander_overrides_with_notice(club):
    ann, cal, bob = team_game(club)
    assert "not under your command" in cal.write("Ajax: stop").text
    cal.write("all: goto 0330")
    assert "L'Audacieux: go to hex 0330" in ann.orders and "Ajax: go" not in ann.orders
    ann.write("L'Audacieux: goto 0120")
    assert "Ann has given orders to your units" in cal.inbox[-1].text
    club.turn(ann, bob)
    assert club.row().turn == 1
    club.turn(cal)
    assert cal.reports[-1].text == ann.reports[-1].text and "0120" in cal.reports[-1].text

    for use_case in (Seats.resign, Seats.draw, Deadlines.extend, Teams.open_room):
        with pytest.raises(Refusal, match="commander"):
            cal.do(use_case)
    with pytest.raises(Refusal, match="commander"):
        cal.do(Teams.assign, cal, "Ajax")
    with pytest.raises(Refusal, match="not on your side"):
        ann.do(Teams.assign, bob, "Ajax")
    with pytest.raises(Refusal, match=r"not the name of one unit of yours\. \w"):
        ann.do(Teams.assign, cal, "Boyky")


@pytest.mark.slow
def test_nobody_waits_for_an_absentee_and_a_captain_stands_in_for_the_commander(club):
    ann, cal, bob = team_game(club)
    ann.do(Seats.absence, "standing", 1)
    club.turn(cal, bob)
    club.wait(hours=24)
    assert "their units are yours" in cal.heard and "Ann (absent)" in cal.do(Teams.roster).text
    assert "refused" not in cal.write("Ajax: goto 0430\nready").text
    club.turn(bob)
    assert club.row().turn == 3
    ann.do(Lobby.leave)
    assert "Cal now commands Blue" in club.public


def test_signals_reach_only_those_addressed(club):
    ann, cal, bob = team_game(club)
    cal.do(Signals.send, "go *north* @everyone")
    bob.write("signal to blue: surrender")
    assert r"go \*north\* \@everyone" in ann.inbox[-2].text
    assert "surrender" in ann.heard and "surrender" in cal.heard
    assert "north" not in bob.heard
    log = bob.do(Spectators.log).text + club.public
    assert "north" not in log and "surrender" not in log
    with pytest.raises(Refusal, match="alone on your side"):
        bob.do(Signals.send, "anyone?")


@pytest.mark.slow
def test_a_sides_room_follows_its_crew_and_comes_with_a_warning(club):
    ann, cal, bob = team_game(club)
    assert "administrators" in ann.do(Teams.open_room).text and "administrators" in cal.heard
    assert club.rooms[-1].members == (ann.person, cal.person)
    cal.do(Privacy.forget, sure=True)
    room = club.rooms[-1]
    assert room.address and room.members == (ann.person,) and cal.person in room.former

    def no_threads(load):
        if isinstance(load, Room):
            raise NotPermitted("Allow Create Private Threads.")

    club.fault = no_threads
    bob.do(Teams.open_room)
    assert "Allow Create Private Threads" in bob.heard


def test_under_radio_discipline_a_captain_knows_his_own_units_and_what_is_signalled(club):
    ann, cal, bob = team_game(club, radio_discipline=True, pace="fixed")
    assert "L'Audacieux" in cal.reports[-1].text and "Ajax" not in cal.reports[-1].text
    assert "L'Audacieux" not in ann.do(Intelligence.report).text
    assert "You have no unit" in ann.write("L'Audacieux: stop").text
    with pytest.raises(Refusal, match="only by"):
        ann.do(Teams.open_room)

    cal.write("dive")
    club.turn(ann, cal, bob)
    ann.do(Signals.send, "meet at the buoy")
    club.turn(ann, cal, bob)
    assert "buoy" not in cal.heard.replace("Buoy", ""), "a submerged boat hears nothing"
    cal.write("surface")
    club.turn(ann, cal, bob)
    assert "meet at the buoy" in cal.reports[-1].text and "meet" not in bob.heard

    cal.do(Deadlines.away, "5d")
    club.turn(ann, bob)
    assert "L'Audacieux" in ann.reports[-1].text, "the commander inherits an absentee's units"
    assert verify(club.referee.local.archive("three-flags", as_host=True)).result == "verified"


@pytest.mark.slow
def test_a_captain_who_joins_mid_battle_under_radio_discipline_sees_nothing_until_given_a_unit(
    club,
):
    ann, bob = club.game(radio_discipline=True)
    ann.do(Lobby.start)
    club.turn(ann, bob)
    cal = club.member("Cal")
    cal.do(Lobby.join, "blue")
    ann.agree()
    with pytest.raises(Refusal, match="no units"):
        cal.do(Intelligence.report)
    assert "end of this turn" in ann.do(Teams.assign, cal, "Ajax").text
    club.turn(ann, bob)
    assert "bluebell" in cal.heard and "Ajax" in cal.reports[-1].text
    club.turn(ann, bob)
    assert club.row().turn == 3, "now he is waited for"
