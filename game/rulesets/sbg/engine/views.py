"""A side's own units and situation, as its view shows them."""

from collections import Counter

from game.core.common.clock import Clock
from game.core.common.text import counted, listing
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.decisions import Decision
from game.core.knowledge.shapes import Ring, Shape
from game.core.orders.model import HELM
from game.core.view import PUBLIC, TRUTH, Picture, Unit, View, name_of
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import Book, WeaponKind
from game.rulesets.sbg.engine import missiles
from game.rulesets.sbg.engine.context import say_rounds, tallied
from game.rulesets.sbg.engine.damage import say_fault
from game.rulesets.sbg.engine.sailing import is_adrift
from game.rulesets.sbg.facts import SideFacts
from game.rulesets.sbg.formulas import reach_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.setup import Crew, Setup
from game.rulesets.sbg.state import Craft, Flight, Morale, Orders, World

_WIDEST_RING_NM = 30
_FASTEST_KT = {"merchant": 18.0, "surface": 32.0, "submarine": 20.0}
"""House values."""


def unit_of(book: Book, world: World, craft: Craft, clock: Clock) -> Unit:
    fit = Fit(book, craft, world.sea_state)
    form, up = fit.form, craft.state == UnitState.ACTIVE
    moves = up and not (form.ashore or fit.circling)
    # What suits a ship comes first, as the help's examples use the first name.
    weapons = [
        w for w in form.weapons.values() if w.kind not in (WeaponKind.CIWS, WeaponKind.CHARGE)
    ]
    weapons.sort(key=lambda weapon: (not fit.per_turn(weapon), weapon.is_sam))
    carried = [c.name for c in world.crafts if c.side == craft.side and c.base == craft.name]
    return Unit(
        name=craft.name,
        side=craft.side,
        domain=Domain.SUBMARINE if form.dives else fit.domain,
        description=form.name,
        point=craft.point if up or (craft.state == UnitState.LOST and not craft.base) else None,
        course_deg=craft.markers.course_deg if moves else None,
        speed_kt=craft.markers.speed_kt if moves else None,
        top_kt=fit.top_kt if up else None,
        merchant=form.role in ("merchant", "tanker", "oiler"),
        state=craft.state,
        ready_s=craft.ready_s,
        parent=craft.base,
        damage_pct=100 if craft.state == UnitState.LOST else round(fit.damage_pct, 1),
        fuel_pct=round(100 * craft.fuel_nm / form.of.range_nm) if form.of.range_nm else None,
        status=_status(fit, clock),
        stores=fit.stores,
        full_stores=dict(sum((Counter(mount.load) for mount in form.mounts), Counter[str]())),
        names={
            "weapon": [weapon.name for weapon in weapons],
            "director": [name for name, mode in form.directors.items() if mode == "A or D"],
            "craft": carried,
        },
        trail=craft.trail,
        shapes=_rings(fit) if up else [],
        facts={"craft": craft.model_dump(mode="json", exclude_defaults=True, exclude={"trail"})},
    )


def flight_of(book: Book, flight: Flight) -> Unit:
    weapon = book.weapons[flight.weapons[0]]
    torpedo = weapon.kind == WeaponKind.TORPEDO
    left = [f"{counted(weapon.turns - flight.turns_run, 'turn')} to run"] * torpedo
    return Unit(
        name=flight.name,
        side=flight.side,
        domain=Domain.TORPEDO if torpedo else Domain.MISSILE,
        description=weapon.name if torpedo else say_rounds(flight.weapons),
        point=flight.point,
        course_deg=round(flight.course_deg) % 360,
        speed_kt=weapon.speed_kt if torpedo else missiles.speed_kt(book, weapon.name),
        parent=name_of(flight.by),
        takes_orders=False,
        status=[f"at {flight.track}", *left],
    )


def _status(fit: Fit, clock: Clock) -> list[str]:
    craft, markers, form = fit.craft, fit.craft.markers, fit.form
    if craft.state in (UnitState.LOST, UnitState.WITHDRAWN):
        return [craft.fate]
    if craft.state == UnitState.ABOARD:
        ready = [f"ready from {clock.say(craft.ready_s)}"] * bool(craft.ready_s)
        return ready + ["waiting to launch"] * craft.orders.launch
    forced = " for this turn" * (not craft.orders.radar)
    phrases = [
        (f"hull {fit.hull - craft.damage}/{fit.hull}", not form.flies),
        (f"{craft.crew} crew", craft.crew != Crew.AVERAGE),
        (craft.morale, craft.morale != Morale.STEADY),
        (f"{counted(len(craft.fires), 'fire')} burning", craft.fires),
        ("submerged" if markers.submerged else "surfaced", form.dives),
        (f"radar on{forced}" if markers.radar else "radar off", not markers.submerged),
        ("sonar active", markers.sonar),
        ("dipping", form.role == "helicopter" and fit.sonars),
        ("circling", fit.circling),
        ("jammed", craft.jammed),
        ("jamming", markers.jam_deg is not None),
        ("going home", craft.orders.homeward),
        ("hove to", craft.hove_to),
        ("adrift", is_adrift(fit)),
        (f"bridge out for {counted(craft.bridge_turns, 'turn')}", craft.bridge_turns),
        ("decoy lost", craft.decoy_lost),
        *((text, True) for text in tallied([say_fault(fault) for fault in craft.faults])),
        *_doctrine(craft.orders),
    ]
    return [text for text, shown in phrases if shown]


