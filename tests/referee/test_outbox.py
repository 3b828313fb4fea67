from dataclasses import replace
from datetime import timedelta

import pytest

from bot.referee import (
    Caller,
    InboxClosed,
    NotPermitted,
    Person,
    Place,
    PlaceGone,
    Refusal,
    TryLater,
)
from bot.referee.lobby.joining import Lobby
from bot.referee.orders.signals import Signals
from bot.referee.reports.intelligence import Intelligence
from storage.tables import OutboxItem, Turn
from tests.referee.club import CHANNEL, DOOR
from tests.referee.conftest import sketch


def failing(club, error, when=lambda delivery: True):
    """Returns the parcels that were refused."""
    refused = []

    def fault(delivery):
        if when(delivery):
            refused.append(delivery)
            raise error

    club.fault = fault
    return refused


def test_a_failed_send_is_repeated_in_order_with_the_same_nonce_after_a_restart(club, caplog):
    ann, bob = club.game()
    refused = failing(club, ConnectionError(), lambda delivery: delivery.to == ann.person)
    club.turn(ann, bob)
    bob.do(Signals.send, "after the report", "blue")
    assert len(bob.reports) == 2 and len(refused) == 1
    failing(club, None, lambda delivery: False)
    club.restart(seconds=5)
    club.settle()
    report, signal = [delivery for delivery in club.deliveries if delivery.to == ann.person][-2:]
    assert (report.nonce, report.message) == (refused[0].nonce, refused[0].message)
    assert report.tried_at and not refused[0].tried_at and "after" in signal.message.text
    assert not any(post.content for post in club.rows(OutboxItem)), "what is sent is not kept"


def test_one_closed_inbox_stops_nobody_and_nothing_falls_back_to_the_channel(club):
    uma = club.member("Uma")
    ann, bob = club.game(organiser=uma, umpire=True)
    failing(club, InboxClosed(), lambda delivery: delivery.to == ann.person)
    club.turn(ann, bob)
    bob.do(Signals.send, "are you there", "blue")
    club.turn(ann, bob)
    assert len(bob.reports) == 3
    assert club.public.count("cannot send Ann") == uma.heard.count("cannot send Ann") == 1
    assert "Ajax" not in club.public and "are you there" not in club.public
    assert next(m for m in club.channel if "Turn 2 has run" in m.text).mentions == (ann.person,)
    assert "Turn 2" in ann.do(Intelligence.report).text and "are you there" in ann.orders


def test_a_rate_limit_is_obeyed_and_a_late_report_does_not_eat_the_window(club):
    ann, bob = club.game()
    club.turn(ann)
    refused = failing(club, TryLater(3600))
    club.turn(bob)
    club.wait(minutes=59)
    assert len(refused) == 1
    failing(club, None, lambda delivery: False)
    club.wait(minutes=1)
    assert len(ann.reports) == len(bob.reports) == 2
    assert club.row().deadline == club.now + timedelta(hours=24)
    assert club.public.count("went out late") == 1


def test_nobody_misses_a_turn_whose_report_could_not_be_delivered(club, caplog):
    ann, bob = club.game()
    failing(club, ConnectionError(), lambda delivery: delivery.to == bob.person)
    club.turn(ann, bob)
    club.wait(hours=24)
    assert club.row().turn == 2 and "still undelivered" in ann.heard
    failing(club, None, lambda delivery: False)
    club.wait(hours=6)
    assert len(bob.reports) == 2 and club.row().deadline == club.now + timedelta(hours=24)


@pytest.mark.slow
def test_refusals_for_everyone_halt_private_messages_and_alert_the_host(club, caplog):
    players = [*club.game(("Ann", "Bob", "Cat")), *club.game(("Dan", "Eve", "Fay"))]
    for player in players:
        club.referee.orders.ready(Caller(player.person))
    refused = failing(club, InboxClosed(), lambda delivery: isinstance(delivery.to, Person))
    club.settle()
    assert len(refused) == 5 and "may be limiting this bot" in caplog.text
    assert "Turn 1" in players[-1].do(Intelligence.report).text
    failing(club, None, lambda delivery: False)
    club.wait(minutes=30)
    assert [len(player.reports) for player in players] == [2] * 6
    assert len(club.rows(Turn)) == 4


def test_a_plot_made_for_someone_else_is_never_sent(club, monkeypatch, caplog):
    ann, bob = club.game()
    reds = sketch(club.view("red"))
    monkeypatch.setattr(
        "bot.referee.worker.drawing.draw_plot", lambda view, **_: replace(reds, turn=1)
    )
    club.turn(ann, bob)
    assert len(ann.reports) == 1 and "WrongRecipient" in caplog.text


def test_a_report_goes_even_if_its_plot_cannot_be_drawn(club, monkeypatch, caplog):
    ann, bob = club.game()
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", lambda view, **_: 1 / 0)
    club.turn(ann, bob)
    assert "Turn 1" in ann.inbox[-1].text and "could not be drawn" in ann.inbox[-1].text


def test_a_missing_permission_is_named_once_and_messages_go_when_it_is_mended(club):
    ann, bob = club.game()
    failing(club, NotPermitted("Allow Attach Files."), lambda delivery: delivery.to == CHANNEL)
    club.turn(ann, bob)
    club.wait(minutes=1)
    assert ann.heard.count("Allow Attach Files") == 1 and "Allow" not in bob.heard
    failing(club, None, lambda delivery: False)
    club.wait(minutes=15)
    assert "Turn 1 has run" in club.public


@pytest.mark.slow
@pytest.mark.parametrize("how", ["found out", "channel", "server"])
def test_a_game_goes_on_without_its_channel_and_can_be_given_another(club, how):
    ann, bob = club.game()
    refused = failing(club, PlaceGone(), lambda delivery: delivery.to == CHANNEL)
    if how == "channel":
        club.referee.channels.place_gone(CHANNEL)
    elif how == "server":
        club.referee.channels.server_gone(DOOR, "server")
    club.turn(ann, bob)
    assert len(refused) == (how == "found out")
    assert len(bob.reports) == 2 and bob.heard.count("/game move") == 1
    ann.place = bob.place = home = Place(DOOR, "forum post", "server")
    with pytest.raises(Refusal, match="Only the organiser"):
        bob.do(Lobby.move)
    ann.do(Lobby.move)
    assert "turn 2 are due" in club.messages(home)[-1].text
