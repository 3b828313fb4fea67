"""A side's own units, and the rest of its picture."""

from collections import Counter
from functools import partial

from game.core.common.text import counted, listing, stocked
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.decisions import Decision
from game.core.knowledge.shapes import Cells, Ring, Shape
from game.core.orders.model import HELM
from game.core.view import PUBLIC, TRUTH, Picture, Unit, View
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import BOMBERS, FLOAT_PLANE, MERCHANTS, SMALL, Role
from game.rulesets.swwas.engine import flying, victory
from game.rulesets.swwas.engine.battle.choices import battle_decisions, foe_names
from game.rulesets.swwas.facts import OwnShip, SideFacts, UnitFacts, of_unit
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, TURN_S, Theatre, moves_by
from game.rulesets.swwas.setup import Mission
from game.rulesets.swwas.state import PARTS_OF_A_BOX, Base, Boat, Force, LegKind, Ship, World
from game.rulesets.swwas.tactics.doctrine import battle_orders_said, can_be_struck, departures
from game.rulesets.swwas.tactics.routes import is_free

AIRFIELD = "airfield"
_WIDEST_RING = 24
_LEG_WORDS = {LegKind.LAY: "lay mines", LegKind.MINESWEEP: "sweep mines"}


def unit_of(theatre: Theatre, world: World, element: Force | Boat | Base) -> Unit:
    book, placed, own = (
        theatre.book,
        element.state == UnitState.ACTIVE,
        _facts(theatre, world, element),
    )
    others = [one for one in world.elements if one.side == element.side and one is not element]
    names = {"ship": [ship.name for ship in reversed(own.ships)]} if own.mission else {}
    names["force"] = [
        f.name for f in others if isinstance(f, Force) and f.state == UnitState.ACTIVE
    ]
    names["field"] = [one.name for one in others if isinstance(one, Base)]
    status: list[str] = []
    shapes: list[Shape] = []
    fields: dict[str, object]
    if isinstance(element, Boat):
        mines = {"mines": element.mines} if book.boats[element.of].mines else {}
        stores = {"salvos": element.salvos} | mines
        fields = {"domain": Domain.SUBMARINE, "description": element.of, "stores": stores}
        status += ["ace commander"] * element.ace
    elif isinstance(element, Base):
        fields = {"domain": Domain.LAND, "description": AIRFIELD}
        full = book.figure("special", "runway boxes")
        status += [f"runway {element.runway}/{full}"] * (element.runway < full)
    else:
        fields = _force(theatre, element, own.fuel, status, shapes)
        status += battle_orders_said(element.battle_orders)
        if engagement := world.engagement_of(element):
            names |= foe_names(engagement.seen_by(element.side))
    if not isinstance(element, Boat):
        names["aircraft"] = [name for name in own.air if name != FLOAT_PLANE]
        _air(theatre, element, status, shapes)
    if not isinstance(element, Base):
        fields["trail"] = trail = theatre.line(element.trail) * placed
        if element.entered and len(trail) > 1:
            fields["course_deg"] = round(theatre.space.bearing(trail[-4:][0], trail[-1])) % 360
            fields["speed_kt"] = KNOTS_A_ZONE * element.entered
    fields |= {
        "name": element.name,
        "side": element.side,
        "point": theatre.point(element.cell) if placed else None,
        "state": element.state,
        "takes_orders": element.state != UnitState.WITHDRAWN,
        "status": status + departures(element.doctrine) + [element.weather] * bool(element.weather),
        "facts": own.model_dump(mode="json", exclude_defaults=True),
    }
    return Unit.model_validate(fields | {"shapes": shapes * placed, "names": names})


