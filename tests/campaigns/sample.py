"""A campaign of one-turn battles whose sides start out of each other's sight."""

from pathlib import Path

from bot.referee import File, NewGame
from bot.referee.campaigns import Campaigns
from bot.referee.lobby.joining import Lobby
from game.core.campaign.builtin import campaign
from game.core.campaign.file import Campaign
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.common.files import parse_toml, validated
from game.core.match import Match, TurnInputs

TEXT = (Path(__file__).parent / "skirmish.toml").read_text()


def runner(source=TEXT, seed="1"):
    """From a file's text, or a shipped campaign's id."""
    read = (
        validated(Campaign, parse_toml(source, "test.toml"), "test.toml", source)
        if "\n" in source
        else campaign(source)
    )
    return CampaignRunner(CampaignSetup.of(read, seed))


def fight(rules, progress, *edits, orders=None):
    """The next battle, to its end, after some of the umpire's edits. Returns its results."""
    match = Match(rules.sail(progress))
    results = [match.start()]
    inputs = TurnInputs(
        edits=[match.read_edit(results[0].state, edit) for edit in edits],
        orders={
            side: match.read_orders(results[0].views[side], text).orders
            for side, text in (orders or {}).items()
        },
    )
    while not results[-1].state.over:
        results.append(match.resolve(results[-1].state, inputs))
        inputs = TurnInputs()
    rules.conclude(progress, results)
    return results


def begun(club, umpired=False, **terms):
    """Ann on Blue and Bob on Red, at the first allotment. Uma comes last if she umpires."""
    ann, bob, uma = map(club.member, ("Ann", "Bob", "Uma"))
    wanted = NewGame("", umpire=umpired, **terms)
    (uma if umpired else ann).do(Campaigns.open, wanted, File("s.toml", TEXT.encode()), "seed")
    ann.do(Lobby.join, "blue")
    bob.do(Lobby.join, "red")
    return (ann, bob, uma) if umpired else (ann, bob)
