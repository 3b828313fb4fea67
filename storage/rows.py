"""Lists of rows that one transaction asks for again and again."""

from collections.abc import Sequence
from typing import Any, TypeVar

from sqlalchemy import event
from sqlmodel import Session, SQLModel
from sqlmodel.sql.expression import SelectOfScalar

Found = TypeVar("Found")

_KEPT = "rows"


def read_once(
    session: Session, table: type[SQLModel], query: SelectOfScalar[Found], **params: int
) -> Sequence[Found]:
    """Until a row is added to `table`, which is never deleted from. Nothing else is flushed.

    So the caller must itself test any column that can change.
    """
    kept = session.info.setdefault(_KEPT, {}).setdefault(table, {})
    key = query, *params.values()
    if key not in kept:
        if session.autoflush and any(isinstance(row, table) for row in session.new):
            session.flush()
        options = {"autoflush": False}
        kept[key] = session.exec(query, params=params, execution_options=options).all()
    found: Sequence[Found] = kept[key]
    return found


def read_afresh(session: Session) -> None:
    """On taking a lock, as others may have written until then."""
    session.info.pop(_KEPT, None)


@event.listens_for(Session, "transient_to_pending")
def _forget(session: Session, added: Any) -> None:
    session.info.get(_KEPT, {}).pop(type(added), None)
