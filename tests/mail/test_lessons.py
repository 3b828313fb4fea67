"""A lesson's lines, copied out of the mail that is being answered."""

import pytest

from bot.referee import Caller, NewGame
from bot.referee.email.invitations import Invitations
from tests.referee.club import CHANNEL, SEED


@pytest.mark.slow
def test_a_lesson_s_lines_are_taken_when_pasted_above_their_own_quotation(club):
    ann, bob = club.member("Ann"), club.correspondent("Bob")
    club.referee.lobby.open(
        Caller(ann.person, CHANNEL), NewGame("harpoon/tutorial", side="red"), SEED
    )
    ann.do(Invitations.invite, bob.address, game=club.row().name)
    bob.reply("accept")
    report = bob.reports[-1]
    lines = [line for line in report.text.splitlines() if line.startswith(("Gannet:", "Seahawk:"))]
    assert len(lines) == 2 and "```" not in report.text and "\\" not in report.text
    receipt = bob.reply("\n".join(lines), to=report)
    assert "✗" not in receipt and "25 kt" in receipt and "60 nm ahead of Gannet" in receipt
