"""Runs orders in force: starts stages, ends them, and lets conditions act."""

from collections.abc import Iterable, Sequence

from game.core import registry
from game.core.knowledge.contacts import WEAPONS
from game.core.knowledge.events import Event, EventKind
from game.core.knowledge.tracks import Observation
from game.core.orders import book
from game.core.orders.model import IT, Condition, Order, OrderBook, Standing
from game.core.tactics.adopting import adopted, standing_off
from game.core.tactics.discretion import DISCRETION, hands_over, taken_back
from game.core.tactics.standing import USUAL, Tactics
from game.core.turns import conditions, contact_events, guides, lapses, sharing
from game.core.turns.core_turn import CoreTurn
from game.core.view import name_of, side_of, unit_id


class RunningTurn(CoreTurn):
    """Completes `Turn` with the calls by which an engine sets the core to work."""

    def observe(self, observations: Iterable[Observation]) -> None:
        for observation in sorted(observations, key=lambda seen: seen.visible_order):
            if self.is_phantom(unit_id(side_of(observation.by), observation.sighting.observer)):
                continue
            for viewpoint in self.audience(observation.by):
                contact_events.report(self, viewpoint, observation)
            if self.scenario.hides_losses and observation.sighting.destroyed:
                self.state.seen_lost = sorted({*self.state.seen_lost, observation.subject})

    def check_conditions(self) -> None:
        run_orders(self)

    def sound_alarms(self, time_s: int) -> None:
        self._alarm_s = time_s
        run_alarms(self)
        self._alarm_s = None


def file_orders(turn: CoreTurn, viewpoint: str, orders: Sequence[Order]) -> None:
    known = turn.state.posts[viewpoint]
    file = known.tracks
    for order in orders:
        command = order.commands[0]
        if not order.unit and command.verb == "merge":
            kept, gone = (file.contact(command.word(name)) for name in ("target", "other"))
            if kept and gone and kept is not gone:
                # A lost track's evidence is let go, in case the player has guessed wrong.
                contact_events.merge(
                    turn, viewpoint, kept, gone, keep_links=kept.held and gone.held
                )
            elif not (kept and gone):
                turn.fail(viewpoint, f"Could not {command.text}: one of them is off the plot.")
            continue
        # Under radio discipline the unit may have passed to another captain since.
        if not order.unit or turn.viewpoint(unit_id(side_of(viewpoint), order.unit)) == viewpoint:
            book.enter(known.desk, file.contacts, order)
        else:
            turn.fail(viewpoint, f"{order.unit} has a new captain, and did not {order.text}.")
    file.ties = {contact.track: file.ties[contact.track] for contact in file.contacts}


def run_orders(turn: CoreTurn) -> None:
    news, turn.news = turn.news, {}
    for viewpoint in turn.state.posts:
        run_orders_of(turn, viewpoint, news.get(viewpoint, []))
    turn.answered = {}


def run_orders_of(turn: CoreTurn, viewpoint: str, heard: Sequence[Event]) -> None:
    order_book = turn.state.posts[viewpoint].desk
    guides.replace_lost_guides(turn, viewpoint)
    for standing in list(order_book.standing):
        if not _stands(turn, viewpoint, standing):
            continue
        if standing.order.when:
            _watch(turn, viewpoint, standing, heard)
        else:
            _advance(turn, viewpoint, standing, heard)
    if order_book.sleep_until and (
        any(event.kind in (EventKind.ATTACK, EventKind.DAMAGE) for event in heard)
        or conditions.causes(turn, viewpoint, "", order_book.sleep_until, heard)
    ):
        order_book.sleep_until = None


def run_alarms(turn: CoreTurn) -> None:
    for viewpoint, known in turn.state.posts.items():
        news = list(turn.news.get(viewpoint, []))
        fresh = news[turn.answered.get(viewpoint, 0) :]
        alarming = any(event.kind in (EventKind.ATTACK, EventKind.CONTACT) for event in fresh)
        for standing in list(known.desk.standing) if alarming else ():
            order = standing.order
            condition = order.when or order.stages[standing.stage].until
            if not (condition and _is_alarm(condition)):
                continue
            if not _stands(turn, viewpoint, standing):
                continue
            if order.when:
                _watch(turn, viewpoint, standing, news)
            elif standing.running and _causes(turn, viewpoint, order.unit, condition, news):
                _advance(turn, viewpoint, standing, news)
        turn.answered[viewpoint] = len(news)


