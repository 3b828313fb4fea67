"""Absence, substitutes and ending a game early."""

from datetime import timedelta

from bot.referee.consent import once_agreed, propose
from bot.referee.endings import declare
from bot.referee.errors import Refusal
from bot.referee.messages import Message, button, literal
from bot.referee.office import UseCases, enrol
from bot.referee.people import Caller, Person
from bot.referee.posts import announce, said, tell_player, who
from bot.referee.seating import check_may_see, hand_over, has_seen
from bot.referee.status import ABSENCE, describe_terms
from bot.referee.table import PLAYING, Table
from bot.referee.terms import Absence
from bot.referee.timekeeping import deadline_line, keep_time_or_give_more
from storage.campaigns import campaign_with
from storage.tables import Seat, Side

SUBSTITUTE_WAIT = timedelta(days=3)
ABANDON_WAIT = timedelta(days=7)


class Seats(UseCases):
    def absence(self, caller: Caller, policy: Absence, after_turns: int = 2) -> Message:
        """Organiser: what happens when orders are missing."""
        if policy not in ABSENCE or not 1 <= after_turns <= 20:
            raise Refusal(f"Choose one of {', '.join(ABSENCE)}, after 1 to 20 missed turns.")
        with self.office.writing(caller) as table:
            table.as_organiser()
            table.must_be_live()
            game = table.game
            game.absence, game.absence_after = policy, after_turns
            game.version += 1
            # The change must not hand anyone's side to the computer on the spot.
            for seat in table.players:
                seat.missed = min(seat.missed, after_turns - 1)
            text = f"{who(table.caller_id)} changed the terms. {describe_terms(table)}"
            announce(table, text, to_players=True)
            return said(table, text)

    def substitute(self, caller: Caller, old: Person, new: Person) -> Message:
        """Hand a seat to someone else."""
        with self.office.writing(caller) as table:
            table.must_be_live()
            seat, heir = table.seat_of_person(old), enrol(table.session, new)
            if seat.role not in PLAYING:
                raise Refusal("Only a player can be replaced. An umpire leaves with `/game leave`.")
            own = table.own_seat
            leads = own is not None and own.role == "commander" and own.side == seat.side
            if own is not seat and not leads:
                table.as_organiser()
            check_may_see(table, heir, str(seat.side))
            assert table.caller is not None
            is_umpire = own is not None and own.role == "umpire"
            interested = bool(has_seen(table, table.caller)) or heir.id == table.caller_id
            if own is seat or leads or is_umpire or not interested:
                _substitute(table, seat.id, heir.id)
                return said(table, f"{who(heir.id)} has taken over from {who(seat)}.")
            return propose(
                table,
                "substitute",
                f"that {who(heir.id)} replace {who(seat)} on {table.side_name(seat.side)}",
                [table.side(seat.side)],
                public=True,
                wait=SUBSTITUTE_WAIT,
                seat_id=seat.id,
                player_id=heir.id,
            )

    def resign(self, caller: Caller, sure: bool = False) -> Message:
        """Commander: concede, after a confirming button."""
        with self.office.writing(caller) as table:
            side = table.side(table.as_commander().side)
            table.must_be_running()
            name = table.side_name(side.key)
            if not sure:
                confirm = button("Resign", "resign", table.game.id, style="danger")
                return said(table, f"Concede {table.name} for {name}? It is final.", confirm)
            _resign(table, side)
            return said(table, f"{name} has resigned.")

    def draw(self, caller: Caller) -> Message:
        """Commander: offer a draw. The offer stands until the turn runs."""
        with self.office.writing(caller) as table:
            others = other_sides(table, table.as_commander())
            table.must_be_running()
            if not others:
                raise Refusal("There is nobody to agree to a draw. You can resign or abandon.")
            return propose(table, "draw", "for a draw, before this turn runs", others)

    def abandon(self, caller: Caller, sure: bool = False) -> Message:
        """End the game with no result. Once it has begun, the other sides may object."""
        with self.office.writing(caller) as table:
            table.must_be_live()
            own, running = table.own_seat, table.is_under_way
            whole = "the whole campaign" if campaign_with(table.session, table.game.id) else ""
            if not table.caller_keeps_house:
                table.as_commander() if running else table.as_organiser()
            others = other_sides(table, own) if running else []
            if others and not (own and own.role == "umpire"):
                what = f"to abandon {whole or 'the game'} with no result"
                return propose(table, "abandon", what, others, public=True, wait=ABANDON_WAIT)
            if running and not sure:
                confirm = button("Abandon", "abandon", table.game.id, style="danger")
                question = f"End {whole or table.name} with no result? It is final."
                return said(table, question, confirm)
            _abandon(table)
            return said(table, f"{table.name} is abandoned.")


def other_sides(table: Table, seat: Seat | None) -> list[Side]:
    """The manned sides for which this seat does not speak."""
    speaks = seat is not None and (seat.role == "commander" or seat is table.in_command(seat.side))
    return [side for side in table.manned if not (speaks and seat and side.key == seat.side)]


@once_agreed("substitute")
def _substitute(table: Table, seat_id: int, player_id: int) -> None:
    old = table.session.get_one(Seat, seat_id)
    if not old.active or old.role not in PLAYING:
        raise Refusal("That seat has been given up.")
    check_may_see(table, table.player(player_id), str(old.side))
    seat = hand_over(table, old, table.player(player_id))
    text = f"{who(seat)} takes over from {who(old)} on {table.side_name(seat.side)}."
    if table.is_under_way:
        give_time(table)
        text += f" {deadline_line(table)}"
    announce(table, text, to_players=True)
    if table.caller is None or table.caller.id != old.player_id:
        tell_player(table, old.player_id, f"{who(seat)} has taken over your seat.")


def give_time(table: Table) -> None:
    """A newcomer gets a whole window in which to read in and to change what they inherit."""
    game = table.game
    if game.waiting:
        game.waiting = game.deadline = None
    keep_time_or_give_more(table)


def _resign(table: Table, side: Side) -> None:
    # In a campaign it concedes one battle, and its players keep their places for the next.
    for seat in [] if campaign_with(table.session, table.game.id) else table.crew(side.key):
        seat.role = "spectator"
    side.resigned = True
    table.game.version += 1
    text = f"{side.name} resigned."
    if len(table.fighting) == 1:
        declare(table, text, [table.fighting[0].key])
    elif not table.manned:
        declare(table, text, [other.key for other in table.fighting])
    else:
        announce(table, f"{literal(text)} The computer takes over its forces.", to_players=True)


@once_agreed("draw")
def _draw(table: Table) -> None:
    declare(table, "A draw was agreed.")


@once_agreed("abandon")
def _abandon(table: Table) -> None:
    declare(table, "It was abandoned.", grade="no result")
