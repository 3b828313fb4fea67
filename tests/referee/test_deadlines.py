from datetime import UTC, datetime, timedelta

import pytest

from bot.referee import Refusal
from bot.referee.model.schedule import read_schedule
from bot.referee.turns.deadlines import Deadlines
from tests.referee.club import START


@pytest.mark.parametrize(
    ("typed", "now", "due"),
    [
        ("1d 12h", "2027-03-01 19:00", "2027-03-03 07:00"),
        ("1,5 Hours", "2027-03-01 19:00", "2027-03-01 20:30"),
        ("19:00 Europe/London", "2027-03-27 19:00", "2027-03-28 18:00"),  # summer time begins
        ("7pm new york mon, thu", "2027-03-02 01:00", "2027-03-05 00:00"),
        ("19.00 UTC sat-sun", "2027-03-06 12:00", "2027-03-07 19:00"),  # too soon for today's
    ],
)
def test_when_the_next_deadline_falls(typed, now, due):
    schedule = read_schedule(typed)
    assert read_schedule(str(schedule)) == schedule
    moment = datetime.fromisoformat(now).replace(tzinfo=UTC)
    assert f"{schedule.next_deadline(moment):%Y-%m-%d %H:%M}" == due


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("19:00", "time zone too"),
        ("25:00 UTC", "no such time"),
        ("19:00 Europe/Londn", "Europe/London"),
        ("19:00 EST", "region and city"),
        ("0h", "between 1 second"),
        ("999999w", "between 1 second"),
        ("24", "cannot read"),
    ],
)
def test_a_schedule_is_never_guessed(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_schedule(typed)


def test_reminders_go_only_to_the_silent_at_their_own_times(club):
    ann, bob, cat = club.game(("Ann", "Bob", "Cat"))
    ann.do(Deadlines.remind, "12h, 1h")
    bob.write("Boyky: stop")
    cat.do(Deadlines.remind, "off")
    counts = []
    for hours in (11, 1, 10, 1):
        club.wait(hours=hours)
        counts.append(ann.heard.count("Reminder"))
    assert counts == [0, 1, 1, 2]
    assert "Reminder" not in bob.heard + cat.heard + club.public
    reminder = next(one for one in ann.inbox if "Reminder" in one.text)
    assert [one.label for one in reminder.buttons] == ["Orders", "Ready"]


def test_extensions_are_limited_and_everyone_is_told(club):
    ann, bob = club.game(extensions=1)
    with pytest.raises(Refusal, match="at most 7 days"):
        bob.do(Deadlines.extend, "8d")
    bob.do(Deadlines.extend, "2h")
    stamp = f"<t:{int((START + timedelta(hours=26)).timestamp())}:F>"
    assert stamp in ann.inbox[-1].text and stamp in club.status.text
    with pytest.raises(Refusal, match="no extensions left"):
        bob.do(Deadlines.extend)
    with pytest.raises(Refusal, match="not playing"):
        club.member("Eve").do(Deadlines.extend)


def test_a_paused_game_takes_orders_and_resumes_with_a_whole_window(club):
    ann, bob = club.game()
    with pytest.raises(Refusal, match="Only the organiser"):
        bob.do(Deadlines.pause)
    ann.do(Deadlines.pause)
    assert "clock is stopped" in bob.write("Boyky: stop").text
    club.wait(days=30)
    ann.do(Deadlines.resume)
    assert (club.row().turn, club.row().deadline) == (1, club.now + timedelta(hours=24))


@pytest.mark.slow
def test_a_pause_does_not_outlast_an_organiser_who_has_gone(club):
    ann, bob = club.game()
    ann.do(Deadlines.pause)
    bob.do(Deadlines.resume)
    ann.agree("Refuse")
    club.wait(days=8)
    assert club.row().paused
    bob.do(Deadlines.resume)
    club.wait(days=7)
    assert (club.row().paused, club.row().turn) == (None, 1)


def test_an_organiser_who_plays_cannot_hurry_the_enemy(club):
    ann, bob = club.game()
    ann.do(Deadlines.schedule, "12h")
    assert club.row().deadline == START + timedelta(hours=24), "the deadline given stands"
    ann.do(Deadlines.schedule, "1m")
    assert club.row().schedule == "12 hours"
    bob.agree()
    assert club.row().schedule == "1 minute"


def test_a_deadline_waits_for_a_side_that_is_away(club):
    ann, bob = club.game()
    for dates, cause in [("2027-02-01", "past"), ("60d", "at most 31"), ("1/3/27", "year-month")]:
        with pytest.raises(Refusal, match=cause):
            bob.do(Deadlines.away, dates)
    bob.do(Deadlines.away, "2027-03-10")
    club.turn(ann)
    club.wait(hours=24)
    assert (club.row().turn, club.row().deadline) == (1, datetime(2027, 3, 12, tzinfo=UTC))
    assert "Reminder" not in bob.heard
    bob.do(Deadlines.back)
    assert club.row().deadline == club.now + timedelta(hours=24)
