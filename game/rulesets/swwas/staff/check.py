"""Checks an order against what the side knows, and says when it will take effect."""

import re
from dataclasses import dataclass
from math import ceil

from game.core.common.text import counted
from game.core.errors import Refusal
from game.core.geo.grid import Cell
from game.core.knowledge.contacts import Domain
from game.core.orders.model import HELM, IT, Command
from game.core.view import Unit, View
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import BOMBERS, SMALL, Role, ShipType
from game.rulesets.swwas.facts import UnitFacts, of_unit
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.formulas.theatre import TURN_S, Theatre
from game.rulesets.swwas.setup import Mission
from game.rulesets.swwas.state import OPERATIONS, PARTS_OF_A_BOX, VOYAGES, fuel_a_turn
from game.rulesets.swwas.tactics.doctrine import (
    TOP_SPEED,
    can_be_struck,
    range_ordered,
    speed_ordered,
)
from game.rulesets.swwas.tactics.routes import places_of, waypoints
from game.rulesets.swwas.verbs import FLYING, IN_ACTION

_FOR_BOATS = ("goto", "patrol", "intercept", "stay", "lay", "target", "torpedoes")
_FOR_BASES = ("target", *(verb.name for verb in FLYING))
_ROLES = {
    "cap": (Role.FIGHTER,),
    "sweep": (Role.FIGHTER,),
    "asw": (Role.PATROL, *BOMBERS),
    "altitude": (Role.LEVEL,),
    **dict.fromkeys(("strike", "strikes", "bomb"), BOMBERS),
}
_NEEDED = {Mission.TRANSPORT: ("TR", "AO"), Mission.MINESWEEPING: ("MS",)}


