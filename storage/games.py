"""Games, with their sides, seats and proposals."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam, event, func
from sqlalchemy.orm.attributes import instance_state
from sqlmodel import Session, col, or_, select

from storage.kinds import Phase
from storage.rows import read_afresh, read_once
from storage.tables import Game, Player, Proposal, Seat, Side, Submission, Turn

# Building a statement costs more than running it, so those in constant use are built once.
_GAME = select(Game).where(Game.id == bindparam("game"))
_LOCKED_GAME = _GAME.with_for_update().execution_options(populate_existing=True)
_GAMES_IN = select(Game).where(Game.door == bindparam("door"), Game.place == bindparam("place"))
_GAMES_IN = _GAMES_IN.order_by(col(Game.id))
_SEATED = Seat.player_id == bindparam("player"), Seat.active
_SEATS_OF = select(Seat).where(*_SEATED).order_by(col(Seat.id))
_GAMES_OF = (
    select(Game)
    .where(
        or_(
            Game.organiser_id == bindparam("player"),
            col(Game.id).in_(select(Seat.game_id).where(*_SEATED)),
        )
    )
    .order_by(col(Game.id))
)
_GAMES_DUE = select(Game.id).where(col(Game.wake_at) <= bindparam("now"))
_GAMES_DUE = _GAMES_DUE.order_by(col(Game.wake_at), col(Game.id))
_NEXT_WAKE = select(Game.wake_at).where(col(Game.wake_at) > bindparam("now"))
_NEXT_WAKE = _NEXT_WAKE.order_by(col(Game.wake_at)).limit(1)
_SIDES = select(Side).where(Side.game_id == bindparam("game")).order_by(col(Side.id))
_SEATS = select(Seat, Player).join(Player).where(Seat.game_id == bindparam("game"))
_SEATS = _SEATS.order_by(col(Seat.id))
_PROPOSALS = select(Proposal).where(Proposal.game_id == bindparam("game"), Proposal.open)
_PROPOSALS = _PROPOSALS.order_by(col(Proposal.id))


def game_by_id(session: Session, game_id: int) -> Game:
    return session.exec(_GAME, params={"game": game_id}).one()


def locked_game(session: Session, game_id: int) -> Game:
    """Read afresh, once no other transaction has it."""
    read_afresh(session)
    return session.exec(_LOCKED_GAME, params={"game": game_id}).one()


def sides_in(session: Session, game_id: int) -> Sequence[Side]:
    return read_once(session, Side, _SIDES, game=game_id)


def seats_in(session: Session, game_id: int) -> Sequence[tuple[Seat, Player]]:
    return read_once(session, Seat, _SEATS, game=game_id)


def game_named(session: Session, key: str) -> Game | None:
    return session.exec(select(Game).where(Game.key == key)).first()


def games_in(session: Session, door: str, place: str) -> Sequence[Game]:
    return session.exec(_GAMES_IN, params={"door": door, "place": place}).all()


def games_of(session: Session, player_id: int) -> Sequence[Game]:
    """Those in which they have a seat, and those that they organise."""
    return session.exec(_GAMES_OF, params={"player": player_id}).all()


def seats_of(session: Session, player_id: int) -> Sequence[Seat]:
    return session.exec(_SEATS_OF, params={"player": player_id}).all()


def seats_with_inboxes(session: Session, door: str) -> Sequence[tuple[Player, Seat, Game]]:
    """The seats of unfinished games whose holders can write to the referee through a door."""
    query = select(Player, Seat, Game).where(
        Seat.player_id == Player.id, Seat.game_id == Game.id, Seat.active, Game.phase != Phase.OVER
    )
    query = query.where(Player.door == door, col(Player.inbox).is_not(None))
    return session.exec(query.order_by(col(Player.id))).all()


def one_game_of_each_scenario(session: Session, most: int) -> Sequence[int]:
    """Of those being played, the commonest first."""
    query = (
        select(func.max(Game.id)).where(Game.phase == Phase.RUNNING).group_by(col(Game.scenario))
    )
    return session.exec(query.order_by(func.count().desc()).limit(most)).all()


def games_due(session: Session, now: datetime) -> Sequence[int]:
    return session.exec(_GAMES_DUE, params={"now": now}).all()


def next_wake(session: Session, now: datetime) -> datetime | None:
    return session.exec(_NEXT_WAKE, params={"now": now}).first()


def open_proposals(session: Session, game_id: int) -> Sequence[Proposal]:
    return [one for one in read_once(session, Proposal, _PROPOSALS, game=game_id) if one.open]


def all_games(session: Session) -> Sequence[Game]:
    return session.exec(select(Game).order_by(col(Game.id))).all()


def games_on_server(session: Session, door: str, server: str) -> Sequence[Game]:
    return session.exec(select(Game).where(Game.door == door, Game.server == server)).all()


def live_game_places(session: Session, door: str) -> dict[str, str]:
    """Each place in which a game goes on, and that game's name."""
    query = select(Game.place, Game.name).where(Game.door == door, Game.phase != Phase.OVER)
    return {place: name for place, name in session.exec(query.order_by(col(Game.id))) if place}


def count_live_games(session: Session, **columns: object) -> int:
    """Those whose columns have these values."""
    query = select(func.count()).select_from(Game).filter_by(**columns)
    return session.exec(query.where(Game.phase != Phase.OVER)).one()


_VERSIONED = (Game, Side, Seat, Submission, Turn)
_BOOKKEEPING = frozenset(
    {"version", "wake_at", "go_at", "status_message", "status_digest", "place_trouble"}
    | {"told_at", "reminded_at", "unreachable", "room", "wants_room"}
)
"""Columns on which no turn's result depends."""


@event.listens_for(Session, "before_flush")
def _raise_versions(session: Session, *_: object) -> None:
    """A turn resolved from an older version of its game is not stored, but resolved again."""
    rows = [row for row in (*session.new, *session.dirty) if isinstance(row, _VERSIONED)]
    changed = {row.id if isinstance(row, Game) else row.game_id for row in rows if _matters(row)}
    for game_id in filter(None, changed):
        if game := session.get(Game, game_id):
            game.version += 1


def _matters(row: object) -> bool:
    state = instance_state(row)
    touched = state.committed_state.keys() - _BOOKKEEPING
    return any(state.attrs[column].history.has_changes() for column in touched)
