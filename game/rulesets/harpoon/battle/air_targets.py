"""Aircraft and missiles as targets: how hard they are to hit, and what a hit does."""

from game.core.events import Workings
from game.core.geo.sphere import Point, bearing_deg, offset, turn_deg
from game.rulesets.harpoon.battle import profile, results
from game.rulesets.harpoon.battle.context import Battle, Hit
from game.rulesets.harpoon.catalogue import Altitude, Weapon
from game.rulesets.harpoon.formulas import antiair
from game.rulesets.harpoon.formulas.antiair import AirTarget
from game.rulesets.harpoon.formulas.movement import PHASE_S, run_nm
from game.rulesets.harpoon.state import Craft, Shot

Flier = Craft | Shot


def fliers(battle: Battle) -> dict[str, Flier]:
    found: dict[str, Flier] = {
        c.id: c for c in battle.world.crafts.values() if c.flight and c.state == "active"
    }
    return found | {shot.id: shot for shot in battle.world.shots if shot.count}


def altitude_of(flier: Flier) -> Altitude:
    if isinstance(flier, Shot):
        return flier.altitude
    assert flier.flight
    return flier.flight.altitude


def as_target(battle: Battle, flier: Flier, seen_from: Point, aegis: bool = False) -> AirTarget:
    moved = offset(flier.point, flier.course_deg, run_nm(flier.speed_kt, PHASE_S))
    swing_deg = abs(turn_deg(bearing_deg(seen_from, flier.point), bearing_deg(seen_from, moved)))
    crossing = antiair.CROSSING_DEG <= swing_deg <= 135
    if isinstance(flier, Shot):
        weapon, homing = battle.book.weapons[flier.weapon], bool(flier.locked)
        diving = homing and weapon.terminal == "dive" and not aegis
        return AirTarget(
            speed_kt=flier.speed_kt,
            altitude="low" if homing and weapon.terminal in ("popup", "dive") else flier.altitude,
            signature=weapon.signature,
            missile=True,
            weaving=homing and weapon.terminal in ("popup", "weave"),
            crossing=crossing or diving or battle.now <= flier.turning_until_s + PHASE_S,
        )
    platform, state = battle.platform(flier), flier.flight
    assert state
    steady = state.bombing_s >= battle.engagement_s or state.refuelling or platform.civil
    return AirTarget(
        antiair.PASSIVE_ATA if steady else profile.agility(battle.rules, flier),
        flier.speed_kt,
        state.altitude,
        profile.signature(battle.rules, flier),
        crossing=crossing,
        hovering=state.hovering,
        jammer=platform.jammer,
        decoys=platform.decoys,
        escort_jammer=max(
            (
                battle.platform(c).noise_jammer
                for _, c in battle.near(flier.point, 60)
                if c.jammer and c.side == flier.side
            ),
            default=0,
        ),
    )


def alive(battle: Battle, flier: Flier) -> bool:
    if isinstance(flier, Shot):
        return flier.count > 0
    return flier.state == "active" and not any(hit.target is flier for hit in battle.hits)


def score(
    battle: Battle,
    shooter: Craft,
    weapon: Weapon,
    flier: Flier,
    kills: int,
    workings: Workings,
    by: str,
) -> None:
    rule = "6.4.1.1" if weapon.kind == "gun" else "6.3.3"
    if isinstance(flier, Craft):
        assert flier.flight
        results.report(
            battle, shooter, flier, weapon.name, results.hits_text(min(1, kills)), rule, workings
        )
        if kills:
            battle.hits.append(Hit(flier, shooter, by, 1))
        elif weapon.kind != "gun" or flier.flight.shot_at_s < battle.start_s:
            results.missed(battle, shooter, flier, by, rule)
        flier.flight.shot_at_s = battle.now
        return
    kills = min(kills, flier.count)
    flier.count -= kills
    track = battle.track_on(shooter, flier.id)
    outcome = f"{kills} shot down" if kills else "no hit"
    text = f"{shooter.name}'s {weapon.name} at {track or 'a missile'}: {outcome}."
    battle.tell(shooter, "result", text, rule, workings, track)
