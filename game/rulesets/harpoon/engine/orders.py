"""A command takes effect on its unit."""

from typing import cast

from game.core.geo.sphere import bearing_deg, distance_nm
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.knowledge.events import EventKind
from game.core.orders.model import Command
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import Altitude, SensorKind, WeaponKind
from game.rulesets.harpoon.engine import (
    decoys,
    engagement,
    flying,
    helm,
    hindrances,
    profile,
    sailing,
)
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.damage import founder
from game.rulesets.harpoon.engine.prosecution import weapons_for
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.formulas.water import TOWING_DEPTH_M
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.state import NEVER, Boat, Craft, FireOrder, Flight

STREAMING_S = 7 * TACTICAL_S
SLOW_KT = 5
SNAPSHOT_BEARING_NM = 2


def obey(ctx: StepContext, craft: Craft, command: Command) -> None:
    """The staff has checked that the unit is of the right kind, but much may have changed since."""
    hindrances.check_order(ctx, craft, command)
    on = command.word("setting") == "on"
    if command.task or command.verb in ("course", "speed", "stop"):
        craft.astern_kt = 0
        craft.told_to_wait = command.verb == "stop" or (
            command.verb == "speed" and craft.told_to_wait
        )
    if command.task or command.verb == "course":
        _take_task(ctx, craft, command)
    match command.verb:
        case "speed":
            craft.ordered_kt = _speed_kt(ctx, craft, command)
            if craft.holding and not craft.flight and ctx.turn.task(craft.id) is None:
                # A ship that was waiting gets under way on the heading that she has.
                craft.holding, craft.ordered_deg = False, craft.bow_deg
        case "astern":
            craft.astern_kt = command.number("speed", SLOW_KT)
            craft.holding, craft.ordered_deg, craft.evading_until_s = False, craft.bow_deg, NEVER
        case "flying":
            craft.turns_to_fly = on
        case "stop":
            craft.holding, craft.crash_back = True, command.has("crash")
        case "zigzag":
            craft.zigzag_deg = 0 if command.has("setting") else command.number("angle", 30)
            craft.zigzag_s = max(TACTICAL_S, command.whole("period", 2 * TACTICAL_S))
        case "radar":
            craft.radar = on
        case "sonar":
            craft.sonar = command.word("setting") == "active"
        case "emcon":
            craft.radar = command.word("setting") != "silent"
            craft.sonar, craft.jammer, craft.blip = (
                was and craft.radar for was in (craft.sonar, craft.jammer, craft.blip)
            )
        case "jammer":
            craft.jammer = on
        case "blip":
            craft.blip = on
        case "array":
            deep = ctx.water.depth_m(craft.point) >= TOWING_DEPTH_M
            streamed = command.word("setting") == "out" and deep
            craft.towed_s = (
                (ctx.now_s + STREAMING_S if craft.towed_s is None else craft.towed_s)
                if streamed
                else None
            )
        case "weapons":
            craft.posture = Posture(command.word("setting"))
            craft.pending = [] if craft.posture == Posture.HOLD else craft.pending
        case "evade":
            _evade(ctx, craft, command)
        case "fire" | "snapshot" | "counterfire":
            _fire(ctx, craft, command)
        case "deploy" if craft.fighting and command.word("decoy") in profile.weapon_names(
            ctx.rules, craft
        ):
            bearing = command.number("bearing") if command.has("bearing") else None
            decoys.deploy(ctx, craft, ctx.book.weapons[command.word("decoy")], bearing)
        case "warn" if craft.fighting:
            track = command.word("target")
            engagement.warn(ctx, craft, ctx.turn.subject_of(craft.id, track), track)
        case "launch" | "recover" if command.has("aircraft"):
            _work_deck(ctx, craft, command)
        case "flood":
            craft.harm.magazines_flooded = True
        case "scuttle":
            founder(ctx, craft, "after being scuttled")
        case _ if craft.flight:
            _aircraft(ctx, craft, craft.flight, command)
        case _ if craft.boat:
            _submarine(craft.boat, command, on)
    if ctx.now_s > ctx.start_s and craft.fighting:
        # An alarm has set the order off, and the step's run is already laid.
        if command.verb == "course":
            sailing.turn_at_once(ctx, craft, craft.ordered_deg)
        elif command.verb == "evade" and not command.has("setting"):
            sailing.turn_at_once(ctx, craft, craft.evading_deg)


