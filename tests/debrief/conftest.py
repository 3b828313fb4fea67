from tests.referee.conftest import club, databases, no_hidden_faults, open_club  # noqa: F401
