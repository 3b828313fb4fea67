"""Fighters: missile shots and dogfights (6.3.3)."""

from collections import Counter

from game.core.geo.sphere import bearing_deg, distance_nm, turn_deg
from game.core.navigation.reckoning import Estimate, meeting_point
from game.rulesets.harpoon import arms
from game.rulesets.harpoon.battle import (
    air_defence,
    air_targets,
    flying,
    interceptors,
    profile,
)
from game.rulesets.harpoon.battle.context import Battle
from game.rulesets.harpoon.battle.launching import launch
from game.rulesets.harpoon.catalogue import Weapon
from game.rulesets.harpoon.formulas import antiair
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S, run_nm
from game.rulesets.harpoon.state import Craft

MOST_ATTACKERS = 2
FORMATION_NM = 20


def fight(battle: Battle) -> None:
    """Thirty seconds for every fighter that is after a held aircraft or missile."""
    if not battle.runs:
        return
    airborne, chasing = air_targets.fliers(battle), interceptors.chasers(battle)
    duels: dict[str, Craft] = {}
    for attacker, run in battle.runs.items():
        craft, flier = battle.world.crafts[attacker], airborne.get(run.target)
        if flier is None or not craft.fighting or not craft.flight:
            continue
        if craft.flight.dogfight_s > battle.start_s and flying.at_bingo(battle, craft):
            continue
        range_nm = distance_nm(craft.point, flier.point)
        together = abs(level(craft.flight.altitude) - level(air_targets.altitude_of(flier))) <= 1
        if isinstance(flier, Craft) and range_nm <= antiair.DOGFIGHT_NM and together:
            duels[craft.id] = flier
            if flier.id not in battle.runs and flier.posture != "hold" and _weapons(battle, flier):
                duels.setdefault(flier.id, craft)
        else:
            _shoot_from_afar(battle, craft, flier, chasing)
        aim = meeting_point(
            craft.point, craft.speed_kt, Estimate(flier.point, flier.course_deg, flier.speed_kt)
        )
        craft.course_deg = bearing_deg(craft.point, aim)
        # It does not fly through its target and away.
        chase_kt = min(craft.speed_kt, max(flier.speed_kt, range_nm * 3600 / ENGAGEMENT_S))
        battle.set_leg(craft, craft.course_deg, chase_kt)
    _dogfight(battle, duels)


def _weapons(battle: Battle, craft: Craft) -> list[Weapon]:
    return arms.ranked(battle.book, profile.weapon_names(battle.rules, craft), "air")


def _shoot_from_afar(
    battle: Battle, craft: Craft, flier: air_targets.Flier, chasing: Counter[tuple[str, str]]
) -> None:
    if chasing[craft.side, flier.id]:
        return
    range_nm = distance_nm(craft.point, flier.point)
    for weapon in _weapons(battle, craft):
        blind = weapon.guidance != "infrared" and not profile.radars_on(battle.rules, craft)
        if weapon.kind != "aam" or blind or range_nm > arms.effective_nm(weapon, "air"):
            continue
        if air_defence.engage(battle, craft, weapon, 1, flier):
            chasing[craft.side, flier.id] += 1
            break
    else:
        return
    # Some radars can guide missiles at several targets together.
    others = battle.platform(craft).targets - 1 if weapon.guidance == "radar" else 0
    for _, other in battle.near(flier.point, FORMATION_NM):
        contact = battle.tracks(battle.viewpoint(craft)).get(other.id)
        wanted = (
            other.flight
            and contact
            and contact.identity == "hostile"
            and battle.fixed(craft, other.id)
        )
        if others and wanted and not chasing[craft.side, other.id]:
            fired = air_defence.engage(battle, craft, weapon, 1, other)
            chasing[craft.side, other.id] += fired
            others -= fired


def _dogfight(battle: Battle, duels: dict[str, Craft]) -> None:
    """Each rolls for a firing position, and one that is shot down first loses its shot."""
    rolls: dict[str, tuple[int, float]] = {}
    able: dict[str, list[Weapon]] = {}
    outrun: dict[str, float] = {}
    fresh = [
        one.id
        for one in (*(battle.world.crafts[name] for name in duels), *duels.values())
        if one.flight and one.flight.dogfight_s < battle.now - ENGAGEMENT_S
    ]
    newcomers = set(fresh)
    for attacker, enemy in duels.items():
        craft = battle.world.crafts[attacker]
        assert craft.flight and enemy.flight
        opening = craft.id in fresh
        craft.flight.dogfight_s = enemy.flight.dogfight_s = battle.now
        for one, other in ((craft, enemy), (enemy, craft)):
            if one.id in newcomers and one.expires_s is None:
                newcomers.remove(one.id)
                track = battle.track_on(one, other.id)
                text = f"{one.name} is in a dogfight{f' with {track}' if track else ''}."
                battle.tell(one, "attack", text, "6.3.3.3", track=track)
        if enemy.id in duels:
            battle.set_leg(craft, craft.course_deg, 0)
        if battle.platform(craft).afterburner_kt and not flying.at_bingo(battle, craft):
            # Half of each turn is flown on afterburner (house).
            flying.burn(
                battle, craft, run_nm(battle.platform(craft).cruise_kt, PHASE_S), "afterburner"
            )
        roll = battle.d100("position", craft.id)
        edge = (
            flying.pilot_edge(battle.rules, craft, "position")
            + _opening_edge(battle, craft, enemy) * opening
        )
        outrun[attacker] = _speed_edge(battle, enemy, craft) * opening
        own = profile.agility(battle.rules, craft)
        theirs = profile.agility(battle.rules, enemy) + outrun[attacker]
        chances = [
            (antiair.position_pct(battle.book, weapon.aspect, own, theirs) + edge, weapon)
            for weapon in _weapons(battle, craft)
            if not weapon.least_nm
        ]
        rolls[attacker] = roll, max((chance for chance, _ in chances), default=0)
        able[attacker] = [weapon for chance, weapon in chances if roll <= chance]
    attacked: list[str] = []
    for attacker in antiair.firing_order(rolls):
        craft, enemy = battle.world.crafts[attacker], duels[attacker]
        down = [hit.target.id for hit in battle.hits]
        if craft.gone or enemy.gone or craft.id in down or enemy.id in down:
            continue
        if attacked.count(enemy.id) < MOST_ATTACKERS:
            attacked.append(enemy.id)
            weapon = max(able[attacker], key=lambda one: one.ata / (1 if one.dogfight else 2))
            track = battle.track_on(craft, enemy.id)
            shot = launch(
                battle, craft, weapon, 1, craft.course_deg, enemy.id, track, " in a dogfight"
            )
            interceptors.arrive(battle, shot, enemy, not weapon.dogfight, outrun[attacker])


def _opening_edge(battle: Battle, craft: Craft, enemy: Craft) -> float:
    """Optional: who starts behind whom (6.3.3.3.4)."""
    if not battle.rules.option("dogfight-advantage"):
        return 0
    bearing = bearing_deg(craft.point, enemy.point)
    behind = abs(turn_deg(enemy.course_deg, bearing)) < 90
    chased = abs(turn_deg(craft.course_deg, bearing)) > 90
    return 10 * (behind - chased)


def _speed_edge(battle: Battle, craft: Craft, enemy: Craft) -> float:
    """Optional: half as fast again adds 1 to its rating in defence (6.3.3.3.5)."""
    faster = craft.speed_kt >= 1.5 * enemy.speed_kt
    return float(faster and battle.rules.option("dogfight-advantage"))