def _take_task(ctx: StepContext, craft: Craft, command: Command) -> None:
    craft.holding, craft.evading_until_s = command.task, NEVER
    if command.verb == "course":
        craft.ordered_deg, craft.hard = command.number("course"), command.has("hard")
    if not (state := craft.flight):
        return
    if command.verb == "return" and craft.state == UnitState.ABOARD:
        state.launch_s = None
        ctx.turn.finish(craft.id, f"{craft.name} stays on deck.")
        return
    state.returning = state.refuelling = False
    flying.order_launch(ctx, craft)
    target = ctx.turn.contact(craft.id, command.word("target"))
    in_the_air = target is not None and target.last.domain in (Domain.AIR, Domain.MISSILE)
    if command.verb in ("cap", "search") or (
        command.verb in ("attack", "intercept") and in_the_air
    ):
        craft.radar = craft.radar or bool(profile.sensors(ctx.rules, craft, SensorKind.RADAR))
    if command.verb in ("hunt", "sow"):
        state.ordered = "low"
    elif command.verb == "search" and state.ordered == "low":
        state.ordered = "medium"


def _speed_kt(ctx: StepContext, craft: Craft, command: Command) -> float:
    platform = ctx.platform(craft)
    slow_kt = platform.cruise_kt / 2 if platform.flies else SLOW_KT
    paces = {"slow": slow_kt, "cruise": platform.usual_kt, "full": platform.speed_kt}
    paces["afterburner"] = platform.afterburner_kt
    return paces[command.word("pace")] if command.has("pace") else command.number("speed")


def _evade(ctx: StepContext, craft: Craft, command: Command) -> None:
    if command.has("setting"):
        craft.auto_evade = command.word("setting") == "on"
        craft.evading_until_s = craft.evading_until_s if craft.auto_evade else NEVER
        return
    contact = ctx.turn.contact(craft.id, command.word("target"))
    if craft.fighting:
        helm.evade(ctx, craft, _threat_deg(craft, contact))


def _fire(ctx: StepContext, craft: Craft, command: Command) -> None:
    track, name = command.word("target"), command.word("weapon")
    contact = ctx.turn.contact(craft.id, track) if track else None
    snapshot = contact is not None and (
        command.verb == "counterfire" or contact.last.domain == Domain.TORPEDO
    )
    names = [name]
    if name in ("", tactics.GUNS):
        names = _chosen(ctx, craft, contact, name, snapshot) if contact else []
    bearing = _threat_deg(craft, contact) if snapshot else None
    reasons = {
        "it is not in the fight": not craft.fighting,
        f"{track} is off the plot": track and contact is None,
        f"{track} is already destroyed": contact and contact.last.destroyed and not snapshot,
        "it has nothing left that suits": not names,
        f"{track} is held too far from it": snapshot and contact and _is_far_off(craft, contact),
    }
    if why := next((why for why, holds in reasons.items() if holds), ""):
        ctx.fail(craft, f"{craft.name} cannot {command.text}: {why}.", "6.2", track=track)
        return
    for one in names:
        usual = tactics.salvo_for(ctx.book.weapons[one], contact) if contact and not snapshot else 1
        order = FireOrder(
            one, command.whole("count", min(usual, 6)), track, mode=command.word("mode")
        )
        order.bearing_deg = command.number("bearing") if command.has("bearing") else bearing
        order.track = "" if snapshot else track
        order.via = [position.point for position in command.positions("via") if position.point]
        if one in craft.stores and command.has("count"):
            left = craft.stores[one] - sum(o.count for o in craft.pending if o.weapon == one)
            if craft.stores[one] and left < order.count:
                some = f"only {left}" if left > 0 else "no more"
                text = f"{craft.name} has {some} {one} left to {command.text}."
                ctx.fail(craft, text, "6.2", track=track)
        craft.pending.append(order)


