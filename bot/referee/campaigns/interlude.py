"""The time between battles, in which each side allots in secret."""

from bot.referee.campaigns.keeping import Kept, campaign_at
from bot.referee.messages import button, literal
from bot.referee.posts import Draft, announce, to_seat
from bot.referee.table import PLANNING, PLAYING, Table
from bot.referee.timekeeping import deadline_line, fresh_window
from renders.campaign import write_call
from storage.tables import Seat


def open_interlude(table: Table, kept: Kept) -> None:
    game = table.game
    if game.phase == PLANNING:
        game.rollbacks += 1  # the last interlude's buttons carry the old number
    battle = kept.campaigner.battle(kept.progress)
    game.phase, game.title, game.opened_at = PLANNING, battle.title, table.now
    game.go_at, game.waiting, game.forced = None, None, False
    for seat in table.players:
        seat.ready = seat.answered = False
    fresh_window(table)
    announce(table, f"Next in {kept.name}: {literal(battle.title)}. {deadline_line(table)}")
    for seat in table.seats:
        call_to_allot(table, seat, kept)


def call_to_allot(table: Table, seat: Seat, kept: Kept | None = None) -> None:
    seat.has_seen = seat.viewpoint is not None
    if seat.role in PLAYING:
        game, call = table.game, write_call((kept or campaign_at(table)).known_to(seat))
        ready = button("Ready", "ready", game.id, game.rollbacks, game.turn, style="primary")
        text = f"{table.name}: {deadline_line(table)}\n{call}"
        to_seat(table, seat, Draft(text=text, buttons=[ready]))
