"""The orders that move one group of ships, given only where they change what is in force."""

from collections.abc import Callable

from game.core.geo.grid import Cell
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact
from game.core.opponent.mind import Advice, Temperament
from game.core.view import Unit
from game.rulesets.toaw import formulas
from game.rulesets.toaw.staff.opponent import gunfight
from game.rulesets.toaw.staff.opponent.situation import Situation

SEA_ROOM_KM = 175
LOSS_WEIGHT = {Temperament.CAUTIOUS: 1.15, Temperament.STEADY: 1.0, Temperament.BOLD: 0.85}
"""What a point lost counts for, against a point gained."""
_CADET_GUN_KM = 15


class Helm:
    def __init__(self, situation: Situation, leader: Unit, here: Point) -> None:
        self.situation, self.leader, self.here = situation, leader, here
        self.mind, self.known, self.space = situation.mind, situation.known, situation.view.space
        self.members = situation.members(leader)
        self.own = [situation.own[one.name] for one in self.members]
        self.knots = situation.own[leader.name].knots
        self.gun_hexes = max(one.gun_hexes for one in self.own)
        self.task = situation.task_of(leader)
        self.doing = self.task.verb if self.task else ""
        self.advice: list[Advice] = []

    @property
    def cell(self) -> Cell:
        return self.situation.sea.space.cell(self.here)

    @property
    def bound_for(self) -> Point | None:
        return (
            self.task.positions("route")[-1].point if self.task and self.doing == "goto" else None
        )

    def say(self, order: str, reason: str) -> None:
        self.advice.append(Advice(self.leader.name, order, reason))

    def start(self, verb: str, order: str, reason: str) -> None:
        if self.doing != verb:
            self.say(order, reason)

    def goto(self, route: list[Point], reason: str, slack: float = 2, then: str = "") -> None:
        """A voyage in force is kept unless the new one ends more than `slack` hexes from it."""
        situation, grid, bound = self.situation, self.situation.sea.grid, self.bound_for
        cells = list(dict.fromkeys(filter(None, map(situation.open_water, route))))
        off = grid.distance(situation.sea.space.cell(bound or self.here), cells[-1]) if cells else 0
        if off > (slack if bound else 0):
            self.say(f"goto {', '.join(map(grid.number, cells))}{then}", reason)
        elif cells and self.task and not bound:
            self.say("hold", reason)

    def goto_port(self, port: str, reason: str) -> None:
        if self.situation.port_at(self.bound_for or self.here) != port:
            self.say(f"goto {port}", reason)

    def keep(self, verb: str, contact: Contact, hexes: int, reason: str) -> None:
        task, joint = self.task, {"close": "to", "shadow": "at", "evade": "by"}[verb]
        wanted = verb, contact.track, hexes
        if not task or (task.verb, task.word("target"), round(task.number("range"))) != wanted:
            self.say(f"{verb} {contact.track} {joint} {hexes} hex{'es' * (hexes != 1)}", reason)

    def deploy(self, cost: Callable[[Cell], float] | None = None, reason: str = "") -> None:
        """With the first orders. The start that costs least, or else any."""
        situation, name = self.situation, self.leader.name
        sea, began_at = situation.sea, situation.own[name].began_at
        if situation.view.time_s or began_at in situation.ports:
            return
        room = sea.reach(began_at, int(situation.book.sailing.deploy_hexes))
        cells = [cell for cell in room if sea.sea_share(cell) == 1 and cell not in situation.ports]
        if cost and situation.skill:
            cells = sorted(cells, key=cost)[:3]
        else:
            reason = "The enemy cannot then know her start."
        if cells:
            cell = cells[int(self.mind.leaning("deploy", name) * len(cells))]
            self.say(f"deploy {sea.grid.number(cell)}", reason)
            self.here = sea.space.point(cell)

    def away(self, contact: Contact) -> float:
        return self.situation.away(self.here, contact)

    def reach_of(self, contact: Contact) -> int:
        """Of his guns."""
        ships, hex_km = self.situation.ships_in(contact), self.known.hex_km
        return max((formulas.reach_hexes(ship.range_km, hex_km) for ship, _ in ships), default=0)

    def best_range(self, contact: Contact, least: float = 1) -> gunfight.Exchange:
        situation, weight = self.situation, LOSS_WEIGHT[self.mind.temperament]
        ours, theirs = situation.ships_of(self.members), situation.ships_in(contact)
        options = gunfight.exchanges(situation.book, self.known, ours, theirs)
        if not situation.skill:
            options = options[: situation.hexes(_CADET_GUN_KM) + 1][-1:]
        options = [one for one in options if one.hexes >= least] or options[-1:]
        nothing = gunfight.Exchange(1, 0, 0)
        return max(options, key=lambda one: one.gained - weight * one.lost, default=nothing)

    def withdraw(self, reason: str) -> None:
        if self.known.exit:
            self.start("leave", "leave", reason)
        elif self.known.homes:
            self.goto_port(self.known.homes[0], reason)
        elif threat := min(self.situation.enemies, key=self.away, default=None):
            self.keep("evade", threat, self.situation.hexes(SEA_ROOM_KM), reason)

    def scout(self, radius: float, standoff: float = 0) -> None:
        """Toward where he is likeliest to be, stopping `standoff` hexes short."""
        situation, radius = self.situation, max(radius, 2)
        lost = situation.unlocated.where(lambda cloud: bool(cloud.track))
        by_belief = situation.skill or not self.known.search
        belief = (lost or situation.unlocated).after(2 * situation.view.step_s)
        spot = (
            belief.search(0.7 * radius, self.here, None, situation.searched) if by_belief else None
        )
        if spot is None:
            if self.known.search:
                order = f"patrol {', '.join(self.known.search)}"
                self.start("patrol", order, "The enemy is expected there.")
            return
        situation.searched.append(spot.point)
        if self.space.distance(self.here, spot.point) > 2 or standoff:
            bearing = self.space.bearing(spot.point, self.here)
            goal = self.space.offset(spot.point, bearing, standoff)
            self.goto([goal], "He is likeliest to be found from there.", slack=max(2, radius / 4))
