"""An aircraft's run at a held target: bombs, rockets, strafing and drops (6.3.4, 6.3.6, 6.6)."""

from collections import Counter
from dataclasses import replace
from math import ceil

from game.core.geo.sphere import bearing_deg, distance_nm, turn_deg
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate, meeting_point
from game.core.rules.modifiers import Working, half_up
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine import airfields, depth_attacks, flak, profile, results
from game.rulesets.harpoon.engine.context import Hit, Run, StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.engine.flying import break_off, pilot_edge
from game.rulesets.harpoon.engine.launching import pull_up, spend
from game.rulesets.harpoon.engine.losses import aboard, lose
from game.rulesets.harpoon.formulas import antiair, bombing
from game.rulesets.harpoon.formulas.flight import HEIGHTS_M, level
from game.rulesets.harpoon.formulas.movement import PHASE_S, TACTICAL_S, run_nm
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.state import Craft

TOSS_NM = 5
FLIGHT = 4
"""Only one group can attack a ship in a phase (6.3.4.1)."""
DUD_PCT = 50
OWN_BOMB_PCT = {"very low": 10, "noe": 25}
OWN_BOMB_ATA = 3
CRATER_PCT = {True: 80, False: 40}


def press_on(ctx: StepContext) -> None:
    """One phase of every run at something on or under the surface."""
    overhead: Counter[str] = Counter()
    for attacker, run in list(ctx.runs.items()):
        craft, target = ctx.world.crafts[attacker], ctx.live(run.target)
        if not craft.fighting or target is None or target.flight:
            continue
        if any(hit.target is craft for hit in ctx.hits):
            continue
        if run.arriving and overhead[target.id] < FLIGHT:
            overhead[target.id] += 1
            del ctx.runs[attacker]
            _attack(ctx, craft, run, target)
            break_off(ctx, craft)
            continue
        release_nm = run_nm(craft.speed_kt, PHASE_S) + TOSS_NM * (run.mode == "toss")
        run.arriving = run.arriving or distance_nm(craft.point, target.point) <= release_nm
        moving = Estimate(target.point, target.course_deg, target.speed_kt)
        craft.course_deg = bearing_deg(
            craft.point, meeting_point(craft.point, craft.speed_kt, moving)
        )
        ctx.set_leg(craft, craft.course_deg, craft.speed_kt)


def _attack(ctx: StepContext, craft: Craft, run: Run, target: Craft) -> None:
    state, weapon = craft.flight, run.weapon
    assert state
    count = (
        1 if weapon.kind == WeaponKind.CANNON or run.mode == "toss" else craft.stores[weapon.name]
    )
    if weapon.kind == WeaponKind.CHARGE:
        depth_attacks.attack(ctx, craft, weapon, count, target)
        return
    state.bombing_s = ctx.now_s
    if weapon.kind == WeaponKind.CLUSTER and run.mode != "toss":
        pull_up(ctx, craft, weapon)
    if run.mode != "toss" and level(state.altitude) <= 1:
        flak.last_ditch(ctx, target, craft)
        if any(hit.target is craft for hit in ctx.hits) or _dazzled(ctx, target, craft):
            return
    spend(ctx, craft, weapon, count)
    note_attack(ctx, craft, target)
    aim, size = airfields.aiming_point(ctx, target, run)
    evading = target.speed_kt >= bombing.EVADING_KT and ctx.held(target, craft.id) is not None
    key = (ctx.now_s, "air attack", craft.id)
    if weapon.kind in (WeaponKind.CANNON, WeaponKind.ROCKETS):
        attack = "cannon" if weapon.kind == WeaponKind.CANNON else "rockets, close"
        chance = bombing.strafing_hit(ctx.book, attack, size, evading)
        chance.plus(10 * _raking(ctx, craft, target), "Along her length", "6.3.4.3")
        chance.plus(pilot_edge(ctx.rules, craft, "unguided"), "Pilot", "6.3.7")
        if aim and ctx.platform(target).floats:
            count = min(len(aboard(ctx, target)), ceil(ctx.d6("parked", craft.id) / 3))
        rolls = ctx.dice.several(count, 100, *key)
        hits = sum(roll <= chance.value for roll in rolls)
        workings = chance.rolled(*rolls)
    else:
        ata = ctx.platform(craft).ata[0]
        way, altitude = bombing.attack_row(weapon, level(state.altitude), ata, run.mode)
        if run.mode == "toss":
            _turn_away(ctx, craft)
        chance = bombing.bomb_hit(
            ctx.book, way, altitude, ctx.platform(craft).sight, size, count, evading
        )
        if chance.value >= 1:
            chance.becomes(
                max(1, chance.value + pilot_edge(ctx.rules, craft, "unguided")), "Pilot", "6.3.7"
            )
        sticks = bombing.sticks(way, count)
        rolls = ctx.dice.several(len(sticks), 100, *key)
        chances = [bombing.stick_chances(chance.value, bombs) for bombs in sticks]
        hits = sum(bombing.stick_hits(row, roll) for row, roll in zip(chances, rolls, strict=True))
        workings = chance.becomes(chances[0][0], f"At least one of {sticks[0]}").rolled(*rolls)
    results.report(ctx, craft, target, weapon.name, hits, chance.rule, workings, aim=aim)
    noun = {WeaponKind.CANNON: "cannon burst", WeaponKind.ROCKETS: "rocket hit"}.get(
        weapon.kind, "bomb"
    )
    ctx.hits += [
        replace(_hit(ctx, craft, weapon, target, number, f"a {noun}"), aim=aim)
        for number in range(hits)
    ]
    if not hits:
        results.missed(ctx, craft, target, "an air attack", chance.rule)
    skipping = weapon.kind == WeaponKind.BOMB and not weapon.retarded and not level(state.altitude)
    if skipping:
        _risk_own_blast(ctx, craft)


