"""A side's own vessels and plot, as its view shows them."""

from collections import Counter
from functools import lru_cache

from game.core.common.text import counted
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.decisions import Decision
from game.core.knowledge.shapes import Area, Cells, Gauge, Line, Marker, Ring, Shape, Style
from game.core.view import PUBLIC, TRUTH, Picture, Unit, View
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.engine.deploy import store_fields
from game.rulesets.upscope.facts import LOG, SideFacts
from game.rulesets.upscope.formulas.paths import legal_paths
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.setup import SUBMARINE, SURFACE, Zone
from game.rulesets.upscope.state import Echo, Ping, Salvo, Sweep, Trace, Vessel, World
from game.rulesets.upscope.tactics import modern
from game.rulesets.upscope.tactics.fleet import is_locked

_WAKE_HEXES = 24
# House values. A boat that is lost has dived.
_FASTEST_KT = {"freighter": 13.0, "tanker": 13.0, "surface": 30.0, "submarine": 9.0}
_MODERN_FASTEST_KT = {"surface": 30.0, "submarine": 30.0}


def unit_of(theatre: Theatre, world: World, vessel: Vessel) -> Unit:
    board, fit = theatre.board, theatre.fit(vessel)
    on_map = vessel.state in (UnitState.ACTIVE, UnitState.LOST)
    speed = theatre.next_speed(vessel)
    paths = legal_paths("P60", speed, theatre.radius(vessel))
    names = {
        "torpedo": list(fit.torpedoes),
        "weapon": list(fit.spec.weapons),
        "echo": [echo.name for echo in world.echoes if senior_boat(world) is vessel],
        # These two fill in the help's examples.
        "path": [path.replace("P", "T") for path in paths[-1:]],
        "berth": [hexes.number(vessel.hex)] * bool(vessel.zone),
    }
    convoy = (one for one in world.vessels if one.keeps_station and one.in_play)
    guide = next((one for one in convoy if one.side == vessel.side), vessel)
    return Unit(
        name=vessel.name,
        side=vessel.side,
        domain=Domain.SUBMARINE
        if vessel.is_boat
        else Domain.AIR
        if vessel.flies
        else Domain.SURFACE,
        description=vessel.class_name,
        point=board.point(vessel.hex) if on_map else None,
        course_deg=hexes.course_deg(vessel.facing) if on_map and not vessel.flies else None,
        speed_kt=theatre.knots(vessel.speed) if on_map and not vessel.flies else None,
        guide=guide.name if vessel.keeps_station and guide is not vessel else "",
        merchant=vessel.kind in ("freighter", "tanker", "troopship"),
        state=vessel.state,
        parent=vessel.parent,
        damage_pct=round(100 * vessel.damage / vessel.durability),
        status=_status(theatre, world, vessel) if vessel.in_play else [],
        stores={name: getattr(vessel, f) for name, f in store_fields(theatre, vessel).items()},
        full_stores={"Depth charges": fit.spec.charges} if fit.charge else {},
        names={kind: found for kind, found in names.items() if found},
        trail=[board.point(place) for place in vessel.wake[-_WAKE_HEXES:]],
        shapes=_reach(theatre, world, vessel) if vessel.state == UnitState.ACTIVE else [],
        facts={"vessel": vessel.model_dump(mode="json", exclude={"wake"}, exclude_defaults=True)},
    )


def senior_boat(world: World) -> Vessel | None:
    return next((vessel for vessel in world.vessels if vessel.is_boat and vessel.in_play), None)


def salvo_unit(theatre: Theatre, salvo: Salvo) -> Unit:
    return Unit(
        name=salvo.name,
        side=SUBMARINE,
        domain=Domain.TORPEDO,
        description=salvo.torpedo,
        point=theatre.board.point(salvo.hex),
        course_deg=hexes.course_deg(salvo.heading),
        speed_kt=theatre.knots(salvo.shot.speed),
        parent=salvo.boat,
        takes_orders=False,
        status=[f"{salvo.count} running", f"range left {salvo.hexes_left}"],
        trail=[theatre.board.point(place) for place in salvo.track],
    )


def echo_unit(theatre: Theatre, echo: Echo, senior: Vessel) -> Unit:
    return Unit(
        name=echo.name,
        side=SUBMARINE,
        domain=Domain.UNKNOWN,
        description="false contact",
        point=theatre.board.point(echo.hex),
        course_deg=hexes.course_deg(echo.facing),
        parent=senior.name,
        takes_orders=False,
        status=["false contact"],
    )