def _facts(theatre: Theatre, world: World, element: Force | Boat | Base) -> UnitFacts:
    book, weather = theatre.book, element.weather or world.weather
    facts = partial(UnitFacts, cell=element.cell, weather=weather, doctrine=element.doctrine)
    if isinstance(element, Boat):
        built = book.boats[element.of]
        facts = partial(facts, nation=built.nation, ace=element.ace, radar=element.radar)
        return facts(speed=built.speed, best_speed=built.speed)
    air = Counter[str]()
    for squadron in flying.all_squadrons(element):
        air[squadron.type] += squadron.steps
    facts = partial(facts, nation=flying.nation_of(element), radar=flying.has_radar(element))
    facts = partial(facts, air=+air, search_steps=flying.search_steps(book, element))
    if isinstance(element, Base):
        return facts()
    return facts(
        mission=element.mission,
        free=is_free(theatre, element),
        speed=element.speed,
        best_speed=element.best_speed,
        fuel=min((ship.fuel for ship in element.ships if ship.fuel is not None), default=None),
        plot=element.plot,
        legs=element.legs,
        escorts=element.escorts,
        torpedoes=sum(ship.torpedoes for ship in element.ships),
        in_action=world.engagement_of(element) is not None,
        ships=[_own_ship(book, ship) for ship in element.ships],
    )


def _own_ship(book: Book, ship: Ship) -> OwnShip:
    built, boxes = book.ships[ship.of], ship.boxes
    return OwnShip(
        name=ship.name,
        of=ship.of,
        type=ship.type,
        way=ship.way,
        radar=ship.radar,
        guns=ship.guns,
        lost_boxes={box: n - boxes[box] for box, n in built.boxes.items() if n != boxes[box]},
        lost_speed=built.speed - ship.speed,
        reached=ship.reached,
    )


def _force(
    theatre: Theatre, force: Force, fuel: int | None, status: list[str], shapes: list[Shape]
) -> dict[str, object]:
    book, ships = theatre.book, force.ships
    status += [_mission(theatre, force), *_roster(book, ships)]
    if fuel is not None and force.pace and (out := fuel / max(1, force.pace) / 2) <= _WIDEST_RING:
        centre = theatre.point(force.cell)
        shapes.append(Ring(style="fuel", centre=centre, radius=round(out, 1), label="out and back"))
    stores = {
        "cargo": sum(ship.cargo for ship in ships),
        "mines": sum(ship.mines for ship in ships),
        "oil": sum(ship.oil for ship in ships) // PARTS_OF_A_BOX,
    }
    status += [stocked(n, name) for name, n in stores.items() if n]
    if loaded := sum(ship.torpedoes for ship in ships):
        status.append(counted(loaded, "torpedo factor"))
    hull = sum(book.ships[ship.of].boxes["hull"] for ship in ships)
    intact = sum(ship.boxes["hull"] for ship in ships)
    tanks = [100 * s.fuel / book.ships[s.of].fuel_boxes for s in ships if s.fuel is not None]
    return {
        "domain": Domain.SURFACE,
        "guide": force.escorts,
        "merchant": force.has_transports,
        "description": _make_up(ships) if ships else force.description,
        "damage_pct": round(100 - 100 * intact / hull) if hull else 100,
        "fuel_pct": round(min(tanks) / PARTS_OF_A_BOX) if tanks else None,
    }


def _make_up(ships: list[Ship]) -> str:
    return words.by_type(ship.type for ship in ships) if ships[1:] else f"{ships[0].of} class"


def _mission(theatre: Theatre, force: Force) -> str:
    if force.escorts:
        return f"escorting {force.escorts}"
    text = f"{force.mission} at speed {theatre.book.speed_name(force.pace)}"
    legs = [
        f"to {theatre.zone(leg.cell)}" if leg.cell else _LEG_WORDS.get(leg.kind, leg.kind)
        for leg, after in zip(force.legs, [*force.legs[1:], None], strict=False)
        if not (leg.cell and after and after.cell)
    ]
    return f"{text} ({', then '.join(legs)})" if legs else text


def _roster(book: Book, ships: list[Ship]) -> list[str]:
    """Big or damaged ships by name, and the rest by number while there are many."""
    named, others = [], []
    for ship in ships:
        built = book.ships[ship.of]
        faults = [
            f"{box} {ship.boxes[box]}/{full}"
            for box, full in built.boxes.items()
            if ship.boxes[box] < full and box not in ("aa", "torpedoes")
        ]
        if ship.way < built.speed:
            faults.append(f"speed {book.speed_name(ship.way)}" if ship.way else "stopped")
        faults += [f"towed by {ship.towed_by}"] * bool(ship.towed_by)
        if faults or ship.type not in (*SMALL, *MERCHANTS):
            named.append(f"{ship.type} {ship.name}" + f" ({'; '.join(faults)})" * bool(faults))
        else:
            others.append(ship)
    for kind in dict.fromkeys(ship.type for ship in others):
        like = [ship.name for ship in others if ship.type == kind]
        named.append(f"{kind} {', '.join(like)}" if len(like) <= 4 else f"{len(like)} {kind}")
    return named


