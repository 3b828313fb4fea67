"""A captain left to attack a track: he picks the weapon, closes, fires and waits to see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.navigation.reckoning import Estimate, meeting_point, reckon
from game.core.navigation.steering import Helm, Memo, Mover, head_for, stand_off
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import SensorKind, Weapon, WeaponKind
from game.rulesets.harpoon.engine import (
    decoys,
    depth_attacks,
    nuclear,
    profile,
    solutions,
    torpedoes,
)
from game.rulesets.harpoon.engine.context import Run, StepContext
from game.rulesets.harpoon.engine.launching import launch, plan
from game.rulesets.harpoon.engine.spatial_index import SpatialIndex
from game.rulesets.harpoon.formulas.antiship import needs_bearing_launch
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, levels_down, run_nm
from game.rulesets.harpoon.state import Craft, FireOrder
from game.rulesets.harpoon.tactics import FOUL_RANGE_NM

FRESH_S = 900
LISTENING_KT = 14
DROP_ERROR_NM = 1.2
_PLENTY = 999
PACK = 2
"""Fighters that go for one aircraft together."""


def weapons_for(ctx: StepContext, craft: Craft, domain: Domain) -> list[Weapon]:
    altitude = craft.flight.altitude if craft.flight else None
    weapons = tactics.ranked(ctx.book, profile.weapon_names(ctx.rules, craft), domain, altitude)
    return [
        weapon
        for weapon in weapons
        if domain == Domain.AIR or weapon.kind not in (WeaponKind.SAM, WeaponKind.CANNON)
    ]


def spare_weapons(ctx: StepContext, craft: Craft, domain: Domain) -> list[Weapon]:
    """Those that its captain may use unbidden: not the ones that are down to their reserve."""
    weapons = [one for one in weapons_for(ctx, craft, domain) if spare_rounds(ctx, craft, one)]
    return [] if domain == Domain.AIR and _is_down_to_guns(ctx, craft, weapons) else weapons


def _is_down_to_guns(ctx: StepContext, craft: Craft, weapons: Sequence[Weapon]) -> bool:
    """A fighter that has used its missiles starts no chase, unless it is told to use its guns."""
    had_missiles = any(ctx.book.weapons[name].kind == WeaponKind.AAM for name in craft.stores)
    fighting = craft.flight and craft.flight.dogfight_s >= ctx.start_s - TACTICAL_S
    return had_missiles and not fighting and all(one.kind == WeaponKind.CANNON for one in weapons)


def spare_rounds(ctx: StepContext, craft: Craft, weapon: Weapon) -> int:
    return ctx.turn.tactics(craft.id).spare(weapon.name, craft.stores.get(weapon.name, _PLENTY))


def hold_fire(
    ctx: StepContext, craft: Craft, track: str, why: str, instead: Sequence[str] = ()
) -> None:
    """Say once why a task is not bringing fire on its target."""
    if task := ctx.turn.task(craft.id):
        text = f"{craft.name} holds its fire on {track}: {why}."
        ctx.hold_up(craft, task, text, "6.2", track=track, instead=instead)


def intercept(
    ctx: StepContext, craft: Craft, mover: Mover, named: Contact | None, memo: Memo
) -> Helm | None:
    """Go for a hostile aircraft: the one named, or else any within reach of a missile."""
    if not (weapons := spare_weapons(ctx, craft, Domain.AIR)):
        return None
    contact = named if named and named.identity == Identity.HOSTILE else None
    if contact is None or contact.last.domain != Domain.AIR:
        reach_nm = max(tactics.effective_nm(one, Domain.AIR) for one in weapons)
        contact = nearest_hostile(ctx, craft, craft.point, reach_nm, [Domain.AIR])
    helm = prosecute(ctx, craft, mover, contact, memo) if contact else None
    return None if helm is None or helm.ended else helm


def hostiles(ctx: StepContext, craft: Craft, domain: Domain) -> SpatialIndex[Contact]:
    """Hostile tracks worth going after. A submarine's bearing is put where it was taken."""
    key = ctx.viewpoint(craft), domain
    if key not in ctx.targets:
        placed = []
        for contact in ctx.turn.contacts(craft.id):
            last = contact.last
            if last.domain != domain or last.destroyed or contact.identity != Identity.HOSTILE:
                continue
            fresh = contact.held or (domain != Domain.AIR and ctx.now_s - last.time_s <= FRESH_S)
            estimate = reckon(contact, ctx.now_s) if fresh else None
            if estimate and (estimate.ranged or domain == Domain.SUBMARINE):
                placed.append(
                    (estimate.point if estimate.ranged else last.bearings[0].origin, contact)
                )
        ctx.targets[key] = SpatialIndex(placed)
    return ctx.targets[key]


