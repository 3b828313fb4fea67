from dataclasses import replace
from datetime import timedelta

import pytest

from bot.referee import File, Refusal
from bot.referee.lobby.seats import Seats
from bot.referee.lobby.spectators import Spectators
from bot.referee.orders.submit import Orders
from bot.referee.reports.intelligence import Intelligence
from storage.tables import Submission


def in_force(club, side):
    return [standing.order.text for standing in club.view(side).desk.standing]


def test_the_engine_runs_the_stored_orders_that_the_receipt_showed(club, monkeypatch):
    ann, bob, cat = club.game(("Ann", "Bob", "Cat"))
    receipt = ann.write("L’Audacieux:\u00a0goto 0330\nAjx: stop\nready")
    assert "L'Audacieux: go to hex 0330" in receipt.in_full
    assert "Did you mean Ajax?" in receipt.text and "not marked ready" in receipt.text
    assert receipt.files[0].data.startswith(b"preview blue")
    club.restart()
    monkeypatch.setattr("game.core.match.Match.read_orders", lambda *_: pytest.fail("Read again"))
    ann.press(receipt, "Ready")
    club.turn(bob, cat)
    assert in_force(club, "blue") == ["go to hex 0330"]
    with pytest.raises(Refusal, match="earlier turn"):
        ann.press(receipt, "Ready")


def test_saved_orders_run_on_time_with_no_reminder_and_no_strike(club):
    ann, bob = club.game(absence="wait")
    ann.write("Ajax: goto 0430")
    bob.write("ready")
    club.wait(hours=23)
    assert club.row().turn == 1
    club.wait(hours=1)
    assert in_force(club, "blue") == ["go to hex 0430"]
    assert "nothing from you" not in ann.heard


def test_the_last_ready_can_be_taken_back_and_tells_nothing_of_the_enemy(open_club):
    club = open_club(take_back_seconds=60)
    ann, bob = club.game()
    first, last = ann.do(Orders.ready), bob.do(Orders.ready)
    assert first == last
    club.wait(seconds=59)
    bob.press(last, "Not ready")
    club.wait(minutes=5)
    bob.do(Orders.ready)
    club.wait(seconds=59)
    assert "not ready now" in bob.write("unready").text
    bob.write("ready")
    ann.write("Ajax: stop")  # any change clears Ready
    club.wait(minutes=5)
    assert club.row().turn == 1
    ann.do(Orders.ready)
    club.wait(seconds=60)
    assert club.row().turn == 2


def test_undo_withdraws_the_last_message_and_numbers_are_not_used_again(club):
    ann, _ = club.game()
    ann.write("Ajax: goto 0430")
    ann.write("Ajax: goto 0120")
    assert "go to hex 0120" in ann.write("undo").text
    assert "(3) Ajax: radar on" in ann.write("Ajax: radar on").in_full
    listed = ann.write("orders").text
    assert "0430" in listed and "0120" not in listed


def test_editing_a_dm_replaces_its_orders_until_the_turn_runs(club):
    ann, bob = club.game()
    dm = ann.dm("Ajax: goto 0430\nsignal red: good luck")
    ann.deliver(dm)
    assert ann.deliver(dm) is None, "a DM read twice is answered once"

    def edit(text):
        club.wait(minutes=1)
        return ann.deliver(replace(dm, text=text, edited_at=club.now))

    assert "replaces" in edit("L'Aud: goto 0330\nsignal red: good luck").text
    assert bob.heard.count("good luck") == 1
    club.turn(ann, bob)
    assert "editing it changes nothing" in edit("Ajax: stop").text
    assert in_force(club, "blue") == ["go to hex 0330"]


def test_orders_that_crossed_with_a_report_are_asked_about(club):
    ann, bob = club.game()
    late = [ann.dm("Ajax: goto 0430"), ann.dm("Ajax: radar on")]
    opened_form_at = club.now
    club.wait(hours=24)
    keep, drop = map(ann.deliver, late)
    assert "have not taken it" in keep.text and not club.rows(Submission)
    with pytest.raises(Refusal, match="dealt with"):
        bob.press(keep, "Use")
    club.restart()
    assert "go to hex 0430" in ann.press(keep, "Use for turn 2").text
    ann.press(drop, "Discard")
    for question in (keep, drop):
        with pytest.raises(Refusal, match="dealt with"):
            ann.press(question, "Use")
    question = bob.do(Orders.submit, "Boyky: stop", begun_at=opened_form_at)
    assert "Boyky" in bob.press(question, "Use").text
    assert len(club.rows(Submission)) == 2


