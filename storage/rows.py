"""Lists of rows that one transaction asks for again and again."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import event
from sqlmodel import Session, SQLModel
from sqlmodel.sql.expression import Select, SelectOfScalar

Key = tuple[int, ...]

_KEPT = "rows"


def read_once(
    session: Session,
    table: type[SQLModel],
    query: SelectOfScalar[Any] | Select[Any, Any],
    **params: int,
) -> Sequence[Any]:
    """Until a row is added to `table`, which is never deleted from. Nothing else is flushed.

    So the caller must itself test any column that can change. A table has one such query.
    """
    kept, key = _kept(session, table), tuple(params.values())
    if key not in kept:
        if session.autoflush and any(isinstance(row, table) for row in session.new):
            session.flush()
        options = {"autoflush": False}
        kept[key] = list(session.exec(query, params=params, execution_options=options).all())
    return kept[key]


def read_already(
    session: Session, table: type[SQLModel], asked: Iterable[Key], rows: Iterable[tuple[Key, Any]]
) -> None:
    """All the rows for each of these values of `read_once`'s parameters."""
    answers: dict[Key, list[Any]] = {key: [] for key in asked}
    for key, row in rows:
        answers.get(key, []).append(row)
    _kept(session, table).update(answers)


def _kept(session: Session, table: type[SQLModel]) -> dict[Key, list[Any]]:
    kept: dict[Key, list[Any]] = session.info.setdefault(_KEPT, {}).setdefault(table, {})
    return kept


def read_afresh(session: Session) -> None:
    """On taking a lock, as others may have written until then."""
    session.info.pop(_KEPT, None)


@event.listens_for(Session, "transient_to_pending")
def _forget(session: Session, added: Any) -> None:
    session.info.get(_KEPT, {}).pop(type(added), None)