def drop_orphans(turn: CoreTurn) -> None:
    """Forget the orders of units that have left the game."""
    for viewpoint, known in turn.state.posts.items():
        if known.desk.standing:
            afloat = {unit.name for unit in turn.units(viewpoint) if unit.in_play}
            known.desk.standing = [s for s in known.desk.standing if s.order.unit in afloat]


def _is_alarm(condition: Condition) -> bool:
    detected = condition.test == "gained" and condition.domain in WEAPONS
    return detected or condition.test == "incoming"


def _causes(
    turn: CoreTurn, viewpoint: str, unit: str, condition: Condition, news: Sequence[Event]
) -> list[str]:
    """One alarm sets an order off once, although the step's end tests the news again."""
    if _is_alarm(condition):
        news = news[turn.answered.get(viewpoint, 0) :]
    return conditions.causes(turn, viewpoint, unit, condition, news)


def _watch(turn: CoreTurn, viewpoint: str, standing: Standing, news: Sequence[Event]) -> None:
    order, order_book = standing.order, turn.state.posts[viewpoint].desk
    assert order.when
    unit = unit_id(side_of(viewpoint), order.unit)
    found = _causes(turn, viewpoint, order.unit, order.when, news)
    fresh = [track for track in found if track not in standing.acted_on]
    if not fresh:
        lapses.end_pointless_wait(turn, unit, standing)
    if not fresh or not _in_play(turn, unit):
        return
    if not order.each:
        order_book.remove(standing)
    for track in fresh if order.each else fresh[:1]:
        if track:
            standing.acted_on.append(track)
        acting = order.aimed_at(IT, track) if track else order
        text = acting.text.partition(": ")[2] or acting.text
        acting = acting.model_copy(update={"when": None, "each": False, "text": text})
        cause = (
            f"{order.when.text} ({track})" if track and not order.when.track else order.when.text
        )
        said = f"{order.unit} acts on order {order.number}, as {cause}: {text}."
        # A long step tests conditions part of the way through.
        seen_s = max([turn.time_s, *(e.time_s for e in news if track and e.track == track)])
        turn.tell(unit, EventKind.CONDITION, said, track=track, time_s=seen_s)
        order_book.standing.append(Standing(order=acting))
        _advance(turn, viewpoint, order_book.standing[-1], [])


def _advance(turn: CoreTurn, viewpoint: str, standing: Standing, news: Sequence[Event]) -> None:
    order_book = turn.state.posts[viewpoint].desk
    unit = unit_id(side_of(viewpoint), standing.order.unit)
    if standing.begun_s is not None:
        _take_next_target(turn, unit, standing)
    if standing.running:
        lapses.end_stale_chase(turn, unit, standing)
    while _stands(turn, viewpoint, standing):
        stage = standing.order.stages[standing.stage]
        if standing.order.repeats and standing.stage + 1 == len(standing.order.stages):
            # A round takes at least one step, or it would come round for ever.
            period_s = max(1, stage.commands[-1].whole("period"))
            if turn.time_s < (standing.cycle_s or 0) + period_s:
                return
            if lapses.end_pointless_cycle(turn, unit, standing):
                return
            standing.stage = 0
            continue
        if standing.begun_s is None:
            if stage.at_s is not None and turn.time_s < stage.at_s:
                return
            _begin(turn, order_book, unit, standing)
            if not _stands(turn, viewpoint, standing):
                return
        assert standing.begun_s is not None
        found = []
        if stage.until:
            found = _causes(turn, viewpoint, standing.order.unit, stage.until, news)
        timed_out = stage.for_s is not None and turn.time_s >= standing.begun_s + stage.for_s
        lasts = stage.task or stage.until or stage.for_s is not None or hands_over(standing)
        if lasts and not (standing.done or timed_out or found):
            return
        if found and found[0]:
            standing.order = standing.order.aimed_at(IT, found[0])
        if standing.stage + 1 == len(standing.order.stages):
            order_book.remove(standing)
            if lasts and not standing.done:
                order = standing.order
                turn.tell(
                    unit,
                    EventKind.TASK,
                    f"{order.unit} has finished order {order.number}: {order.text}.",
                )
            return
        standing.stage += 1
        standing.begun_s, standing.done, standing.memo = None, False, {}
        news = []


