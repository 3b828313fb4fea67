"""What follows a campaign's battle: the next one's game, or the end of the campaign."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlmodel import Session

from bot.referee.campaigns.interlude import open_interlude
from bot.referee.campaigns.keeping import Kept, campaign_of
from bot.referee.messages import literal
from bot.referee.opening import create_game
from bot.referee.people import Place
from bot.referee.posts import Draft, log, to_place, to_seat
from bot.referee.record import result_of
from bot.referee.status import refresh_status
from bot.referee.table import Table
from bot.referee.terms import NewGame
from bot.referee.timekeeping import set_alarm
from game.core.campaign.claims import SEALED
from game.core.view import Outcome
from renders.campaign import write_status
from storage import queries
from storage.campaigns import CampaignGame, games_of_campaign
from storage.tables import Game, Player, Seat

NO_RESULT = "no result"
_TERMS = ("door", "schedule", "absence", "absence_after", "extensions", "teams", "review")
_PARTS = ("player_id", "role", "side", "viewpoint", "units", "active", "has_seen", "fingerprint")
_HABITS = ("missed", "away_from", "away_until", "unreachable")


def close_battle(table: Table, outcome: Outcome, *, declared: bool) -> Outcome:
    """Carry a campaign's battle over, and return as much of its outcome as may be told."""
    kept = campaign_of(table)
    if kept is None or kept.progress.over:
        return outcome
    if table.game.turn == 0 or NO_RESULT in outcome.grades.values():
        kept.campaigner.abandon(kept.progress)
    else:
        results = [result_of(turn) for turn in queries.turns_from(table.session, table.game.id)]
        kept.campaigner.conclude(
            kept.progress,
            outcome,
            results[-1].truth,
            lambda side: (result.views[side] for result in results),
            declared=declared,
            game=table.game.name,
        )
    kept.save()
    return outcome if declared or kept.progress.over else SEALED


def carry_on(table: Table) -> None:
    """Once a game's end has been announced."""
    if kept := campaign_of(table):
        (_lift_the_fog if kept.progress.over else _open_next)(table, kept)


def create_part(
    session: Session,
    now: datetime,
    organiser: Player,
    place: Place | None,
    terms: NewGame,
    kept: Kept,
) -> Game:
    """Until the sides have allotted, a rehearsal stands in for the battle's setup."""
    campaigner, number = kept.campaigner, len(games_of_campaign(session, kept.row.id)) + 1
    named = replace(terms, name=f"{kept.row.name} part {number}")
    setup = campaigner.rehearsal(campaigner.battle(kept.progress))
    game = create_game(session, now, organiser, place, named, setup)
    session.add(CampaignGame(campaign_id=kept.row.id, game_id=game.id))
    session.flush()
    return game


def _open_next(old: Table, kept: Kept) -> None:
    session, organiser = old.session, old.player(old.game.organiser_id)
    terms = NewGame("", pace=kept.campaigner.charter.pace)
    game = create_part(session, old.now, organiser, old.place, terms, kept)
    game.sqlmodel_update(_fields(old.game, _TERMS))
    table = Table(session, game, old.now, old.settings)
    for side in table.sides:
        side.sqlmodel_update(_fields(old.side(side.key), ("computer", "wants_room", "room")))
    for seat in old.every_seat:
        _reseat(table, seat)
        if (player := old.player(seat.player_id)).chosen_game == old.game.id:
            player.chosen_game = game.id
    session.flush()
    open_interlude(table, kept)
    set_alarm(table)
    refresh_status(table)


def _reseat(table: Table, old: Seat) -> None:
    """Seats given up come too, as the record of who has seen what."""
    seats = [Seat(game_id=table.game.id, taken_at=table.now, **_fields(old, _PARTS + _HABITS))]
    if old.active and old.role == "spectator" and old.viewpoint:
        seats[0].active = False
        seats.append(
            Seat(
                game_id=table.game.id, player_id=old.player_id, role="spectator", taken_at=table.now
            )
        )
    table.every_seat.extend(seats)
    table.session.add_all(seats)


def _lift_the_fog(table: Table, kept: Kept) -> None:
    games = games_of_campaign(table.session, kept.row.id)
    summaries = {chapter.game: chapter.summary for chapter in kept.progress.chapters}
    seeds = []
    for game in games:
        part = (
            table if game is table.game else Table(table.session, game, table.now, table.settings)
        )
        if game.name in summaries:
            game.result = literal(summaries[game.name])
            refresh_status(part)
        for seat in part.every_seat:
            seat.fingerprint = None
        if game.turn:
            seeds.append(f"-# {literal(game.name)}: `{part.record.seed}`")
    lines = [f"{kept.name}: {write_status(kept.known_to(None))}"]
    if seeds:
        lines.append("The fog has lifted from every battle: name one as a command's `game`.")
    lines += [f"-# The campaign's seed: `{kept.campaigner.charter.seed}`", *seeds]
    draft = Draft(text="\n".join(lines))
    log(table, "notice", draft.text)
    to_place(table, draft)
    for seat in table.seats:
        to_seat(table, seat, draft)


def _fields(row: object, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
