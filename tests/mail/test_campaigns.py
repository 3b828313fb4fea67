"""A seat by mail lasts for a whole campaign."""

import pytest

from bot.referee import File, NewGame
from bot.referee.campaigns import Campaigns
from bot.referee.email.invitations import Invitations
from tests.campaigns.conftest import no_animation  # noqa: F401
from tests.campaigns.sample import TEXT


@pytest.mark.slow
def test_one_key_plays_every_battle_and_gets_the_history(club):
    ann, bob = club.member("Ann"), club.correspondent("Bob")
    ann.do(Campaigns.open, NewGame("", side="red"), File("s.toml", TEXT.encode()), "seed")
    ann.do(Invitations.invite, bob.address)
    assert "naval campaign" in bob.inbox[0]
    bob.reply("accept")
    assert "Held back" in bob.reply("hold Thach\nready")
    club.turn(ann)
    first = bob.inbox[-1]
    assert club.row().phase == "running"
    assert "part 1" in first.subject and "Thach" not in ann.heard + club.public
    bob.reply("ready")
    club.turn(ann)
    assert "part 1" in bob.reports[-1].subject and "part 2" in bob.inbox[-1].subject
    assert "Lost: nothing" in bob.reply("campaign log")
    bob.reply("send Thach\nready")
    club.turn(ann)
    assert club.row().phase == "running" and bob.inbox[-1].key == first.key
    assert "I have not taken" in bob.reply("Thach: speed 5", to=first)
    while club.row().phase != "over":
        bob.reply("ready")
        club.turn(ann)
    assert any(part.get_filename() == "history.html" for part in bob.inbox[-1].mail.walk())


@pytest.mark.slow
def test_the_host_opens_a_campaign_by_mail(club):
    bob = club.correspondent("Bob")
    club.referee.campaigns.open_by_mail(NewGame("sbg/aegean-week"), None, [("blue", bob.address)])
    club.settle()
    bob.reply("accept")
    assert "Taylor" in bob.reply("status")
    bob.reply("ready")
    club.wait(minutes=5)
    assert club.row().phase == "running"
