"""A game's rules, bound to its scenario and seed. This is all that the referee calls."""

from collections.abc import Collection, Sequence
from copy import copy, deepcopy
from functools import partial
from typing import Any

from pydantic import ValidationError

from game.core import registry
from game.core.common.dice import Dice
from game.core.common.files import explained
from game.core.common.timing import Timing
from game.core.errors import Refusal
from game.core.forces.deploying import Forces, cleared, with_forces
from game.core.forces.lists import estimates_of, force_lists
from game.core.forces.showing import placed_shapes, setting_up
from game.core.forces.staff import Chooser
from game.core.knowledge.forces import Pick, Selection
from game.core.knowledge.shapes import Shape
from game.core.opponent.adviser import Adviser
from game.core.orders.book import with_orders
from game.core.orders.model import Order
from game.core.orders.reader import Reader, Sheet
from game.core.ruleset import Engine
from game.core.scenario import Scenario
from game.core.setup import Setup as Setup
from game.core.turns import (
    contact_events,
    edit_reading,
    edits,
    execution,
    looks,
    radio,
    set_up,
    stepping,
    tempo,
)
from game.core.turns.computer import Computer, MidTurnOrders
from game.core.turns.edits import Edit
from game.core.turns.execution import RunningTurn
from game.core.turns.failures import with_workable_answers
from game.core.turns.pace import Pacer, Stop
from game.core.turns.record import TurnInputs as TurnInputs
from game.core.turns.record import TurnResult as TurnResult
from game.core.turns.state import State, Traffic, ViewpointState
from game.core.turns.teaching import with_lesson
from game.core.turns.view_builder import view_of
from game.core.upgrade import upgraded
from game.core.variety.choices import drawn, settled
from game.core.variety.estimates import Intelligence, intelligence
from game.core.variety.file import AS_PRINTED
from game.core.variety.roster import Roster
from game.core.variety.starts import placed
from game.core.variety.telling import told
from game.core.variety.trials import trials
from game.core.view import PUBLIC, TRUTH, View, side_of