def _status(theatre: Theatre, world: World, vessel: Vessel) -> list[str]:
    fit, status = theatre.fit(vessel), []
    if vessel.state == UnitState.WAITING:
        status.append(f"at {hexes.number(vessel.hex)} on game-turn {vessel.enters}")
    if theatre.scene.modern:
        status += [f"speed {vessel.speed}"] * (not vessel.flies)
        if vessel.state != UnitState.ABOARD:
            status += [f"from {vessel.parent}"] * bool(vessel.parent)
            status.append(f"{' and '.join(modern.searches(theatre, vessel)) or 'no'} search")
        for weapon in fit.spec.weapons:
            rating = theatre.resupply(vessel, weapon)
            left = "ready" if rating is None else f"resupply {rating}" if rating else "spent"
            status.append(f"{weapon} {left}")
        status += [f"holds {' '.join(vessel.holds)}"] * bool(vessel.holds)
    else:
        speed = min(vessel.ordered_speed, theatre.top_speed(vessel, vessel.ordered_depth))
        status.append(f"{hexes.FACINGS[vessel.facing]} speed {_going(vessel.speed, speed)}")
        status += _fittings(theatre, world, vessel)
    status += [f"durability {vessel.left}"] * bool(vessel.damage)
    status += [f"a {vessel.shown} contact to the enemy"] * bool(vessel.shown)
    return status + [f"plotted: {command.text}" for command in vessel.missions]


def _going(now: int, ordered: int) -> str:
    return str(now) if now == ordered else f"{now} (ordered {ordered})"


def _fittings(theatre: Theatre, world: World, vessel: Vessel) -> list[str]:
    if vessel.is_boat:
        loading = Counter(tube.turns_left for tube in vessel.tubes if tube.turns_left)
        due = [f"{n} in {counted(turns, 'turn')}" for turns, n in sorted(loading.items())]
        facts = {
            f"depth {_going(vessel.depth, vessel.ordered_depth)}": True,
            f"tubes {vessel.loaded('bow')} bow {vessel.loaded('stern')} stern": True,
            f"{'magnetic ' * vessel.magnetic}{vessel.torpedo}": True,
            f"reloading {' and '.join(due)}": bool(loading),
            f"guns {vessel.guns}": vessel.guns != "hold",
            "decoy oil": vessel.decoy_oil,
        }
    else:
        facts = {
            f"sonar {vessel.search}": bool(theatre.sonar_range(vessel, 0)),
            "too fast for sonar": bool(vessel.searched) and _is_deaf(theatre, vessel),
            f"guns {vessel.guns}": vessel.guns != "free",
            f"sweep {vessel.sweep}": vessel.sweep != Sweep.STOWED,
            "Foxer": vessel.foxer,
            "in convoy" if vessel.keeps_station else "straggler": vessel.in_convoy,
            f"towed by {vessel.towed_by}": bool(vessel.towed_by),
            "held on course": is_locked(vessel, world.alarm),
            f"rescuing, turn {vessel.rescue_turns}": bool(vessel.rescue_turns),
            f"{counted(vessel.survivors, 'group')} of survivors": bool(vessel.survivors),
        }
    return [text for text, holds in facts.items() if holds]


def _is_deaf(theatre: Theatre, vessel: Vessel) -> bool:
    return theatre.sonar_value(vessel, vessel.speed).total < theatre.water().total


def _hexagon(theatre: Theatre, style: Style, centre: Hex, reach: int, label: str) -> Shape:
    """Through the furthest hexes in range. A circle would take in some that are not."""
    corners = [theatre.board.point(hexes.step(centre, facing, reach)) for facing in range(6)]
    return Area(style=style, points=corners, label=label)


@lru_cache(maxsize=32)
def _beam(board: hexes.Board, ping: Ping) -> Shape:
    """One turn's is drawn for several views, and for each order that is carried out."""
    return Cells(style="search", points=board.points(hexes.search_zone(*ping)), label="sonar")


def _reach(theatre: Theatre, world: World, vessel: Vessel) -> list[Shape]:
    if vessel.searched:
        reach = theatre.sonar_range(vessel, vessel.speed)
        ping = Ping(vessel.hex, vessel.facing, vessel.searched, reach)
        return [] if _is_deaf(theatre, vessel) else [_beam(theatre.board, ping)]
    if theatre.scene.modern and vessel.holds:
        ranges = {theatre.book.modern_weapons[w].range: w for w in theatre.fit(vessel).spec.weapons}
        return [_hexagon(theatre, "weapon", vessel.hex, n, w) for n, w in ranges.items()]
    if theatre.scene.is_night(world.turn) and vessel.is_boat and vessel.depth <= 1:
        sight = theatre.visual_range(world.turn)
        return [_hexagon(theatre, "sensor", vessel.hex, sight, "sight")]
    return []


