import pytest

from tests.cli.test_commands import flagplot  # noqa: F401


@pytest.mark.slow
def test_forces_are_chosen_at_the_command_line(flagplot):  # noqa: F811
    flagplot("new sbg/picked-squadrons --name one --computer red")
    assert "Your list" in flagplot("report one blue")
    assert "Buy Bowen" in flagplot("orders one blue -", typed=b"a Knox in Main Body")
    assert "buy " in flagplot("suggest one blue")
    flagplot("advance one")
    assert "You chose Bowen" in flagplot("report one blue")
