"""`/game`: opening a game, its seats, its deadlines and its end."""

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice, Range

from bot.discord_app.options import (
    Area,
    Deadline,
    Game,
    GeneratingRules,
    Human,
    Navies,
    Scenario,
    Side,
    Tutorial,
    in_game,
    words_of,
)
from bot.discord_app.places import check_can_post
from bot.discord_app.replies import answer, referee_of
from bot.discord_app.uploads import download
from bot.referee import Absence, NewGame, Refusal
from game.core.common.level import Level
from game.core.common.pace import Pace
from game.core.generator.request import FIRST_YEAR, LAST_YEAR, Mission, Request, Size

group = app_commands.Group(name="game", description="Open, join and look after games")

PACES = [
    Choice(name="schedule: the scenario's public turn lengths", value="schedule"),
    Choice(
        name="events: until a side has something to decide, which others can guess", value="events"
    ),
    Choice(name="fixed: every turn covers the same game time", value="fixed"),
]
ABSENCES = [
    Choice(name="standing orders carry on", value="standing"),
    Choice(name="the game waits", value="wait"),
    Choice(name="the computer takes over until they return", value="computer"),
]


@group.command()
@app_commands.choices(
    pace=PACES,
    absence=ABSENCES,
    level=words_of(Level),
    size=words_of(Size),
    mission=words_of(Mission),
)
async def new(
    interaction: Interaction,
    scenario: Scenario | None = None,
    area: Area | None = None,
    year: Range[int, FIRST_YEAR, LAST_YEAR] | None = None,
    deadline: Deadline = "24h",
    pace: Pace = Pace.SCHEDULE,
    name: Range[str, 1, 60] | None = None,
    side: Range[str, 1, 100] | None = None,
    solo: bool = False,
    level: Level = Level.CAPTAIN,
    teams: bool = False,
    radio_discipline: bool = False,
    umpire: bool = False,
    absence: Absence = Absence.STANDING,
    extensions: Range[int, 0, 20] = 2,
    options: Range[str, 1, 300] | None = None,
    file: discord.Attachment | None = None,
    data: discord.Attachment | None = None,
    size: Size | None = None,
    mission: Mission | None = None,
    navies: Navies | None = None,
    ruleset: GeneratingRules | None = None,
    secret_forces: bool = False,
) -> None:
    """Open a game in this channel, thread or forum post.

    Args:
        scenario: Start typing to search
        area: Generate a battle in this sea, or at a position such as 38N 025E
        year: The generated battle's year
        deadline: Time for each turn (24h unless you say), or a time of day: 19:00 Europe/London
        pace: How much game time a turn covers (schedule unless you say)
        name: A name for this game
        side: Take this side yourself, such as blue
        solo: Play against the computer
        level: How well the computer plays (captain unless you say)
        teams: Several players on a side. The game waits for /game start
        radio_discipline: Each captain sees only what his own units know or are told
        umpire: You umpire: you see everything and cannot play
        absence: What happens when someone sends nothing
        extensions: How many extensions each side may take (2 unless you say)
        options: Optional rules, with commas between them; ? lists them
        file: A scenario of your own (TOML)
        data: Changes to units and tables for this game (TOML, CSV, .xlsx or .ods)
        size: The generated battle's size (medium unless you say)
        mission: The generated battle's mission
        navies: One or two navies for the generated battle: Greece, Turkey
        ruleset: The generated battle's rules
        secret_forces: In the generated battle, each side buys its force in secret
    """
    if area is None and any((year, size, mission, navies, ruleset, secret_forces)):
        raise Refusal("Give an `area` too: those options are for a generated battle.")
    await check_can_post(interaction)
    battle = Request(
        area or "", year, size or Size.MEDIUM, mission, navies or "", ruleset or "", secret_forces
    )
    wanted = NewGame(
        scenario=scenario or "",
        options=options or "",
        files=tuple([await download(one) for one in (file, data) if one]),
        name=name,
        deadline=deadline,
        pace=pace,
        side=side,
        solo=solo,
        level=level,
        umpire=umpire,
        teams=teams,
        radio_discipline=radio_discipline,
        absence=absence,
        extensions=extensions,
        battle=battle if area else None,
    )
    await answer(interaction, referee_of(interaction).lobby.open, wanted)


@group.command(name="list")
async def list_(interaction: Interaction) -> None:
    """Your games, and which one your DMs go to."""
    await answer(interaction, referee_of(interaction).lobby.games)


