"""SAMs, air-to-air missiles and AA guns (6.3.3, 6.4.1). Doctrine fires them between deadlines."""

from collections import Counter
from math import ceil, cos, radians

import numpy as np

from game.core.events import Workings
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.navigation.reckoning import Estimate, meeting_point
from game.rulesets.harpoon.battle import profile, results
from game.rulesets.harpoon.battle.context import Battle, Hit, chart_of
from game.rulesets.harpoon.battle.engagement import note_attack
from game.rulesets.harpoon.battle.gunnery import bearing_mounts, jams
from game.rulesets.harpoon.battle.launching import launch
from game.rulesets.harpoon.catalogue import Altitude, Weapon
from game.rulesets.harpoon.formulas import antiair, radar
from game.rulesets.harpoon.formulas.antiair import AirTarget
from game.rulesets.harpoon.formulas.damage import FRAGMENT_DIVISOR
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S, run_nm
from game.rulesets.harpoon.state import Craft, Shot

Flier = Craft | Shot
LONGEST_SAM_NM = 105
SAMS_EACH = 2
GUN_CEILING = 2
_ASPECT_DEG = {"narrow": 30, "wide": 60}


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


def may_matter(battle: Battle, aircraft: Craft) -> bool:
    """Whether it could be found or fired on between one tactical turn and the next."""
    if battle.platform(aircraft).kind == "airplane":
        return True
    return any(
        other.side != aircraft.side for _, other in battle.near(aircraft.point, LONGEST_SAM_NM + 15)
    )


def defend(battle: Battle, autonomous_only: bool) -> None:
    """Ships and sites engage what is hostile and held, nearest first, covering one another."""
    airborne, chasing = fliers(battle), chasers(battle)
    for viewpoint, crafts in battle.parties().items():
        threats = [
            (airborne[target], contact.track)
            for target, contact in battle.tracks(viewpoint).items()
            if target in airborne
            and contact.identity == "hostile"
            and contact.last.domain in ("air", "missile")
            and battle.fixed(crafts[0], target)
        ]
        if not threats:
            continue
        batteries = {
            craft.id: weapons
            for craft in crafts
            if not craft.flight
            and not craft.boat
            and craft.posture != "hold"
            and (weapons := _batteries(battle, craft, autonomous_only))
        }
        chart = chart_of(craft for craft in crafts if craft.id in batteries)
        reaches = np.array(
            [
                max(
                    1.5 * one.range_nm if one.kind == "sam" else one.air_nm
                    for one in batteries[craft.id]
                )
                for craft in chart.items
            ]
        )
        pairs = [
            (range_nm, shooter.name, len(track), track, shooter, flier)
            for flier, track in threats
            for range_nm, shooter in chart.near(flier.point, reaches)
            if shooter.posture == "free" or _threatens(battle, flier, shooter)
        ]
        for range_nm, _, _, _, shooter, flier in sorted(pairs, key=lambda pair: pair[:4]):
            for weapon in batteries[shooter.id]:
                if weapon.kind == "gun":
                    if run_nm(flier.speed_kt, ENGAGEMENT_S) <= weapon.air_nm >= range_nm:
                        _gunfire(battle, shooter, weapon, flier, range_nm)
                    continue
                left = flier.count if isinstance(flier, Shot) else 1
                wanted = SAMS_EACH * left - chasing[shooter.side, flier.id]
                if (
                    wanted > 0
                    and range_nm <= 1.5 * weapon.range_nm
                    and _worth_a_shot(battle, shooter, weapon, flier)
                ):
                    chasing[shooter.side, flier.id] += _launch_at(
                        battle, shooter, weapon, wanted, flier
                    )


def _batteries(battle: Battle, craft: Craft, autonomous_only: bool) -> list[Weapon]:
    weapons = (battle.book.weapons[name] for name in profile.weapon_names(battle.rules, craft))
    return [
        weapon
        for weapon in weapons
        if (weapon.kind == "sam" or (weapon.kind == "gun" and weapon.air_nm))
        and (weapon.autonomous or not autonomous_only)
    ]


def engage(battle: Battle, craft: Craft, weapon: Weapon, count: int, flier: Flier | None) -> int:
    """On an order, or from a fighter's own run. Returns how many were fired."""
    if flier is None:
        return 0
    if weapon.kind == "gun":
        return _gunfire(battle, craft, weapon, flier, distance_nm(craft.point, flier.point))
    return _launch_at(battle, craft, weapon, count, flier)


def last_ditch(battle: Battle, ship: Craft, flier: Flier) -> None:
    """Delayed impact: every gun that has not fired gets its burst before the attack (3.4.5)."""
    if ship.posture == "hold" or not ship.fighting or ship.submerged:
        return
    guns = [battle.book.weapons[name] for name in profile.weapon_names(battle.rules, ship)]
    for gun in sorted(guns, key=lambda gun: -gun.air_nm):
        if (
            gun.kind == "gun"
            and gun.air_nm
            and (isinstance(flier, Craft) or gun.name != "small arms")
        ):
            _gunfire(battle, ship, gun, flier, 0)