def _begin(turn: CoreTurn, order_book: OrderBook, unit: str, standing: Standing) -> None:
    viewpoint, name = turn.viewpoint(unit), standing.order.unit
    commands = standing.order.stages[standing.stage].commands
    subjects = {command.subject for command in commands}
    order = standing.order
    ended = taken_back(order_book, name) if order.countermands and not standing.stage else []
    for other in turn.orders_of(viewpoint, name):
        under_way = other.running or other.cycle_s is not None
        spared = order.by_staff and hands_over(other)
        clashes = under_way and not spared and subjects & book.lasting_subjects(other)
        overruled = other in ended and (other.order.by_staff or other.order.number < order.number)
        if other is not standing and (clashes or overruled):
            order_book.remove(other)
            left = f"order {other.order.number} ({other.order.text})"
            turn.tell(
                unit, EventKind.NOTE, f"{name} leaves {left} for order {standing.order.number}."
            )
    standing.begun_s = turn.time_s
    if standing.stage == 0 and standing.order.repeats:
        standing.cycle_s = turn.time_s
    for place, command in enumerate(commands):
        if not _in_play(turn, unit):
            order_book.remove(standing)
        elif IT in command.tracks:
            turn.fail(unit, f"{name} found no track to {command.text}.")
            order_book.remove(standing)
        if not _stands(turn, viewpoint, standing):
            return
        if not _carry_out(turn, unit, standing, place):
            none_left = f"nothing is left of {sharing.name_of_targets(command)}"
            turn.fail(unit, f"{name} cannot {command.text}: {none_left}.")
            order_book.remove(standing)


def _carry_out(turn: CoreTurn, unit: str, standing: Standing, place: int) -> bool:
    """One command of the present stage. False if it is against a group of which none is left."""
    commands = list(standing.order.stages[standing.stage].commands)
    command, tactics = commands[place], turn.tactics(unit)
    if command.verb == DISCRETION:
        return True
    if changed := adopted(tactics, command):
        _adopt(turn, unit, changed)
        return True
    holds = registry.ruleset(turn.scenario.ruleset).weapons.holds_after(command, tactics.holds_fire)
    if holds != tactics.holds_fire:
        _adopt(turn, unit, tactics.model_copy(update={"holds_fire": holds}))
    parts = sharing.shares(turn, unit, command) if sharing.is_shared(command) else [command]
    if parts and command.task:
        commands[place] = parts[0] = standing_off(tactics, parts[0])
        standing.order = standing.order.with_commands(standing.stage, commands)
    for part in parts:
        turn.engine.obey(turn.world, unit, part, turn)
    return bool(parts)


def _adopt(turn: CoreTurn, unit: str, tactics: Tactics) -> None:
    kept = turn.order_book(unit).tactics
    kept[name_of(unit)] = tactics
    if tactics == USUAL:
        del kept[name_of(unit)]


def _take_next_target(turn: CoreTurn, unit: str, standing: Standing) -> None:
    for place, command in enumerate(standing.order.stages[standing.stage].commands):
        if not (command.task and sharing.is_shared(command) and _in_play(turn, unit)):
            continue
        if not sharing.needs_another(turn, unit, command):
            continue
        standing.done, standing.memo = False, {}
        if not _carry_out(turn, unit, standing, place):
            text = f"{standing.order.unit} has finished with {sharing.name_of_targets(command)}."
            turn.finish(unit, text, command.subject)


def _stands(turn: CoreTurn, viewpoint: str, standing: Standing) -> bool:
    return any(other is standing for other in turn.orders_of(viewpoint, standing.order.unit))


def _in_play(turn: CoreTurn, unit: str) -> bool:
    found = turn.unit(unit)
    return found is not None and found.in_play and found.damage_pct < 100