def _doctrine(orders: Orders) -> list[tuple[str, object]]:
    """Only what differs from the defaults."""
    modes = [
        (m, [n for n, its in orders.directors.items() if its == m]) for m in ("attack", "defend")
    ]
    return [
        *((f"{listing(names)} set to {mode}", names) for mode, names in modes),
        ("emcon silent", not orders.radiate),
        ("not sharing", orders.radiate and not orders.share),
        (f"priority {orders.priority}", orders.priority != Orders().priority),
        (f"defends with {orders.per_missile}", orders.per_missile != 1),
        (f"reserve {orders.reserve}", orders.reserve),
        (f"covers {listing(orders.cover or ['nobody'])}", orders.cover is not None),
        ("flak off", not orders.flak_rounds),
        (f"flak within {orders.flak_nm or 0:g} nm", orders.flak_nm is not None),
        *((f"{arm} off", not getattr(orders, arm)) for arm in ("guns", "ciws", "charges")),
    ]


def _rings(fit: Fit) -> list[Shape]:
    """Its longest weapon against each kind of target, a short-ranged radar, and any jamming."""
    craft, limits = fit.craft, fit.book.search.radar_limits
    rings: list[Shape] = []
    domains: tuple[Domain, ...] = (Domain.SURFACE, Domain.SUBMARINE, Domain.AIR)
    for domain in domains:
        arms = [w for w in fit.arms_against(domain) if w.is_sam <= (domain == Domain.AIR)]
        weapon = max(arms, key=lambda weapon: weapon.reach_nm, default=None)
        if weapon and weapon.reach_nm >= 1:
            ring = Ring(style="weapon", centre=craft.point, radius=weapon.reach_nm)
            rings.append(ring.model_copy(update={"label": weapon.name, "against": [domain]}))
    if craft.flagship and (radar := fit.radar_for(Domain.SURFACE)):
        reach_nm = reach_of(fit.book.radars[radar], craft.markers.radar)
        if reach_nm <= _WIDEST_RING_NM:
            rings.append(Ring(style="sensor", centre=craft.point, radius=reach_nm, label="radar"))
    if (jam_deg := craft.markers.jam_deg) is not None:
        half, reach_nm = limits.jam_cone_deg / 2, limits.jam_reach_nm
        arc = (jam_deg - half) % 360, (jam_deg + half) % 360
        rings.append(
            Ring(style="sensor", centre=craft.point, radius=reach_nm, arc=arc, label="jam")
        )
    return rings


def picture_of(book: Book, setup: Setup, world: World, view: View, varies: bool) -> Picture:
    """If the scenario `varies`, the estimates' areas are drawn in place of `expect`."""
    area, sea = setup.area, book.sea(world.sea_state)
    shapes: list[Shape] = [
        Ring(style="zone", centre=area.at, radius=area.radius_nm, label="battle area")
    ]
    limits = [
        ("no combat is possible", not sea.combat),
        (f"guns fire at {sea.guns} and missile boats not at all", sea.combat and sea.guns),
        ("night or fog", setup.blind),
    ]
    weather = [f"Sea state {world.sea_state}", *(text for text, holds in limits if holds)]
    situation = ["; ".join(weather) + "."]
    if view.viewpoint in (TRUTH, PUBLIC):
        return Picture(situation=situation, shapes=shapes)
    force = setup.sides[view.side]
    known = SideFacts(
        sea_state=world.sea_state,
        area=area,
        goal=force.goal,
        expect=force.expect,
        blind=setup.blind,
    )
    facts = known.model_dump(mode="json", exclude_none=True)
    if goal := force.goal:
        shapes.append(
            Ring(style="objective", centre=goal.at, radius=goal.radius_nm, label=goal.label)
        )
        situation.append(f"{goal.unit} must reach {goal.label}.")
    if (expect := force.expect) and not (view.contacts or varies):
        shapes.append(
            Ring(style="uncertain", centre=expect.at, radius=expect.radius_nm, label="enemy?")
        )
    return Picture(situation=situation, shapes=shapes, facts=facts, fastest_kt=_FASTEST_KT).asking(
        [*_decisions(view), *_idle_aircraft(view)]
    )


def _idle_aircraft(view: View) -> list[Decision]:
    """`engage` fires at what comes into reach, and takes an aircraft nowhere."""
    orders = [standing.order for standing in view.desk.standing]
    steered = [one.unit for one in orders if any(c.subject == HELM for c in one.commands)]
    flying = (
        one
        for one in view.commandable
        if one.domain == Domain.AIR and one.state == UnitState.ACTIVE
    )
    idle = [one.name for one in flying if not one.speed_kt and one.name not in steered]
    if not idle or view.over:
        return []
    who = view.address(idle)
    held = [contact for contact in view.contacts if contact.held and tactics.is_fair_game(contact)]
    tasks = [*(f"attack {contact.track}" for contact in held[:1]), "at discretion", "return"]
    text = (
        f"{listing(who.split(', '))} {'are' if idle[1:] else 'is'} in the air with nowhere to go."
    )
    return [Decision(text=text, answers=[f"{who}: {task}" for task in tasks])]


def _decisions(view: View) -> list[Decision]:
    standing = [command for one in view.desk.standing for command in one.order.commands]
    if any(command.verb in ("engage", "attack", "fire") for command in standing):
        return []
    armed = [unit for unit in view.commandable if unit.point and unit.names["weapon"]]
    held = [contact for contact in view.contacts if contact.held and tactics.is_fair_game(contact)]
    if not armed:
        return []
    everyone = view.address([unit.name for unit in armed])
    if not held:
        text = f"Nobody fires without orders. “{everyone}: engage” fires on whatever is found."
        return [Decision(text=text, answers=[f"{everyone}: engage"])]
    group = view.group_of(held[0].track)
    target = group.name if group else held[0].track
    text = "No unit has orders to fire."
    answers = [
        f"{everyone}: engage",
        f"{everyone}: attack {target}",
        f"{armed[0].name}: attack {target}",
    ]
    return [Decision(text=text, answers=answers)]
