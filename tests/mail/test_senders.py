"""Mail that has a seat's key but comes from another address."""

import re
from datetime import timedelta, timezone
from hashlib import sha256

import pytest

from bot.referee.email.invitations import Invitations
from storage.mail import HeldMail, Invitation
from storage.tables import Row, Submission


def code_in(question):
    return re.search(r"`allow (\w+)`", question.text)[1]


def everything(club):
    with club.referee.backend.database.read() as session:
        tables = [t for t in Row.metadata.sorted_tables if t.name not in ("heldmail", "mailout")]
        return [session.exec(t.select()).all() for t in tables if t.name != "post"]


def test_a_new_address_learns_and_changes_nothing(club):
    ann, bob = club.mixed_game()
    eve, report = club.correspondent("Eve"), bob.reports[0]
    before, heard, mails = everything(club), ann.heard, len(bob.inbox)
    abroad = club.now.astimezone(timezone(timedelta(hours=9)))
    for text in ("Ajax: stop\nready", "signal red: hi", "resend", "resign", "new key", "extend 9h"):
        eve.reply(text, report, Date=abroad, Reply_To=eve.address)
    [question] = bob.inbox[mails:]
    assert "came from “eve@home.test”" in question and "Ajax: stop" in question
    guess = {"In_Reply_To": f"<fp-{report.key}-{question.number}.a@club.test>"}
    for text in ("allow", "yes", "allow aaaaaaaa"):
        eve.reply(text, report, **guess)
    assert (everything(club), ann.heard, eve.inbox) == (before, heard, [])


@pytest.mark.slow
@pytest.mark.parametrize("how", ["button", "word", "code from the new address"])
def test_all_that_waited_is_taken_in_order_once_it_is_allowed(club, how):
    _, bob = club.mixed_game()
    work, report = club.correspondent("Work"), bob.reports[0]
    first = work.draft("Ajax: speed 1", report)
    first.add_attachment("L’Audacieux: goto 0330", filename="more.txt")
    work.send(first)
    work.send(first)
    work.reply("Ajax: speed 2", report)
    question = bob.inbox[-1]
    club.restart()
    if how == "button":
        bob.tap(question, "Allow")
    elif how == "word":
        bob.reply("Allow\n\nBob Example\nTel. 555 0100", question)
    else:
        work.reply(f"allow {code_in(question)}", question)
    assert len(club.rows(Submission)) == 2 and not club.rows(HeldMail)
    orders = bob.reply("orders")
    assert "make 2 kt" in orders and "go to hex 0330" in orders
    work.reply("Ajax: dive", report)
    assert "Ajax: dive" in bob.inbox[-1] and not work.inbox
    assert "Nothing is waiting" in bob.tap(question, "Allow")

    changed = bob.reply("new key")
    work.reply("Ajax: stop", changed)
    assert "Is this you?" in bob.inbox[-1]


def test_refusing_discards_it_and_ends_the_key(club):
    _, bob = club.mixed_game()
    eve, report = club.correspondent("Eve"), bob.reports[0]
    eve.reply("Ajax: stop", report)
    answer = bob.tap(bob.inbox[-1], "Refuse")
    assert answer.key != report.key and not club.rows(HeldMail)
    eve.reply("Ajax: stop", report)
    assert bob.inbox[-1] is answer and not club.rows(Submission)


@pytest.mark.slow
def test_orders_allowed_after_their_turn_are_queried_and_not_lost(club):
    _, bob = club.mixed_game()
    club.correspondent("Work").reply("Ajax: goto 0430", bob.reports[0])
    question = bob.inbox[-1]
    club.wait(hours=25)
    bob.tap(question, "Allow")
    assert "I have not taken" in bob.inbox[-1] and not club.rows(Submission)
    assert "go to hex 0430" in bob.reply("use")


@pytest.mark.slow
def test_an_invitation_accepted_from_another_address_waits_too(club):
    ann, bob, work = club.lobby(), club.correspondent("Bob"), club.correspondent("Work")
    ann.do(Invitations.invite, bob.address)
    work.reply("accept", bob.inbox[-1])
    assert club.row().phase == "lobby"
    work.tap(bob.inbox[-1], "Allow")
    assert club.row().phase == "running" and bob.reports and not work.inbox


@pytest.mark.parametrize(
    "headers",
    [
        {"From": '"bob@home.test" <eve@home.test>'},
        {"From": "Bob Example <eve@home.test>", "Sender": "bob@home.test"},
        {"From": None},
        {"Authentication_Results": "mx.club.test; spf=softfail; dmarc=fail (p=NONE)"},
    ],
)
def test_mail_that_only_looks_like_the_players_own_waits(club, headers):
    _, bob = club.mixed_game()
    assert "Is this you?" in bob.reply("Ajax: stop", **headers) and not club.rows(Submission)


@pytest.mark.slow
def test_the_players_own_address_counts_however_it_is_written(club):
    _, bob = club.mixed_game()
    for sender in ("BOB@Home.Test", '"Müller, Bob" <bob@home.test>', "bob@home.test (Bob)"):
        assert "Orders for turn 1" in bob.reply("Ajax: stop", From=sender)


def test_an_address_that_played_in_a_stored_game_goes_on_playing(club):
    _, bob = club.mixed_game()
    work = club.correspondent("Work")
    with club.referee.backend.database.write() as session:
        mark = sha256(f"{bob.inbox[-1].key} {work.address}".encode()).hexdigest()[:16]
        session.get_one(Invitation, club.rows(Invitation)[0].id).senders = [mark]
    work.reply("Ajax: stop", bob.inbox[-1])
    assert len(club.rows(Submission)) == 1


@pytest.mark.slow
def test_questions_are_repeated_but_cannot_flood_the_player(club, monkeypatch):
    monkeypatch.setattr("bot.referee.email.senders.QUESTIONS_A_DAY", 3)
    _, bob = club.mixed_game()
    eve, report = club.correspondent("Eve"), bob.reports[0]
    eve.reply("status", report)
    club.now += timedelta(hours=2)
    eve.reply("status", report)
    assert "1 more from there" in bob.inbox[-1]
    for n in range(4):
        eve.reply("status", report, From=f"eve{n}@home.test")
    assert sum("Is this you?" in mail for mail in bob.inbox) == 3
    assert len(club.rows(HeldMail)) == 6
    bob.tap(bob.reply("forget me"), "Forget me")
    assert not club.rows(HeldMail)


def test_a_mail_too_long_to_take_is_not_kept_whole(club, monkeypatch):
    monkeypatch.setattr("bot.referee.email.senders.MAX_UPLOAD_BYTES", 5)
    _, bob = club.mixed_game()
    club.correspondent("Work").reply("Ajax: stop", bob.reports[0])
    bob.reply("allow")
    assert "too much text" in bob.inbox[-1] and not club.rows(Submission)
