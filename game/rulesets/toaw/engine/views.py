"""A side's own units and its picture, from what that side may know."""

from math import ceil, floor

from game.core.common.text import counted
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.decisions import Decision
from game.core.knowledge.shapes import Area, Cells, Ring, Shape
from game.core.view import PUBLIC, TRUTH, Picture, Unit, View, name_of, unit_id
from game.rulesets.toaw import formulas
from game.rulesets.toaw.book import ROUNDS_PER_TURN, TRANSPORTS, Book, Light, Role, Weather
from game.rulesets.toaw.engine import victory
from game.rulesets.toaw.facts import SideFacts, UnitFacts
from game.rulesets.toaw.formulas import ratings
from game.rulesets.toaw.formulas.theatre import Theatre
from game.rulesets.toaw.setup import Mission, Setup
from game.rulesets.toaw.state import GunOrder, GunRule, Piece, PieceKind, PieceState, World
from game.rulesets.toaw.tactics import edge_hexes

_DOMAINS: dict[PieceKind, Domain] = {PieceKind.AIR: Domain.AIR, PieceKind.SHORE: Domain.LAND}
_MISSIONS = {
    Mission.INTERDICT: "sea interdiction",
    Mission.COVER: "air superiority",
    Mission.SEARCH: "searching",
    Mission.REST: "resting",
}
_LIGHTS = {Light.DAY: "Daylight", Light.MIXED: "Half light", Light.NIGHT: "Night"}
_FASTEST_LIKELY_KT = 32
_COPIED = {
    *("proficiency", "readiness", "supply", "weight", "cargo", "moored", "ready_s"),
    *("mission", "strikes", "exit_points", "ordered_kt"),
}


