"""Every use case, once. Front doors import from here and from nowhere deeper."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.referee.demo import play_demo
    from bot.referee.email.invitations import checked_address
    from bot.referee.local import Local
    from bot.referee.model.battles import MAX_PHOTO_BYTES, NewBattle
    from bot.referee.model.buttons import Reply
    from bot.referee.model.callers import HOST, MAIL, Caller, Person, Place
    from bot.referee.model.chart_room import DeadLink, Outdated
    from bot.referee.model.courier import (
        Courier,
        Delivery,
        InboxClosed,
        NotPermitted,
        PlaceGone,
        Room,
        Sent,
        TryLater,
    )
    from bot.referee.model.errors import Refusal, explain, log_fault, quoted
    from bot.referee.model.first_steps import WELCOME
    from bot.referee.model.mail import ADDRESS, KEY, Envelope, Mail
    from bot.referee.model.messages import (
        FULL_TEXT,
        MAX_UPLOAD_BYTES,
        Button,
        Card,
        Choice,
        DirectMessage,
        File,
        Inbox,
        Menu,
        Message,
        Prompt,
        amended,
        literal,
        mark_of,
        plain,
    )
    from bot.referee.model.terms import NewGame, Venue
    from bot.referee.orders.intake import text_of
    from bot.referee.referee import Referee
    from bot.referee.reports.debrief import FORMS, DebriefForm
    from bot.referee.service.health import Finding, check_database, live_places
    from bot.referee.service.runner import Service
    from bot.referee.store.outages import TurnedAway
    from bot.referee.store.presses import reply_to
    from bot.referee.store.seen import look_directly
    from bot.referee.worker.uploads import Checker, Examined
    from storage.database import Unavailable
    from storage.kinds import Absence, Verdict

__all__ = [
    "ADDRESS",
    "FORMS",
    "FULL_TEXT",
    "HOST",
    "KEY",
    "MAIL",
    "MAX_PHOTO_BYTES",
    "MAX_UPLOAD_BYTES",
    "WELCOME",
    "Absence",
    "Button",
    "Caller",
    "Card",
    "Checker",
    "Choice",
    "Courier",
    "DeadLink",
    "DebriefForm",
    "Delivery",
    "DirectMessage",
    "Envelope",
    "Examined",
    "File",
    "Finding",
    "Inbox",
    "InboxClosed",
    "Local",
    "Mail",
    "Menu",
    "Message",
    "NewBattle",
    "NewGame",
    "NotPermitted",
    "Outdated",
    "Person",
    "Place",
    "PlaceGone",
    "Prompt",
    "Referee",
    "Refusal",
    "Reply",
    "Room",
    "Sent",
    "Service",
    "TryLater",
    "TurnedAway",
    "Unavailable",
    "Venue",
    "Verdict",
    "amended",
    "check_database",
    "checked_address",
    "explain",
    "literal",
    "live_places",
    "log_fault",
    "look_directly",
    "mark_of",
    "plain",
    "play_demo",
    "quoted",
    "reply_to",
    "text_of",
]  # fmt: skip

# Each is loaded on first use: a short command needs few, and a worker never opens the database.
_NAMES = {
    "bot.referee.demo": "play_demo",
    "bot.referee.email.invitations": "checked_address",
    "bot.referee.local": "Local",
    "bot.referee.model.battles": "MAX_PHOTO_BYTES NewBattle",
    "bot.referee.model.buttons": "Reply",
    "bot.referee.model.callers": "HOST MAIL Caller Person Place",
    "bot.referee.model.chart_room": "DeadLink Outdated",
    "bot.referee.model.courier": "Courier Delivery InboxClosed NotPermitted PlaceGone Room "
    "Sent TryLater",
    "bot.referee.model.errors": "Refusal explain log_fault quoted",
    "bot.referee.model.first_steps": "WELCOME",
    "bot.referee.model.mail": "ADDRESS KEY Envelope Mail",
    "bot.referee.model.messages": "FULL_TEXT MAX_UPLOAD_BYTES Button Card Choice DirectMessage "
    "File Inbox Menu Message Prompt amended literal mark_of plain",
    "bot.referee.model.terms": "NewGame Venue",
    "bot.referee.orders.intake": "text_of",
    "bot.referee.referee": "Referee",
    "bot.referee.reports.debrief": "FORMS DebriefForm",
    "bot.referee.service.health": "Finding check_database live_places",
    "bot.referee.service.runner": "Service",
    "bot.referee.store.outages": "TurnedAway",
    "bot.referee.store.presses": "reply_to",
    "bot.referee.store.seen": "look_directly",
    "bot.referee.worker.uploads": "Checker Examined",
    "storage.database": "Unavailable",
    "storage.kinds": "Absence Verdict",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
