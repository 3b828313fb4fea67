"""Watching a game."""

from bot.referee.consent import once_agreed, propose
from bot.referee.errors import Refusal
from bot.referee.messages import MAX_TEXT, File, Message, plain
from bot.referee.office import UseCases
from bot.referee.people import Caller, Person, key_of
from bot.referee.posts import announce, said, tell, tell_player, who, with_names
from bot.referee.seating import check_free, check_may_see, take_seat, vacate
from bot.referee.table import Table
from game.core.view import TRUTH
from storage import queries
from storage.packing import unpack


class Spectators(UseCases):
    def watch(self, caller: Caller, what: str = "public") -> Message:
        """Follow `public`, a side, or `truth`."""
        with self.office.writing(caller, "here") as table:
            table.must_be_live()
            player = table.player(table.caller_id)
            check_free(table, player)
            if key_of(what) == "public":
                take_seat(table, player, "spectator", None, None)
                return said(table, f"I will send you the public log of {table.name}.")
            table.must_be_running()  # until then, the sides whose consent counts are not all seated
            if key_of(what) == "truth":
                viewpoint, seen = TRUTH, "the true plot, which bars them from ever playing here"
                asked = [side for side in table.fighting if not side.computer]
            else:
                side = table.side(what)
                check_may_see(table, player, side.key)
                viewpoint, seen = side.key, f"{table.side_name(side.key)}'s reports"
                # The computer cannot consent, so those who play against it do.
                asked = table.manned if side.computer or side.resigned else [side]
            if vacant := [side for side in asked if not table.crew(side.key)]:
                raise Refusal(f"{table.side_name(vacant[0].key)} has nobody to give consent.")
            what = f"to watch {seen}"
            return propose(table, "watch", what, asked, player_id=player.id, viewpoint=viewpoint)

    def stop(self, caller: Caller) -> Message:
        """Stop watching."""
        with self.office.writing(caller) as table:
            seat = table.own_seat
            if seat is None or seat.role != "spectator":
                raise Refusal(f"You are not watching {table.name}.")
            vacate(table, seat)
            return said(table, f"You have stopped watching {table.name}.")

    def dismiss(self, caller: Caller, spectator: Person) -> Message:
        """Commander: take back the consent to see this side's secrets."""
        with self.office.writing(caller) as table:
            side = table.as_commander().side
            player = queries.player_at(table.session, spectator.door, spectator.id)
            seat = table.seat_of(player.id) if player else None
            if seat is None or seat.role != "spectator" or seat.viewpoint not in (side, TRUTH):
                raise Refusal("That person is not watching your side.")
            vacate(table, seat)
            text = f"{table.side_name(str(side))} no longer lets {who(seat)} watch."
            announce(table, text)
            tell_player(table, seat.player_id, text)
            return said(table, text)

    def log(self, caller: Caller) -> Message:
        """The public log: its end, and the whole of it attached if it is long."""
        with self.office.reading(caller, "here") as table:
            lines = [
                f"- {entry.at:%d %b} {with_names(table.session, unpack(entry.text))}"
                for entry in queries.entries(table.session, table.game.id, "notice")
            ]
            shown = list(lines)
            while sum(len(line) + 1 for line in shown) > MAX_TEXT - 200:
                del shown[0]
            whole = File("log.txt", plain("\n".join(lines)).encode())
            text = "\n".join([f"{table.name}: the public log", *shown])
            return Message(text, files=(whole,) if len(shown) < len(lines) else ())


@once_agreed("watch")
def _admit(table: Table, player_id: int, viewpoint: str) -> None:
    player = table.player(player_id)
    if viewpoint == TRUTH:
        check_free(table, player)
    else:
        check_may_see(table, player, viewpoint)
    side = None if viewpoint == TRUTH else viewpoint
    seat = take_seat(table, player, "spectator", side, viewpoint)
    seen = f"{table.side_name(side)}'s view" if side else "the true plot"
    announce(table, f"{who(seat)} is watching {seen}, by consent.")
    tell(table, [seat], f"You are watching {seen}. Keep it to yourself. `/unwatch` stops it.")
