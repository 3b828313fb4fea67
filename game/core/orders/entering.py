"""Takes a line of the order language for some units: drafts it, has it checked, and enters it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from operator import is_

from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.knowledge.contacts import UnitState
from game.core.orders import book, common_verbs, plans, shorthand
from game.core.orders.address import Address
from game.core.orders.clauses import At, Comma, For, Item, Until, When, read_items
from game.core.orders.doubts import Doubt, Misread, kept, stopped
from game.core.orders.model import HELM, Command, Order, Position, Stage
from game.core.orders.patterns import Draft, drafts, openers
from game.core.orders.scan import Miss, Scan
from game.core.orders.sheet import Accepted
from game.core.ruleset import Ruleset, Staff
from game.core.tactics.discretion import DISCRETION, set_apart, taken_back
from game.core.tactics.together import Company, Left
from game.core.tactics.verbs import RUN_BY_THE_CORE, check_tactic
from game.core.view import Unit, View

MOST_STANDING = 500
LEFT_FLYING = "Not for aircraft in flight: “all” steers the ships. Name a flight to turn it."
_TAKE_AN_OBJECT = ("stop", "hold", "cease", "abort", "return")


@dataclass(slots=True)
class Progress:
    """A message so far. It is never changed in place, so a reading can be tried and dropped."""

    view: View
    number: int
    accepted: tuple[Accepted, ...] = ()
    skipped: tuple[str, ...] = ()
    after_launch: bool = False
    """A task follows the launch of an aircraft, and may be meant for the aircraft."""

    def noting(self, notes: Sequence[str]) -> "Progress":
        return replace(self, skipped=(*self.skipped, *notes)) if notes else self

    def entering(self, order: Order) -> "Progress":
        if order.unit and len(self.view.desk.standing) >= MOST_STANDING:
            raise Refusal(f"You have {MOST_STANDING} orders in force. Cancel some first.")
        replaced = book.replaced_by(self.view.desk, order) if order.unit else []
        entry = Accepted(line=1, order=order, replaces=[standing.order for standing in replaced])
        view = book.with_orders(self.view, [order])
        number = self.number + bool(order.unit)
        return Progress(view, number, (*self.accepted, entry), self.skipped, self.after_launch)


class Clerk:
    def __init__(self, ruleset: Ruleset, staff: Staff) -> None:
        self.verbs, self.dialect, self.staff = ruleset.verbs, ruleset.dialect, staff
        self.weapons = ruleset.weapons
        self.contact_words = tuple(ruleset.contact_words(staff.tables))
        self.by_name = {verb.name: verb for verb in ruleset.verbs}
        self.unit_openers = tuple(openers(ruleset.verbs))

    def common(
        self,
        progress: Progress,
        scan: Scan,
        address: Address | None,
        may_order: Collection[str] | None,
    ) -> Progress:
        """Orders about the plot and the orders themselves."""
        start, named = (address.end, address.units) if address else (0, [])
        items = read_items(scan, start, common_verbs.VERBS, self.contact_words)
        if items is None:
            raise stopped(scan)
        for draft, end in common_verbs.steps(items):
            view = progress.view
            order = common_verbs.order_for(view, draft, end, named, may_order, self.unit_openers)
            progress = progress.entering(order)
        return progress

    def for_units(
        self, progress: Progress, line: str, address: Address, may_order: Collection[str] | None
    ) -> Progress:
        """The line's orders begin at `address.end`."""
        before, failures, on_deck = len(progress.accepted), list[tuple[str, Misread]](), []
        named = [n for n in address.company or address.units if may_order is None or n in may_order]
        company = Company(progress.view, named if address.group else (), address.everyone)
        left: dict[str, Left] = {}
        obeyed = False
        for name in address.units:
            unit = progress.view.unit(name)
            assert unit
            if may_order is not None and name not in may_order:
                if address.group:
                    continue
                raise Refusal(f"{name} is not under your command.")
            try:
                items = self._items(Scan(line, progress.view, unit), address.end)
            except Misread as error:
                failures.append((name, kept(error)))
                continue
            if _follows_a_launch(items):
                progress = replace(progress, after_launch=True)
            for drafted in plans.arrange(items, name):
                order = company.share(unit, drafted)
                if address.everyone and self._would_launch(unit, drafted):
                    on_deck.append(name)
                elif isinstance(order, Left):
                    left[name] = order
                else:
                    note = company.note(unit, order)
                    note *= all(note not in entry.notes for entry in progress.accepted[before:])
                    try:
                        progress = self._entered(progress, order, unit, note)
                    except Misread as error:
                        failures.append((name, kept(error)))
                    else:
                        # Keeping station on a guide who cannot obey carries nothing out.
                        obeyed |= not _verbs_of(order).isdisjoint(_verbs_of(drafted))
        taken = len(progress.accepted) > before
        if failures and not (address.group and taken and obeyed):
            raise max((error for _, error in failures), key=lambda error: error.reach)
        skipped = [f"Not for {name}: {error}" for name, error in failures]
        skipped += [left_aboard(on_deck)] * bool(on_deck)
        flying = Left.FLYING in left.values() and LEFT_FLYING not in progress.skipped
        skipped += [LEFT_FLYING] * flying
        if not (taken or (left and address.company)):
            raise Refusal(skipped[0] if skipped else "None of those units is under your command.")
        return progress.noting(skipped)

    def _written_out(self, progress: Progress, order: Order, unit: Unit) -> list[Order]:
        def obeyed(line: str) -> list[Order]:
            orders = plans.arrange(self._items(Scan(line, progress.view, unit), 0), unit.name)
            orders = [part for one in orders for part in self._written_out(progress, one, unit)]
            for one in orders:
                self._reviewed(progress, one, unit)
            return orders

        return shorthand.written_out(order, self.by_name, unit, progress.view, obeyed)

    def _entered(self, progress: Progress, order: Order, unit: Unit, note: str) -> Progress:
        shorthand.check_repeat(order)
        try:
            orders = self._written_out(progress, order, unit)
        except Refusal as error:
            raise Misread(str(error), self.by_name[order.commands[0].verb]) from error
        for one in (part for whole in orders for part in set_apart(whole)):
            if taken_back(progress.view.desk, unit.name) and self.weapons.countermands(one):
                one = one.model_copy(update={"countermands": True})
            progress = progress.entering(self._reviewed(progress, one, unit))
        notes = list(filter(None, [note, _range_unknown(progress.view, order)]))
        if not notes:
            return progress
        *earlier, last = progress.accepted
        return replace(progress, accepted=(*earlier, last.model_copy(update={"notes": notes})))

    def _handing_over(self, view: View, unit: Unit, command: Command) -> Command:
        note = "Another order takes it back, unless it is about tactics or the weapons state."
        if not self.staff.may_fire(view, unit, command):
            note = f"As things stand it will not attack: “{self.weapons.release}” lets it. {note}"
        return command.model_copy(update={"note": note})

    def _would_launch(self, unit: Unit, order: Order) -> bool:
        steers = any(c.subject == HELM or c.verb == "speed" for c in order.commands)
        return self.dialect.steering_launches and unit.state == UnitState.ABOARD and steers

    def _items(self, scan: Scan, start: int) -> list[Item]:
        items = read_items(scan, start, self.verbs, self.contact_words)
        if items is None:
            raise stopped(scan)
        if len(items) == 1 and isinstance(items[0], Draft):
            return items
        if cycle := shorthand.as_a_cycle(items, scan, start):
            return self._items(Scan(cycle, scan.view, scan.unit), 0)
        _check_run_together(items, scan)
        _check_place_or_time(items, scan)
        _check_one_of_each(items, scan)
        return self._dead_reckoned(items, scan)

    def _dead_reckoned(self, items: list[Item], scan: Scan) -> list[Item]:
        """In `goto 10 nm N then goto 10 nm E` the second leg begins where the first ends."""
        for place, item in enumerate(items):
            if isinstance(item, When | Until | For):
                scan.origin = None
            elif isinstance(item, Draft) and item.verb.name == "goto":
                if scan.origin:
                    again = (
                        one for end, one in drafts(scan, item.start, self.verbs) if end == item.end
                    )
                    items[place] = item = next(again, item)
                command = item.command()
                goals = [v for v in command.args.values() if isinstance(v, Position)]
                ends = [
                    goal.point for goal in goals or command.positions("route")[-1:] if goal.point
                ]
                scan.origin = Position(label="there", point=ends[0]) if ends else None
        return items

    def _reviewed(self, progress: Progress, order: Order, unit: Unit) -> Order:
        # The staff sees this order's earlier parts, and not the orders that it replaces.
        view = progress.view
        if replaced := book.replaced_by(view.desk, order):
            order_book = book.copy_of(view.desk)
            for standing in replaced:
                order_book.remove(standing)
            view = view.model_copy(update={"desk": order_book})
        stages: list[Stage] = []
        for stage in order.stages:
            later = bool(order.when or stages or (stage.at_s or 0) > view.time_s)
            commands: list[Command] = []
            for command in stage.commands:
                seen = view
                if commands or any(earlier.commands for earlier in stages):
                    so_far = [*stages, stage.model_copy(update={"commands": list(commands)})]
                    seen = book.with_partial(view, order.model_copy(update={"stages": so_far}))
                try:
                    self.staff.review_cue(seen, unit, command, order.when)
                    if command.verb == DISCRETION:
                        commands.append(self._handing_over(seen, unit, command))
                    elif command.verb in RUN_BY_THE_CORE:
                        commands.append(check_tactic(unit, command))
                    else:
                        commands.append(self.staff.review(seen, unit, command, later))
                except Refusal as error:
                    raise Misread(str(error), self.by_name[command.verb]) from error
            same = all(map(is_, commands, stage.commands))
            stages.append(stage if same else stage.model_copy(update={"commands": commands}))
        text = plans.say_stages(order, stages, view.clock)
        return order.model_copy(update={"stages": stages, "number": progress.number, "text": text})


