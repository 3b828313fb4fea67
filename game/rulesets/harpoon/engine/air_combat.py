"""Fighters: missile shots and dogfights (6.3.3)."""

from collections import Counter

from game.core.geo.sphere import bearing_deg, distance_nm, turn_deg
from game.core.knowledge.contacts import Domain, Identity
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate, meeting_point
from game.core.tactics.standing import rank
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine import air_defence, air_targets, flying, interceptors, profile
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.launching import launch
from game.rulesets.harpoon.engine.prosecution import spare_rounds
from game.rulesets.harpoon.formulas import antiair
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S, run_nm
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.state import Craft

MOST_ATTACKERS = 2
FORMATION_NM = 20


def fight(ctx: StepContext) -> None:
    """Thirty seconds for every fighter that is after a held aircraft or missile."""
    if not ctx.runs:
        return
    airborne, chasing = air_targets.fliers(ctx), interceptors.chasers(ctx)
    duels: dict[str, Craft] = {}
    for attacker, run in ctx.runs.items():
        craft, flier = ctx.world.crafts[attacker], airborne.get(run.target)
        if flier is None or not craft.fighting or not craft.flight:
            continue
        if craft.flight.dogfight_s > ctx.start_s and flying.at_bingo(ctx, craft):
            continue
        range_nm = distance_nm(craft.point, flier.point)
        together = abs(level(craft.flight.altitude) - level(air_targets.altitude_of(flier))) <= 1
        if isinstance(flier, Craft) and range_nm <= antiair.DOGFIGHT_NM and together:
            duels[craft.id] = flier
            if flier.id not in ctx.runs and flier.posture != Posture.HOLD and _weapons(ctx, flier):
                duels.setdefault(flier.id, craft)
        else:
            _shoot_from_afar(ctx, craft, flier, chasing)
        if run.stands_off:
            continue
        aim = meeting_point(
            craft.point, craft.speed_kt, Estimate(flier.point, flier.course_deg, flier.speed_kt)
        )
        craft.course_deg = bearing_deg(craft.point, aim)
        # It does not fly through its target and away.
        chase_kt = min(craft.speed_kt, max(flier.speed_kt, range_nm * 3600 / ENGAGEMENT_S))
        ctx.set_leg(craft, craft.course_deg, chase_kt)
    _dogfight(ctx, duels)


def _weapons(ctx: StepContext, craft: Craft) -> list[Weapon]:
    return tactics.ranked(ctx.book, profile.weapon_names(ctx.rules, craft), Domain.AIR)


def _shoot_from_afar(
    ctx: StepContext, craft: Craft, flier: air_targets.Flier, chasing: Counter[tuple[str, str]]
) -> None:
    if chasing[craft.side, flier.id]:
        return
    range_nm = distance_nm(craft.point, flier.point)
    for weapon in _weapons(ctx, craft):
        blind = weapon.guidance != "infrared" and not profile.radars_on(ctx.rules, craft)
        if (
            weapon.kind != WeaponKind.AAM
            or blind
            or range_nm > tactics.effective_nm(weapon, Domain.AIR)
        ):
            continue
        if spare_rounds(ctx, craft, weapon) and air_defence.engage(ctx, craft, weapon, 1, flier):
            chasing[craft.side, flier.id] += 1
            break
    else:
        return
    # Some radars can guide missiles at several targets together.
    others = ctx.platform(craft).targets - 1 if weapon.guidance == "radar" else 0
    for other in _also_wanted(ctx, craft, flier) if others else ():
        if others and spare_rounds(ctx, craft, weapon) and not chasing[craft.side, other.id]:
            fired = air_defence.engage(ctx, craft, weapon, 1, other)
            chasing[craft.side, other.id] += fired
            others -= fired


def _also_wanted(ctx: StepContext, craft: Craft, flier: air_targets.Flier) -> list[Craft]:
    """Hostile aircraft near the target, of a kind that is wanted as much as it is."""
    tracks, task = ctx.tracks(ctx.viewpoint(craft)), ctx.turn.task(craft.id)
    kinds = (task.command.words("first") if task else []) or ctx.turn.tactics(craft.id).prefer
    least = rank(kinds, tracks[flier.id]) if kinds and flier.id in tracks else None
    return [
        other
        for _, other in ctx.near(flier.point, FORMATION_NM)
        if other.flight
        and (contact := tracks.get(other.id))
        and contact.identity == Identity.HOSTILE
        and ctx.fixed(craft, other.id)
        and (least is None or rank(kinds, contact) <= least)
    ]


