"""Orders and commands in replies."""

from datetime import timedelta, timezone

import pytest

from bot.referee.lobby.teams import Teams
from bot.referee.reports.reference import Reference
from bot.referee.store.text_commands import TextCommand
from storage.tables import Submission


def next_turn(club, ann, bob):
    club.now += timedelta(hours=1)
    ann.write("ready")
    bob.reply("ready")
    return bob.reports[-1]


def test_a_reply_gets_the_receipt_that_discord_would(club):
    ann, bob = club.mixed_game()
    text = "all: speed 12\nAjx: stop"
    by_mail = bob.reply(text)
    eve = club.member("Eve")
    club.game(("Eve", "Fay"), name="twin")
    by_discord = eve.write(text).in_full.replace("twin", "three-flags")
    assert "Did you mean Ajax?" in by_discord and by_discord in by_mail
    assert "make 12 kt" not in ann.heard


@pytest.mark.slow
def test_reports_are_threaded_numbered_and_in_the_readers_time(club):
    ann, bob = club.mixed_game()
    assert "due Tue 02 Mar 2027 19:00 UTC" in bob.reports[0]
    local = club.now.astimezone(timezone(timedelta(hours=-5)))
    assert "due Tue 02 Mar 2027 14:00 UTC-05:00" in bob.reply("status", Date=local)
    assert "timezone Australia/Sydney" in bob.reply("timezone Sydny")
    bob.reply("Time zone Sydney")
    report = next_turn(club, ann, bob)
    assert "due Wed 03 Mar 2027 07:00 AEDT" in report and "07:00 AEDT" in report.html
    [plot] = report.parts("image/png")
    assert report.plot.startswith(b"plot blue")
    assert f'src="cid:{plot["Content-ID"][1:-1]}"' in report.html
    assert [mail.number for mail in bob.inbox] == list(range(1, len(bob.inbox) + 1))
    assert len({(mail.mail["Subject"], mail.mail["References"]) for mail in bob.inbox}) == 1


@pytest.mark.slow
def test_commands(club):
    ann, bob = club.mixed_game()
    deadline = club.row().deadline
    bob.reply("extend 2h")
    assert club.row().deadline == deadline + timedelta(hours=2)
    helped = bob.reply("help")
    assert "Ajax: goto" in helped and "`resend 4`" in helped
    for asked, found in (("rule radar", Reference.rule), ("odds", Reference.odds)):
        answer = ann.do(found, *asked.split()[1:]).in_full
        assert answer.splitlines()[0].replace("`/", "`") in bob.reply(asked)
    assert "Only the organiser" in bob.reply("/game pause")
    assert "no orders" in bob.reply("")
    bob.reply("signal red: <b>strike</b> your colours")
    assert "<b>strike</b> your colours" in ann.heard
    ann.write("signal blue: <img src=x> **never** [a](http://b.test)")
    assert "&lt;img src=x&gt; **never** [a](http://b.test)" in bob.inbox[-1].html
    assert "It is final" in bob.reply("resign") and "resigned" not in club.public
    bob.reply("resign")
    assert "Blue: resigned" in club.status.text


def test_a_rulesets_verb_wins_over_a_command_of_the_same_name(club, monkeypatch):
    _, bob = club.mixed_game()
    command = TextCommand("all stop", Teams.roster, in_game=False)
    monkeypatch.setattr("bot.referee.store.text_commands.COMMANDS", [command])
    assert "Ajax: stop" in bob.reply("all stop") and "every unit not given" in bob.reply(
        "/all stop"
    )


def test_a_long_message_comes_whole_and_not_as_an_attachment(club):
    _, bob = club.mixed_game()
    receipt = bob.reply("\n".join(f"mark Point{n} 04{n % 20 + 10}" for n in range(60)))
    assert "Point59" in receipt and "Point59" in receipt.html and "are due" in receipt
    assert "attached" not in receipt and len(receipt.parts("text/plain")) == 1


