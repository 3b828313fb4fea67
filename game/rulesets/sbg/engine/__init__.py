"""Surface Battle Group, as the core sees it."""

from collections.abc import Collection, Iterable, Mapping

from game.core.common.clock import Clock
from game.core.common.dice import Dice
from game.core.errors import Refusal
from game.core.geo.spaces import OpenSea, Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.sweeps import Sweep
from game.core.lookup.entries import Tables
from game.core.orders.model import Command
from game.core.rules.powers import Powers
from game.core.ruleset import Engine
from game.core.scenario import Scenario
from game.core.turns.turn import Turn
from game.core.view import Outcome, Picture, Unit, View
from game.rulesets.sbg import setup
from game.rulesets.sbg.book import open_book
from game.rulesets.sbg.engine import deploy, edits, orders, sequence, sweeps, victory, views
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import World

BULK_DEFENCE = "bulk-defence"


class SbgEngine(Engine[World]):
    world_type = World

    def __init__(self, scenario: Scenario, tables: Tables, options: Mapping[str, bool]) -> None:
        super().__init__(scenario, tables, options)
        self.book = open_book(tables)
        self.setup = setup.read_setup(scenario, self.book)
        self.clock = Clock(start=scenario.start)

    def space(self) -> Space:
        return OpenSea(places=self.setup.places)

    def deploy(self, dice: Dice) -> World:
        return deploy.deploy(self.setup, self.book, dice)

    def context(self, world: World, turn: Turn) -> StepContext:
        return StepContext(
            self.book, self.setup, world, turn, self.options.get(BULK_DEFENCE, False)
        )

    def obey(self, world: World, unit: str, command: Command, turn: Turn) -> None:
        ctx = self.context(world, turn)
        orders.obey(ctx, ctx.fits[unit], command)

    def step(self, world: World, turn: Turn) -> None:
        sequence.play_turn(self.context(world, turn))

    def outcome(self, world: World, turn: Turn, time_is_up: bool) -> Outcome | None:
        return victory.outcome(self.book, self.setup, world, turn, time_is_up)

    def units(self, world: World, side: str) -> list[Unit]:
        crafts = [craft for craft in world.crafts if craft.side == side]
        flights = [flight for flight in (*world.salvos, *world.torpedoes) if flight.side == side]
        return [
            *(views.unit_of(self.book, world, craft, self.clock) for craft in crafts),
            *(views.flight_of(self.book, flight.as_plotted()) for flight in flights),
        ]

    def unit(self, world: World, unit: str) -> Unit | None:
        if craft := world.craft(unit):
            return views.unit_of(self.book, world, craft, self.clock)
        return super().unit(world, unit)

    def sweeps(self, world: World, turn: Turn, side: str) -> Iterable[Sweep]:
        return sweeps.of_side(self.context(world, turn), side)

    def picture(self, world: World, view: View) -> Picture:
        varies = self.scenario.variety is not None
        return views.picture_of(self.book, self.setup, world, view, varies)

    def edit(self, world: World, unit: str, changes: Mapping[str, str | Point]) -> None:
        craft = world.craft(unit)
        if craft is None:
            raise Refusal("A weapon in flight cannot be changed.")
        edits.edit(Fit(self.book, craft, world.sea_state), changes)
        if craft.state == UnitState.LOST:
            world.take_passengers(craft)

    def powers(self, world: World, turn: Turn) -> Powers:
        return edits.SbgPowers(self.context(world, turn))

    def without(self, world: World, units: Collection[str]) -> World:
        return world.model_copy(update={"crafts": [c for c in world.crafts if c.id not in units]})

    def add_unit(self, world: World, side: str, name: str, unit_class: str, point: Point) -> None:
        setup.check_berth(self.book.form(unit_class), name, point)
        placed = setup.Placed.model_construct(name=name, unit_class=unit_class, at=point)
        world.crafts.append(deploy.new_craft(self.book, side, placed, point))

    def can_signal(self, world: World, unit: str) -> bool:
        craft = world.craft(unit)
        return craft is not None and not craft.markers.submerged

    def transmit(self, world: World, unit: str, turn: Turn) -> None:
        """A signal gives a unit away as sharing a contact does (rule 2.1)."""
        if (craft := world.craft(unit)) and not craft.markers.submerged:
            craft.markers.radar = True
