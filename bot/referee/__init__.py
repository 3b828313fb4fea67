"""Every use case, once. Front doors import from here and from nowhere deeper."""

from importlib import import_module
from typing import TYPE_CHECKING

from bot.referee.courier import (
    Courier,
    InboxClosed,
    NotPermitted,
    Parcel,
    PlaceGone,
    Room,
    Sent,
    TryLater,
)
from bot.referee.errors import RECORDS_AWAY, Refusal, explain, log_fault
from bot.referee.messages import (
    MAX_UPLOAD_BYTES,
    Button,
    Choice,
    File,
    Inbox,
    Letter,
    Message,
    mark_of,
    plain,
)
from bot.referee.people import Caller, Person, Place

if TYPE_CHECKING:
    from bot.referee.amends import TurnedAway
    from bot.referee.referee import Referee
    from bot.referee.reference import is_for_the_channel
    from bot.referee.service import Service
    from bot.referee.terms import Absence, NewGame
    from storage.database import Unavailable

__all__ = [
    "MAX_UPLOAD_BYTES",
    "RECORDS_AWAY",
    "Absence",
    "Button",
    "Caller",
    "Choice",
    "Courier",
    "File",
    "Inbox",
    "InboxClosed",
    "Letter",
    "Message",
    "NewGame",
    "NotPermitted",
    "Parcel",
    "Person",
    "Place",
    "PlaceGone",
    "Referee",
    "Refusal",
    "Room",
    "Sent",
    "Service",
    "TryLater",
    "TurnedAway",
    "Unavailable",
    "explain",
    "is_for_the_channel",
    "log_fault",
    "mark_of",
    "plain",
]

# These bring the database with them, which worker processes never open.
_ON_DEMAND = {
    "TurnedAway": "bot.referee.amends",
    "Referee": "bot.referee.referee",
    "is_for_the_channel": "bot.referee.reference",
    "Service": "bot.referee.service",
    "Absence": "bot.referee.terms",
    "NewGame": "bot.referee.terms",
    "Unavailable": "storage.database",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_ON_DEMAND[name]), name)
