"""Signatures and history that nothing marks, told from orders by what the referee knows."""

import pytest

from storage.tables import Seat, Submission

SIGNATURES = [
    "Blue Commander\nTel. 555 0100",
    "Bob",
    "B.",
    "07700 900123",
    "Cdr R. Example RN (ret'd)\nLate of HMS Ajax\nFollow me at https://blog.test/bob",
    "Ajax Software Ltd\nUnit 4, Dock Road\n+44 20 7946 0000",
    "Bob Example\nFire at will!",
    "This email has been checked for viruses by Example antivirus software.\nwww.av.test",
    "Virus-free.www.av.test <https://www.av.test/?utm_medium=email>",
    "Diese E-Mail wurde von Beispiel-Antivirus auf Viren geprüft.",
    "Bob\n\nCONFIDENTIAL: if you are not the intended recipient, stop reading at once.",
    "Ystävällisin terveisin\nRoope",
    "С уважением,\nБорис",
    "1st Lt. R. Jones",
    "Wysłane z telefonu Galaxy S21",
    "“Damn the torpedoes, full speed ahead!”",
    "よろしくお願いします。",
]


def is_ready(club):
    return any(seat.ready for seat in club.rows(Seat))


@pytest.mark.slow
def test_no_signature_blocks_ready_or_a_command(club):
    _, bob = club.mixed_game()
    for signature, gap in zip(SIGNATURES, ["\n\n", "\n\n", "\n"] * 9, strict=False):
        assert "You are ready" in bob.reply(f"Ajax: speed 12\nready{gap}{signature}"), signature
        assert "Times are now in" in bob.reply(f"timezone London{gap}{signature}"), signature
    assert "fire" not in bob.reply("orders").text.lower()


def test_a_footer_under_the_quote_or_a_signature_over_it(club):
    _, bob = club.mixed_game()
    quote = "> Flagplot mail 4\n> Ajax: stop"
    subject = bob.inbox[-1].subject
    for text in (f"ready\n\n{quote}\n\n{SIGNATURES[7]}", f"{SIGNATURES[0]}\n\n{quote}\n\nready"):
        assert "You are ready" in bob.send(bob.fresh(text, subject))


def test_a_signature_is_named_once_and_then_known(club):
    _, bob = club.mixed_game()
    assert "signature, and did not read it: “The Old Man" in bob.reply("Ajax: stop\n\nThe Old Man")
    again = bob.reply("Ajax: dive\nThe Old Man\nready")
    assert "You are ready" in again and "Old Man" not in again


def test_a_signature_that_speaks_of_ships_is_known_from_its_second_mail(club):
    _, bob = club.mixed_game()
    assert "1 line refused" in bob.reply("Ajax: stop\nready\n\nLate of HMS Ajax")
    assert "You are ready" in bob.reply("ready\n\nLate of HMS Ajax")


@pytest.mark.slow
def test_a_mistyped_last_order_is_no_signature(club):
    _, bob = club.mixed_game()
    for slip in ("Ajx: stop", "spede 12", "Ajax goto 9999", "and have Ajax head north", "12 knots"):
        for _ in range(2):
            receipt = bob.reply(f"Ajax: dive\nready\n\n{slip}\n\nBob Example\nTel. 555 0100")
            assert "not marked ready" in receipt and not is_ready(club), slip


@pytest.mark.slow
def test_an_order_typed_again_is_taken_again(club):
    _, bob = club.mixed_game()
    for text in ("Ajax: speed 1", "Ajax: speed 2", "L'Audacieux: stop\n\nAjax: speed 1"):
        bob.reply(text)
    listed = bob.reply("orders")
    assert "make 1 kt" in listed
    assert "Ajax: go to hex 0430" in bob.reply("Ajax: goto 0430")
    bob.reply("Ajax: go to hex 0430")  # copied from the receipt that it answers
    assert len(club.rows(Submission)) == 5


@pytest.mark.slow
def test_the_players_own_mail_quoted_with_no_mark_is_not_obeyed(club):
    _, bob = club.mixed_game()
    first = bob.draft("Ajax: speed 1")
    bob.send(first)
    follow_up = {"In_Reply_To": first["Message-ID"]}
    receipt = bob.reply("Ajax: speed 2\n\nAjax: speed 1", **follow_up)
    assert "did not take “Ajax: speed 1”" in receipt and "make 2 kt" in bob.reply("orders")
    assert "make 1 kt" in bob.reply("Ajax: speed 1", **follow_up)


def test_the_referees_mail_quoted_with_no_mark_and_no_first_line_is_not_obeyed(club):
    _, bob = club.mixed_game()
    receipt = bob.reply("Ajax: speed 1")
    body = receipt.text.split("\n\n", 1)[1].split("Reply with your orders")[0]
    assert "Ajax: make 1 kt" in body
    assert "You are ready" in bob.reply(f"Ajax: speed 2\nready\n\n{body}", receipt)
    assert "make 2 kt" in bob.reply("orders")


def test_orders_among_or_under_history_with_no_marks(club):
    _, bob = club.mixed_game()
    report = bob.reports[0]
    assert report.text.partition("\n")[0].endswith("Reply above this line.")
    history = f"From: Flagplot\nSent: 1 March 2027 19:00\n\n{report.text}"

    def send(text):
        return bob.send(bob.fresh(text, report.subject, In_Reply_To=report.mail["Message-ID"]))

    assert "did not take" not in send(f"Ajax: stop\n\n{history}")
    assert "go to hex 0430" in send(f"{history}\nAjax: goto 0430")
    among = history.replace("Reply with your", "Ajax: speed 7\nReply with your")
    assert "did not take “Ajax: speed 7”" in send(among)


def test_a_spoken_order_is_questioned_and_answered_by_number_above_a_signature(club):
    _, bob = club.mixed_game()
    assert "Answer with the number" in bob.reply("Ajax: speed 8, speed 12\n\nRegards,\nBob")
    assert "make 12 kt" in bob.reply("2\n\nRegards,\nBob")
