"""What the core keeps while a turn runs. An engine is shown only the `Turn` part."""

import re
from collections import Counter
from typing import Any

from game.core.common.dice import Dice
from game.core.geo.spaces import Space
from game.core.knowledge.contacts import SeenDamage
from game.core.knowledge.events import Event, EventKind, Logged, Workings
from game.core.orders.model import Standing
from game.core.ruleset import Engine
from game.core.turns.state import State
from game.core.turns.turn import Turn
from game.core.view import Unit, name_of, side_of


class CoreTurn(Turn):
    def __init__(
        self, engine: Engine[Any], world: Any, state: State, dice: Dice, space: Space
    ) -> None:
        super().__init__(engine.scenario, state, dice, space)
        self.engine = engine
        self.world = world
        self.state = state
        self.began_s = state.time_s
        self.news: dict[str, list[Event]] = {}
        """Each viewpoint's events since conditions were last tested."""
        self.answered: dict[str, int] = {}
        """How many of them `sound_alarms` has already put to its conditions."""
        self._fleets: dict[str, list[Unit]] | None = None
        self.observed: set[tuple[str, str]] = set()
        self._links: dict[str, dict[str, dict[str, None]]] = {}
        self._by_unit: dict[str, tuple[list[Standing], int, dict[str, list[Standing]]]] = {}
        self.fired_on: dict[str, Counter[str]] = {}
        """Each viewpoint's shots in this turn at the tracks of a group."""
        self.stopped = False
        self.time_passes = True
        self.lull_after_s: int | None = None
        """The start of the last step that was followed by a lull."""
        self.follow_rulings()

    def follow_rulings(self) -> None:
        """From here on the scenario is as the umpire has changed it."""
        engine, scenario = self.engine, self.state.rulings.over(self.scenario)
        if scenario is not self.scenario:
            self.scenario = scenario
            self.engine = type(engine)(scenario, engine.tables, engine.options)

    def real_world(self, side: str = "") -> Any:
        """For reading only: without false contacts, or those that pass for one side's units."""
        phantoms = [one for one in self.state.rulings.phantoms if side in ("", side_of(one))]
        return self.engine.without(self.world, phantoms) if phantoms else self.world

    def lull(self) -> None:
        self.lull_after_s = self.time_s

    def stop(self, time_passed: bool = True) -> None:
        self.stopped = True
        self.time_passes = time_passed

    def unit(self, unit: str) -> Unit | None:
        return self.engine.unit(self.world, unit)

    def units(self, viewpoint: str) -> list[Unit]:
        own = self.fleet(side_of(viewpoint))
        return [unit for unit in own if self.viewpoint(unit.id) == viewpoint]

    def fleet(self, side: str) -> list[Unit]:
        """All of a side's units, whoever commands them."""
        if self._fleets is None:
            return self._describe(side)
        if side not in self._fleets:
            self._fleets[side] = self._describe(side)
        return self._fleets[side]

    def _describe(self, side: str) -> list[Unit]:
        units = self.engine.units(self.real_world(side), side)
        for phantom in self.state.rulings.phantoms:
            if side_of(phantom) == side and (unit := self.unit(phantom)):
                marks = {"phantom": True, "status": ["false contact", *unit.status]}
                units.append(unit.model_copy(update=marks))
        return units

    def settle(self) -> None:
        """The world will change no more, so each side's units need be described only once."""
        self._fleets = {}

    def links(self, viewpoint: str) -> dict[str, dict[str, None]]:
        """Every track that a link has led to. An index, for battles with hundreds of them."""
        if viewpoint not in self._links:
            index = self._links[viewpoint] = {}
            for track, tie in self.state.posts[viewpoint].tracks.ties.items():
                for link in tie.links:
                    index.setdefault(link, {})[track] = None
        return self._links[viewpoint]

    def orders_of(self, viewpoint: str, name: str) -> list[Standing]:
        # An order book's list is only ever appended to or replaced, so these two show any change.
        standing = self.state.posts[viewpoint].desk.standing
        kept = self._by_unit.get(viewpoint)
        if kept is None or kept[0] is not standing or kept[1] != len(standing):
            kept = self._by_unit[viewpoint] = (standing, len(standing), {})
            for one in standing:
                kept[2].setdefault(one.order.unit, []).append(one)
        return kept[2].get(name, [])

    def deliver(
        self,
        audience: list[str],
        event: Event,
        full_workings: Workings | None = None,
        public: bool = False,
    ) -> None:
        # Rules tell a whole side of some of its units' doings, but a side knows of no phantom.
        for phantom in () if public else self.state.rulings.phantoms:
            if re.search(rf"(?<!\w){re.escape(name_of(phantom))}(?!\w)", event.text):
                audience = [one for one in audience if one not in self.audience(side_of(phantom))]
        for viewpoint in audience if event.track else ():
            if contact := self.state.posts[viewpoint].tracks.contact(event.track):
                groups = self.state.posts[viewpoint].tracks.groups
                raids = groups.items() if event.kind in (EventKind.FIRE, EventKind.RESULT) else ()
                group = next((name for name, tracks in raids if contact.track in tracks), "")
                event = event.model_copy(update={"domain": contact.last.domain, "group": group})
                if event.kind == EventKind.RESULT and (fire := event.fire):
                    seen = SeenDamage(hits=fire.hits or 0, sunk=fire.sunk, crippled=fire.crippled)
                    contact.damage = contact.damage.plus(seen)
        self.log.append(
            Logged(audience=audience, public=public, event=event, full_workings=full_workings)
        )
        for viewpoint in audience:
            self.state.posts[viewpoint].unread.append(event)
            self.news.setdefault(viewpoint, []).append(event)
