"""Messages between players, and to the umpire."""

from bot.referee.errors import Refusal
from bot.referee.messages import Message, literal
from bot.referee.office import UseCases
from bot.referee.people import Caller
from bot.referee.posts import log, said, tell, who
from bot.referee.table import Table
from game.core.state import Signal
from renders.markup import one_line
from storage import queries
from storage.packing import unpack
from storage.tables import Letter

LONGEST_SIGNAL = 1000


class Signals(UseCases):
    def send(self, caller: Caller, text: str, to: str | None = None) -> Message:
        """Signal the caller's own side, or the side named."""
        with self.office.writing(caller) as table:
            return said(table, send(table, text, to))

    def ask_umpire(self, caller: Caller, text: str) -> Message:
        """A free-text request."""
        with self.office.writing(caller) as table:
            seat = table.as_player()
            table.must_be_live()
            if table.umpire is None:
                raise Refusal(f"{table.name} has no umpire.")
            words = literal(checked(text))
            # The asker is not told the number, which would show how often the enemy has asked.
            number = len(queries.entries(table.session, table.game.id, "request")) + 1
            log(table, "request", words, [str(seat.viewpoint)], seat)
            tell(
                table,
                [table.umpire],
                f"Request {number}, from {who(seat)} of {table.side_name(seat.side)}: {words}\n"
                f"-# Reply with `/umpire answer {number}`.",
            )
            return said(table, "The umpire has your request.")


def checked(text: str) -> str:
    words = one_line(text)
    if not words:
        raise Refusal("The message is empty.")
    if len(words) > LONGEST_SIGNAL:
        raise Refusal(f"That is {len(words)} characters, and the most is {LONGEST_SIGNAL}.")
    return words


def send(
    table: Table, text: str, to: str | None, letter: Letter | None = None, *, edited: bool = False
) -> str:
    """Returns what the sender is to be told."""
    seat, words = table.as_player(), checked(text)
    table.must_be_live()
    side = table.side(to or seat.side)
    name, own = table.side_name(side.key), side.key == seat.side
    heading = f"Signal from {who(seat)} of {table.side_name(seat.side)} to {name}"
    line = f"{heading}: {literal(words)}"
    if table.game.radio_discipline and table.game.phase == "running":
        table.must_take_orders()
        table.record.view(seat.viewpoint)  # refuses a captain who has no unit to send from
        signal = Signal(text=words, to="" if own else side.key)
        sent = table.record.submit(seat, "signal", signal.model_dump_json(), table.now)
        sent.letter_id = letter.id if letter else None
        log(table, "signal", line, [str(seat.viewpoint)], seat)
        return (
            "Your signal goes by radio when the turn runs, as soon as one of your units can "
            "transmit. The enemy may take a bearing on it. Tracks that you name go with it. "
            "`undo` withdraws it."
        )
    hearers = [one for one in table.crew(side.key) if one is not seat]
    if not hearers:
        raise Refusal(
            "You are alone on your side. Name another side to signal it."
            if own
            else f"Nobody is at {name} to read it."
        )
    earlier = queries.entries(table.session, table.game.id, "signal") if edited else []
    if any(entry.turn == table.game.turn and unpack(entry.text) == line for entry in earlier):
        return f"Your signal to {name} had gone already."
    log(table, "signal", line, sorted({str(seat.side), side.key}), seat)
    copied = [] if own else [one for one in table.crew(seat.side) if one is not seat]
    tell(table, [*hearers, *copied, table.umpire], line)
    return f"Signal sent to {name}."
