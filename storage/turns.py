"""A game's history: its rules, turns, submissions and log."""

from collections.abc import Sequence
from hashlib import sha256

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from storage.kinds import EntryKind, Phase
from storage.packing import pack
from storage.rows import read_once
from storage.tables import Blob, Entry, Game, Submission, Turn

_TURN = select(Turn).where(
    Turn.game_id == bindparam("game"), Turn.number == bindparam("turn"), ~col(Turn.undone)
)
_SUBMISSIONS = (
    select(Submission)
    .where(Submission.game_id == bindparam("game"), Submission.turn == bindparam("turn"))
    .order_by(col(Submission.id))
)
_blobs: dict[str, bytes] = {}
_BLOBS_KEPT = 128


def turn_numbered(session: Session, game_id: int, number: int) -> Turn | None:
    return session.exec(_TURN, params={"game": game_id, "turn": number}).first()


def turns_from(session: Session, game_id: int, number: int = 0) -> Sequence[Turn]:
    query = select(Turn).where(Turn.game_id == game_id, Turn.number >= number, ~col(Turn.undone))
    return session.exec(query.order_by(col(Turn.number))).all()


def submissions_for(
    session: Session, game_id: int, turn: int, *, withdrawn_too: bool = False
) -> Sequence[Submission]:
    """In the order in which they will be applied."""
    every = read_once(session, Submission, _SUBMISSIONS, game=game_id, turn=turn)
    return [sent for sent in every if withdrawn_too or not sent.withdrawn]


def log_entries(session: Session, game_id: int, *kinds: EntryKind) -> Sequence[Entry]:
    query = select(Entry).where(Entry.game_id == game_id)
    if kinds:
        query = query.where(col(Entry.kind).in_(kinds))
    return session.exec(query.order_by(col(Entry.id))).all()


def read_blob(session: Session, digest: str) -> bytes:
    """What a digest names never changes, so it is read once."""
    data = _blobs.get(digest)
    if data is None:
        if len(_blobs) >= _BLOBS_KEPT:
            _blobs.clear()
        data = _blobs[digest] = session.get_one(Blob, digest).data
    return data


def keep_blob(session: Session, text: str) -> str:
    digest = sha256(text.encode()).hexdigest()
    if session.get(Blob, digest) is None:
        session.add(Blob(digest=digest, data=pack(text)))
        session.flush()
    return digest


def undone_turns(session: Session, game_id: int) -> Sequence[Turn]:
    query = select(Turn).where(Turn.game_id == game_id, Turn.undone)
    return session.exec(query.order_by(col(Turn.id))).all()


def submissions_after(session: Session, game_id: int, turn: int) -> Sequence[Submission]:
    query = select(Submission).where(Submission.game_id == game_id, Submission.turn > turn)
    return session.exec(query).all()


def rules_versions_in_play(session: Session) -> Sequence[tuple[int, str, int]]:
    """Each running game's id and scenario, and the rules version of its latest turn."""
    query = select(Game.id, Game.scenario, Turn.rules_version).where(Turn.game_id == Game.id)
    latest = Turn.number == Game.turn - 1, ~col(Turn.undone)
    return session.exec(query.where(Game.phase == Phase.RUNNING, *latest)).all()