def _air(theatre: Theatre, host: Force | Base, status: list[str], shapes: list[Shape]) -> None:
    book, orders, centre = theatre.book, host.doctrine, theatre.point(host.cell)
    squadrons = [squadron for squadron in flying.all_squadrons(host) if squadron.steps]
    planes = [book.aircraft[squadron.type] for squadron in squadrons]
    for name in dict.fromkeys(plane.name for plane in planes if plane.name != FLOAT_PLANE):
        like = [squadron for squadron in squadrons if squadron.type == name]
        status.append(f"{name} {sum(s.ready for s in like)}/{sum(s.steps for s in like)} ready")
    scouts = [p for p in planes if p.spec.role == Role.PATROL]
    wanted = flying.search_steps(book, host)
    if wanted > flying.strength(book, host, Role.PATROL) / 2 + 0.5:
        scouts += [p for p in planes if p.spec.role in BOMBERS]
    if wanted and scouts:
        radius, arc = max(plane.range_zones for plane in scouts), orders.sector
        shapes.append(Ring(style="search", centre=centre, radius=radius, arc=arc))
        if arc or orders.search_steps:
            status.append(
                f"search {wanted}" + (f" from {arc[0]:03.0f} to {arc[1]:03.0f}" if arc else "")
            )
    if cap := min(flying.cap_steps(book, host), flying.strength(book, host, Role.FIGHTER)):
        status.append(f"CAP {cap}" + f" over {orders.cap_over}" * bool(orders.cap_over))
    if orders.asw_steps:
        status.append(
            f"ASW {orders.asw_steps}" + f" over {orders.asw_over}" * bool(orders.asw_over)
        )
    if bombers := [plane.range_zones for plane in planes if plane.spec.role in BOMBERS]:
        radius = formulas.strike_reach(book, max(bombers))
        shapes.append(Ring(style="weapon", centre=centre, radius=radius))
        within = "" if orders.strike_zones is None else f" within {orders.strike_zones}"
        at = {"none": "only on order", "any": "at will"}.get(
            orders.strike_at, f"{orders.strike_at}s"
        )
        status.append(f"strikes {at}{within}")


def picture(theatre: Theatre, world: World, view: View, chart_json: str) -> Picture:
    side, playing = view.side, view.viewpoint not in (TRUTH, PUBLIC)
    shapes: list[Shape] = []
    if theatre.ice:
        edge = [theatre.space.point(cell) for cell in theatre.ice_edge]
        shapes.append(Cells(style="hazard", points=edge, label="pack ice"))
    for field in world.minefields:
        if view.viewpoint == TRUTH or (playing and (field.known or field.side == side)):
            label = "our mines" if field.side == side else "mines"
            shapes.append(Cells(style="hazard", points=[theatre.point(field.cell)], label=label))
    for goal in theatre.chart.objectives:
        radius = max(0.5, goal.within_zones)
        centre = theatre.point(theatre.spot(goal.place))
        shapes.append(Ring(style="objective", centre=centre, radius=radius))
    shapes += _furthest_on(view)
    own = [unit for unit in view.units if unit.point]
    here = theatre.cell(own[0].point if own and own[0].point else theatre.chart.centre)
    light = [
        "night" if theatre.is_night(here, view.time_s + n * TURN_S) else "day" for n in range(3)
    ]
    for unit in own:
        local = world.named(unit.side, unit.name)
        labelled = unit is own[0] or (local and local.weather and unit.domain == Domain.SURFACE)
        if unit.point and local and labelled:
            label = f"{local.weather or world.weather}, {light[0]}"
            shapes.append(Ring(style="weather", centre=unit.point, radius=1.5, label=label))
    situation = [f"The next three turns: {', '.join(light)}."]
    if not any(element.weather for element in world.elements):
        situation.insert(0, f"Weather: {world.weather}. It is rolled again as each turn begins.")
    if view.over or view.viewpoint == TRUTH:
        situation += [victory.account(theatre.book, world, view, one) for one in view.sides]
    names = [unit.name for unit in view.units]
    return Picture(
        situation=situation,
        shapes=shapes,
        insets=[
            plot.inset
            for plot in world.plots
            if plot.time_s >= view.since_s
            and (view.viewpoint == TRUTH or (plot.side == side and set(plot.forces) & set(names)))
        ],
        losses=list(world.ledgers[side].sunk) if view.viewpoint == side and playing else None,
        facts=SideFacts(chart=chart_json).model_dump(),
    ).asking(_decisions(theatre, view) if playing else [])