class Match:
    """Keeps nothing between calls, and changes no state that it is given unless told to."""

    def __init__(self, setup: Setup) -> None:
        # `for_game` shares these parts between games, so none may depend on seed, pace or level.
        self.setup = setup
        self.ruleset = registry.ruleset(setup.scenario.ruleset)
        self.table_changes = setup.table_changes()
        self.tables = upgraded(setup.tables, self.table_changes)
        self._settled = settled(setup.scenario, setup.options.get(AS_PRINTED, False))
        self.engine = self._engine(self._settled)
        self.staff = self.ruleset.staff(self.tables, setup.options)
        self.reader = Reader(self.ruleset, self.staff)
        self.space = self.engine.space()
        known = intelligence(self._settled, self._roster_of)
        self.scenario, self._roster = self._settled, self._roster_of(self._settled)
        self.force_lists = force_lists(self._roster)
        lists = [one for pair in self.force_lists.items() for one in estimates_of(*pair)]
        self._intelligence = Intelligence([*known.estimates, *lists], known.terms)
        self._draw()

    def for_game(self, setup: Setup) -> "Match":
        """Quicker than a new Match, for a setup that differs only in its seed, pace and level."""
        match = copy(self)
        match.setup = setup
        match._draw()
        return match

    def _draw(self) -> None:
        """From here on `scenario` holds this game's draws, and is as secret as the seed."""
        self._with_forces: tuple[Forces, Engine[Any]] | None = None
        scenario = drawn(self._settled, Dice(self.setup.seed))
        if scenario is not self._settled:
            self.scenario, self.engine = scenario, self._engine(scenario)
            self.space = self.engine.space()
            self._roster = self._roster_of(scenario)

    def _engine(self, scenario: Scenario) -> Engine[Any]:
        try:
            return self.ruleset.engine(scenario, self.tables, self.setup.options)
        except ValidationError as error:
            raise explained(error, f"{scenario.id} [setup]") from error

    def engine_for(self, state: State) -> Engine[Any]:
        """With any secret forces in its scenario."""
        if not state.forces:
            return self.engine
        kept = self._with_forces
        if kept is None or kept[0] != state.forces:
            scenario = with_forces(self._roster, self.force_lists, state.forces)
            kept = self._with_forces = deepcopy(state.forces), self._engine(scenario)
        return kept[1]

    def _roster_of(self, scenario: Scenario) -> Roster:
        return self.ruleset.roster(scenario, self.tables, self.space)

    def deploy(self, dice: Dice) -> Any:
        """The world at the start, with each force where its start was drawn."""
        variety = self.scenario.variety
        if variety and variety.starts:
            return self._engine(placed(self._roster, dice)).deploy(dice)
        return self.engine.deploy(dice)

    def check_variety(self) -> None:
        """Start with every alternative and area, so that a rare one's mistake is found now."""
        for scenario in trials(self.setup.scenario):
            options = self.setup.options | {AS_PRINTED: False}
            Match(self.setup.model_copy(update={"scenario": scenario, "options": options})).start()

    def check_forces(self) -> None:
        """Deploy each line of every list by itself, and then the whole of them."""
        if not self.force_lists:
            return
        state = self.start().state
        for chosen in set_up.trials(self.force_lists, self.space):
            turn = self._resume(state)
            self._deploy_forces(turn, chosen, strict=True)
            self._result(turn, None)

    def start(self, captains: dict[str, str] | None = None) -> TurnResult:
        """Turn 0: the forces deployed, and the scenario's standing orders entered."""
        dice = Dice(self.setup.seed)
        state = State(world={}, posts={side: ViewpointState() for side in self.scenario.sides})
        turn = RunningTurn(self.engine, self.deploy(dice), state, dice, self.space)
        if not self.force_lists:
            self.engine.open(turn.world, turn)
        for side_id, side in self.scenario.sides.items():
            if side.orders:
                sheet = self.read_orders(self._view(turn, side_id), side.orders)
                for bad in sheet.refused:
                    raise Refusal(f"sides.{side_id}.orders: “{bad.text}”: {bad.reason}")
                execution.file_orders(turn, side_id, sheet.orders)
        radio.assign(turn, captains or {})
        return self._result(turn, None)

    def resolve(self, state: State, inputs: TurnInputs) -> TurnResult:
        """Run a turn on these inputs alone. The computer decides nothing."""
        return self._resolve(self._resume(state), inputs, deciding=False)[1]

    def play(
        self, state: State, inputs: TurnInputs, *, in_place: bool = False
    ) -> tuple[TurnInputs, TurnResult]:
        """Run a turn with the computer deciding. `resolve` replays the inputs that are returned.

        `in_place` saves copying a state that the caller has no more use for.
        """
        turn, orders = self._resume(state, in_place), dict(inputs.orders)
        for viewpoint in (*inputs.computer, *inputs.stand_ins):
            if not (state.posts[viewpoint].desk.sleep_until or orders.get(viewpoint)):
                orders[viewpoint] = self.adviser.decide(self._view(turn, viewpoint), None).orders
        return self._resolve(turn, inputs.model_copy(update={"orders": orders}), deciding=True)

    def timing(self, state: State) -> Timing:
        scenario = self.scenario
        return Timing(
            pace=self.setup.pace,
            schedule=scenario.periods,
            step_s=scenario.step_s,
            shortest_s=scenario.shortest_turn_s,
            longest_s=scenario.longest_turn_s,
            limit_s=state.rulings.limit_s or scenario.limit_s,
            calls=state.tempo,
        )

    def _resolve(
        self, turn: RunningTurn, inputs: TurnInputs, *, deciding: bool
    ) -> tuple[TurnInputs, TurnResult]:
        state = turn.state
        if state.over:
            raise Refusal("The game is over.")
        for known in state.posts.values():
            if known.desk.sleep_until is None:
                known.unread, known.since_s = [], state.time_s
        deploys = self._is_setting_up(state) and not inputs.declared and inputs.length_s != 0
        for edit in () if deploys else inputs.edits:
            edits.apply(turn, edit)
        for viewpoint in state.posts:
            execution.file_orders(turn, viewpoint, inputs.orders.get(viewpoint, []))
            for signal in inputs.signals.get(viewpoint, []):
                state.traffic.append(Traffic(sender=viewpoint, signal=signal))
        edits.give_orders(turn, () if deploys else inputs.edits)
        state.outcome = inputs.declared
        tempo.hear_calls(turn, self.timing(state), inputs.orders)
        stop = None
        if deploys:
            self._deploy_forces(turn, self._chosen(turn))
            for edit in inputs.edits:
                edits.apply(turn, edit)
            edits.give_orders(turn, inputs.edits)
        elif not state.over and inputs.length_s != 0:
            stop, mid_turn = self._run(turn, inputs, deciding)
            inputs = inputs.model_copy(update={"mid_turn": mid_turn})
            tempo.end_long_calls(turn, self.timing(state))
        for edit in inputs.afterwards:
            edits.apply(turn, edit)
        edits.give_orders(turn, inputs.afterwards)
        turn.settle()
        execution.drop_orphans(turn)
        if inputs.captains is not None:
            radio.assign(turn, inputs.captains)
        if state.over:
            for known in state.posts.values():
                known.desk.sleep_until = None
        state.turn += 1
        return inputs, self._result(turn, stop)

    def _is_setting_up(self, state: State) -> bool:
        return bool(self.force_lists) and not (state.forces or state.over)

    def _chosen(self, turn: RunningTurn) -> Forces:
        """Each side's choice, which its staff completes."""
        forces: dict[str, list[Pick]] = {}
        for side, force_list in self.force_lists.items():
            selection = turn.order_book(side).selection
            chooser = Chooser(force_list, self.space, self.setup.seed, side)
            forces[side] = chooser.completed(selection)
            set_up.report(turn, side, force_list, selection, forces[side])
        return forces

    def _deploy_forces(self, turn: RunningTurn, chosen: Forces, *, strict: bool = False) -> None:
        """The world is made again, with the same starts for the units that it had."""
        dice, state, roster = Dice(self.setup.seed), turn.state, self._roster
        if self.scenario.variety and self.scenario.variety.starts:
            roster = self._roster_of(placed(roster, dice))
        state.forces = cleared(roster, self.force_lists, chosen)
        turn.world = self._engine(with_forces(roster, self.force_lists, state.forces)).deploy(dice)
        turn.engine = self.engine_for(state)
        turn.scenario = turn.engine.scenario
        turn.follow_rulings()
        turn.engine.open(turn.world, turn)
        for known in state.posts.values():
            known.desk.selection, known.desk.sleep_until = Selection(), None
        for side, picks in state.forces.items():
            view = self._view(turn, side)
            text = set_up.opening_orders(self.scenario.secret_forces[side], picks, view)
            sheet = self.read_orders(view, text)
            for bad in sheet.refused if strict else ():
                raise Refusal(f"secret_forces.{side}, orders: “{bad.text}”: {bad.reason}")
            execution.file_orders(turn, side, sheet.orders)

    def view(self, state: State, viewpoint: str) -> View:
        """TRUTH and PUBLIC have no events here: those come with the turn's result."""
        return self._final_view(self._resume(state), viewpoint)

    def read_orders(
        self,
        view: View,
        text: str,
        pending: Sequence[Order] = (),
        first_number: int = 0,
        may_order: Collection[str] | None = None,
    ) -> Sheet:
        """Read a message, after the `pending` orders already saved for this turn.

        `first_number` keeps withdrawn orders' numbers from being used again. `may_order` names a
        captain's units when a team shares one view.
        """
        return self.reader.read(with_orders(view, list(pending)), text, first_number, may_order)

    def computer_orders(self, view: View) -> str:
        """To be read and recorded like a player's. Its dice are not the turn's."""
        return "\n".join(advice.line for advice in self.adviser.advice(view))

    @property
    def adviser(self) -> Adviser:
        seed, level, weapons = self.setup.seed, self.setup.level, self.ruleset.weapons
        return Adviser(self.staff, self.reader, weapons, seed, level, self._roster.victory)

    def preview(self, view: View, pending: Sequence[Order] = ()) -> list[Shape]:
        """The ordered tracks of every unit."""
        view = with_orders(view, list(pending))
        shapes = placed_shapes(view)
        for unit in view.commandable:
            orders = [
                standing.order.model_copy(
                    update={"stages": standing.order.stages[standing.stage :]}
                )
                for standing in view.desk.standing
                if standing.order.unit == unit.name
            ]
            shapes += self.staff.preview(view, unit, orders)
        return shapes

    def read_edit(self, state: State, text: str, earlier: Sequence[Edit] = ()) -> Edit:
        """Read one line of the umpire's, and try it on a copy of the game."""
        turn = self._resume(state)
        for edit in earlier:
            edits.apply(turn, edit)
        edits.give_orders(turn, earlier)
        edit, orders = edit_reading.read(turn, text)
        edits.attempt(turn, edit)
        if not orders.strip():
            return edit
        view = self._view(turn, turn.viewpoint(edit.unit_id))
        sheet = self.read_orders(view, f"{edit.unit}: {orders.strip()}", may_order=[edit.unit])
        for bad in sheet.refused:
            raise Refusal(f"“{bad.text}”: {bad.reason}")
        if not sheet.orders or any(not order.unit for order in sheet.orders):
            raise Refusal(f"Give only orders that {edit.unit} can carry out.")
        summary = f"{edit.summary}: {'; '.join(order.text for order in sheet.orders)}"
        return edit.model_copy(update={"orders": sheet.orders, "summary": summary})

    def _resume(self, state: State, in_place: bool = False) -> RunningTurn:
        engine = self.engine_for(state)
        world = engine.world_type.model_validate(state.world)
        if not in_place:  # Reading the world into its types has copied that part.
            rest = state.model_copy(update={"world": {}})
            state = State.model_validate_json(rest.model_dump_json())
        return RunningTurn(engine, world, state, Dice(self.setup.seed), self.space)

    def _view(self, turn: RunningTurn, viewpoint: str) -> View:
        view = view_of(turn, viewpoint).model_copy(
            update={"timing": self.timing(turn.state), "looks": looks.of(turn, viewpoint)}
        )
        view = told(view, self._intelligence, self._roster)
        if self._is_setting_up(turn.state):
            return setting_up(view, self.force_lists.get(view.side))
        return view

    def _final_view(self, turn: RunningTurn, viewpoint: str) -> View:
        """As a player gets it."""
        view = self._view(turn, viewpoint)

        def is_accepted(text: str) -> bool:
            return not self.read_orders(view, text).refused

        asking = with_workable_answers(view, lambda text: self.read_orders(view, text))
        return with_lesson(asking, self.scenario, is_accepted)

    def _run(
        self, turn: RunningTurn, inputs: TurnInputs, deciding: bool
    ) -> tuple[Stop, list[MidTurnOrders]]:
        timing, played = self.timing(turn.state), (*inputs.computer, *inputs.stand_ins)
        pacer = Pacer(turn, timing, inputs.length_s, inputs.computer, inputs.stand_ins)
        computer = Computer(turn, partial(self._view, turn), self.adviser.decide, played)
        return stepping.run(turn, pacer, computer.decide if deciding else inputs.recorded_at)

    def _result(self, turn: RunningTurn, stop: Stop | None) -> TurnResult:
        state = turn.state
        contact_events.sort_into_groups(turn)
        views = {
            viewpoint: self._final_view(turn, viewpoint)
            for viewpoint in turn.viewpoints
            if not turn.scenario.sides[side_of(viewpoint)].neutral
        }
        truth, public = self._view(turn, TRUTH), self._view(turn, PUBLIC)
        state.world = turn.world.model_dump(mode="json")
        return TurnResult(
            state=state, views=views, truth=truth, public=public, log=turn.log, stop=stop
        )