@dataclass
class Check:
    theatre: Theatre
    view: View
    unit: Unit
    command: Command
    later: bool

    def __post_init__(self) -> None:
        self.book, self.own, self.name = self.theatre.book, of_unit(self.unit), self.unit.name
        self.earlier = [
            command
            for standing in self.view.desk.standing
            if standing.order.unit == self.name and not standing.order.when
            for command in standing.order.commands
        ]
        self.mission, self.speed = self.own.mission, self.own.speed
        for command in self.earlier:
            if command.verb == "mission":
                self.mission = Mission(command.word("mission"))
            elif command.verb == "speed":
                self.speed = speed_ordered(self.book, command)
        self.bound = self.mission in VOYAGES and not self.own.free

    def result(self) -> Command:
        in_knots = self._on_the_scale()
        command, domain = self.command, self.unit.domain
        if domain != Domain.SURFACE and command.verb not in (
            _FOR_BASES if domain == Domain.LAND else _FOR_BOATS
        ):
            what = "an airfield" if domain == Domain.LAND else "a submarine"
            raise Refusal(f"{self.name} is {what}, and cannot {command.text}.")
        changes = {"text": re.sub(r"\b1 (step|hex)e?s\b", r"1 \1", command.text)}
        if any(command.verb == verb.name for verb in FLYING):
            changes["note"] = self._flying()
        elif any(command.verb == verb.name for verb in IN_ACTION):
            changes["note"] = self._in_action()
        elif command.verb == "speed":
            changes["text"], note = self._speed()
            changes["note"] = f"{in_knots} {note}".strip()
        elif command.verb == "abort":
            changes["note"] = self._abort()
        elif command.subject == HELM:
            changes["note"] = self._helm()
        else:
            changes["note"] = self._ships()
        return command.model_copy(update=changes)

    def _on_the_scale(self) -> str:
        """Puts a speed in knots in its class, so that 4 kt is not taken for four zones a turn."""
        if not self.command.has("knots"):
            return ""
        knots = self.command.number("knots")
        speed = knots if knots > TOP_SPEED or not knots else max(0.5, self.book.speed_of(knots))
        self.command = self.command.model_copy(update={"args": {"speed": speed}})
        return (
            f"{knots:g} kt is speed {self.book.speed_name(speed_ordered(self.book, self.command))}."
        )

    def _other(self, slot: str) -> tuple[Unit, UnitFacts]:
        other = self.view.unit(self.command.word(slot))
        assert other
        if other.name == self.name and slot != "over":
            raise Refusal(f"Name a unit other than {self.name} itself.")
        if other.domain == Domain.SUBMARINE or (slot == "force" and other.domain != Domain.SURFACE):
            raise Refusal(f"{other.name} is not a task force.")
        return other, of_unit(other)

    def _helm(self) -> str:
        command, verb = self.command, self.command.verb
        if self.bound:
            how = (
                "It can be given a new mission in port"
                if self.mission == Mission.ABORT
                else "It can only abort"
            )
            raise Refusal(f"{self.name} is bound to the plot of its {self.mission} mission. {how}.")
        if verb in OPERATIONS:
            return self._operation()
        if verb == "escort":
            if any(ship.type == "TR" for ship in self.own.ships):
                raise Refusal(f"{self.name} has transports, and so a voyage of its own.")
            together = self._other("force")[1].cell == self.own.cell
            return "" if together else f"It steers to join first. {self._delay()}".strip()
        if self.mission in VOYAGES:
            self._check_voyage()
        if verb == "patrol" and len(command.positions("via")) < 2:
            raise Refusal("Give two or more points, as in “patrol here, Scapa Flow”.")
        contact = self.view.contact(command.word("target"))
        if contact and (contact.point is None or contact.last.destroyed):
            raise Refusal(f"{contact.label} gives nothing to steer for.")
        return " ".join(
            filter(None, [self._delay(), self._passage() if verb in ("goto", "patrol") else ""])
        )

    def _check_voyage(self) -> None:
        """A whole voyage is written in advance, so nothing in it can wait on the enemy."""
        order = self.view.desk.standing[-1].order if self.view.desk.standing else None
        chained = order is not None and order.number == 0
        stages = order.stages if order and chained else []
        waits = any(stage.until and stage.until.test != "time" for stage in stages)
        waits = waits or (self.later and not chained and not self.theatre.port_at(self.own.cell))
        if self.command.verb in ("patrol", "intercept") or waits or self.command.tracks:
            raise Refusal(
                f"A {self.mission} mission is plotted whole: chain goto, stay and its operations"
                " with “then”."
            )

    def _delay(self) -> str:
        delay = self.book.figure("passage", "turns plotted ahead")
        if self.unit.domain != Domain.SURFACE:
            return ""
        if self.mission in VOYAGES:
            return "" if self.later else "Once it sails, this plot can only be aborted."
        if self.later:
            chained = any(
                standing.order.number == 0 and standing.order.commands
                for standing in self.view.desk.standing
            )
            return "" if chained else f"It acts {delay} turns after it is set off."
        if self.own.free:
            return "Takes effect at once."
        when = self.view.clock.say(self.view.time_s + delay * TURN_S)
        where = self.theatre.zone(self.own.start)
        return f"Takes effect at {when}, from {where}: {delay} turns are already plotted."

    def _start(self) -> Cell:
        gone = [c for c in self.earlier if c.verb == "goto"] if self.later else []
        return [self.own.start, *(c for one in gone for c in waypoints(self.theatre, one))][-1]

    def _passage(self) -> str:
        here, zones = self._start(), 0
        for place in places_of(self.command):
            if place.point is None:
                return ""
            goal = self.theatre.berth(place.point)
            zones, here = zones + len(self.theatre.route(here, goal)), goal
        pace = min(self.speed, self.own.best_speed)
        if not pace:
            return f"{self.name} cannot move at present."
        if self.command.verb == "patrol" or not zones:
            return ""
        turns = ceil(zones / pace)
        text = f"{counted(zones, 'zone')}, about {turns * TURN_S // 3600} h"
        text += f" at speed {self.book.speed_name(pace)}."
        short = self.own.fuel is not None and turns * fuel_a_turn(pace) > self.own.fuel
        return text + " It has not the fuel to get there at that speed." * short

    def _operation(self) -> str:
        verb, needed = self.command.verb, OPERATIONS[self.command.verb]
        if self.unit.domain == Domain.SUBMARINE:
            if not self.unit.stores.get("mines"):
                raise Refusal(f"{self.name} carries no mines.")
        elif self.mission != needed:
            raise Refusal(f"That needs the {needed} mission, chosen at the start or in port.")
        cell = self._start()
        if verb == "lay" and not self.theatre.can_be_mined(cell):
            raise Refusal(
                f"Mines need coastal or shallow water, and {self.theatre.zone(cell)} is deep."
            )
        if verb == "unload" and not self.theatre.objectives(self.unit.side, "deliver", cell):
            return f"No cargo is wanted in {self.theatre.zone(cell)}, so none will be landed."
        return ""

    def _speed(self) -> tuple[str, str]:
        if self.bound and self.mission != Mission.ABORT:
            raise Refusal(f"{self.name}'s speed is part of the plot that it is bound to.")
        if self.command.number("speed", 1) == 0:
            raise Refusal("To stop, order “stay”.")
        speed = speed_ordered(self.book, self.command)
        pace = min(speed, self.own.best_speed)
        text = f"make speed {self.book.speed_name(speed)}"
        notes = [f"Its slowest ship allows {self.book.speed_name(pace)}."] * (pace < speed)
        if self.own.fuel is not None and pace:
            days = self.own.fuel / fuel_a_turn(pace) / 6
            boxes = counted(round(6 * fuel_a_turn(pace) / PARTS_OF_A_BOX, 2), "box")
            notes.append(f"{boxes} of fuel a day: enough for {days:.1f} days.")
        if not self.own.free and self.mission != Mission.ABORT and not self.later:
            delay = self.book.figure("passage", "turns plotted ahead")
            notes.append(f"From {self.view.clock.say(self.view.time_s + delay * TURN_S)}.")
        return "make full speed" if self.command.has("full") else text, " ".join(notes)

    def _abort(self) -> str:
        if not (port := self.theatre.nearest_port(self.own.cell, self.unit.side)):
            raise Refusal(f"{self.name} can reach no port of yours.")
        return (
            "" if self.later else f"It turns for {port} at once, and cannot be diverted on the way."
        )

    def _in_action(self) -> str:
        verb, ships = self.command.verb, self.own.ships
        if verb == "torpedo_attack" and not self.own.torpedoes:
            raise Refusal(f"{self.name} has no torpedoes.")
        if verb == "smoke_screen" and not any(ship.type in SMALL for ship in ships):
            raise Refusal(f"Only destroyers and smaller make smoke, and {self.name} has none.")
        notes = ["It holds for the next action only."] * (not self.own.in_action)
        if verb in ("torpedo_attack", "smoke_screen") and self.own.weather in formulas.FOUL:
            notes.append(f"That cannot be done while the {self.own.weather} lasts.")
        if verb == "range" and not (self.command.has("hexes") or self.command.has("band")):
            notes.append(f"That is {words.hexes(range_ordered(self.command))}.")
        return " ".join(notes)

    def _ships(self) -> str:
        command, own = self.command, self.own
        types = [ship.type for ship in own.ships]
        if command.verb == "mission":
            self._check_mission(Mission(command.word("mission")), types)
        elif command.has("force"):
            other, theirs = self._other("force")
            if theirs.cell != own.cell and not self.later:
                raise Refusal(f"{other.name} is not in the same zone. Try “escort {other.name}”.")
            if self.bound and theirs.legs != own.legs:
                raise Refusal(f"{self.name}'s ships are bound to their plot.")
        elif command.verb == "detach":
            if len(own.ships) == 1:
                raise Refusal(f"{command.word('ship')} is {self.name}'s only ship.")
            if command.word("ship") == self.name:
                return "She keeps the name and its orders. The rest take their leader's name."
            return "She keeps the plot written so far, and takes orders by her own name next turn."
        elif command.verb == "tow" and command.has("ship") and not self.later:
            if any(ship.name == command.word("ship") and ship.way for ship in own.ships):
                raise Refusal(f"{command.word('ship')} is under way, and needs no tow.")
        elif command.verb == "scuttle":
            return "The enemy scores her in full."
        return ""

    def _check_mission(self, mission: Mission, types: list[ShipType]) -> None:
        if mission != self.own.mission and not self.own.free and not self.later:
            raise Refusal(
                f"{self.name} can take a new mission only when idle in one of your ports."
            )
        if "TR" in types and mission != Mission.TRANSPORT:
            raise Refusal(f"{self.name} has transports, so its mission is transport.")
        if not any(kind in _NEEDED.get(mission, types) for kind in types):
            raise Refusal(f"{self.name} has no ship for a {mission} mission.")
        if mission == Mission.MINELAYING and not any(
            self.book.ships[s.of].spec.mines for s in self.own.ships
        ):
            raise Refusal(f"{self.name} has no ship that carries mines.")
        others = [u for u in self.view.commandable if u.name != self.name]
        if mission == Mission.RAID and any(
            of_unit(unit).mission == Mission.RAID for unit in others
        ):
            raise Refusal("A side may have only one raiding force.")

    def _flying(self) -> str:
        command, book, air = self.command, self.book, self.own.air
        planes = [book.aircraft[name] for name in air]
        planes = [p for p in planes if p.spec.role in _ROLES.get(command.verb, (p.spec.role,))]
        if not planes:
            raise Refusal(f"{self.name} has no aircraft that can do that.")
        steps, reach = sum(air[p.name] for p in planes), max(p.range_zones for p in planes)
        if command.whole("steps") > steps:
            raise Refusal(
                f"{self.name} has {counted(steps, 'step')} for that, of six aircraft each."
            )
        notes = []
        if command.verb in ("search", "cap", "asw") and 2 * command.whole("steps") > steps:
            notes.append("A step flies every second turn at most, so some turns will have fewer.")
        if command.has("over"):
            zones = self.theatre.distance(self.own.cell, self._other("over")[1].cell)
            notes += [f"That is {zones} zones off: none flies until it is within {reach}."] * (
                zones > reach
            )
        if command.verb == "search" and command.has("left"):
            factor = formulas.sector_factor(book, (command.number("left"), command.number("right")))
            notes += [f"Each step counts as {factor} there."] * (factor > 1)
        if command.verb == "transfer":
            notes += self._transfer()
        if command.verb in ("strike", "bomb", "sweep"):
            notes += self._strike(formulas.strike_reach(book, reach))
        return " ".join(notes)

    def _transfer(self) -> list[str]:
        plane = self.book.aircraft[self.command.word("aircraft")]
        other, theirs = self._other("to")
        decks = [ship for ship in theirs.ships if self.book.ships[ship.of].air_steps]
        if other.domain == Domain.SURFACE and not (decks and plane.spec.basing == "carrier"):
            raise Refusal(f"{plane.name} aircraft cannot land on {other.name}.")
        far = self.theatre.distance(self.own.cell, theirs.cell) > 2 * plane.range_zones
        return [f"They wait until it is within {2 * plane.range_zones} zones."] * far

    def _strike(self, reach: int) -> list[str]:
        command, notes = self.command, []
        if command.verb != "strike":
            point = command.position("point").point
        elif command.word("target") == IT or not (
            contact := self.view.contact(command.word("target"))
        ):
            return []
        elif contact.last.domain == Domain.SUBMARINE or contact.last.destroyed:
            raise Refusal(f"Aircraft cannot strike {contact.label}. Against submarines, fly “asw”.")
        else:
            point = contact.point
            stale = not can_be_struck(contact, self.view.time_s)
            notes += ["That sighting is too old: they wait for a new one."] * stale
        if point:
            zones = self.theatre.distance(self.own.cell, self.theatre.cell(point))
            far = f"; they wait until it is within {reach}" * (zones > reach)
            notes.append(f"It is {counted(zones, 'zone')} off{far}.")
        return notes