def test_no_signature_key_or_order_reaches_the_enemy(club):
    ann, bob = club.mixed_game()
    key = bob.inbox[-1].key
    words = ["Ajax: goto 0430", 'signal red: "I offer terms', "", "Sent from my iPhone"]
    mail = bob.draft("\n".join(words))
    mail.add_alternative("".join(f"<div>{line}<br></div>" for line in words), subtype="html")
    receipt = bob.send(mail)
    assert "Signal not sent" in receipt and "I offer terms" in receipt
    assert receipt.text.count("go to hex 0430") == 1 and len(club.rows(Submission)) == 1
    assert "terms" not in ann.heard

    bob.reply(f"signal red: see [fp-{key}-3] or {key.upper()}\nAjax: dive\nSent from my iPhone")
    assert ann.inbox[-1].in_full.endswith("to Red: see [(key)] or (key)")


def test_orders_in_an_attachment_or_under_a_signature(club):
    _, bob = club.mixed_game()
    mail = bob.draft("Cheers\nBob\nAjax: dive")
    mail.add_attachment("L’Audacieux: goto 0330", charset="cp1252", filename="orders.txt")
    mail.add_attachment(b"PK", "application", "zip", filename="more.zip")
    receipt = bob.send(mail)
    assert "L'Audacieux: go to hex 0330" in receipt
    assert "did not take “Ajax: dive”" in receipt and "did not read the attachment" in receipt


def test_a_duplicate_is_taken_and_answered_once(club):
    _, bob = club.mixed_game()
    orders = bob.draft("Ajax: stop")
    assert bob.send(orders) and not bob.send(orders)
    club.restart()
    assert not bob.send(orders) and len(club.rows(Submission)) == 1


def test_mail_out_of_order_never_overwrites_later_orders(club):
    _, bob = club.mixed_game()
    mails = []
    for speed in (1, 3):
        club.now += timedelta(minutes=1)
        mails.append(bob.draft(f"Ajax: speed {speed}"))
    assert "make 3 kt" in bob.send(mails[1])
    assert "written before orders of yours" in bob.send(mails[0])
    assert "Discarded" in bob.reply("discard")
    assert "make 3 kt" in bob.reply("orders")


@pytest.mark.slow
def test_orders_for_an_earlier_turn_are_held_and_queried(club):
    ann, bob = club.mixed_game()
    old = bob.reports[0]
    no_thread = {"In_Reply_To": None, "References": None}
    late = bob.fresh("Ajax: dive", old.subject)
    next_turn(club, ann, bob)
    assert "I have not taken" in bob.send(late)
    assert "I have not taken" in bob.tap(old, "Ready")
    assert "I have not taken" in bob.reply("Ajax: stop", old, **no_thread)
    assert "Turn 1" in bob.reply("resend", old)
    asked = bob.reply("Ajax: goto 0430", old)
    assert not club.rows(Submission)
    assert "go to hex 0430" in bob.tap(asked, "Use for turn 2")
    next_turn(club, ann, bob)
    assert "earlier turn" in bob.reply("use", asked)


def test_a_slow_clock_holds_nothing_up(club):
    ann, bob = club.mixed_game()
    report = next_turn(club, ann, bob)
    club.now += timedelta(minutes=1)
    assert "Orders for turn 2\n" in bob.reply(
        "Ajax: dive", report, Date=club.now - timedelta(days=1)
    )


@pytest.mark.slow
def test_robots_get_no_answer_and_one_in_disguise_is_cut_off(club, monkeypatch):
    _, bob = club.mixed_game()
    assert bob.reply("ready", Auto_Submitted="auto-replied") is None
    assert bob.reply("ready", From="MAILER-DAEMON@home.test", Return_Path="<>") is None
    before = len(bob.inbox)
    bob.post(bob.inbox[-1].raw)
    assert len(bob.inbox) == before

    monkeypatch.setattr("bot.referee.email.threads.ANSWERS_A_DAY", 4)
    answers = [bob.reply(f"Ticket {n} is open") for n in range(5)]
    assert "my last answer" in answers[2] and answers[3:] == [None, None]
    assert bob.reply("Ajax: stop") is None and len(club.rows(Submission)) == 1
    club.wait(hours=25)
    assert "Ajax: dive" in bob.reply("Ajax: dive")
