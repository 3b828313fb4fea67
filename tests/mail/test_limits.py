"""Keeping within a provider's limits on logins and on mail."""

import pytest
from imapclient.exceptions import LoginError

from storage.tables import OutboxItem


@pytest.fixture
def club(wired_club):
    return wired_club


@pytest.mark.slow
def test_one_login_serves_every_mail_until_the_server_drops_it(club):
    _, bob = club.mixed_game()
    for _ in range(3):
        assert bob.reply("status")
    assert club.smtp.logins == 1
    club.smtp.stop()
    club.smtp.start()
    assert bob.reply("status") and club.smtp.logins == 2


@pytest.mark.slow
def test_too_many_logins_is_waited_out_ever_more_slowly(club, caplog):
    _, bob = club.mixed_game()
    club.mail_door.courier.close()
    club.smtp.logins, club.smtp.login_reply = 0, "454 4.7.0 Too many login attempts"
    assert bob.reply("Ajax: stop") is None
    attempts = []
    for _ in range(8):
        club.wait(minutes=1)
        attempts.append(club.smtp.logins)
    assert attempts == [2, 2, 3, 3, 3, 3, 4, 4]
    assert caplog.text.count("is limiting this account") == 1 and "PASSWORD" not in caplog.text
    club.smtp.login_reply = None
    club.wait(minutes=8)
    assert "Ajax: stop" in bob.inbox[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stage", "reply"),
    [
        ("data", "550 5.4.5 Daily user sending limit exceeded."),
        ("data", "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"),
        ("recipient", "550 5.7.1 Sending quota reached"),
    ],
)
def test_a_daily_limit_keeps_the_mail_and_blames_nobody(club, caplog, stage, reply):
    _, bob = club.mixed_game()
    if stage == "data":
        club.smtp.replies = {b"Ajax": reply}
    else:
        club.smtp.unknown, club.smtp.unknown_reply = {bob.address}, reply
    before = len(bob.inbox)
    bob.reply("Ajax: stop")
    club.wait(minutes=59)
    assert len(bob.inbox) == before and "for the day" in caplog.text
    club.wait(hours=2)
    club.smtp.unknown.clear()
    club.wait(hours=1)
    assert "Ajax: stop" in bob.inbox[before] and "refused" not in club.public + caplog.text
    assert not any(item.attempts for item in club.rows(OutboxItem))


def test_a_server_that_takes_no_passwords_points_to_the_sign_in(club, caplog):
    _, bob = club.mixed_game()
    club.mail_door.courier.close()
    club.smtp.login_reply = "535 5.7.139 Authentication unsuccessful, basic authentication is off"
    bob.reply("status")
    assert "flagplot setup --mail" in caplog.text


def test_a_busy_imap_server_is_left_alone_ever_longer(club, monkeypatch, caplog):
    def busy(*_):
        raise LoginError("[UNAVAILABLE] Temporary authentication failure.")

    club.mail_door.mailbox.close()
    monkeypatch.setattr("imapclient.IMAPClient.login", busy)
    pauses = []
    for _ in range(3):
        club.poll()
        pauses.append(club.mail_door.pause_s)
    assert pauses == [60, 120, 240] and "PASSWORD" not in caplog.text
    monkeypatch.undo()
    club.poll()
    assert club.mail_door.pause_s == club.settings.mail_poll_seconds