def picture(theatre: Theatre, world: World, view: View) -> Picture:
    situation = _situation(theatre, world, view)
    if view.viewpoint == PUBLIC:
        return Picture(situation=situation)
    truth = view.viewpoint == TRUTH
    names = [unit.name for unit in view.units]
    own = [vessel for vessel in world.vessels if vessel.name in names and vessel.in_play]
    first_turn = max(view.since_s // theatre.turn_s + 1, world.turn - 4)
    shapes = [
        _drawn(theatre, trace)
        for trace in world.traces
        if trace.turn >= first_turn and (truth or trace.viewpoint == view.viewpoint)
    ]
    survivors = world.survivors if truth or view.side == SURFACE else []
    for place in dict.fromkeys(survivors):
        label = f"survivors ×{survivors.count(place)}"
        shapes.append(Marker(style="objective", point=theatre.board.point(place), label=label))
    arrivals: dict[Hex, list[Vessel]] = {}
    for vessel in own:
        if vessel.state == UnitState.WAITING:
            arrivals.setdefault(vessel.hex, []).append(vessel)
    for place, (first, *rest) in arrivals.items():
        label = f"{first.name}{f' +{len(rest)}' * bool(rest)} enters"
        shapes.append(Marker(style="place", point=theatre.board.point(place), label=label))
    placing = [v for v in own if v.zone and (world.setting_up or v.state == UnitState.WAITING)]
    zones = {str(vessel.zone): vessel.zone for vessel in placing if vessel.zone}
    shapes += [_zone(theatre, zone) for zone in zones.values()]
    for contact in view.contacts:
        for line in contact.last.bearings if contact.held else ():
            arc = ((line.bearing_deg - 45) % 360, (line.bearing_deg + 45) % 360)
            shapes.append(
                Ring(style="uncertain", centre=line.origin, radius=line.reach or 0, arc=arc)
            )
    decisions = [_to_deploy(theatre, vessel) for vessel in placing]
    if world.setting_up:
        text = "This is the set-up turn: no time passes, and standing orders are kept."
        decisions.insert(0, Decision(text=text, answers=["ready"]))
    boats = [vessel for vessel in own if vessel.tubes]
    safe = min(map(theatre.safe_depth, boats), default=theatre.scene.deepest)
    gauge = Gauge(
        title="Depth",
        levels=["surface", "periscope", *map(str, range(2, theatre.scene.deepest + 1))],
        pointers={boat.name: boat.depth for boat in boats},
        danger_from=safe + 1 if safe < theatre.scene.deepest else None,
    )
    senior = senior_boat(world) if view.side == SUBMARINE else None
    known = SideFacts(
        scene=theatre.scene,
        turn=world.turn,
        setting_up=world.setting_up,
        alarm=world.alarm and view.side == SURFACE,
        may_fire=view.side in world.may_fire,
        survivors=survivors,
        roster=[vessel.name for vessel in world.vessels if vessel.side == view.side],
        senior=senior.name if senior else "",
    )
    entries = world.logs.get(view.viewpoint, [])
    log = [entry.model_dump(mode="json", exclude_defaults=True) for entry in entries]
    return Picture(
        situation=situation,
        shapes=shapes,
        gauges=[gauge] * bool(boats),
        fastest_kt=_MODERN_FASTEST_KT if theatre.scene.modern else _FASTEST_KT,
        facts=known.model_dump(mode="json", exclude_defaults=True) | {LOG: log},
    ).asking(decisions)


def _to_deploy(theatre: Theatre, vessel: Vessel) -> Decision:
    facing = "" if theatre.scene.modern else f" facing {hexes.FACINGS[vessel.facing]}"
    now = f"{vessel.name}: deploy {hexes.number(vessel.hex)}{facing}"
    text = f"Deploy {vessel.name} {vessel.zone}. As things stand: “{now}”."
    return Decision(text=text, answers=[now])


def _situation(theatre: Theatre, world: World, view: View) -> list[str]:
    scene, turns = theatre.scene, view.limit_s // theatre.turn_s
    water = f"{'Erratic' if scene.erratic else 'Normal'} water"
    lines = [] if view.over else [f"Next is game-turn {world.turn} of {turns}."]
    if scene.modern:
        lines.append(f"{water}. A hex is a mile, and a game-turn six minutes.")
    else:
        light = "Night" if scene.is_night(world.turn) else "Day"
        bed = f"sea bed at depth {scene.bottom}" if scene.bottom else "no bottom in reach"
        sight = theatre.visual_range(world.turn)
        lines.append(f"{light}, {scene.sea} sea, sight {sight} hexes. {water}, {bed}.")
    if scene.exit:
        lines.append(f"The {scene.defender} side scores by leaving to the {scene.exit}.")
    if view.side in (SUBMARINE, SURFACE) and view.side not in world.may_fire:
        lines.append("You have no leave to open fire yet.")
    return lines


def _drawn(theatre: Theatre, trace: Trace) -> Shape:
    points = theatre.board.points(trace.hexes)
    if trace.style in ("disturbed", "sensor", "slick"):
        return Cells(style=trace.style, points=points, label=trace.label)
    if len(points) > 1:
        return Line(style=trace.style, points=points, label=trace.label)
    return Marker(style=trace.style, point=theatre.board.point(trace.hexes[-1]), label=trace.label)


def _zone(theatre: Theatre, zone: Zone) -> Shape:
    board = theatre.board
    rows, across = range(1, board.rows + 1), range(1, board.columns + 1)
    places = [hexes.hex_at(row, position) for row in rows for position in across]
    inside = [place for place in places if zone.holds(board, place)]
    return Cells(style="zone", points=theatre.board.points(inside), label="deploy")
