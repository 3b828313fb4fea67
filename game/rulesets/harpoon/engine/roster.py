"""A scenario's forces and terms, as the core reads them."""

from collections import Counter
from typing import Any

from game.core.common.text import counted, listing
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point, offset
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.variety.roster import Entry, Rating, Roster
from game.rulesets.harpoon.book import open_book
from game.rulesets.harpoon.book.catalogue import PlatformKind, WeaponKind
from game.rulesets.harpoon.setup import Measure, Need, Result, Setup

_NOUNS = {
    "surface": "ship",
    "submarine": "submarine",
    "air": "aircraft",
    "land": "site",
}
_RULE = (
    "A side's result is the first on its list that it has earned, or a secret one that is worth"
    " more. The side with most points wins, if it has any."
)
_STATES = {"lost": "lost", "damaged": "hit", "arrived": "brought to her objective"}
_UNITS = {Measure.TONS: " tons", Measure.POINTS: " points' worth", Measure.PERCENT: "%"}


class HarpoonRoster(Roster):
    def __init__(self, scenario: Scenario, tables: Tables, space: Space) -> None:
        super().__init__(scenario, tables, space)
        self.book = open_book(tables)
        self.setup = Setup.model_validate(scenario.setup)

    def entries(self) -> list[Entry]:
        entries = []
        for side, force in self.setup.sides.items():
            earlier: dict[str, Entry] = {}
            for number, placed in enumerate(force.units):
                platform = self.book.platform(placed.unit_class)
                leader = earlier.get(placed.near or ("" if placed.at else placed.base))
                point = leader.point if leader else placed.at
                if point is None:
                    continue  # The engine names the mistake.
                entry = Entry(
                    side=side,
                    name=placed.name,
                    domain=platform.domain,
                    classes={platform.name: placed.count},
                    point=offset(point, placed.bearing, placed.nm) if placed.near else point,
                    keys=() if leader else ("sides", side, "units", number),
                    follows=leader.name if leader else "",
                    scatter=placed.scatter_nm,
                    length=placed.nm * (placed.count - 1) if placed.at or placed.near else 0,
                    arrives_s=placed.arrives_min * 60,
                )
                earlier |= dict.fromkeys(placed.names, entry)
                entries.append(entry)
        return entries

    def place(self, setup: dict[str, Any], fields: dict[str, Any], point: Point) -> None:
        fields |= {"at": list(point), "scatter_nm": 0}

    def rate(self, unit_class: str) -> Rating:
        platform = self.book.platform(unit_class)
        carried = Counter(platform.full_stores())
        for loadout in platform.loadouts.values():
            carried |= Counter(loadout)
        arms = [(self.book.weapons[n], k) for n, k in carried.items() if n in self.book.weapons]
        strike = [(one, k) for one, k in arms if one.kind == WeaponKind.MISSILE and one.damage]
        figures = {
            "strike": sum(one.damage * k for one, k in strike) / 100,
            "reach": max((one.range_nm for one, _ in strike), default=0) / 20,
            "air_defence": sum(one.ata * min(k, 24) for one, k in arms if one.ata) / 20,
            "torpedoes": sum(min(k, 12) for one, k in arms if one.kind == WeaponKind.TORPEDO) / 6,
        }
        if platform.flies:
            figures["speed"] = platform.speed_kt / 200
        else:
            figures |= {
                "size": platform.tons / 1000,
                "dives": platform.kind == PlatformKind.SUBMARINE,
            }
        return Rating(platform.name, platform.domain, platform.role or platform.kind, figures)

    def victory(self, side: str) -> dict[str, Any]:
        force, varies = self.setup.sides[side], self.scenario.variety is not None
        results = [one.model_dump(mode="json") for one in (*force.results, *force.secret_results)]
        for need in (need for result in results for need in result["needs"]):
            if need["side"] != side and not varies:
                need["units"] = []  # The terms do not name them either.
        listed = len(force.results)
        return {"results": results[:listed], "secret_results": results[listed:]}

    def terms(self, side: str) -> list[str]:
        force = self.setup.sides[side]
        lines = [self._result(side, result) for result in force.results]
        secret = [f"By secret orders: {self._result(side, one)}" for one in force.secret_results]
        if (goal := force.objective) and goal.at and lines:
            circle = f"within {goal.radius_nm:g} nm of {self.space.describe(goal.at)}"
            lines.insert(0, f"Objective: {f'{goal.label}, ' * bool(goal.label)}{circle}.")
        return [*lines, *secret, _RULE] if lines or secret else []

    def _result(self, side: str, result: Result) -> str:
        needs = "; and ".join(self._need(side, need) for need in result.needs) or "otherwise"
        grade = result.grade[:1].upper() + result.grade[1:]
        points = "minus " * (result.points < 0) + counted(abs(result.points), "point")
        ending = " That ends the game." * result.ends
        return f"{grade} ({points}): {needs}.{ending}"

    def _need(self, side: str, need: Need) -> str:
        owner, least, most = self.scenario.sides[need.side].name, need.at_least, need.at_most
        bounds = [f"at least {least:,}"] * bool(least)
        bounds += [] if most is None else [f"at most {most:,}"]
        amount, none = " and ".join(bounds) or "any number", most == 0
        if need.test == "unlawful":
            if least <= 1 and (none or most is None):
                return (
                    f"{owner} {'never ' * none}attacks a neutral or a side that has given no cause"
                )
            return f"{owner} makes {amount} attacks on neutrals or without cause"
        state = _STATES[need.test]
        noun = _NOUNS[need.only] if need.only else "unit"
        plural = noun + "s" * (noun != "aircraft")
        is_named = bool(need.units) and (need.side == side or self.scenario.variety is not None)
        whole = f"{'certain ' * bool(need.units)}{plural} of {owner}"
        subject = listing(need.units) if is_named else whole
        if need.measure != Measure.UNITS:
            if need.test == "damaged" and need.measure != Measure.TONS:
                return f"damage to {subject} comes to {amount}{_UNITS[need.measure]}"
            return f"{amount}{_UNITS[need.measure]} of {subject} is {state}"
        if is_named and len(need.units) == 1 and (none or (least == 1 and most is None)):
            return f"{subject} is {'not ' * none}{state}"
        verb = "is" if none or (least or most) == 1 else "are"
        if need.units:
            return f"{'none' if none else amount} of {subject} {verb} {state}"
        units = f"{'no' if none else amount} {noun if verb == 'is' else plural}"
        return f"{units} of {owner} {verb} {state}"