def nearest_hostile(
    ctx: StepContext, craft: Craft, centre: Point, radius_nm: float, domains: Sequence[Domain]
) -> Contact | None:
    """After what it prefers, fighters share the targets out and strikers pick the largest."""
    found, preferences = [], ctx.turn.tactics(craft.id)
    for domain in domains:
        contacts = [one for _, one in hostiles(ctx, craft, domain).near(centre, radius_nm)]
        weapons = spare_weapons(ctx, craft, domain) if contacts else []
        homers_only = all(weapon.kind == WeaponKind.ARM for weapon in weapons)
        for contact in contacts if weapons else ():
            rank = (not contact.held) * 2 + ("large" not in contact.last.words)
            if domain == Domain.AIR:
                rank = ctx.chased[ctx.viewpoint(craft), contact.track]
            if (rank < PACK or domain != Domain.AIR) and (
                not homers_only or contact.last.sensor == "ESM"
            ):
                found.append(
                    ((preferences.rank(contact) if preferences.prefer else 0, rank), contact)
                )
    best = min((rank for rank, _ in found), default=None)
    return min(
        (contact for rank, contact in found if rank == best),
        key=lambda contact: distance_nm(craft.point, contact.point or centre),
        default=None,
    )


def prosecute(
    ctx: StepContext,
    craft: Craft,
    mover: Mover,
    contact: Contact,
    memo: Memo,
    named: str = "",
    mode: str = "",
    aim: str = "",
) -> Helm:
    track, domain = contact.track, contact.last.domain
    estimate = reckon(contact, ctx.now_s)
    weapons = weapons_for(ctx, craft, domain)
    if aim and not named:
        names = profile.weapon_names(ctx.rules, craft)
        weapons = tactics.for_aiming(tactics.ranked(ctx.book, names, domain), domain)
    if named:
        weapons = [
            w
            for w in tactics.ranked(ctx.book, profile.weapon_names(ctx.rules, craft), domain)
            if w.name == named
            or (named == tactics.GUNS and w.kind in (WeaponKind.GUN, WeaponKind.CANNON))
        ]
    if contact.last.destroyed:
        return Helm(craft.course_deg, mover.speed_kt, f"has finished with {track}")
    kept, weapons = weapons, [one for one in weapons if spare_rounds(ctx, craft, one)]
    if weapons and domain == Domain.AIR and not named and _is_down_to_guns(ctx, craft, weapons):
        # It stays to guide what it has fired.
        if any(shot.owner == craft.id and shot.count for shot in ctx.world.shots):
            return Helm(craft.course_deg, mover.speed_kt)
        return Helm(craft.course_deg, mover.speed_kt, "has no missiles left, and breaks off", True)
    if not weapons or estimate is None:
        if any(salvo.owner == craft.id and salvo.track == track for salvo in ctx.world.salvos):
            return Helm(craft.course_deg, 0)
        why = f"has nothing left to attack {track} with"
        why = f"has only its reserve left to attack {track} with" if kept else why
        why = why if estimate else f"has no position or bearing for {track}"
        return Helm(craft.course_deg, mover.speed_kt, why, True)
    range_nm = distance_nm(craft.point, estimate.point)
    weapon = next((one for one in weapons if range_nm >= one.least_nm), weapons[0])
    if helm := _standing_off(ctx, craft, mover, contact, weapons, estimate, memo):
        return helm
    if craft.flight:
        if domain == Domain.SUBMARINE:
            return _localise(ctx, craft, mover, contact, weapon, estimate, memo)
        if domain == Domain.AIR or tactics.needs_run(weapon, ctx.platform(craft)):
            return _run_in(ctx, craft, mover, contact, weapon, estimate, mode, aim)
    altitude = craft.flight.altitude if craft.flight else None
    wanted_nm = tactics.effective_nm(weapon, domain, altitude)
    if (
        craft.boat
        and weapon.kind in (WeaponKind.MISSILE, WeaponKind.STANDOFF)
        and range_nm <= wanted_nm
        and estimate.ranged
    ):
        craft.boat.ordered = (
            craft.boat.ordered if not levels_down(ctx.book, craft.boat.ordered) else "shallow"
        )
    if contact.held and (why := open_fire(ctx, craft, contact, [weapon] if named else weapons)):
        hold_fire(ctx, craft, track, why, [f"fire at {track}"])
    if not contact.held and estimate.ranged and range_nm <= max(1, mover.stride_nm):
        return Helm(craft.course_deg, mover.speed_kt, f"found nothing at {track}", True)
    if not craft.boat and not craft.flight:
        mover = replace(
            mover,
            speed_kt=mover.top_kt
            if domain == Domain.SURFACE
            else max(mover.speed_kt, min(mover.top_kt, LISTENING_KT)),
        )
    if weapon.kind in (WeaponKind.GUN, WeaponKind.MORTAR, WeaponKind.CHARGE):
        wanted_nm *= 0.5
    if contact.held and estimate.ranged and range_nm <= wanted_nm:
        helm = stand_off(
            mover,
            estimate,
            max(range_nm, weapon.least_nm + 1) if weapon.kind != WeaponKind.GUN else wanted_nm,
            memo,
        )
        return replace(helm, speed_kt=min(helm.speed_kt, mover.speed_kt))
    helm = head_for(mover, meeting_point(craft.point, mover.speed_kt, estimate), memo)
    return helm if helm.failed else replace(helm, ended="")


