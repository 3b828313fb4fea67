"""Puts a scenario or campaign and its data together, and tries them before anyone has to play."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from game.core import registry
from game.core.authoring.overrides import overridden
from game.core.authoring.uploads import Supplied, Upload, read_upload
from game.core.campaign.file import Battle, Campaign
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.common import limits
from game.core.common.files import Keys, explained, place_of, validated, values_in
from game.core.errors import Refusal
from game.core.lookup.entries import Tables
from game.core.match import Match, Setup, TurnInputs
from game.core.scenario import Scenario
from game.core.simulation import computer_inputs
from game.core.view import View

TRIAL_TURNS = 2
TRIAL_UNITS = 100
"""A larger battle is only deployed, as one step of it can take longer than a check may."""


@dataclass(frozen=True)
class Checked:
    scenario: Scenario
    """Of a campaign, its first battle."""
    tables: dict[str, Any]
    changes: list[str]
    uploads: list[str]
    """What was supplied: "scenario", "data" or both."""
    deployment: View
    """With a seed of its own, so that it gives away no real game's start."""
    campaign: Campaign | None = None
    notes: list[str] = field(default_factory=list)
    """How the files were read, for their author."""

    @property
    def is_large(self) -> bool:
        return len(self.deployment.units) > TRIAL_UNITS


def check(files: Sequence[Upload], scenario: Scenario | Campaign | None = None) -> Checked:
    """At most one file is a scenario or campaign, in place of `scenario`. The rest are data."""
    notes: list[str] = []
    try:
        supplied = [read_upload(name, data, notes) for name, data in files]
        return replace(_check(supplied, scenario, notes), notes=notes)
    except Refusal as refusal:
        raise Refusal("\n".join([str(refusal), *notes])) from None


def _check(
    files: Sequence[Supplied], scenario: Scenario | Campaign | None, notes: list[str]
) -> Checked:
    def changed(ruleset_id: str, notes: list[str]) -> tuple[dict[str, Any], list[str]]:
        tables: Tables = registry.tables(ruleset_id)
        return overridden(tables, [one for file in files for one in file.changes(tables, notes)])

    own = [file for file in files if file.fields]
    if len(own) > 1:
        raise Refusal(f"{own[0].name} and {own[1].name} are both scenarios. Give one.")
    source = (own[0].name, own[0].text) if own else (files[-1].name, "")
    chosen: Scenario | Campaign
    if own and own[0].is_campaign:
        chosen = validated(Campaign, own[0].fields, *source)
        _check_battles(chosen, *source)
    elif own:
        chosen = validated(Scenario, own[0].fields, *source)
        _check_limits(chosen, lambda keys: place_of(keys, *source))
    else:
        chosen = scenario or _any_that_fits(lambda ruleset_id: changed(ruleset_id, []))
    with _located(*source):
        registry.ruleset(chosen.ruleset)
    tables, changes = changed(chosen.ruleset, notes)
    if not (own or changes):
        raise Refusal("That is neither a scenario nor a change to any table.")
    with _located(*source):
        if isinstance(chosen, Campaign):
            setup = _rehearsed(chosen, tables)
        else:
            setup = Setup.of(chosen, "trial").model_copy(update={"tables": tables})
        deployment = _trial(setup)
    uploads = ["scenario"] * bool(own) + ["data"] * bool(changes)
    campaign = chosen if isinstance(chosen, Campaign) else None
    return Checked(setup.scenario, tables, changes, uploads, deployment, campaign)


def _any_that_fits(changes_for: Callable[[str], object]) -> Scenario:
    """Data with no scenario is tried on the first ruleset that knows its names."""
    faults = []
    for ruleset_id in registry.rulesets():
        try:
            changes_for(ruleset_id)
        except Refusal as fault:
            faults.append((str(fault), ruleset_id))
        else:
            return registry.scenarios(ruleset_id)[0]

    def strangeness(fault: tuple[str, str]) -> int:
        return len(re.findall(r"no (“|table|row of)", fault[0])) * 2 - fault[0].count(
            "Did you mean"
        )

    text, ruleset_id = min(faults, key=strangeness)
    if "there is no" not in text and " has no “" not in text:
        raise Refusal(text)
    raise Refusal(f"{text}\n(Read as data for {ruleset_id}. Name a scenario if it is for another.)")


