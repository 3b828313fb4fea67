from datetime import timedelta

import pytest

from bot.referee import Caller, Refusal
from bot.referee.lobby.joining import Lobby
from bot.referee.lobby.privacy import Privacy
from bot.referee.lobby.seats import Seats
from bot.referee.lobby.spectators import Spectators
from bot.referee.orders.submit import Orders
from bot.referee.reports.intelligence import Intelligence
from bot.referee.store.history import inputs_of
from bot.referee.turns.deadlines import Deadlines
from storage.tables import Row, Turn


def test_by_default_standing_orders_carry_on(club):
    ann, bob = club.game()
    bob.write("Boyky: goto 1640")
    club.turn(ann, bob)
    before = club.view("red").unit("Boyky").point
    club.wait(hours=24)
    assert club.view("red").unit("Boyky").point != before
    assert "standing orders carried on" in bob.heard
    assert "Bob" not in club.public.replace("- Red: Bob\n", ""), "only the list of sides names him"


@pytest.mark.slow
def test_a_game_that_waits_runs_as_soon_as_the_orders_come(club):
    ann, bob = club.game(absence="wait")
    ann.write("Ajax: stop")
    club.wait(hours=24)
    club.wait(hours=24)
    assert club.row().turn == 1 and club.public.count("overdue") == 1
    assert "waiting for your orders" in bob.heard and "waiting for your" not in ann.heard
    bob.write("Boyky: stop")
    assert club.row().turn == 2


def test_the_computer_stands_in_after_missed_turns_and_hands_back(club):
    ann, bob = club.game()
    with pytest.raises(Refusal, match="Only the organiser"):
        bob.do(Seats.absence, "wait")
    ann.do(Seats.absence, "computer", 1)
    club.turn(ann)
    club.wait(hours=24)
    club.turn(ann)
    club.wait(hours=24)  # the stand-in is ready when a sleeper would be
    bob.write("Boyky: stop")
    club.turn(ann)
    assert club.row().turn == 3 and "takes over from the computer" not in club.public
    played = [bool(inputs_of(turn).orders.get("red")) for turn in club.rows(Turn)]
    assert played == [False, False, True]


def test_a_substitute_inherits_everything_and_the_old_player_is_cut_off(club):
    uma, sue = club.member("Uma"), club.member("Sue")
    ann, bob = club.game(organiser=uma, umpire=True)
    club.turn(ann, bob)
    bob.write("Boyky: goto 1640")
    club.wait(hours=23, minutes=50)
    club.referee.signals.send(Caller(ann.person), "still in the outbox", "red")
    uma.do(Seats.substitute, bob, sue)

    assert "still in the outbox" not in bob.heard and "taken over your seat" in bob.heard
    assert club.row().deadline == club.now + timedelta(hours=24)
    assert "redwing" in sue.heard and "1640" in sue.orders
    assert "Turn 0" in sue.do(Intelligence.report, 0).text
    assert "1640" in sue.write("undo").text and "1640" not in sue.orders
    for use_case in (Intelligence.report, Intelligence.plot, Orders.ready):
        with pytest.raises(Refusal):
            bob.do(use_case)
    assert "Boyky" not in bob.write("Boyky: stop").text
    with pytest.raises(Refusal, match="has seen Red's view"):
        uma.do(Seats.substitute, ann, bob)


@pytest.mark.slow
@pytest.mark.parametrize("plays", [True, False])
def test_an_organiser_replaces_a_player_who_is_present_only_with_their_consent(club, plays):
    olga, sue = club.member("Olga"), club.member("Sue")
    ann, bob = club.game(organiser=None if plays else olga)
    organiser = ann if plays else olga
    with pytest.raises(Refusal, match="Only the organiser"):
        bob.do(Seats.substitute, ann, sue)
    organiser.do(Seats.substitute, bob, sue)
    with pytest.raises(Refusal, match="not waiting for your answer"):
        organiser.press(bob.inbox[-1], "Agree")
    for _ in range(8):
        club.wait(hours=24)
    assert not sue.inbox
    bob.agree()
    assert "redwing" in sue.heard


def ask_to_replace_a_dropout(club):
    ann, bob = club.game()
    sue = club.member("Sue")
    for _ in range(2):
        club.wait(hours=24)
    ann.do(Seats.substitute, bob, sue)
    assert "If they have dropped out and nobody refuses" in club.public
    return bob, sue


