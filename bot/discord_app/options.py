"""Command options that several commands share, with their suggestions."""

import asyncio
from collections.abc import Callable
from enum import StrEnum

import discord
from discord import Interaction, app_commands

from bot.discord_app.replies import caller_of, referee_of
from bot.discord_app.wire import person_of
from bot.referee import Caller, Choice, Person, Referee, Refusal, log_fault

Suggest = Callable[[Referee, Caller, str], list[Choice]]

_SUGGEST_WITHIN_S = 2.5  # Discord waits three seconds, and suggestions cannot be deferred


class Suggested(app_commands.Transformer):
    """Text with suggestions from the referee. People can type anything, so it checks again."""

    def __init__(self, suggest: Suggest, max_length: int = 100) -> None:
        self._suggest = suggest
        self._max_length = max_length

    @property
    def max_value(self) -> int:
        return self._max_length

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return value

    async def autocomplete(
        self, interaction: Interaction, value: str | float, /
    ) -> list[app_commands.Choice[str | int | float]]:
        asking = asyncio.to_thread(
            self._suggest, referee_of(interaction), caller_of(interaction), str(value)
        )
        try:
            choices = await asyncio.wait_for(asking, _SUGGEST_WITHIN_S)
        except (Refusal, TimeoutError):
            return []
        except Exception as error:
            log_fault(error, "suggesting")
            return []
        return [app_commands.Choice(name=c.label[:100], value=c.value[:100]) for c in choices[:25]]


class _Human(app_commands.Transformer):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.user

    async def transform(self, interaction: Interaction, value: discord.User, /) -> Person:
        if value.bot:
            raise Refusal("That is a bot. Please choose a person.")
        return person_of(value)


def examples(*texts: str) -> Suggested:
    """Free text, with examples to pick from or to copy. What was typed comes first."""

    def suggest(_referee: Referee, _caller: Caller, typed: str) -> list[Choice]:
        offered = [typed.strip(), *(text for text in texts if typed.lower() in text.lower())]
        return [Choice(text, text) for text in dict.fromkeys(offered) if text]

    return Suggested(suggest)


# A game's name has to fit in a form's custom_id.
_games = Suggested(lambda r, caller, typed: r.lobby.game_choices(caller, typed), max_length=70)
_scenarios = Suggested(lambda r, _, typed: r.lobby.scenario_choices(typed))
_tutorials = Suggested(lambda r, _, typed: r.tutorials.choices(typed))
_areas = Suggested(lambda r, _, typed: r.generated.area_choices(typed))
_navies = Suggested(lambda r, _, typed: r.generated.navy_choices(typed))
_writers = Suggested(lambda r, _, typed: r.generated.ruleset_choices(typed))
_sides = Suggested(lambda r, caller, typed: r.lobby.side_choices(caller, typed))
_names = Suggested(lambda r, caller, typed: r.intelligence.name_choices(caller, typed))
_topics = Suggested(lambda r, caller, typed: r.intelligence.help_choices(caller, typed))
_deadlines = examples(
    "24h", "48h", "12h", "7d", "19:00 Europe/London", "20:00 America/New_York mon thu", "none"
)

Game = app_commands.Transform[str | None, _games]
Scenario = app_commands.Transform[str, _scenarios]
Tutorial = app_commands.Transform[str, _tutorials]
Area = app_commands.Transform[str, _areas]
Navies = app_commands.Transform[str, _navies]
GeneratingRules = app_commands.Transform[str, _writers]
Side = app_commands.Transform[str, _sides]
Name = app_commands.Transform[str, _names]
Topic = app_commands.Transform[str, _topics]
Deadline = app_commands.Transform[str, _deadlines]
Human = app_commands.Transform[Person, _Human]

in_game = app_commands.describe(game="Which game, if you are in several")
"""For every command with a `game: Game = None` option, which `caller_of` reads."""


def words_of(kind: type[StrEnum]) -> list[app_commands.Choice[str]]:
    """Left alone, discord.py offers an enum's names, in capitals."""
    return [app_commands.Choice(name=one.value, value=one.value) for one in kind]