def _chosen(
    ctx: StepContext, craft: Craft, contact: Contact, name: str, snapshot: bool
) -> list[str]:
    """The best weapon, or for `guns` all those that reach."""
    if snapshot:
        weapons = weapons_for(
            ctx, craft, Domain.SURFACE if contact.last.domain == Domain.MISSILE else Domain.UNKNOWN
        )
        return [
            weapon.name
            for weapon in weapons
            if weapon.kind in (WeaponKind.TORPEDO, WeaponKind.MISSILE)
        ][:1]
    weapons = weapons_for(ctx, craft, contact.last.domain)
    weapons = [weapon for weapon in weapons if weapon.kind == WeaponKind.GUN or not name]
    if contact.last.point:
        range_nm, domain = distance_nm(craft.point, contact.last.point), contact.last.domain
        altitude = craft.flight.altitude if craft.flight else None
        weapons = tactics.in_reach(weapons, domain, range_nm, altitude) or weapons[:1]
    return [weapon.name for weapon in (weapons if name else weapons[:1])]


def _is_far_off(craft: Craft, contact: Contact) -> bool:
    """A bearing from somewhere else would send the weapon through friends."""
    if contact.last.point is None and contact.last.bearings:
        origin = tactics.nearest_bearing(contact, craft.point).origin
        return distance_nm(origin, craft.point) > SNAPSHOT_BEARING_NM
    torpedo, point = contact.last.domain == Domain.TORPEDO, contact.point
    return point is None or (torpedo and distance_nm(point, craft.point) > helm.TORPEDO_DANGER_NM)


def _threat_deg(craft: Craft, contact: Contact | None) -> float:
    if contact and contact.last.point is None and contact.last.bearings:
        return tactics.nearest_bearing(contact, craft.point).bearing_deg
    return (
        bearing_deg(craft.point, contact.point) if contact and contact.point else craft.course_deg
    )


def _work_deck(ctx: StepContext, base: Craft, command: Command) -> None:
    aircraft = ctx.own(base, command.word("aircraft"))
    if aircraft is None or aircraft.flight is None:
        return
    if command.verb == "launch":
        flying.order_launch(ctx, aircraft)
        return
    ctx.turn.cancel_task(aircraft.id)
    aircraft.flight.launch_s = None
    if aircraft.state == UnitState.ACTIVE:
        aircraft.flight.base, aircraft.flight.returning = base.name, True


def _aircraft(ctx: StepContext, craft: Craft, state: Flight, command: Command) -> None:
    match command.verb:
        case "altitude":
            state.ordered = cast(Altitude, command.word("altitude"))
        case "launch":
            flying.order_launch(ctx, craft)
        case "arm" if craft.state == UnitState.ABOARD:
            flying.rearm(ctx, craft, command.word("loadout"))
            ready = ctx.turn.clock.say(state.ready_s)
            ctx.tell(
                craft,
                EventKind.NOTE,
                f"{craft.name} is being armed, and will be ready at {ready}.",
                "3.3.5",
            )
        case "arm":
            text = f"{craft.name} must land before it can be armed."
            ctx.fail(craft, text, "3.3.5", instead=[f"return then arm {command.word('loadout')}"])
        case "hide":
            state.seeks_cloud = command.word("setting") != "off"
        case "jettison":
            weapons = ctx.book.weapons
            craft.stores = {
                name: left
                for name, left in craft.stores.items()
                if weapons[name].kind in (WeaponKind.AAM, WeaponKind.CANNON, WeaponKind.TANK)
            }


def _submarine(boat: Boat, command: Command, on: bool) -> None:
    match command.verb:
        case "depth":
            boat.ordered, boat.held_up = command.word("depth"), False
        case "blow":
            boat.ordered, boat.blow = "surface", True
        case "periscope":
            boat.masts = command.word("setting") == "up"
        case "snorkel":
            boat.snorkel = on
            boat.ordered = "periscope" if on else boat.ordered
        case "quiet":
            boat.ultra_quiet = on
