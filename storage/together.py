"""Reading several games at once. A statement costs much more than the rows that it returns."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import BindParameter, bindparam
from sqlmodel import Session, col, select

from storage.campaigns import Campaign, CampaignGame
from storage.rows import read_already
from storage.tables import Game, Player, Proposal, Seat, Side, Submission, Turn

_IDS: BindParameter[list[int]] = bindparam("games", expanding=True)
_CHOSEN = col(Game.id).in_(_IDS)
_GAMES = (
    select(Game, Turn)
    .where(_CHOSEN, Turn.game_id == Game.id, Turn.number == Game.turn - 1, ~col(Turn.undone))
    .order_by(col(Game.id))
)
_SIDES = select(Side).where(col(Side.game_id).in_(_IDS)).order_by(col(Side.id))
_SEATS = select(Seat, Player).join(Player).where(col(Seat.game_id).in_(_IDS)).order_by(col(Seat.id))
_PROPOSALS = select(Proposal).where(col(Proposal.game_id).in_(_IDS), Proposal.open)
_PROPOSALS = _PROPOSALS.order_by(col(Proposal.id))
_CAMPAIGNS = select(CampaignGame.game_id, Campaign).join(Campaign)
_CAMPAIGNS = _CAMPAIGNS.where(col(CampaignGame.game_id).in_(_IDS))
_SUBMISSIONS = (
    select(Submission)
    .where(_CHOSEN, Submission.game_id == Game.id, Submission.turn >= Game.turn)
    .order_by(col(Submission.id))
)


def games_with_last_turns(session: Session, game_ids: Collection[int]) -> list[tuple[Game, Turn]]:
    """Those that have begun."""
    return list(session.exec(_GAMES, params={"games": list(game_ids)}))


def read_together(session: Session, games: Collection[Game]) -> None:
    """Answer beforehand what `read_once` will be asked of each, at this turn and the next."""
    if len(games) < 2:
        return

    def found(query: Any) -> Iterable[Any]:
        rows: Iterable[Any] = session.exec(query, params={"games": [game.id for game in games]})
        return rows

    each = [(game.id,) for game in games]
    read_already(session, Side, each, (((row.game_id,), row) for row in found(_SIDES)))
    read_already(session, Seat, each, (((row[0].game_id,), row) for row in found(_SEATS)))
    read_already(session, Proposal, each, (((row.game_id,), row) for row in found(_PROPOSALS)))
    read_already(session, CampaignGame, each, (((id_,), row) for id_, row in found(_CAMPAIGNS)))
    turns = [(game.id, game.turn + ahead) for game in games for ahead in (0, 1)]
    sent = (((row.game_id, row.turn), row) for row in found(_SUBMISSIONS))
    read_already(session, Submission, turns, sent)