def _check_limits(scenario: Scenario, place: Callable[[Keys], str]) -> None:
    def refuse(keys: Keys, cause: str) -> None:
        raise Refusal(f"{place(keys)}: {keys[-1]} {cause}.")

    if len(scenario.sides) > limits.SIDES:
        refuse(("sides",), f"can number at most {limits.SIDES}")
    for name in ("fixed_turn_s", "longest_turn_s"):
        if getattr(scenario, name) > limits.STEPS_A_TURN * scenario.step_s:
            refuse((name,), f"can be at most {limits.STEPS_A_TURN:,} steps")
    for number, period in enumerate(scenario.schedule):
        if period.turn_s > limits.STEPS_A_TURN * scenario.step_s:
            refuse(("schedule", number, "turn_s"), f"can be at most {limits.STEPS_A_TURN:,} steps")
    if scenario.shortest_turn_s > scenario.longest_turn_s:
        refuse(("shortest_turn_s",), "is more than longest_turn_s")
    for name in ("limit_s", "step_s"):
        if getattr(scenario, name) > limits.GAME_DAYS * 86_400:
            refuse((name,), f"can be at most {limits.GAME_DAYS} days")
    if scenario.start.year > limits.LAST_YEAR:
        refuse(("start",), f"can be no later than the year {limits.LAST_YEAR}")
    for where, value in values_in(scenario.model_dump(include={"setup", "variety"}), ()):
        if isinstance(value, int | float) and abs(value) > limits.NUMBER:
            raise Refusal(f"{place(where)}: no number can pass {limits.NUMBER:,}.")


def _check_battles(campaign: Campaign, name: str, text: str) -> None:
    for number, battle in enumerate(campaign.battles):

        def place(keys: Keys, number: int = number, battle: Battle = battle) -> str:
            is_own = keys[0] == "start" or keys[0] in battle.scenario
            within: Keys = ("battles", number) if is_own else ("scenario",)
            return f"{place_of((*within, *keys), name, text)}, battle {battle.id}"

        with _located(name, ""):
            scenario = campaign.scenario_of(battle)
        _check_limits(scenario, place)


def _rehearsed(campaign: Campaign, tables: dict[str, Any]) -> Setup:
    """Deploy every battle, and return the first."""
    setup = CampaignSetup.of(campaign, "trial").model_copy(update={"tables": tables})
    runner = CampaignRunner(setup)
    runner.check()
    return runner.rehearsal(campaign.battles[0])


def _trial(setup: Setup) -> View:
    match = Match(setup)
    first = result = match.start()
    match.check_variety()
    if match.force_lists:
        match.check_forces()
        first = result = match.resolve(first.state, TurnInputs())
    if len(first.truth.units) > limits.UNITS:
        raise Refusal(f"It has {len(first.truth.units)} units, and the most is {limits.UNITS}.")
    for side in setup.scenario.playable:
        if not first.views[side].commandable:
            raise Refusal(f"The side “{side}” has no units.")
        for unit in first.views[side].commandable:
            if not match.reader.names_only(first.views[side], unit.name):
                raise Refusal(
                    f"No order could name “{unit.name}” alone: it reads as another unit or as a "
                    "word of the order language, or has no letter or digit. Rename it."
                )
    match.ruleset.cards(setup.tables)
    for _ in range(TRIAL_TURNS):
        if not result.state.over and len(first.truth.units) <= TRIAL_UNITS:
            orders = computer_inputs(match, result).orders
            result = match.resolve(result.state, TurnInputs(orders=orders, length_s=1))
            if not any(unit.point for unit in first.truth.units):
                first = result  # a secret set-up turn
    return first.truth


@contextmanager
def _located(name: str, text: str) -> Iterator[None]:
    """Give a ruleset's complaint the file's name and, where it can be found, the line."""
    try:
        yield
    except (Refusal, ValidationError) as error:
        cause = error if isinstance(error, ValidationError) else error.__cause__
        if isinstance(cause, ValidationError):
            raise explained(cause, name, text, ("setup",) if text else ()) from None
        quoted = [q for q in re.findall(r"“([^”]+)”", str(error))[:1] if q in text]
        lines = [n for q in quoted for n, line in enumerate(text.split("\n"), 1) if f'"{q}' in line]
        raise Refusal(f"{name}{f', line {lines[0]}' if lines else ''}: {error}") from None
    except (ArithmeticError, LookupError, TypeError, ValueError, AssertionError) as error:
        # The rules were written for the shipped data, and cannot foresee every value.
        missing = error.args[0] if isinstance(error, KeyError) and error.args else None
        which = f": the tables have no “{missing}”" if isinstance(missing, str) else ""
        raise Refusal(
            f"{name}: a trial turn failed on one of its values{which}."
            " Look for a zero, an empty list or a name that the tables do not have."
        ) from None