@pytest.mark.slow
def test_a_dm_for_one_of_two_games_is_asked_about_once(club):
    ann, _ = club.game(name="first")
    club.game(("Ann", "Cat"), name="second")
    question = ann.write("Ajax: goto 0430")
    assert [button.label for button in question.buttons] == ["first", "second"]
    assert "go to hex 0430" in ann.press(question, "second").text
    club.restart()
    assert ann.write("Ajax: radar on").text.startswith("**second**")
    ann.write("game first\nAjax: stop")
    assert [sent.game_id for sent in club.rows(Submission)] == [2, 2, 1]

    ann.do(Seats.resign, game="first", sure=True)
    ann.do(Spectators.stop, game="first")
    assert "Which game" in ann.write("Ajax: goto 0101").text, "it was meant for the one that ended"


@pytest.mark.slow
def test_attachments_in_any_encoding_and_those_that_are_not_orders(club):
    ann, _ = club.game()
    sheet = File("orders.txt", "L’Audacieux: goto 0330\r\n".encode("utf-16"))
    assert "go to hex 0330" in ann.write("", files=(sheet,)).text
    for file, cause in [
        (File("map.png", b"\x89PNG\x00\x01"), "map.png is not plain text"),
        (File("big.txt", b"", too_large=True), "over 200 kB"),
        (File("empty.txt", b" \n"), None),
    ]:
        answer = ann.write("Ajax: stop" if cause else "", files=(file,))
        assert (cause or "no orders") in answer.text
    assert len(club.rows(Submission)) == 1


def test_a_long_receipt_keeps_its_deadline_and_attaches_the_rest(club):
    ann, _ = club.game()
    receipt = ann.write(
        "\n".join(f"mark Point{chr(97 + n // 26)}{chr(97 + n % 26)} 0101" for n in range(90))
    )
    assert len(receipt.text) <= 1900 and "due" in receipt.text.splitlines()[-1]
    assert "Pointdl" in receipt.in_full


@pytest.mark.slow
def test_a_dm_can_ask_instead_of_ordering(club):
    ann, _ = club.game()
    deadline = club.row().deadline
    for words, answer in [
        ("Help", "Ajax: goto"),
        ("help goto", "Sail to a hex"),
        ("/status", "sent nothing"),
        ("resend 0", "Own force"),
        ("report 7", "from turn 0 to turn 0"),
        ("briefing", "bluebell"),
        ("games", "Blue commander"),
        ("extend 2h", "extended the deadline"),
    ]:
        assert answer in ann.write(words).in_full
    assert ann.write("plot").files[0].data.startswith(b"plot blue")
    assert club.row().deadline == deadline + timedelta(hours=2)
    assert "/tutorial" in club.member("Eve").write("hello").text


def test_measuring_and_suggestions_know_this_turns_marks(club):
    ann, _ = club.game()
    ann.write("mark Alpha 0408")
    assert "4 hexes" in ann.do(Intelligence.measure, "Ajax", "Alpha").text
    assert [choice.value for choice in ann.do(Intelligence.name_choices, "al")] == ["Alpha"]
    assert ann.do(Intelligence.plot, 2.0, "Alpha").files
    with pytest.raises(Refusal, match="Zoom"):
        ann.do(Intelligence.plot, float("nan"))


def test_a_fault_gives_a_private_reference_and_logs_no_orders(club, monkeypatch, caplog):
    ann, _ = club.game()
    public = club.public

    def fail(view, sheet):
        raise ValueError(sheet.orders)

    monkeypatch.setattr("bot.referee.orders.intake.write_receipt", fail)
    answer = ann.write("Ajax: goto 0430")
    assert answer.text.split("`")[1] in caplog.text
    assert "Ajax" not in caplog.text and "0430" not in caplog.text
    assert club.public == public and not club.rows(Submission)