def intercept(battle: Battle) -> None:
    """SAMs and air-to-air missiles fly a phase, before the missiles that they chase."""
    airborne = fliers(battle)
    for shot in battle.world.shots:
        weapon = battle.book.weapons[shot.weapon]
        if weapon.kind not in ("sam", "aam") or not shot.count or not shot.fired_at_nm:
            continue
        flier, owner = airborne.get(shot.locked), battle.world.crafts[shot.owner]
        unguided = weapon.guidance in ("semi-active", "command", "aegis") and (
            not owner.fighting
            or (owner.flight is not None and owner.flight.evaded_s > shot.fired_s)
        )
        if flier is None or not _alive(battle, flier) or unguided or shot.run_nm >= shot.range_nm:
            shot.count = 0
            continue
        step_nm, bearing = run_nm(shot.speed_kt, PHASE_S), bearing_deg(shot.point, flier.point)
        closing_nm = 0.0
        if isinstance(flier, Shot):
            closing_nm = -round(
                run_nm(flier.speed_kt, PHASE_S) * cos(radians(flier.course_deg - bearing)), 4
            )
        if distance_nm(shot.point, flier.point) <= step_nm + max(0, closing_nm):
            arrive(battle, shot, flier)
            continue
        aim = meeting_point(
            shot.point, shot.speed_kt, Estimate(flier.point, flier.course_deg, flier.speed_kt)
        )
        shot.course_deg = bearing_deg(shot.point, aim)
        shot.point, shot.run_nm = (
            offset(shot.point, shot.course_deg, step_nm),
            round(shot.run_nm + step_nm, 4),
        )


def arrive(battle: Battle, shot: Shot, flier: Flier, halved: bool = False) -> None:
    weapon, owner = battle.book.weapons[shot.weapon], battle.world.crafts[shot.owner]
    target = as_target(
        battle,
        flier,
        owner.point if weapon.kind == "sam" else offset(flier.point, flier.course_deg, 50),
        weapon.guidance == "aegis",
    )
    chance = antiair.missile_kill(battle.book, weapon, target, shot.off_level, halved)
    rolls = battle.dice.several(shot.count, 100, battle.now, "air kill", shot.id)
    shot.count = 0
    kills = sum(roll <= chance.value for roll in rolls)
    by = "gunfire" if weapon.kind == "cannon" else "a missile"
    _score(battle, owner, weapon, flier, kills, chance.rolled(*rolls), by)
    if isinstance(flier, Craft) and flier.flight:
        flier.flight.evaded_s = battle.now


def _alive(battle: Battle, flier: Flier) -> bool:
    if isinstance(flier, Shot):
        return flier.count > 0
    return flier.state == "active" and not any(hit.target is flier for hit in battle.hits)


def chasers(battle: Battle) -> Counter[tuple[str, str]]:
    """Missiles on their way to each target, by side."""
    chasing: Counter[tuple[str, str]] = Counter()
    for shot in battle.world.shots:
        if battle.book.weapons[shot.weapon].kind in ("sam", "aam"):
            chasing[shot.side, shot.locked] += shot.count
    return chasing


def _threatens(battle: Battle, flier: Flier, shooter: Craft) -> bool:
    """What a ship at weapons tight will fire on: missiles, aeroplanes, and whoever has fired."""
    hold = battle.held(shooter, flier.id)
    if isinstance(flier, Shot) or (hold is not None and hold.hostile):
        return True
    return flier.speed_kt > 200


def _worth_a_shot(battle: Battle, shooter: Craft, weapon: Weapon, flier: Flier) -> bool:
    """Not at something that will be out of reach, or into a friend, by the time it is met."""
    if isinstance(flier, Shot) and (victim := battle.live(flier.locked)) and victim is not shooter:
        if distance_nm(flier.point, victim.point) <= run_nm(flier.speed_kt, ENGAGEMENT_S):
            return False
    elif (
        isinstance(flier, Craft)
        and flier.flight
        and flier.flight.dogfight_s >= battle.now - ENGAGEMENT_S
    ):
        return False
    met = meeting_point(
        shooter.point, weapon.speed_kt, Estimate(flier.point, flier.course_deg, flier.speed_kt)
    )
    reach_nm = antiair.missile_reach_nm(weapon, isinstance(flier, Shot))
    return distance_nm(shooter.point, met) <= reach_nm * 0.9