def _dogfight(ctx: StepContext, duels: dict[str, Craft]) -> None:
    """Each rolls for a firing position, and one that is shot down first loses its shot."""
    rolls: dict[str, tuple[int, float]] = {}
    able: dict[str, list[Weapon]] = {}
    outrun: dict[str, float] = {}
    fresh = [
        one.id
        for one in (*(ctx.world.crafts[name] for name in duels), *duels.values())
        if one.flight and one.flight.dogfight_s < ctx.now_s - ENGAGEMENT_S
    ]
    newcomers = set(fresh)
    for attacker, enemy in duels.items():
        craft = ctx.world.crafts[attacker]
        assert craft.flight and enemy.flight
        opening = craft.id in fresh
        craft.flight.dogfight_s = enemy.flight.dogfight_s = ctx.now_s
        for one, other in ((craft, enemy), (enemy, craft)):
            if one.id in newcomers and one.expires_s is None:
                newcomers.remove(one.id)
                track = ctx.track_on(one, other.id)
                text = f"{one.name} is in a dogfight{f' with {track}' if track else ''}."
                ctx.tell(one, EventKind.ATTACK, text, "6.3.3.3", track=track)
        if enemy.id in duels:
            ctx.set_leg(craft, craft.course_deg, 0)
        if ctx.platform(craft).afterburner_kt and not flying.at_bingo(ctx, craft):
            # Half of each turn is flown on afterburner (house).
            flying.burn(ctx, craft, run_nm(ctx.platform(craft).cruise_kt, PHASE_S), "afterburner")
        roll = ctx.d100("position", craft.id)
        edge = (
            flying.pilot_edge(ctx.rules, craft, "position")
            + _opening_edge(ctx, craft, enemy) * opening
        )
        outrun[attacker] = _speed_edge(ctx, enemy, craft) * opening
        own = profile.agility(ctx.rules, craft)
        theirs = profile.agility(ctx.rules, enemy) + outrun[attacker]
        chances = [
            (antiair.position_pct(ctx.book, weapon.aspect, own, theirs) + edge, weapon)
            for weapon in _weapons(ctx, craft)
            if not weapon.least_nm
        ]
        rolls[attacker] = roll, max((chance for chance, _ in chances), default=0)
        able[attacker] = [weapon for chance, weapon in chances if roll <= chance]
    attacked: list[str] = []
    for attacker in antiair.firing_order(rolls):
        craft, enemy = ctx.world.crafts[attacker], duels[attacker]
        down = [hit.target.id for hit in ctx.hits]
        if craft.gone or enemy.gone or craft.id in down or enemy.id in down:
            continue
        if attacked.count(enemy.id) < MOST_ATTACKERS:
            attacked.append(enemy.id)
            weapon = max(able[attacker], key=lambda one: one.ata / (1 if one.dogfight else 2))
            track = ctx.track_on(craft, enemy.id)
            shot = launch(
                ctx, craft, weapon, 1, craft.course_deg, enemy.id, track, " in a dogfight"
            )
            halved = not weapon.dogfight and enemy.id in duels
            interceptors.arrive(ctx, shot, enemy, halved, outrun[attacker])


def _opening_edge(ctx: StepContext, craft: Craft, enemy: Craft) -> float:
    """Optional: who starts behind whom (6.3.3.3.4)."""
    if not ctx.rules.option("dogfight-advantage"):
        return 0
    bearing = bearing_deg(craft.point, enemy.point)
    behind = abs(turn_deg(enemy.course_deg, bearing)) < 90
    chased = abs(turn_deg(craft.course_deg, bearing)) > 90
    return 10 * (behind - chased)


def _speed_edge(ctx: StepContext, craft: Craft, enemy: Craft) -> float:
    """Optional: half as fast again adds 1 to its rating in defence (6.3.3.3.5)."""
    faster = craft.speed_kt >= 1.5 * enemy.speed_kt
    return float(faster and ctx.rules.option("dogfight-advantage"))