@pytest.mark.parametrize("asleep", [True, False])
def test_asking_to_replace_a_player_does_not_show_whether_they_have_missed_turns(club, asleep):
    ann, bob = club.game()
    if asleep:
        bob.write("sleep for 20 turns")
    for _ in range(2):
        club.wait(hours=24)
    asked = ann.do(Seats.substitute, bob, club.member("Sue"))
    for text in (asked.text, club.public):
        assert "If they have dropped out and nobody refuses, it goes ahead" in text


@pytest.mark.slow
def test_a_player_who_has_dropped_out_is_replaced_after_a_public_wait(club):
    _, sue = ask_to_replace_a_dropout(club)
    club.wait(hours=71)
    assert not sue.inbox
    club.wait(hours=1)
    assert "redwing" in sue.heard


@pytest.mark.slow
def test_a_player_who_comes_back_is_no_longer_replaced_by_silence(club):
    bob, sue = ask_to_replace_a_dropout(club)
    club.wait(hours=60)
    bob.write("Boyky: stop")
    club.wait(hours=12)
    assert not sue.inbox


@pytest.mark.slow
def test_time_away_is_never_silence(club):
    bob, sue = ask_to_replace_a_dropout(club)
    bob.do(Deadlines.away, "10d")
    club.member("Ann").do(Seats.abandon)
    club.wait(days=12)
    assert not sue.inbox and club.row().phase == "running"
    club.wait(days=1)
    assert "redwing" in sue.heard


def test_where_no_deadline_can_be_missed_two_weeks_of_silence_are_dropping_out(club):
    ann, bob = club.game(deadline="none")
    sue = club.member("Sue")
    club.wait(days=14)
    ann.do(Seats.substitute, bob, sue)
    club.wait(days=3)
    assert "redwing" in sue.heard


@pytest.mark.slow
def test_nobody_crosses_sides_by_leaving_and_the_organisers_part_passes_on(club):
    ann, bob, cat = club.game(("Ann", "Bob", "Cat"))
    ann.do(Lobby.leave)
    bob.do(Deadlines.pause)
    cat.do(Lobby.leave)
    with pytest.raises(Refusal, match="You have seen Blue's view"):
        ann.press(club.status, "Join Green")
    ann.press(club.status, "Join Blue")
    assert "Blue: Ann" in club.status.text


def test_one_of_three_resigns_and_then_another(club):
    ann, bob, cat = club.game(("Ann", "Bob", "Cat"))
    question = cat.do(Seats.resign)
    assert "resigned" not in club.public
    cat.press(question, "Resign")
    club.turn(ann, bob)
    assert club.row().turn == 2
    with pytest.raises(Refusal, match="not playing"):
        cat.do(Orders.submit, "Corvo: stop")
    ann.press(ann.do(Seats.resign), "Resign")
    assert club.view("red").outcome.winners == ["red"] and "Red: victory" in club.public


@pytest.mark.slow
def test_a_draw_needs_every_side_and_lapses_with_the_turn(club):
    ann, bob, cat = club.game(("Ann", "Bob", "Cat"))
    ann.do(Seats.draw)
    bob.agree()
    club.turn(ann, bob, cat)
    with pytest.raises(Refusal, match="no longer open"):
        cat.agree()
    ann.do(Seats.draw)
    bob.do(Seats.draw)  # offering in return is agreeing
    assert club.row().phase == "running"
    cat.press(cat.do(Intelligence.status), "Agree")
    assert club.row().result == "A draw was agreed."


def test_abandoning_goes_ahead_if_the_other_side_stays_silent(club):
    _, bob = club.game(deadline="none")
    with pytest.raises(Refusal, match="not playing"):
        club.member("Eve").do(Seats.abandon)
    bob.do(Seats.abandon)
    assert club.row().phase == "running"
    club.wait(days=7)
    assert "abandoned" in club.status.text


def test_a_forgotten_player_leaves_no_trace_but_cannot_cross_sides(club):
    zed, bob, cat = club.game(("Zebulon", "Bob", "Cat"))
    zed.write("Ajax: stop\nsignal red: my number is 5550123")
    cat.do(Lobby.leave)
    zed.press(zed.do(Privacy.forget), "Forget me")
    assert "Zebulon" not in club.status.text + bob.do(Spectators.log).text
    assert (
        "5550123" not in club.referee.local.archive("three-flags", as_host=True).to_bytes().decode()
    )
    tables = Row.metadata.sorted_tables
    with club.referee.backend.database.engine.connect() as connection:
        dump = str([tuple(row) for t in tables for row in connection.execute(t.select())])
    assert "bob" in dump.lower() and "zebulon" not in dump.lower()
    with pytest.raises(Refusal, match="seen Blue's view"):
        zed.do(Lobby.join, "green")
