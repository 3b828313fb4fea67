"""The tactical map: who is where, and who can see whom (9.2, 9.3, 10.1)."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from game.core.geo.grid import Cell, Grid
from game.core.knowledge.events import EventKind, Workings
from game.core.rules.rolls import Rolls
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import CARRIERS, KINDS, MERCHANTS, ShipClass
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.damage import Harm
from game.rulesets.swwas.formulas import Environment
from game.rulesets.swwas.state import TOWING_SPEED, Force, Ship

GRID = Grid(columns=99, rows=99)
CENTRE = (50, 50)
hexes = lru_cache(maxsize=50_000)(GRID.distance)
ahead_of = lru_cache(maxsize=20_000)(GRID.step)


@dataclass(eq=False)
class Combatant:
    """One ship in a battle."""

    ship: Ship
    built: ShipClass
    force: Force
    harm: Harm
    cell: Cell = CENTRE
    facing: int = 0
    wake: list[Cell] = field(default_factory=list)
    sight: int = 0
    smoke: bool = False
    screened: bool = False
    """Smoke has covered her at some time in this round."""
    moored: bool = False
    """Loading or unloading."""
    fleeing: bool = False
    turned_away: bool = False
    """She is a warship, and began to run in this round."""
    effects: list[str] = field(default_factory=list)
    """Random events in force this impulse."""
    stalled: float = 0
    """Speed lost to an engine failure, which ends with the battle."""
    scored_on: dict["Combatant", int] = field(default_factory=dict)
    hits_taken: int = 0
    """All of which the firers saw."""
    alias: str = ""
    """What the enemy calls it, once it has been seen."""
    seen_at: list[Cell] = field(default_factory=list)
    seen_facing: int = 0
    in_sight: bool = False
    gone: bool = False
    seen_to_sink: bool = False
    hull_before: int = 0
    # How she looked when the enemy last saw her.
    seen_hull: int = 0
    seen_speed: float = 0
    best_seen_speed: float = 0
    seen_burning: bool = False
    seen_running: bool = False

    @property
    def side(self) -> str:
        return self.force.side

    @property
    def attacking(self) -> bool:
        """She has been sent in with torpedoes, and still has them."""
        return self.force.battle_orders.torpedo_attack and bool(self.ship.torpedoes)

    def is_ordered_target(self, enemy: "Combatant") -> bool:
        named = self.force.battle_orders.target
        kind = KINDS.get(named.removesuffix("s"), ())
        is_of_type = enemy.alias.rpartition(" ")[0] == named.removesuffix("s")
        return bool(named) and (enemy.alias == named or is_of_type or enemy.ship.type in kind)

    @property
    def is_train(self) -> bool:
        return self.ship.type in (*MERCHANTS, *CARRIERS)

    @property
    def in_tow(self) -> bool:
        return bool(self.ship.towed_by) or any(
            s.towed_by == self.ship.name for s in self.force.ships
        )

    @property
    def speed(self) -> float:
        if self.moored or self.in_tow:
            return TOWING_SPEED * (not self.moored)
        return max(0, self.ship.way - self.stalled - ("slowed" in self.effects))

    @property
    def stopped(self) -> bool:
        return self.in_tow or not self.speed

    @property
    def radar(self) -> bool:
        return self.ship.radar and "blind" not in self.effects


@dataclass
class SurfaceAction:
    ctx: StepContext
    env: Environment
    rolls: Rolls
    combatants: list[Combatant]
    surprising: str = ""
    """The side that has surprise (9.4)."""
    guns_fired: bool = False
    torpedoes_fired: bool = False
    ranges: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Each side's distance from the nearest enemy in sight, through the present round."""

    @property
    def forces(self) -> list[Force]:
        return list({one.force.id: one.force for one in self.combatants}.values())

    def commands(self, side: str) -> list[Force]:
        """One force for each viewpoint that has any in the battle."""
        own = [force for force in self.forces if force.side == side]
        return list({self.ctx.turn.viewpoint(force.id): force for force in own[::-1]}.values())

    def tell(
        self, side: str, kind: EventKind, text: str, rule: str, workings: Workings | None = None
    ) -> None:
        for force in self.commands(side):
            self.ctx.tell(force, kind, text, rule, workings)

    def initiative(self) -> str:
        """Rule 10.2."""
        first, second = self.ctx.setup.nations
        led = [any(one.ship.leader for one in self.afloat(side)) for side in (first, second)]
        return first if self.rolls.die() - led[0] + led[1] <= 3 else second

    def range_of(self, side: str) -> int | None:
        own = {one.cell for one in self.afloat(side)}
        seen = {one.cell for one in self.enemies(side) if one.in_sight}
        return min((hexes(here, there) for here in own for there in seen), default=None)

    def torpedo_hexes(self, one: Combatant) -> int | None:
        """The range at which she would fire them. None if she will not, or cannot."""
        wanted = one.force.doctrine.torpedo_hexes
        if self.env.foul or not one.ship.torpedoes or (wanted is None and not one.attacking):
            return None
        name = "Long Lance range" if one.built.long_lance else "torpedo range"
        reach = self.ctx.book.figure("battle", name)
        return reach if wanted is None else min(reach, wanted)

    def reach_of(self, one: Combatant) -> int:
        """Of the guns that the weather lets her fight."""
        batteries = [name for name in one.ship.guns if name == "primary" or not self.env.foul]
        return max((formulas.gun_range(self.ctx.book, one.built, b) for b in batteries), default=0)

    def afloat(self, side: str = "") -> list[Combatant]:
        return [one for one in self.combatants if not one.gone and side in ("", one.side)]

    def enemies(self, side: str) -> list[Combatant]:
        return [one for one in self.combatants if not one.gone and one.side != side]

    def sight_of(self, one: Combatant) -> int:
        arctic = self.ctx.setup.chart.theatre == "Arctic"
        return formulas.sighting_hexes(
            self.env, arctic, one.ship.nation, one.radar, self.guns_fired
        )

    def seen_by(self, one: Combatant) -> list[Combatant]:
        smoke = self.ctx.book.figure("sighting_modifiers", "smoke")
        return [
            enemy
            for enemy in self.enemies(one.side)
            if hexes(one.cell, enemy.cell) <= max(0, one.sight + smoke * (one.smoke or enemy.smoke))
        ]

    def surprise(self, side: str, spent: bool) -> int:
        return 0 if spent or not self.surprising else 1 if side == self.surprising else -1