@group.command()
@in_game
async def join(interaction: Interaction, side: Side, game: Game = None) -> None:
    """Take a free side, or ask to join one as a captain.

    Args:
        side: The side to join
    """
    await answer(interaction, referee_of(interaction).lobby.join, side)


@group.command()
@in_game
async def leave(interaction: Interaction, game: Game = None) -> None:
    """Give up your seat."""
    await answer(interaction, referee_of(interaction).lobby.leave)


@group.command()
@in_game
async def computer(interaction: Interaction, side: Side, game: Game = None) -> None:
    """Organiser: give a free side to the computer.

    Args:
        side: The side that the computer plays
    """
    await answer(interaction, referee_of(interaction).lobby.seat_computer, side)


@group.command()
@in_game
async def start(interaction: Interaction, game: Game = None) -> None:
    """Organiser: start a team game once the captains have joined."""
    await answer(interaction, referee_of(interaction).lobby.start)


@group.command()
@in_game
async def move(interaction: Interaction, game: Game = None) -> None:
    """Organiser: make this channel the game's home."""
    await check_can_post(interaction)
    await answer(interaction, referee_of(interaction).lobby.move)


@group.command()
@in_game
async def schedule(interaction: Interaction, deadline: Deadline, game: Game = None) -> None:
    """Organiser: change when turns fall due.

    Args:
        deadline: 24h, or 19:00 Europe/London mon thu, or none
    """
    await answer(interaction, referee_of(interaction).deadlines.schedule, deadline)


@group.command()
@in_game
async def pause(interaction: Interaction, game: Game = None) -> None:
    """Organiser or umpire: stop the clock."""
    await answer(interaction, referee_of(interaction).deadlines.pause)


@group.command()
@in_game
async def resume(interaction: Interaction, game: Game = None) -> None:
    """Organiser or umpire: start the clock again."""
    await answer(interaction, referee_of(interaction).deadlines.resume)


@group.command()
@app_commands.choices(policy=ABSENCES)
@in_game
async def absence(
    interaction: Interaction, policy: Absence, after: Range[int, 1, 20] = 2, game: Game = None
) -> None:
    """Organiser: choose what happens when someone sends nothing.

    Args:
        policy: What happens
        after: Missed turns before the computer takes over (2 unless you say)
    """
    await answer(interaction, referee_of(interaction).seats.absence, policy, after)


@group.command()
@in_game
async def substitute(interaction: Interaction, old: Human, new: Human, game: Game = None) -> None:
    """Hand a seat, with its reports and orders, to someone else.

    Args:
        old: Who has the seat now
        new: Who takes it
    """
    await answer(interaction, referee_of(interaction).seats.substitute, old, new)


@group.command()
@in_game
async def resign(interaction: Interaction, game: Game = None) -> None:
    """Concede the game for your side. You are asked to confirm."""
    await answer(interaction, referee_of(interaction).seats.resign)


@group.command()
@in_game
async def draw(interaction: Interaction, game: Game = None) -> None:
    """Offer a draw."""
    await answer(interaction, referee_of(interaction).seats.draw)


@group.command()
@in_game
async def abandon(interaction: Interaction, game: Game = None) -> None:
    """End the game with no result."""
    await answer(interaction, referee_of(interaction).seats.abandon)


@group.command()
@in_game
async def rollback(
    interaction: Interaction, turn: Range[int, 1, 100_000] | None = None, game: Game = None
) -> None:
    """Play a turn again. An umpire decides this; without one, every side must agree.

    Args:
        turn: The turn to reopen (the last one unless you say)
    """
    await answer(interaction, referee_of(interaction).umpire.roll_back, turn)


@group.command()
@in_game
async def log(interaction: Interaction, game: Game = None) -> None:
    """The game's public log."""
    await answer(interaction, referee_of(interaction).spectators.log)


@app_commands.command()
async def scenarios(interaction: Interaction) -> None:
    """Browse the battles, see their charts, and play one."""
    await answer(interaction, referee_of(interaction).browser.open)


@app_commands.command()
async def tutorial(interaction: Interaction, ruleset: Tutorial = "") -> None:
    """Learn to play: a short battle against the computer, with no deadline.

    Args:
        ruleset: Which rules to learn. Leave it out for the first lesson
    """
    await answer(interaction, referee_of(interaction).tutorials.start, ruleset)


COMMANDS = [group, scenarios, tutorial]