def _range_unknown(view: View, order: Order) -> str:
    when = order.when
    contact = view.contact(when.track) if when and when.test in ("within", "beyond") else None
    if contact is None or contact.last.point is not None:
        return ""
    return f"{contact.track} is only a bearing: nothing happens until its range is known."


def left_aboard(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))
    who = listing(names) if len(names) < 4 else f"the {len(names)} units aboard"
    return f"Not for {who}: “all” launches nothing. Name what is to be launched."


def _follows_a_launch(items: Sequence[Item]) -> bool:
    found = [item for item in items if isinstance(item, Draft)]
    launches = [n for n, draft in enumerate(found) if draft.verb.name == "launch" and draft.slots]
    return bool(launches) and any(draft.verb.kind == "task" for draft in found[launches[0] :])


def _check_run_together(items: Sequence[Item], scan: Scan) -> None:
    """`course 090 speed 20` is two orders, but `stop zigzag` and `hold fire on T1` are not."""
    for one, other in pairwise(items):
        if isinstance(one, Draft) and isinstance(other, Draft) and "." not in scan.gap(one.end):
            bare = one.end == one.start + 1 and scan.text(one.start) in _TAKE_AN_OBJECT
            # In `attack T1 heading north` it is T1 that heads north.
            describes = scan.text(other.start).endswith("ing") and bool(one.command().tracks)
            if describes or (bare and not _sets_a_state(other)):
                said = scan.typed(one.start, one.end)
                scan.miss = Miss(one.end, wanted=[f"a comma after “{said}”"])
                raise stopped(scan)


