"""`/campaign`: a series of battles, and what is decided between them."""

from functools import partial

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range

from bot.discord_app.commands.game import ABSENCES, PACES
from bot.discord_app.options import Deadline, Side, Suggested, words_of
from bot.discord_app.places import check_can_post
from bot.discord_app.replies import answer, referee_of
from bot.discord_app.uploads import download
from bot.referee import Absence, NewGame, Venue
from game.core.common.level import Level
from game.core.common.pace import Pace

group = app_commands.Group(name="campaign", description="A series of battles with lasting losses")

_files = Suggested(lambda r, _, typed: r.campaigns.file_choices(typed))
_campaigns = Suggested(lambda r, caller, typed: r.campaigns.campaign_choices(caller, typed))
_ships = Suggested(lambda r, caller, typed: r.campaigns.ship_choices(caller, typed))
_winners = Suggested(lambda r, caller, typed: r.campaigns.winner_choices(caller, typed))
_grades = Suggested(lambda r, caller, typed: r.campaigns.grade_choices(caller, typed))
Shipped = app_commands.Transform[str, _files]
Campaign = app_commands.Transform[str | None, _campaigns]
Ship = app_commands.Transform[str, _ships]
Winner = app_commands.Transform[str, _winners]
Grade = app_commands.Transform[str | None, _grades]

in_campaign = app_commands.describe(game="Which campaign, if you are in several")


@group.command()
@app_commands.choices(pace=PACES, absence=ABSENCES, level=words_of(Level), battles=words_of(Venue))
async def new(
    interaction: Interaction,
    campaign: Shipped = "",
    file: discord.Attachment | None = None,
    deadline: Deadline = "24h",
    pace: Pace = Pace.SCHEDULE,
    name: Range[str, 1, 45] | None = None,
    side: Range[str, 1, 100] | None = None,
    solo: bool = False,
    level: Level = Level.CAPTAIN,
    teams: bool = False,
    umpire: bool = False,
    absence: Absence = Absence.STANDING,
    data: discord.Attachment | None = None,
    as_printed: bool = False,
    battles: Venue | None = None,
) -> None:
    """Open a campaign in this channel, thread or forum post.

    Args:
        campaign: Start typing to search
        file: Or a campaign file of your own
        deadline: Time for each turn and each allotment (24h unless you say), or a time of day
        pace: How much game time a turn covers (schedule unless you say)
        name: A name for this campaign
        side: Take this side yourself, such as blue
        solo: Play against the computer
        level: How well the computer plays (captain unless you say)
        teams: Several players on a side. The campaign waits for /game start
        umpire: You umpire: you see everything and cannot play
        absence: What happens when someone sends nothing
        data: Changes to units and tables for every battle (TOML, CSV, .xlsx or .ods)
        as_printed: The same set-up as ever, with no start areas, weather or forces drawn
        battles: Refereed here, or fought on a real table. I ask if you leave it out
    """
    await check_can_post(interaction)
    wanted = NewGame(
        scenario=campaign,
        name=name,
        deadline=deadline,
        pace=pace,
        side=side,
        solo=solo,
        level=level,
        umpire=umpire,
        teams=teams,
        absence=absence,
        options="as-printed" if as_printed else "",
        files=(await download(data),) if data else (),
    )
    upload = await download(file) if file else None
    opening = partial(referee_of(interaction).campaigns.open, where=battles)
    await answer(interaction, opening, wanted, upload)


@group.command(name="list")
async def list_(interaction: Interaction) -> None:
    """The campaigns that you can open."""
    await answer(interaction, referee_of(interaction).campaigns.catalogue)


@group.command()
@in_campaign
async def status(interaction: Interaction, game: Campaign = None) -> None:
    """The standings, your fleet and your allotment."""
    await answer(interaction, referee_of(interaction).campaigns.status)


@group.command()
@in_campaign
async def allot(interaction: Interaction, orders: str = "", game: Campaign = None) -> None:
    """Choose ships, repairs and reloads for the next battle. A DM does the same.

    Args:
        orders: Such as: send Kidd; repair Thach; reload Kidd 4 Harpoon. Or leave it out, and tap
    """
    campaigns = referee_of(interaction).campaigns
    if not orders:
        return await answer(interaction, campaigns.open_allotment)
    await answer(interaction, campaigns.allot, orders)


@group.command(name="next")
@in_campaign
async def next_(interaction: Interaction, game: Campaign = None) -> None:
    """Be ready for the next battle. From the umpire, this starts it at once."""
    await answer(interaction, referee_of(interaction).campaigns.next)


@group.command()
@in_campaign
async def record(
    interaction: Interaction,
    winner: Winner,
    grade: Grade = None,
    ships: str = "",
    side: Side = "",
    game: Campaign = None,
) -> None:
    """Enter the next battle as one that you fought on a real table.

    Args:
        winner: A side, or draw
        grade: The winner's grade
        ships: Your own, as they now are: Taurus: lost; Thach: damage 20, Harpoon 2
        side: For the umpire: whose account this is
    """
    await answer(interaction, referee_of(interaction).campaigns.record, winner, grade, ships, side)


@group.command()
@app_commands.choices(where=words_of(Venue))
@in_campaign
async def battles(interaction: Interaction, where: Venue, game: Campaign = None) -> None:
    """Organiser: say where battles are fought, from the next one on.

    Args:
        where: Refereed here, or on a real table
    """
    await answer(interaction, referee_of(interaction).campaigns.fight, where)


@group.command()
@in_campaign
async def ship(interaction: Interaction, name: Ship, game: Campaign = None) -> None:
    """A ship's service record.

    Args:
        name: One of your units
    """
    await answer(interaction, referee_of(interaction).campaigns.service_record, name)


@group.command()
@in_campaign
async def log(interaction: Interaction, game: Campaign = None) -> None:
    """The campaign so far, as your side knows it. At the end, its illustrated history."""
    await answer(interaction, referee_of(interaction).campaigns.log)


COMMANDS = [group]