class Views:
    def __init__(self, book: Book, setup: Setup, theatre: Theatre) -> None:
        self.book, self.setup, self.theatre = book, setup, theatre

    def unit(self, world: World, piece: Piece) -> Unit:
        book, theatre = self.book, self.theatre
        group = world.groups.get(piece.group) if piece.active else None
        state: UnitState = UnitState.WITHDRAWN
        if piece.active:
            state = UnitState.ABOARD if piece.base else UnitState.ACTIVE
        elif piece.state == PieceState.LOST:
            state = UnitState.LOST
        knots = ratings.group_knots(book, world.members(group)) if group else 0.0
        moving = group is not None and group.under_way
        leads = group is not None and group.leader == piece.id
        leaders = [world.leader(other) for other in world.groups.values() if other is not group]
        facts = UnitFacts(
            kind=piece.kind,
            icon=piece.icon,
            leader=name_of(group.leader) if group else "",
            knots=round(knots, 2),
            gun_hexes=ratings.gun_hexes(book, piece, theatre.hex_km),
            air_hexes=ratings.air_hexes(book, piece, theatre.hex_km) if piece.base else 0,
            lines=[(line.unit_class, line.count, line.damage) for line in piece.lines],
            began_at=piece.began_at,
            landed=piece.state == PieceState.LANDED,
            retiring=group is not None and group.retiring is not None,
            **piece.model_dump(include=_COPIED),
        )
        return Unit(
            name=piece.name,
            side=piece.side,
            domain=_DOMAINS.get(piece.kind, Domain.SURFACE),
            description=piece.lines[0].unit_class if piece.lines else TRANSPORTS,
            point=None if state == UnitState.WITHDRAWN else theatre.point(piece.cell),
            course_deg=group.course_deg if group else None,
            speed_kt=round(knots * moving) if group else None,
            top_kt=round(ratings.top_knots(book, piece), 2) if group else None,
            guide=name_of(group.leader) if group and not leads else "",
            merchant=piece.kind == PieceKind.TROOPS,
            state=state,
            parent=name_of(piece.base),
            takes_orders=piece.kind != PieceKind.SHORE or bool(ratings.guns(book, piece)),
            damage_pct=100 if state == UnitState.LOST else min(99, round(piece.damage, 1)),
            status=self._status(world, piece) if piece.active else [],
            names={
                "port": [n for n in theatre.anchorages if not self._is_home(n, piece.side)],
                "consort": [one.name for one in leaders if one.side == piece.side],
            },
            trail=[theatre.point(cell) for cell in group.trail] if group and leads else [],
            facts=facts.model_dump(mode="json"),
        )

    def picture(self, world: World, view: View) -> Picture:
        theatre, time_s = self.theatre, min(view.time_s, view.limit_s - 1)
        turn, rounds = divmod(time_s // theatre.round_s, ROUNDS_PER_TURN)
        light = theatre.light(time_s)
        turn_ends = view.clock.say((turn + 1) * theatre.turn_s)
        situation = [
            f"{_LIGHTS[light]}, {theatre.say_weather(world.weather)}.",
            f"Round {rounds + 1} of {ROUNDS_PER_TURN} in the game turn that ends at {turn_ends}."
            f" A hex is {theatre.hex_km:g} km.",
        ]
        shapes: list[Shape] = [
            Area(style="weather", points=theatre.zone_corners(zone), label=weather)
            for zone, weather in enumerate(world.weather)
            if weather != Weather.CLEAR
        ]
        if view.viewpoint == TRUTH:
            scores = (
                f"{view.sides[side]} {victory.score(self.book, self.setup, world, side)}"
                for side in self.setup.sides
            )
            situation.append(f"Score: {', '.join(scores)}.")
        if view.viewpoint in (TRUTH, PUBLIC):
            return Picture(situation=situation, shapes=shapes)
        forces = self.setup.sides[view.side]
        if forces.beaches:
            beaches = [theatre.space.places[name] for name in forces.beaches]
            shapes.append(Cells(style="objective", points=beaches))
        if forces.exit and any(unit.exit_points for unit in forces.units):
            edge = [theatre.space.point(cell) for cell in edge_hexes(theatre.grid, forces.exit)]
            shapes.append(Cells(style="zone", points=edge, label="exit"))
        shapes += self._rings(world, view)
        facts = SideFacts(
            hex_km=theatre.hex_km,
            divider=self.setup.divider,
            strikes_per_turn=self.setup.strikes_per_turn,
            light=light,
            weather=list(world.weather),
            weather_zones=self.setup.map.weather_zones,
            ports=list(theatre.anchorages),
            homes=[name for name in theatre.anchorages if self._is_home(name, view.side)],
            search=[theatre.grid.number(theatre.cell(where)) for where in forces.search],
            **forces.model_dump(include={"exit", "beaches", "raid", "shock", "critical_scalar"}),
        )
        decisions = self._decisions(world, view)
        return Picture(
            situation=situation,
            shapes=shapes,
            losses=self._losses(world, view),
            leeway=self.book.sailing.deploy_hexes,
            fastest_kt={
                "transport": self.book.sailing.embarked_knots,
                "surface": _FASTEST_LIKELY_KT,
            },
            facts=facts.model_dump(mode="json"),
        ).asking(decisions)

    def _is_home(self, port: str, side: str) -> bool:
        return self.setup.map.anchorages[port].supplies == side

    def _status(self, world: World, piece: Piece) -> list[str]:
        status, group = [], world.groups.get(piece.group)
        if piece.kind == PieceKind.AIR:
            status += [counted(piece.count, "plane"), _MISSIONS[piece.mission]]
            if piece.strikes:
                status.append(f"{piece.strikes} of {self.setup.strikes_per_turn} strikes flown")
        elif piece.kind == PieceKind.TROOPS:
            status.append(f"{piece.weight:.0f} weight")
            status += [f"{number} {item}" for item, number in piece.cargo.items()]
        elif len(piece.lines) > 1:
            status += [
                f"{line.count} {line.unit_class}" + f" ({line.damage:.0f}%)" * bool(line.damage)
                for line in piece.lines
                if line.count
            ]
        elif piece.lines[0].began > 1:
            status.append(counted(piece.count, "gun" if piece.kind == PieceKind.SHORE else "ship"))
        if group and group.leader != piece.id:
            status.append(f"with {name_of(group.leader)}")
        elif group and group.retiring:
            status.append("retiring")
        if piece.sails and piece.cell in self.theatre.ports:
            status.append(f"{'moored in' if piece.moored else 'in'} {self.theatre.say(piece.cell)}")
        status += ["radar out"] * piece.radar_out
        status += [_say_guns(piece.guns)] if piece.guns else []
        if piece.retirement:
            status.append(f"breaks off at {piece.retirement.damage:g}%")
        for name in ("supply", "readiness"):
            if getattr(piece, name) < 100:
                status.append(f"{name} {getattr(piece, name):.0f}%")
        return status

    def _rings(self, world: World, view: View) -> list[Shape]:
        """For each hex with units: the longest reach of each kind. Never the chance hex."""
        book, theatre, hex_km = self.book, self.theatre, self.theatre.hex_km
        own = [world.pieces[unit.id] for unit in view.units if unit.in_play]
        busy = {standing.order.unit for standing in view.desk.standing if standing.running}
        light, rings = theatre.light(view.time_s), []
        for cell in dict.fromkeys(piece.cell for piece in own):
            here = [piece for piece in own if piece.cell == cell]
            air = [p for p in here if p.base and ratings.can_fly(book, p, light, view.time_s)]
            flying = [p for p in air if p.mission != Mission.REST and p.name not in busy]
            bombers = [p for p in air if ratings.plane(book, p).role in (Role.BOMBER, Role.TORPEDO)]
            eyes = [
                p
                for p in here
                if p.kind in (PieceKind.SHIPS, PieceKind.SHORE) and theatre.is_coast(cell)
            ]
            radar = any(ratings.has_radar(book, world, piece) for piece in eyes)
            weather = world.weather[theatre.zone(cell)]
            sight = formulas.lookout_hexes(book, hex_km, light, weather, radar) * bool(eyes)
            search = floor(ratings.search_hexes(book, flying, hex_km))
            guns = max(ratings.gun_hexes(book, piece, hex_km) for piece in here)
            strike = min((ratings.air_hexes(book, p, hex_km) for p in bombers), default=0)
            centre = theatre.point(cell)
            rings += [
                Ring(style="search", centre=centre, radius=search, label="air search"),
                Ring(style="fuel", centre=centre, radius=strike, label="strike radius"),
            ]
            if not search or sight > search:
                label = "radar" if radar else "lookouts"
                rings.append(Ring(style="sensor", centre=centre, radius=sight, label=label))
            if guns > 2:
                rings.append(Ring(style="weapon", centre=centre, radius=guns, label="guns"))
        return [ring for ring in rings if ring.radius]

    def _losses(self, world: World, view: View) -> list[str]:
        named, planes = [], 0
        for piece in (world.pieces[unit.id] for unit in view.units):
            gone = piece.state == PieceState.LOST
            began = sum(ceil(line.began) for line in piece.lines)
            lost = began if gone else began - piece.count
            if piece.kind == PieceKind.AIR:
                planes += max(0, lost)
            elif gone:
                named.append(piece.name)
            elif lost > 0 and piece.kind == PieceKind.SHIPS:
                named.append(f"{lost} of {piece.name}")
        return named + [f"{planes} aircraft"] * bool(planes)

    def _decisions(self, world: World, view: View) -> list[Decision]:
        ordered = {standing.order.unit for standing in view.desk.standing}
        decisions, surprised = [], []
        ships = [
            c for c in view.contacts if c.last.domain == Domain.SURFACE and not c.last.destroyed
        ]
        latest = sorted(ships, key=lambda contact: contact.last.time_s)[-1:]
        chases = [f"close {contact.track}, engage {contact.track}" for contact in latest]
        chases += [f"shadow {contact.track} at 40 km" for contact in latest]
        for unit in view.commandable:
            piece = world.pieces[unit_id(unit.side, unit.name)]
            group = world.groups.get(piece.group)
            if piece.ready_s > view.time_s:
                surprised.append(piece.ready_s)
            elif group and group.leader == piece.id and not (group.retiring or piece.moored):
                beach = self.theatre.ports.get(piece.cell) in self.setup.sides[piece.side].beaches
                if unit.name not in ordered and not beach:
                    answers = [f"{unit.name}: {order}" for order in (*chases, "hold")]
                    text = f"{unit.name} has no sailing orders."
                    decisions.append(Decision(text=text, answers=answers))
        if surprised:
            until = view.clock.say(max(surprised))
            text = f"{counted(len(surprised), 'unit')} cannot act until {until}."
            decisions.append(Decision(text=text, answers=[f"sleep until {until}"]))
        return decisions


def _say_guns(order: GunOrder) -> str:
    if order.rule == GunRule.NONE:
        return "no ordered fire"
    target = order.name or f"the {order.rule}"
    return f"engaging {target}" + (f" within {order.within:g} hexes" if order.within else "")
