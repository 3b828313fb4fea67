"""Mail that comes back. The samples are made up, in the shapes that common servers give them."""

import pytest

from bot.referee.email.invitations import Invitations
from storage.tables import Submission

HEAD = "Return-Path: <>\nFrom: MAILER-DAEMON@home.test\nSubject: {}\nMessage-ID: <1@home.test>\n"
STANDARD = """\
Content-Type: multipart/report; report-type=delivery-status; boundary=B

--B

Your message could not be delivered.
--B
Content-Type: message/delivery-status

Reporting-MTA: dns; home.test

Final-Recipient: rfc822; bob@home.test
Action: {action}
Status: 5.1.1

--B
Content-Type: {kind}

{returned}
--B--
"""
EXIM = """\
X-Failed-Recipients: bob@home.test

A message that you sent could not be delivered to one or more of its recipients.

------ This is a copy of the message, including all the headers. ------

{returned}
"""
QMAIL = """
Hi. This is the qmail-send program at home.test.
I'm afraid I wasn't able to deliver your message to the following addresses.

<bob@home.test>:
Sorry, no mailbox here by that name. (#5.1.1)

--- Below this line is a copy of the message.

{returned}
"""


def bounce(mail, form=STANDARD, action="failed", kind="message/rfc822"):
    returned = mail.raw.decode().replace("\r\n", "\n")
    if kind == "text/rfc822-headers":
        returned = returned.partition("\n\n")[0]
    body = form.format(returned=returned, action=action, kind=kind)
    return (HEAD.format("failure notice") + body).encode()


@pytest.mark.parametrize(
    "shape",
    [{}, {"kind": "text/rfc822-headers"}, {"form": EXIM}, {"form": QMAIL}],
    ids=["whole", "headers", "exim", "qmail"],
)
def test_the_organiser_is_told_once_and_sees_nothing_of_the_mail(club, shape):
    ann, bob = club.mixed_game()
    before = len(bob.inbox)
    for mail in bob.inbox[-2:]:
        bob.post(bounce(mail, **shape))
    assert ann.heard.count("Mail to Bob Example came back") == 1 and len(bob.inbox) == before
    for secret in (bob.address, bob.inbox[-1].key, "bluebell"):
        assert secret not in ann.heard + club.public
    assert "comes back" in ann.do(Invitations.listed).text and not club.rows(Submission)
    bob.reply("status")
    assert "comes back" not in ann.do(Invitations.listed).text


def test_a_delay_a_receipt_or_an_absence_is_no_bounce(club):
    ann, bob = club.mixed_game()
    for action in ("delayed", "delivered"):
        bob.post(bounce(bob.inbox[-1], action=action))
    bob.reply("I am away until Monday.", Auto_Submitted="auto-replied")
    assert "came back" not in ann.heard + club.public


@pytest.mark.slow
def test_an_invitation_that_comes_back_through_the_mailbox(wired_club):
    ann, bob = wired_club.lobby(), wired_club.correspondent("Bob")
    ann.do(Invitations.invite, bob.address)
    bob.post(bounce(bob.inbox[-1]))
    assert "invitation by mail for Blue came back" in ann.heard


@pytest.mark.slow
def test_an_invitation_that_the_server_refuses(wired_club, caplog):
    ann = wired_club.lobby()
    wired_club.smtp.unknown.add("bob@home.test")
    ann.do(Invitations.invite, "bob@home.test")
    wired_club.wait(hours=2)
    assert "invitation by mail for Blue came back" in ann.heard
    assert "came back" in caplog.text and "bob@" not in caplog.text
