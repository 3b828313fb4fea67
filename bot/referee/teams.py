"""Several players on a side."""

import re

from bot.referee.errors import Refusal, quoted
from bot.referee.messages import Message, literal
from bot.referee.office import UseCases
from bot.referee.people import Caller, Person
from bot.referee.posts import Draft, log, said, tell, to_seat, who
from bot.referee.record import result_of
from bot.referee.seating import arrange_room, brief
from bot.referee.table import Table
from bot.referee.turns import captains
from game.core.text import squash, suggestion
from game.core.view import Unit, side_of
from storage.tables import Seat


class Teams(UseCases):
    def assign(self, caller: Caller, captain: Person, units: str) -> Message:
        """Commander: give units, separated by commas, to a captain or back to himself."""
        with self.office.writing(caller) as table:
            commander = table.as_commander()
            table.must_take_orders()
            seat = table.seat_of_person(captain)
            if not any(seat is one for one in table.crew(commander.side)):
                raise Refusal(f"{literal(captain.name) or 'That person'} is not on your side.")
            names = _named(table, commander, units)
            for other in table.crew(commander.side):
                other.units = [name for name in other.units if name not in names]
            if seat.role == "captain":
                seat.units = [*seat.units, *names]
            table.game.version += 1
            text = f"{who(seat)} commands {literal(', '.join(names))}"
            if table.game.radio_discipline and not _deploy_again(table, commander, names):
                text += " from the end of this turn"
            log(table, "team", f"{text}.", [str(commander.side)], commander)
            tell(table, [one for one in table.crew(seat.side) if one is not commander], f"{text}.")
            return said(table, f"{text}.")

    def roster(self, caller: Caller) -> Message:
        """Who on the caller's side commands what."""
        with self.office.reading(caller) as table:
            return said(table, roster(table, table.as_player()))

    def open_room(self, caller: Caller) -> Message:
        """Commander: open the side's private room."""
        with self.office.writing(caller) as table:
            side = table.side(table.as_commander().side)
            table.must_be_live()
            if table.game.radio_discipline:
                raise Refusal("Under radio discipline a side talks only by `/signal`.")
            if table.place is None:
                raise Refusal("This game has no channel to hold a room. `/game move` gives it one.")
            side.wants_room = True
            arrange_room(table, side.key)
            warning = (
                "The server's owner, its administrators and anyone who can manage threads can "
                "read it. I never post reports there; `/signal` is private even from them."
            )
            others = [seat for seat in table.crew(side.key) if seat is not table.own_seat]
            tell(table, others, f"Your side is getting a private thread. {warning}")
            return said(table, f"I am opening a private thread for your side. {warning}")


def roster(table: Table, own: Seat) -> str:
    lines = [f"{table.name}: {table.side_name(own.side)}"]
    for seat in table.crew(own.side):
        units = literal(", ".join(seat.units)) or "no units yet"
        part = "commander, with every unit not given out" if seat.role == "commander" else units
        state = ""
        if table.game.phase == "running":
            state = " (absent)" if not table.is_present(seat) else " (ready)" * seat.ready
        lines.append(f"- {who(seat)}{state}: {part}")
    return "\n".join(lines)


def _known_units(table: Table, commander: Seat) -> dict[str, Unit]:
    """Under radio discipline he knows what his side set out with, but not what became of it."""
    record = table.record
    units = list(record.view(commander.viewpoint).commandable)
    if table.game.radio_discipline:
        views = result_of(record.turn(0)).views
        units += [
            u
            for one, view in views.items()
            if side_of(one) == commander.side
            for u in view.commandable
        ]
    return {unit.name: unit for unit in units}


def _named(table: Table, commander: Seat, typed: str) -> list[str]:
    """The units named, with whatever they carry that has not been given out."""
    known = _known_units(table, commander)
    given = [name for seat in table.crew(commander.side) for name in seat.units]
    every = list(dict.fromkeys([*known, *given]))
    names = []
    for word in filter(squash, re.split(r"[,;\n]", typed)):
        found = [name for name in every if squash(name) == squash(word)] or [
            name for name in every if squash(name).startswith(squash(word))
        ]
        if len(found) != 1:
            hint = literal(suggestion(word, found or every))
            raise Refusal(f"{quoted(word)} is not the name of one unit of yours. {hint}".strip())
        names += found
    if not names:
        raise Refusal("Name the units, with commas between them.")
    carried = [u.name for u in known.values() if u.parent in names and u.name not in given]
    return list(dict.fromkeys([*names, *carried]))


def _deploy_again(table: Table, commander: Seat, moved: list[str]) -> bool:
    """Before the first turn, captains get their own views at once if no order is disturbed."""
    record, crew = table.record, table.crew(commander.side)
    ordered = {order.unit for seat in crew for order in record.pending(seat.viewpoint)}
    if table.game.turn != 1 or ordered & set(moved):
        return False
    start = record.latest
    before = result_of(start)
    # Another side's assignments may be waiting for the end of the turn: they stay as they are.
    owners = {u: v for u, v in before.state.captains.items() if side_of(u) != commander.side}
    for unit, viewpoint in (captains(table, turn_ends=False) or {}).items():
        if side_of(unit) == commander.side:
            owners[unit] = viewpoint
    changed = {
        u
        for u in {*owners, *before.state.captains}
        if owners.get(u) != before.state.captains.get(u)
    }
    if any(unit.partition("/")[2] in ordered for unit in changed):
        return False
    record.redeploy(owners)
    for seat in crew:
        if seat.viewpoint not in before.views and record.has_view(seat.viewpoint):
            seat.asleep = False
            brief(table, seat)
        elif result_of(start).views.get(str(seat.viewpoint)) != before.views.get(
            str(seat.viewpoint)
        ):
            to_seat(table, seat, Draft(), "report", start)
    return True
