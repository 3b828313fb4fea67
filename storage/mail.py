"""The tables of play by mail. The address itself is kept only in `player`."""

from datetime import datetime

from sqlalchemy import JSON, UniqueConstraint
from sqlmodel import Field

from storage.tables import Row


class Invitation(Row, table=True):
    """One address in one game: what it was offered, and what its mails have shown since."""

    player_id: int = Field(foreign_key="player.id", unique=True)
    game_id: int = Field(foreign_key="game.id", index=True)
    inviter_id: int = Field(foreign_key="player.id")
    side: str | None = None
    """None for the umpire's seat."""
    replaces_id: int | None = Field(default=None, foreign_key="player.id")
    state: str = "open"
    """open, accepted, declined or withdrawn."""
    made_at: datetime
    zone: str | None = None
    utc_offset_minutes: int = 0
    """Of their latest mail. It serves until they name a zone."""
    senders: list[str] = Field(default_factory=list, sa_type=JSON)
    """Hashes of the other addresses that have used the key."""
    orders_written_at: datetime | None = None
    """The date of the newest orders taken, which older ones must not overwrite."""


class MailKey(Row, table=True):
    """A revoked key is kept so that a reply which carries it can be answered."""

    key: str = Field(unique=True)
    player_id: int = Field(foreign_key="player.id", index=True)
    revoked: bool = False


class MailOut(Row, table=True):
    """A mail that has been written, so that a reply to it can be understood."""

    __table_args__ = (UniqueConstraint("player_id", "number"),)

    player_id: int = Field(foreign_key="player.id")
    number: int
    post_id: int = Field(foreign_key="post.id", unique=True)
    turn_id: int | None = Field(default=None, foreign_key="turn.id")
    """The turn of the latest report that its reader had been sent."""
    buttons: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    notices_to: int = 0
    """The last entry of the public log that its reader has been sent."""


class MailFolder(Row, table=True):
    """How far a folder of the host's mailbox has been read."""

    name: str = Field(unique=True)
    validity: str
    """IMAP's numbers are unsigned 32-bit, too big for some databases' integers."""
    last_uid: str