def _turn_away(ctx: StepContext, craft: Craft) -> None:
    """A toss ends at medium altitude, heading the other way (6.3.4.1.4)."""
    assert craft.flight
    craft.flight.altitude, craft.flight.height_m = "medium", HEIGHTS_M["medium"]
    if profile.loaded(ctx.rules, craft):  # `break_off` turns one that has nothing left.
        craft.course_deg = (craft.course_deg + 180) % 360
        ctx.set_leg(craft, craft.course_deg, craft.speed_kt)


def _risk_own_blast(ctx: StepContext, craft: Craft) -> None:
    """If the bombs go off they may reach it, as a gun rated 3 would (3.3.4.1, 6.3.4.1.2)."""
    assert craft.flight
    reached_pct = OWN_BOMB_PCT[craft.flight.altitude] * (100 - DUD_PCT) / 100
    kill_pct = antiair.kill_pct(ctx.book, OWN_BOMB_ATA - antiair.PASSIVE_ATA)
    if ctx.d100("own bomb", craft.id) <= reached_pct and ctx.d100("blast", craft.id) <= kill_pct:
        ctx.hits.append(Hit(craft, None, "its own bombs", 1))


def _raking(ctx: StepContext, craft: Craft, target: Craft) -> bool:
    """Optional: a run within 20° of the keel (6.3.4.4)."""
    off_keel_deg = abs(turn_deg(craft.course_deg, target.course_deg))
    afloat = ctx.platform(target).floats
    return ctx.rules.option("target-aspect") and afloat and not 20 < off_keel_deg < 160


def _hit(
    ctx: StepContext, craft: Craft, weapon: Weapon, target: Craft, number: int, cause: str
) -> Hit:
    assert craft.flight
    hit, platform = (
        Hit(target, craft, cause, weapon.damage, pierces="light"),
        ctx.platform(target),
    )
    if weapon.kind == WeaponKind.CANNON:
        hit.strafing_mm, hit.pierces = (
            weapon.calibre_mm,
            "medium" if weapon.calibre_mm >= 27 else "light" if weapon.calibre_mm >= 20 else "none",
        )
    elif weapon.kind in (WeaponKind.CLUSTER, WeaponKind.ROCKETS):
        d6 = ctx.d6("submunitions", craft.id, number)
        hit.points = bombing.submunition_damage(ctx.book, weapon.damage, platform.hull, d6)
        if weapon.kind == WeaponKind.CLUSTER:
            hit.column, hit.bomblets = "air burst", True
    else:
        skipped = not weapon.retarded and not level(craft.flight.altitude)
        if skipped and ctx.d100("dud", craft.id, number) <= DUD_PCT:
            hit.points //= 4
        digs = platform.runway_m and (weapon.shaped or not weapon.retarded)
        if digs and ctx.d100("crater", craft.id, number) <= CRATER_PCT[weapon.shaped]:
            hit.criticals.append("crater")
    if weapon.kind in (WeaponKind.CANNON, WeaponKind.ROCKETS) and _raking(ctx, craft, target):
        hit.points = half_up(hit.points * 1.2)
    return hit


def _dazzled(ctx: StepContext, ship: Craft, craft: Craft) -> bool:
    """A laser in the pilot's eyes spoils the run, and may kill him (6.6)."""
    assert craft.flight
    if "dazzler" not in profile.weapon_names(ctx.rules, ship) or ship.posture == Posture.HOLD:
        return False
    ctx.turn.used("dazzler")
    chance = Working(ctx.book.weapons["dazzler"].hit, "Dazzler, aimed by hand", "6.6")
    roll = ctx.d100("dazzler", ship.id, craft.id)
    if roll > chance.value:
        return False
    craft.flight.busy_until_s = ctx.now_s + ctx.d10("dazzled", craft.id) * TACTICAL_S
    ctx.tell(
        craft,
        EventKind.DAMAGE,
        f"{craft.name}'s pilot is dazzled, and flies straight on.",
        "6.6",
        chance.rolled(roll),
    )
    if ctx.d100("dazzled crash", craft.id) <= (5 if level(craft.flight.altitude) else 40):
        lose(ctx, craft, "crashed", "6.6")
    return True
