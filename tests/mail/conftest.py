import pytest

from tests.mail.club import MailClub, WiredClub
from tests.mail.servers import Dovecot, Smtp
from tests.referee.conftest import databases, no_hidden_faults, open_club  # noqa: F401


@pytest.fixture(scope="session")
def dovecot():
    server = Dovecot()
    yield server
    server.close()


@pytest.fixture
def smtp(dovecot):
    dovecot.start()  # a failed test may have left it down
    server = Smtp(dovecot)
    yield server
    server.stop()


@pytest.fixture
def club(open_club, monkeypatch):  # noqa: F811
    monkeypatch.setattr("tests.referee.conftest.Club", MailClub)
    return open_club()


@pytest.fixture
def wired_club(smtp, open_club, monkeypatch):  # noqa: F811
    monkeypatch.setattr("tests.referee.conftest.Club", WiredClub)
    return open_club(smtp=smtp)
