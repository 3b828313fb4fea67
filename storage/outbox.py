"""Messages that wait to be sent."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, case, func
from sqlmodel import Session, col, select

from storage.kinds import LeaseKind, OutboxKind, OutboxState, Phase
from storage.leases import Leases
from storage.tables import Game, OutboxItem, Player, Seat, Turn

_WITH_GAMES = (
    select(OutboxItem, Game, Player, Seat, Turn)  # type: ignore[call-overload]
    .outerjoin(Game, col(Game.id) == OutboxItem.game_id)
    .outerjoin(Player, col(Player.id) == OutboxItem.player_id)
    .outerjoin(Seat, col(Seat.id) == OutboxItem.seat_id)
    .outerjoin(Turn, col(Turn.id) == OutboxItem.turn_id)
    .where(col(OutboxItem.id).in_(bindparam("items", expanding=True)))
)
_ITEMS_GAME = select(OutboxItem.game_id).where(OutboxItem.id == bindparam("item")).scalar_subquery()
_LOCK_ITEMS_GAME = select(Game.id).where(Game.id == _ITEMS_GAME).with_for_update()
_LOCK_ITEM = select(OutboxItem.id).where(OutboxItem.id == bindparam("item")).with_for_update()
_ITEMS = select(OutboxItem).where(
    OutboxItem.game_id == bindparam("game"), OutboxItem.state == bindparam("state")
)
_ITEMS = _ITEMS.order_by(col(OutboxItem.id))


def items_with_games(
    session: Session, item_ids: Sequence[int]
) -> list[tuple[OutboxItem, Game | None, Turn | None]]:
    """Their players and seats come with them, and stay in the session for `get` to find."""
    rows = session.info["items"] = session.exec(_WITH_GAMES, params={"items": item_ids}).all()
    by_id = {item.id: (item, game, turn) for item, game, _, _, turn in rows}
    return [by_id[item_id] for item_id in item_ids]


def lock_item(session: Session, item_id: int) -> None:
    """Its game first, as every other transaction does."""
    for statement in (_LOCK_ITEMS_GAME, _LOCK_ITEM):
        session.exec(statement, params={"item": item_id})


def items_for_game(session: Session, game_id: int, state: OutboxState) -> Sequence[OutboxItem]:
    return session.exec(_ITEMS, params={"game": game_id, "state": state}).all()


class Head(NamedTuple):
    """The first waiting item of a queue."""

    id: int
    kind: OutboxKind
    is_private: bool
    in_lobby: bool
    """Its game has yet to begin."""
    is_urgent: bool


class Heads:
    """The first waiting item of each queue at a door, unless another process has its lease."""

    def __init__(
        self, leases: Leases, door: str, places_only: bool, without: Sequence[OutboxKind]
    ) -> None:
        unless: list[ColumnElement[bool]] = []
        if leases.shared:
            unless.append(col(OutboxItem.id).in_(leases.of_others(LeaseKind.OUTBOX_ITEM)))
        if places_only:
            unless.append(col(OutboxItem.player_id).is_not(None))
        if without:
            unless.append(col(OutboxItem.kind).in_(without))
        first = select(func.min(OutboxItem.id)).where(
            OutboxItem.state == OutboxState.WAITING, OutboxItem.door == door
        )
        now = bindparam("now", type_=OutboxItem.metadata.tables["post"].c.not_before.type)
        from_when = case((col(OutboxItem.not_before) > now, OutboxItem.not_before), else_=now)
        self._query = (
            select(  # type: ignore[call-overload]
                OutboxItem.id,
                OutboxItem.kind,
                OutboxItem.player_id,
                Game.phase,
                OutboxItem.urgent,
                OutboxItem.not_before,
            )
            .outerjoin(Game, col(Game.id) == OutboxItem.game_id)
            .where(
                col(OutboxItem.id).in_(first.group_by(col(OutboxItem.queue))),
                *(~one for one in unless),
            )
            .order_by(from_when, col(OutboxItem.urgent).desc(), col(OutboxItem.id))
            .limit(bindparam("most"))
        )

    def next(
        self, session: Session, now: datetime, most: int, in_flight: Collection[int]
    ) -> tuple[list[Head], datetime | None]:
        """Those to start on now and, if there are fewer than asked for, when there will be more."""
        found = session.exec(self._query, params={"now": now, "most": most + len(in_flight)})
        rows = [row for row in found if row[0] not in in_flight][:most]
        due = [
            Head(id_, OutboxKind(kind), to is not None, phase == Phase.LOBBY, urgent)
            for id_, kind, to, phase, urgent, at in rows
            if at <= now
        ]
        return due, next((at for *_, at in rows if at > now), None)


def item_with_nonce(session: Session, player_id: int, nonce: str) -> OutboxItem:
    its = OutboxItem.player_id == player_id, OutboxItem.nonce == nonce
    return session.exec(select(OutboxItem).where(*its)).one()


def answers_before(session: Session, item: OutboxItem) -> int:
    """Those written to its recipient in the past day, since their last report."""
    earlier = OutboxItem.player_id == item.player_id, OutboxItem.id < item.id
    query = select(OutboxItem.kind, OutboxItem.urgent).where(*earlier)
    query = query.where(OutboxItem.created_at > item.created_at - timedelta(days=1))
    count = 0
    for kind, urgent in session.exec(query.order_by(col(OutboxItem.id))):
        count = 0 if kind == OutboxKind.REPORT else count + urgent
    return count


def count_waiting(session: Session, since_before: datetime) -> int:
    late = OutboxItem.state == OutboxState.WAITING, OutboxItem.created_at < since_before
    return session.exec(select(func.count()).where(*late)).one()
