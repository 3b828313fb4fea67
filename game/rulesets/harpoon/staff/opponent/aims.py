"""What a side's own victory terms ask of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.setup import Measure, Need, Result


@dataclass(frozen=True)
class Aims:
    runners: list[Own]
    """Those that must reach the objective."""
    guarded: list[Own]
    """Ships and boats that the terms name as not to be lost or hit."""
    attacks: bool
    """Harm done to an enemy earns something."""
    counts_hits: bool
    """A ship that is hit counts, however lightly."""
    may_lose: float
    """How many units it can lose and still win."""
    bars_the_way: bool
    """Keeping an enemy from his objective does."""


def read_aims(victory: Mapping[str, Any], side: str, hulls: Sequence[Own], bound: bool) -> Aims:
    """A side with no terms plays for the battle itself. `bound` is whether it has an objective."""
    results = map(
        Result.model_validate, victory.get("results", []) + victory.get("secret_results", [])
    )
    needs = [need for result in results if result.points > 0 for need in result.needs]
    ours = [need for need in needs if need.side == side]
    theirs = [need for need in needs if need.side != side]
    arrivals = [need for need in ours if need.test == "arrived" and need.at_least]
    runners = [own for own in hulls if any(_covers(need, own) for need in arrivals)]
    merchants = [own for own in hulls if own.unit.merchant]
    if not needs or not all(need.units for need in arrivals):
        runners = [own for own in runners or hulls if own.unit.merchant or not merchants]
    kept = [n for n in ours if n.test in ("lost", "damaged") and n.at_most == 0]
    kept = [need for need in kept if need.units or need.only == "submarine"]
    limits = (n.at_most for n in ours if n.test == "lost" and not (n.units or n.only))
    return Aims(
        runners=runners if bound else [],
        guarded=[own for own in hulls if any(_covers(need, own) for need in kept)],
        attacks=not needs or any(n.test in ("lost", "damaged") and n.at_least for n in theirs),
        counts_hits=any(
            n.test == "damaged" and n.at_least and n.measure == Measure.UNITS and not n.units
            for n in theirs
        ),
        may_lose=max(filter(None, limits), default=inf),
        bars_the_way=any(n.test == "arrived" and n.at_most is not None for n in theirs),
    )


def _covers(need: Need, own: Own) -> bool:
    """Sisters that a scenario numbers are named together."""
    named = not need.units or {own.name, own.name.rpartition(" ")[0]} & {*need.units}
    return bool(named) and need.only in (None, own.platform.domain)
