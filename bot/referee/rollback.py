"""Reopening a turn. Nothing is deleted, and the same orders roll the same dice."""

from sqlmodel import col, select

from bot.referee.consent import once_agreed
from bot.referee.errors import Refusal
from bot.referee.posts import announce, log
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import deadline_line
from bot.referee.turns import open_turn, send_report
from storage import queries
from storage.tables import Submission


def turn_to_reopen(table: Table, wanted: int | None) -> int:
    table.must_be_running()
    last = table.game.turn - (not table.game.held)
    if last < 1:
        raise Refusal("No turn has run yet.")
    if wanted is not None and not 1 <= wanted <= last:
        turns = "turn 1" if last == 1 else f"turns 1 to {last}"
        raise Refusal(f"Only {turns} can be reopened.")
    return wanted or last


def already_seen(table: Table, turn: int) -> str:
    """A warning for the umpire."""
    last = table.game.turn - 1
    if last < turn:
        return "No side had seen that turn."
    lines = ["What the sides were told in the turns undone cannot be untold:"]
    for side in table.manned:
        views = [
            table.record.view(seat.viewpoint, row)
            for row in queries.turns_from(table.session, table.game.id, turn)
            for seat in table.crew(side.key)
            if row.released_at and table.record.has_view(seat.viewpoint, row)
        ]
        tracks = dict.fromkeys(contact.track for view in views for contact in view.contacts)
        events = {(event.time_s, event.text) for view in views for event in view.events}
        lines.append(
            f"- {table.side_name(side.key)}: reports up to turn {last}, with {len(events)} events "
            f"and tracks {', '.join(tracks) or 'none'}"
        )
    return "\n".join(lines)


@once_agreed("rollback")
def roll_back(table: Table, turn: int, by: str = "the sides' agreement") -> None:
    game = table.game
    turn_to_reopen(table, turn)
    table.record.undo_from(turn)
    later = select(Submission).where(Submission.game_id == game.id, col(Submission.turn) > turn)
    for sent in table.session.exec(later):
        sent.withdrawn = True
    game.rollbacks += 1
    open_turn(table, turn)
    log(table, "intervention", f"Rolled back to turn {turn}, by {by}.", [])
    announce(
        table,
        f"Rolled back to turn {turn}, by {by}. Its orders are restored and can be changed; the "
        f"dice stay the same. {deadline_line(table)}",
        to_players=True,
    )
    for seat in table.seats:
        if seat.viewpoint:
            seat.asleep = False
            send_report(table, seat, table.record.latest)
        if seat.role in PLAYING:
            seat.answered = bool(table.record.pending(seat.viewpoint))