def _standing_off(
    ctx: StepContext,
    craft: Craft,
    mover: Mover,
    contact: Contact,
    weapons: Sequence[Weapon],
    estimate: Estimate,
    memo: Memo,
) -> Helm | None:
    """At its stand-off distance it comes no nearer, and fires what reaches from there."""
    off_nm, domain = ctx.turn.tactics(craft.id).stand_off, contact.last.domain
    if not (off_nm and estimate.ranged):
        return None
    altitude, platform = craft.flight.altitude if craft.flight else None, ctx.platform(craft)
    reaching = [
        one
        for one in weapons
        if tactics.effective_nm(one, domain, altitude) >= off_nm
        and not tactics.needs_run(one, platform)
    ]
    if distance_nm(craft.point, estimate.after(TACTICAL_S)) - mover.stride_nm > off_nm:
        return None
    if not reaching:
        why = f"it stands off {off_nm:g} nm, and has no weapon left for that range"
        hold_fire(ctx, craft, contact.track, why, ["stand off 0", "return"])
    elif domain == Domain.AIR and craft.flight:
        if ctx.fixed(craft, target := ctx.turn.subject_of(craft.id, contact.track)):
            ctx.runs[craft.id] = Run(target, reaching[0], stands_off=True)
    elif contact.held and (why := open_fire(ctx, craft, contact, reaching)):
        hold_fire(ctx, craft, contact.track, why, [f"fire at {contact.track}"])
    return stand_off(mover, estimate, off_nm, memo)


def open_fire(ctx: StepContext, craft: Craft, contact: Contact, weapons: Sequence[Weapon]) -> str:
    """Fire the best weapon that is in reach, unless enough is already on its way.

    Returns why none of those in reach has a shot, if that is so.
    """
    estimate, target = reckon(contact, ctx.now_s), ctx.turn.subject_of(craft.id, contact.track)
    if estimate is None or not estimate.ranged or contact.last.point is None:
        return "it is only a bearing"
    range_nm, altitude = (
        distance_nm(craft.point, estimate.point),
        craft.flight.altitude if craft.flight else None,
    )
    reasons = []
    for weapon in weapons:
        reach_nm = tactics.effective_nm(weapon, contact.last.domain, altitude)
        if not weapon.least_nm <= range_nm <= reach_nm or tactics.needs_run(
            weapon, ctx.platform(craft)
        ):
            continue
        if any(order.weapon == weapon.name for order in craft.pending):
            reasons.append("")
        elif why := _why_no_shot(ctx, craft, weapon, contact, target):
            reasons.append(why)
        else:
            key = ctx.viewpoint(craft), contact.track
            count = tactics.salvo_for(weapon, contact) - _committed(ctx)[key] * (
                weapon.kind != WeaponKind.GUN
            )
            if weapon.name in ctx.turn.tactics(craft.id).reserves:
                count = min(count, spare_rounds(ctx, craft, weapon))
            if count > 0:
                craft.pending.append(FireOrder(weapon.name, count, contact.track))
                _committed(ctx)[key] += min(count, craft.stores.get(weapon.name, 0))
            return ""
    return reasons[0] if reasons and all(reasons) else ""