def _furthest_on(view: View) -> list[Shape]:
    """By whole moves, at the best speed of what was reported: a convoy's or a fast warship's."""
    rings: list[Shape] = []
    for contact in view.contacts:
        seen, track = contact.last, contact.track
        moves = moves_by(view.time_s) - moves_by(seen.time_s)
        if seen.point and not seen.destroyed and moves > 0:
            zones = 1.5 if seen.domain == Domain.SUBMARINE or "transport" in seen.words else 3
            ring = Ring(style="uncertain", centre=seen.point, radius=zones * moves, track=track)
            rings.append(ring.model_copy(update={"label": f"{track} furthest on"}))
    return rings


def _decisions(theatre: Theatre, view: View) -> list[Decision]:
    decisions, idle, unplotted, short = battle_decisions(view), [], [], []
    steering = (s.order for s in view.desk.standing)
    busy = [order.unit for order in steering if any(c.subject == HELM for c in order.commands)]
    targets = [c for c in view.contacts if can_be_struck(c, view.time_s)]
    for unit in view.commandable:
        own, name = of_unit(unit), unit.name
        if unit.domain != Domain.SURFACE or unit.state != UnitState.ACTIVE:
            continue
        roams = own.mission in (Mission.INTERCEPT, Mission.RAID)
        if roams and name not in busy:
            idle += [name] * (not theatre.port_at(own.start, unit.side))
        elif own.free and not (own.escorts or roams or view.time_s):
            unplotted.append(name)
        home = theatre.zones_from_home(own.cell, unit.side)
        pace = max(1, min(own.speed, own.best_speed))
        if own.fuel and home and own.mission != Mission.ABORT and own.fuel < 1.3 * pace * home:
            short.append(name)
        if stopped := [ship.name for ship in own.ships if not ship.way]:
            text = f"{listing(stopped)} cannot move: tow, scuttle, or hope for repairs."
            answers = [f"{name}: {verb} {stopped[0]}" for verb in ("tow", "detach", "scuttle")]
            decisions.append(Decision(text=text, answers=answers))
    if short:
        text = f"Little more fuel than it takes to reach port at this speed: {listing(short)}."
        answers = [f"{', '.join(short)}: {order}" for order in ("abort", "speed 1")]
        decisions.append(Decision(text=text, answers=answers))
    if unplotted:
        text = f"The whole voyage of {listing(unplotted)} is fixed now."
        text += " Afterwards it can only abort."
        decisions.append(Decision(text=text, answers=["ready"]))
    if idle:
        orders = [f"{verb} {c.track}" for c in targets[-1:] for verb in ("intercept", "shadow")]
        answers = [f"{', '.join(idle)}: {order}" for order in (*orders, "stay", "abort")]
        text = f"Where next for {listing(idle)}? No further sailing orders are given."
        decisions.append(Decision(text=text, answers=answers))
    in_force = [standing.order for standing in view.desk.standing]
    striking = [one.unit for one in in_force if any(c.verb == "strike" for c in one.commands)]
    free = (unit for unit in view.units if unit.name not in striking)
    strikers = [(unit, shape) for unit in free for shape in unit.shapes if shape.style == "weapon"]
    answers = [
        f"{unit.name}: strike {contact.track}"
        for contact in targets
        for unit, ring in strikers
        if isinstance(ring, Ring) and contact.point
        if theatre.space.distance(ring.centre, contact.point) <= ring.radius
    ]
    if answers:
        text = f"Fresh enough to strike next turn: {listing([c.label for c in targets])}."
        decisions.append(Decision(text=text, answers=answers))
    return decisions