def _sets_a_state(draft: Draft) -> bool:
    """Such as `radar off` or `depth shallow`, which nobody would stop."""
    named = any(isinstance(value, str) for value, _ in draft.slots.values())
    steers = draft.verb.subject == HELM
    worded = named and draft.end > draft.start + 1 and not (steers or draft.command().tracks)
    return draft.verb.kind == "setting" and (worded or draft.verb.name in ("depth", "speed"))


def _check_place_or_time(items: Sequence[Item], scan: Scan) -> None:
    """On a grid, the 2312 of `stay at 2312` is a place as well as a time."""
    space = scan.view.space
    if space.kind == "sea":
        return
    for draft, at in pairwise(items):
        if isinstance(draft, Draft) and isinstance(at, At) and not draft.slots:
            number = scan.text(at.token)
            if draft.command().subject == HELM and space.grid.cell_numbered(number):
                words = scan.typed(draft.start, draft.end)
                meanings = f"goto {number} then {words}", f"at {number} {words}"
                scan.ask(draft.start, at.token + 1, f"Is {number} a place or a time?", *meanings)
                raise stopped(scan)


def _check_one_of_each(items: Sequence[Item], scan: Scan) -> None:
    """In `speed 8, speed 12` the second would silently undo the first."""
    if not all(isinstance(item, Draft | Comma) for item in items):
        return
    found = [item for item in items if isinstance(item, Draft)]
    for one, other in combinations(found, 2):
        if one.verb is other.verb and one.verb.kind == "setting":
            first, second = one.command(), other.command()
            if first.subject == second.subject and first.args != second.args:
                readings = [_without(scan, draft) for draft in (other, one)]
                raise Doubt(f"“{first.text}” and “{second.text}” cannot both hold.", readings)


def _without(scan: Scan, draft: Draft) -> str:
    parts = scan.typed(0, draft.start), scan.typed(scan.skip(draft.end, ",", "and"), len(scan))
    return " ".join(parts).removesuffix("and ").strip(" ,")


def _verbs_of(order: Order) -> set[str]:
    return {command.verb for command in order.commands}
