"""What the clock tells, and what it must not: turn lengths, calls, sleepers and time away."""

from datetime import timedelta

import pytest

from bot.referee.model.courier import InboxClosed
from bot.referee.orders.submit import Orders
from bot.referee.reports.archive import archive_of
from bot.referee.turns.deadlines import Deadlines
from game.core.archive import verify


def labels(message):
    return [button.label for button in message.buttons]


def test_the_briefing_and_each_report_say_how_long_turns_are(club):
    ann, _ = club.game()
    assert "public schedule" in club.status.text
    assert "From 0600: 20 min each" in ann.heard
    assert "The coming turn covers up to 20 min, to 0620." in ann.reports[-1].text


def test_a_call_for_short_turns_is_told_to_all_and_so_is_its_withdrawal(club):
    ann, bob = club.game()
    assert "The coming turn covers up to 10 min" in ann.write("Ajax: stop\ntempo short").text
    assert "Blue calls tempo short." in club.public and "Blue calls tempo short." in bob.heard
    assert "Turns stay short while Blue wants them so." in bob.write("tempo long").text
    ann.write("undo")
    assert "Blue calls tempo normal. The coming turn covers up to 20 min" in bob.heard
    ann.write("tempo short")
    club.turn(ann, bob)
    assert club.view("red").time_s == 600
    assert [one for one in labels(ann.reports[-1]) if "Tempo" in one] == ["Tempo normal"]


@pytest.mark.slow
def test_long_turns_are_offered_and_agreed_by_button_without_undoing_ready(club):
    ann, bob = club.game()
    bob.do(Orders.ready)
    assert "needs the same from Red" in ann.press(ann.reports[-1], "Tempo long").text
    assert "up to 40 min" in bob.press(bob.inbox[-1], "Tempo long").text
    club.turn(ann)
    assert club.view("blue").time_s == 2400


@pytest.mark.slow
def test_against_the_computer_a_turn_runs_to_the_player_s_next_decision_and_replays(club):
    (ann,) = club.game(("Ann",))
    assert "until you have something to decide" in ann.heard
    ann.write("all: goto Buoy")
    while not club.view("blue").over:
        club.turn(ann)
        assert club.view("blue").events or club.view("blue").over
    with club.referee.backend.read_game(club.row().id) as game:
        archive = archive_of(game)
    assert any(turn.inputs.mid_turn for turn in archive.turns)
    assert verify(archive).result == "verified"


def hours_taken(club, ann):
    """For a turn in which Ann is ready at once."""
    turn, began = club.row().turn, club.now
    club.turn(ann)
    while club.row().turn == turn:
        club.now = club.row().wake_at
        club.settle()
    return (club.now - began) / timedelta(hours=1)


@pytest.mark.slow
def test_a_sleeper_is_ready_at_any_moment_of_the_window(club):
    ann, bob = club.game()
    bob.write("sleep for 5 h")
    assert hours_taken(club, ann) == 0, "going to sleep is an answer like any other"
    hours = [hours_taken(club, ann) for _ in range(10)]
    assert club.view("red").asleep and "Reminder" not in bob.heard
    assert 0 < min(hours) < 8 and 16 < max(hours) <= 24 and len(set(hours)) > 5


@pytest.mark.slow
def test_with_no_deadline_a_sleeper_takes_about_as_long_as_turns_have(club):
    ann, bob = club.game(deadline="none")
    bob.write("sleep for 5 h")
    club.turn(ann)
    assert all(0 < hours_taken(club, ann) < 1 for _ in range(3))


@pytest.mark.slow
def test_the_game_waits_for_an_away_player_whether_or_not_they_sleep(open_club):
    def public(order):
        club = open_club()
        ann, bob = club.game()
        bob.write(f"{order}\nready")
        club.turn(ann)
        bob.do(Deadlines.away, "5d")
        club.turn(ann)
        club.wait(hours=25)
        return club.public

    asleep = public("sleep for 5 h")
    assert asleep == public("mark Alpha 0101") and "waits for a player who is away" in asleep


def public_twins(open_club, trouble, **terms):
    """What the channel reads of a game in which Bob sleeps, and of one in which he is awake."""

    def public(order):
        club = open_club()
        ann, bob = club.game(**terms)
        bob.write(f"{order}\nready")
        trouble(club, ann, bob)
        return club.public

    return public("sleep for 5 h"), public("mark Alpha 0101")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("error", "notice"),
    [(InboxClosed(), "I cannot send Bob"), (OSError("no route"), "still undelivered")],
)
def test_trouble_with_a_delivery_does_not_show_who_is_awake(open_club, caplog, error, notice):
    def trouble(club, ann, bob):
        def fail(delivery):
            if delivery.to == bob.person:
                raise error

        club.fault = fail
        club.turn(ann)
        club.wait(hours=24)

    asleep, awake = public_twins(open_club, trouble)
    assert asleep == awake and notice in asleep


def test_a_reminder_that_cannot_be_delivered_is_not_announced(open_club):
    def closes_his_inbox(club, ann, bob):
        def refuse(delivery):
            if delivery.to == bob.person:
                raise InboxClosed

        club.turn(ann)
        club.fault = refuse
        club.wait(hours=22)

    asleep, awake = public_twins(open_club, closes_his_inbox)
    assert asleep == awake


@pytest.mark.slow
def test_an_outage_gives_a_fresh_window_whether_or_not_the_missing_player_sleeps(open_club):
    def outage(club, ann, bob):
        club.turn(ann)
        ann.write("Ajax: stop")
        club.restart(hours=30)
        club.settle()

    asleep, awake = public_twins(open_club, outage)
    assert asleep == awake and "I was offline" in asleep


@pytest.mark.slow
def test_the_enemy_cannot_tell_the_computer_standing_in_from_sleep(open_club):
    hours = []

    def absence(club, ann, bob):
        club.turn(ann)
        for _ in range(2):
            ann.write("Ajax: stop")
            club.wait(hours=24)
        hours.append([hours_taken(club, ann) for _ in range(3)])
        bob.write("all: stop")

    asleep, awake = public_twins(open_club, absence, absence="computer")
    assert asleep == awake and hours[0] == hours[1] and min(hours[0]) > 0


@pytest.mark.slow
def test_a_game_that_waits_for_orders_is_sometimes_kept_waiting_by_a_sleeper(club):
    ann, bob = club.game(absence="wait")
    bob.write("sleep for 5 h")
    hours = [hours_taken(club, ann) for _ in range(11)]
    assert 0 < club.public.count("is overdue") == sum(one > 24 for one in hours) < 5
    assert "waiting for your orders" not in bob.heard and "you sleep on" in bob.heard