def _why_no_shot(
    ctx: StepContext, craft: Craft, weapon: Weapon, contact: Contact, target: str
) -> str:
    hold, name = ctx.held(craft, target), weapon.name
    if hold is None:
        return "it neither holds the track nor is being told of it"
    if (
        craft.boat
        and weapon.kind in (WeaponKind.MISSILE, WeaponKind.STANDOFF)
        and (levels_down(ctx.book, craft.boat.depth) or craft.speed_kt > 15)
    ):
        return f"she must be shallow and at 15 kt or less to fire {name}"
    if weapon.kind in (WeaponKind.MORTAR, WeaponKind.CHARGE):
        return "" if depth_attacks.has_solution(ctx, craft, target) else "it needs a good solution"
    if weapon.kind in (WeaponKind.TORPEDO, WeaponKind.STANDOFF):
        grade = solutions.grade(ctx, craft, target)
        wanted = ("good",) if ctx.turn.tactics(craft.id).good_solution else ("fair", "good")
        if grade not in wanted and (weapon.guidance != "none" or len(wanted) == 1):
            return f"it is waiting for a {wanted[0]} solution"
        if weapon.guidance != "none":
            return ""
    if weapon.kind == WeaponKind.ARM:
        radiates = hold.emitter and (victim := ctx.live(target)) is not None and victim.radar
        return "" if radiates else f"{name} needs a radar to home on"
    if weapon.kind == WeaponKind.MISSILE:
        grade, by_esm = solutions.grade(ctx, craft, target), contact.last.sensor == "ESM"
        vague = needs_bearing_launch(craft.boat is not None, grade, by_esm)
        if vague or contact.last.radius > FOUL_RANGE_NM:
            return f"its position is too vague for {name}"
        foul = _range_is_foul(ctx, craft, contact)
        return f"{name} might find a friend or an unidentified ship near it" * foul
    return "" if ctx.fixed(craft, target) else f"{name} needs it held by radar or by eye"


def _range_is_foul(ctx: StepContext, craft: Craft, contact: Contact) -> bool:
    """No captain sends a seeker, unordered, where it may find a friend or a neutral."""
    point = contact.last.point
    assert point
    friends = (
        other
        for _, other in ctx.near(point, FOUL_RANGE_NM)
        if other.side == craft.side and other is not craft and other.expires_s is None
    )
    return any(ctx.platform(one).floats and not one.submerged for one in friends) or any(
        other.identity in (Identity.NEUTRAL, Identity.UNKNOWN)
        and other is not contact
        and other.last.domain == Domain.SURFACE
        and other.last.point is not None
        and distance_nm(point, other.last.point) <= FOUL_RANGE_NM
        for other in ctx.tracks(ctx.viewpoint(craft)).values()
    )


def _committed(ctx: StepContext) -> Counter[tuple[str, str]]:
    if ctx.committed is None:
        ctx.committed, crafts = Counter(), ctx.world.crafts
        for salvo in ctx.world.salvos:
            ctx.committed[ctx.viewpoint(crafts[salvo.owner]), salvo.track] += salvo.count
        for craft in crafts.values():
            for order in craft.pending:
                rounds = min(order.count, craft.stores.get(order.weapon, 0))
                ctx.committed[ctx.viewpoint(craft), order.track] += rounds
    return ctx.committed


