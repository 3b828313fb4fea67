"""Deadlines, seats and endings, between and across a campaign's battles."""

from datetime import timedelta

import pytest

from bot.referee import Refusal
from bot.referee.campaigns import Campaigns
from bot.referee.lobby.joining import Lobby
from bot.referee.lobby.seats import Seats
from bot.referee.turns.deadlines import Deadlines
from tests.campaigns.sample import begun


def battle(club, *players):
    """Allot nothing, and fight its one turn."""
    club.turn(*players)
    club.turn(*players)


def test_at_the_deadline_the_allotment_goes_as_it_stands_and_survives_a_restart(club):
    ann, bob = begun(club)
    assert "Taurus, Aquila" in ann.write("hold Thach").text
    club.restart(hours=1)
    club.wait(hours=20)
    assert "Reminder" in bob.heard
    assert "Reminder" not in ann.heard
    assert club.row().phase == "planning"
    club.wait(hours=3)
    assert [unit.name for unit in club.view("blue").units] == ["Taurus", "Aquila"]
    assert "I had nothing from you" in bob.heard


@pytest.mark.slow
def test_an_outage_an_extension_and_a_pause_each_hold_the_allotment_open(club):
    ann, _ = begun(club)
    club.restart(days=2)
    club.settle()
    assert "I was offline" in ann.heard
    ann.do(Deadlines.extend, "12h")
    club.wait(hours=30)
    ann.do(Deadlines.pause)
    club.wait(days=9)
    with pytest.raises(Refusal, match="has started already"):
        ann.do(Lobby.start)
    assert club.row().phase == "planning"
    ann.do(Deadlines.resume)
    club.wait(hours=24)
    assert club.row().phase == "running"


@pytest.mark.slow
def test_a_change_clears_ready_and_a_late_battle_order_is_not_taken(club):
    ann, bob = begun(club)
    ann.write("ready")
    ann.write("send Aquila")
    club.turn(bob)
    assert club.row().phase == "planning"
    club.turn(ann)
    with pytest.raises(Refusal, match="is being fought"):
        ann.do(Campaigns.allot, "hold Aquila")
    club.wait(minutes=5)
    club.turn(ann, bob)
    late = ann.write("ready", sent_at=club.now - timedelta(minutes=1))
    assert "I have not taken it" in late.text


@pytest.mark.slow
def test_resigning_concedes_one_battle_at_its_highest_price(club):
    ann, bob = begun(club)
    club.turn(ann, bob)
    bob.do(Seats.resign, sure=True)
    assert "Blue: victory (+2)" in bob.do(Campaigns.status).text
    assert "Seed" not in club.public
    assert "Held back" in bob.write("hold Joshan").text


@pytest.mark.slow
def test_abandoning_needs_consent_and_ends_the_whole_campaign(club):
    ann, bob = begun(club)
    battle(club, ann, bob)
    ann.do(Seats.abandon)
    assert "abandon the whole campaign" in bob.heard
    assert "seed" not in club.public.replace("seeds", "")
    bob.agree()
    assert "was abandoned" in club.public
    assert "The campaign's seed: `seed`" in club.public


@pytest.mark.slow
def test_the_computer_allots_for_itself(club):
    ann, bob = begun(club)
    bob.do(Lobby.leave)
    ann.do(Lobby.seat_computer, "red")
    club.turn(ann)
    assert [unit.name for unit in club.view("red").units] == ["Joshan", "Sahand"]
    club.turn(ann)
    club.turn(ann)
    assert (club.row().title, club.row().phase) == ("Noon Patrol", "running")


@pytest.mark.slow
def test_a_table_battle_is_entered_once_both_sides_give_the_same_result(club):
    ann, bob = begun(club)
    stale = ann.inbox[-1]
    ann.do(Campaigns.record, "blue", ships="Thach: damage 10, Harpoon 1; Taurus: lost")
    assert "another result" in bob.do(Campaigns.record, "draw").text
    with pytest.raises(Refusal, match="its own ships"):
        bob.do(Campaigns.record, "red", side="blue")
    assert club.row().title == "Dawn Patrol"
    bob.write("send Gorz")
    bob.do(Campaigns.record, "blue", ships="Gorz: sunk")
    assert club.row().title == "Noon Patrol"
    assert "used 3 Harpoon; took 10 damage" in ann.do(Campaigns.service_record, "thach").text
    assert "Taurus" not in bob.heard + club.public
    with pytest.raises(Refusal, match="earlier"):
        ann.press(stale, "Ready")
    club.turn(ann, bob)
    assert [unit.name for unit in club.view("blue").units] == ["Thach", "Magnum", "Aquila"]


@pytest.mark.slow
def test_an_umpire_can_enter_a_whole_campaign_from_the_table(club):
    ann, _, uma = begun(club, umpired=True)
    for side in ("blue", "red") * 2:
        uma.do(Campaigns.record, "red", side=side)
    assert "Blue quits the Gulf" in club.public
    assert "Victory to Red: Blue 0, Red 4" in ann.heard


@pytest.mark.slow
def test_only_the_commander_allots(club):
    ann, bob = begun(club)
    cal = club.member("Cal")
    cal.do(Lobby.join, "blue")
    ann.agree()
    assert "Thach" in cal.heard
    assert "Only your side's commander" in cal.write("hold Thach").text
    battle(club, ann, bob, cal)
    assert "Noon Patrol" in cal.inbox[-1].text


@pytest.mark.slow
def test_two_campaigns_keep_apart(club):
    ann, _ = begun(club)
    begun(club)
    with pytest.raises(Refusal, match="Which campaign"):
        ann.do(Campaigns.status)
    ann.do(Campaigns.allot, "hold Thach", game="skirmish-2")
    assert "Taurus, Aquila" in ann.do(Campaigns.status, game="skirmish-2").text
    assert "Taurus, Aquila" not in ann.do(Campaigns.status, game="skirmish part 1").text
