"""Giving time back to players who were turned away while the database was unavailable."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from sqlmodel import Session

from bot.referee.errors import log_fault
from bot.referee.people import Person
from bot.referee.posts import announce, tell
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import clock_runs, deadline_line, keep_time_or_give_more
from storage import queries
from storage.database import Unavailable
from storage.tables import Letter, Player

if TYPE_CHECKING:
    from bot.referee.office import Office


@dataclass(frozen=True)
class TurnedAway:
    person: Person
    at: datetime
    letter_id: str | None = None
    """For a letter, which a door may come across again. `at` is then when it was written."""


class Amends:
    """What is owed can only be remembered here, until the database is back."""

    def __init__(self, office: "Office") -> None:
        self._office = office
        self._owed: list[TurnedAway] = []
        self._making = threading.Lock()

    def owe(self, turned_away: TurnedAway) -> None:
        self._owed.append(turned_away)

    def make(self) -> None:
        """Before anything else is written, so that no turn runs first. It may raise Unavailable."""
        with self._making:
            if not (owed := self._owed[:]):
                return
            try:
                with self._office.database.write() as session:
                    self._make_up_for(session, owed)
            except Unavailable:
                raise
            except Exception as error:  # it must not stop every other transaction for good
                log_fault(error, "making up for an outage")
            del self._owed[: len(owed)]
        self._office.on_change()

    def _make_up_for(self, session: Session, owed: list[TurnedAway]) -> None:
        moments = defaultdict(list)
        for one in owed:
            player = queries.player_at(session, one.person.door, one.person.id)
            if player and _is_news(session, player, one):
                moments[player.id].append(one.at)
        seats = [seat for player_id in moments for seat in queries.seats_of(session, player_id)]
        for game_id in sorted({seat.game_id for seat in seats if seat.role in PLAYING}):
            with self._office.sitting(session, game_id) as table:
                _give_time_back(table, moments)


def _is_news(session: Session, player: Player, one: TurnedAway) -> bool:
    """A letter is marked as dealt with, so that it is made up for once."""
    if one.letter_id is None:
        return True
    row = queries.letter_keyed(session, player.id, one.letter_id)
    if row and row.written_at >= one.at:
        return False
    row = row or Letter(player_id=player.id, key=one.letter_id, written_at=one.at)
    row.written_at = one.at
    session.add(row)
    return True


def _give_time_back(table: Table, moments: dict[int, list[datetime]]) -> None:
    game = table.game
    opened_at = game.opened_at or game.created_at
    first = {
        player_id: min(this_turn)
        for player_id, every in moments.items()
        if (this_turn := [at for at in every if at >= opened_at])
    }
    seats = [seat for seat in table.players if seat.player_id in first]
    if not seats or not clock_runs(table) or game.forced:
        return
    lost = table.now - min(first[seat.player_id] for seat in seats)
    if game.deadline and game.deadline - table.now < max(lost, table.settings.outage):
        keep_time_or_give_more(table)
        announce(
            table,
            "My records were out of reach, so there is a fresh window. Orders that had a receipt "
            f"still count. {deadline_line(table)}",
            to_players=True,
        )
    game.version += 1
    for seat in seats:
        text = "I can use my records again. Please send again whatever I could not take."
        if seat.ready or seat.asleep:
            text += " So that the turn does not run first, you no longer count as ready."
        seat.ready = seat.asleep = False
        tell(table, [seat], f"{text} {deadline_line(table)}")