def _run_in(
    ctx: StepContext,
    craft: Craft,
    mover: Mover,
    contact: Contact,
    weapon: Weapon,
    estimate: Estimate,
    mode: str,
    aim: str,
) -> Helm:
    """Within reach of a held target the pilot steers by what he sees, phase by phase."""
    state, target = craft.flight, ctx.turn.subject_of(craft.id, contact.track)
    assert state
    range_nm = distance_nm(craft.point, estimate.point)
    if ctx.now_s < state.busy_until_s:
        return Helm(craft.course_deg, mover.speed_kt)
    if not contact.held and range_nm <= mover.stride_nm / 2:
        return Helm(craft.course_deg, mover.speed_kt, f"found nothing at {contact.track}", True)
    speed_kt = mover.top_kt if range_nm <= 2 * mover.stride_nm else mover.speed_kt
    if (
        weapon.kind in (WeaponKind.ROCKETS, WeaponKind.CANNON)
        and contact.last.domain != Domain.AIR
        and level(state.ordered) > 1
    ):
        state.ordered = "low"
    ctx.chased[ctx.viewpoint(craft), contact.track] += 1
    in_reach = weapon.kind == WeaponKind.AAM and range_nm <= tactics.effective_nm(
        weapon, Domain.AIR
    )
    ahead_nm = distance_nm(craft.point, estimate.after(TACTICAL_S)) - run_nm(speed_kt, TACTICAL_S)
    if contact.last.domain == Domain.AIR and contact.held and not in_reach and ahead_nm >= range_nm:
        why = f"it is not gaining on it at {speed_kt:.0f} kt"
        hold_fire(ctx, craft, contact.track, why, ["speed full", "return"])
    if in_reach and weapon.guidance != "infrared" and not profile.radars_on(ctx.rules, craft):
        hold_fire(ctx, craft, contact.track, f"{weapon.name} needs its radar on", ["radar on"])
    if ctx.fixed(craft, target):
        ctx.runs[craft.id] = Run(target, weapon, mode, aim)
        if (enemy := ctx.live(target)) and enemy.flight and range_nm <= 2 * mover.stride_nm:
            state.ordered = max(enemy.flight.altitude, "low", key=level)
    return Helm(bearing_deg(craft.point, meeting_point(craft.point, speed_kt, estimate)), speed_kt)


def _localise(
    ctx: StepContext,
    craft: Craft,
    mover: Mover,
    contact: Contact,
    weapon: Weapon,
    estimate: Estimate,
    memo: Memo,
) -> Helm:
    """Fly to the datum, tighten it with buoys, MAD or a dip, and drop when it is small enough."""
    assert craft.flight
    state, last = craft.flight, contact.last
    state.ordered, state.hovering = "low", False
    if not estimate.ranged:
        line = last.bearings[0]
        estimate = Estimate(
            offset(line.origin, line.bearing_deg, 2 + 3 * (ctx.now_s // TACTICAL_S % 3)),
            ranged=False,
        )
    if distance_nm(craft.point, estimate.point) > mover.stride_nm:
        return replace(head_for(mover, estimate.point, memo), ended="")
    target, spot = ctx.turn.subject_of(craft.id, contact.track), estimate.after(TACTICAL_S / 2)
    tight = contact.held and last.point is not None and last.radius <= DROP_ERROR_NM
    if weapon.nuclear and estimate.ranged and (tight or not contact.held):
        nuclear.drop(ctx, craft, weapon, estimate.point, contact.track)
    elif tight and weapon.kind == WeaponKind.CHARGE and ctx.fixed(craft, target):
        ctx.runs[craft.id] = Run(target, weapon)
        return Helm(bearing_deg(craft.point, spot), min(mover.speed_kt, 250))
    elif (
        tight
        and weapon.kind == WeaponKind.TORPEDO
        and not _committed(ctx)[ctx.viewpoint(craft), contact.track]
    ):
        _committed(ctx)[ctx.viewpoint(craft), contact.track] += 1
        shot = launch(ctx, craft, weapon, 1, craft.course_deg, target, contact.track)
        torpedoes.circle(ctx, shot, weapon, spot)
        plan(ctx, craft, shot, [spot], contact.track)
    elif not tight or weapon.kind == WeaponKind.CHARGE:
        _listen_closer(ctx, craft, spot)
        if not contact.held and ctx.now_s - last.time_s > FRESH_S:
            return Helm(craft.course_deg, 0, f"found nothing at {contact.track}", True)
    return replace(head_for(mover, estimate.after(TACTICAL_S), memo), ended="")


def _listen_closer(ctx: StepContext, craft: Craft, spot: Point) -> None:
    assert craft.flight
    if any(one.array == "dipping" for one in profile.sensors(ctx.rules, craft, SensorKind.SONAR)):
        if distance_nm(craft.point, spot) <= 1.5:
            craft.flight.hovering = craft.sonar = True
        return
    buoys = [
        ctx.book.weapons[name]
        for name, left in craft.stores.items()
        if left and ctx.book.weapons[name].kind == WeaponKind.BUOY
    ]
    if buoys:
        best = max(buoys, key=lambda buoy: ctx.book.sensors[buoy.payload].active_nm)
        if all(
            one.sonar != best.payload or one.side != craft.side or distance_nm(one.point, spot) > 1
            for one in ctx.world.buoys
        ):
            decoys.drop_buoy(ctx, craft, best, spot, deep=craft.made % 2 == 0)