def _launch_at(battle: Battle, craft: Craft, weapon: Weapon, wanted: int, flier: Flier) -> int:
    range_nm, bearing = distance_nm(craft.point, flier.point), bearing_deg(craft.point, flier.point)
    aloft, platform = level(altitude_of(flier)), battle.platform(craft)
    own = level(craft.flight.altitude) if craft.flight else None
    from_behind = own is not None and abs(turn_deg(flier.course_deg, bearing)) < 90
    reach_nm = antiair.missile_reach_nm(
        weapon, isinstance(flier, Shot), own is not None and own <= 1, from_behind
    )
    horizon_nm = radar.horizon_nm(
        battle.book, profile.height(platform, craft), f"{altitude_of(flier)} altitude"
    )
    if not weapon.least_nm <= range_nm <= min(reach_nm, horizon_nm) or aloft > level(
        weapon.ceiling
    ):
        return 0
    if not _alive(battle, flier):
        return 0
    if own is None:
        count = min(wanted, _launcher_capacity(battle, craft, weapon, bearing))
    else:
        off_tail_deg = abs(turn_deg(flier.course_deg, bearing))
        if off_tail_deg > _ASPECT_DEG.get(weapon.aspect, 180) or (
            abs(aloft - own) > 1 and not weapon.snap
        ):
            return 0
        count = min(wanted, 2)
    count = min(count, craft.stores.get(weapon.name, 0))
    if count <= 0:
        return 0
    shot = launch(battle, craft, weapon, count, bearing, flier.id, battle.track_on(craft, flier.id))
    shot.locked, shot.range_nm, shot.fired_at_nm = flier.id, reach_nm, max(range_nm, 0.01)
    shot.off_level = own is not None and own != aloft
    if own is not None and battle.rules.option("missile-failures"):
        shot.count = sum(roll < 9 for roll in battle.dice.several(count, 10, "misfire", shot.id))
    return count


def _launcher_capacity(battle: Battle, craft: Craft, weapon: Weapon, bearing: float) -> int:
    """Rounds left in this turn's rate of fire, and directors free to guide them (5.1, 5.2)."""
    mounts = [
        mount
        for mount in profile.mounts(battle.rules, craft)
        if mount.weapon == weapon.name and bearing_mounts(battle, craft, mount, bearing)
    ]
    guiding = [
        s for s in battle.world.shots if s.owner == craft.id and s.weapon == weapon.name and s.count
    ]
    rate = sum(mount.rate for mount in mounts) - sum(
        s.count for s in guiding if s.fired_s >= battle.now - PHASE_S
    )
    if weapon.guidance == "infrared":
        return rate
    channels = antiair.channels(weapon, sum(mount.directors for mount in mounts))
    return min(rate, SAMS_EACH * (channels - sum(ceil(s.count / SAMS_EACH) for s in guiding)))


def _gunfire(battle: Battle, ship: Craft, gun: Weapon, flier: Flier, range_nm: float) -> int:
    """One burst from each director's guns. A range of 0 is the last moment before an attack."""
    bearing = bearing_deg(ship.point, flier.point) if range_nm else flier.course_deg + 180
    if range_nm > gun.air_nm or level(altitude_of(flier)) > (
        min(GUN_CEILING, level(gun.ceiling)) if range_nm else 9
    ):
        return 0
    bursts = 0
    for number, mount in enumerate(profile.mounts(battle.rules, ship)):
        guns = bearing_mounts(battle, ship, mount, bearing) if mount.weapon == gun.name else 0
        # Mounts that share an all-round arc are on opposite sides or ends.
        for each in range(min(ceil(guns / 2), mount.directors or guns)):
            key, since_s = (
                f"{gun.name} {number} {each}",
                battle.now if gun.autonomous else battle.now - PHASE_S,
            )
            if ship.fired_s.get(key, since_s - 1) >= since_s or not _alive(battle, flier):
                continue
            ship.fired_s[key] = battle.now
            _burst(battle, ship, gun, flier, range_nm, key)
            bursts += 1
    return bursts


def _burst(
    battle: Battle, ship: Craft, gun: Weapon, flier: Flier, range_nm: float, key: str
) -> None:
    seen_from = ship.point if range_nm else offset(flier.point, flier.course_deg, 50)
    target, local = as_target(battle, flier, seen_from), gun.name in ship.harm.no_director
    visibility = battle.rules.visibility_pct(battle.now)
    chance = antiair.gun_kill(gun, range_nm <= gun.air_nm / 2, target, local, visibility)
    roll = battle.d100("anti-aircraft", ship.id, key, flier.id)
    battle.turn.used(gun.name)
    jams(battle, ship, gun, roll)
    if isinstance(flier, Craft):
        note_attack(battle, ship, flier)
    _score(battle, ship, gun, flier, int(roll <= chance.value), chance.rolled(roll), "gunfire")
    if isinstance(flier, Shot) and roll <= chance.value and not range_nm:
        long_pct = antiair.gun_kill(gun, False, target, local, visibility).value
        if antiair.kill_range_nm(gun.air_nm, long_pct, roll) <= antiair.fragment_nm(flier.speed_kt):
            points = battle.book.weapons[flier.weapon].damage // FRAGMENT_DIVISOR
            battle.hits.append(
                Hit(
                    ship,
                    battle.world.crafts[flier.owner],
                    "missile fragments",
                    points,
                    "air burst",
                    "light",
                )
            )


def _score(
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
