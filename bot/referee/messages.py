"""What passes between the referee and a door."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from typing import Literal

from bot.referee.people import Person

MAX_TEXT = 1900
"""The longest text of a message. It leaves a door room for a few mentions within 2,000."""
MAX_UPLOAD_BYTES = 200_000
"""A door need not download a larger attachment: it passes a File with `too_large` set."""

_TIME = re.compile(r"<t:(\d+):F>(?: \(<t:\d+:R>\))?")
_MARKUP = re.compile(r"([\\*_~`|<>\[\]#@])")


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    alt: str = ""
    too_large: bool = False


@dataclass(frozen=True)
class Button:
    """A door shows the label, and hands `action` to `Referee.press` however much later."""

    label: str
    action: str
    """Opaque ASCII, at most 90 characters, and no secret."""
    style: Literal["plain", "primary", "danger"] = "plain"


@dataclass(frozen=True)
class Message:
    """Markdown with times as `<t:…>` marks. What a use case returns is for its caller alone."""

    text: str = field(repr=False)
    files: tuple[File, ...] = ()
    buttons: tuple[Button, ...] = ()
    """At most 25."""
    mentions: tuple[Person, ...] = ()
    """The only people whom the message may ping. The door puts them before the text."""

    def fitted(self) -> "Message":
        """This message within MAX_TEXT, with the full text attached if it had to be cut."""
        if len(self.text) <= MAX_TEXT:
            return self
        note = "\n… The full text is attached."
        cut = self.text[: MAX_TEXT - len(note) - 4]
        if "\n" in cut[MAX_TEXT // 2 :]:
            cut = cut.rsplit("\n", 1)[0]
        if cut.count("```") % 2:
            cut += "\n```"
        whole = File("message.txt", plain(self.text).encode())
        return replace(self, text=cut + note, files=(*self.files, whole))


@dataclass(frozen=True)
class Letter:
    """A private message from a person, new or edited."""

    person: Person
    id: str
    """The door's id for it. The same id with the same `edited_at` is handled only once."""
    text: str = field(repr=False)
    sent_at: datetime
    edited_at: datetime | None = None
    files: tuple[File, ...] = ()
    inbox: str | None = None
    """The door's address for this conversation, such as a DM channel id."""


@dataclass(frozen=True)
class Inbox:
    """A conversation that a door reads again after being away."""

    person: Person
    address: str
    since: datetime
    """Pass on every letter sent after this, oldest first. Those already handled are skipped."""


@dataclass(frozen=True)
class Choice:
    """An autocomplete suggestion."""

    label: str
    value: str


def when(moment: datetime) -> str:
    """A time that each reader sees in their own zone."""
    seconds = int(moment.timestamp())
    return f"<t:{seconds}:F> (<t:{seconds}:R>)"


def literal(text: str) -> str:
    """Someone's own words, made safe to put in a message."""
    return _MARKUP.sub(r"\\\1", text)


def plain(text: str, zone: tzinfo = UTC) -> str:
    """A message's text for a door without Markdown or time marks."""

    def spell(mark: re.Match[str]) -> str:
        return f"{datetime.fromtimestamp(int(mark[1]), zone):%a %d %b %Y %H:%M %Z}"

    spelt = _TIME.sub(spell, text)
    return re.sub(r"\\([^\w\s]|_)|\*\*|^```\w*\n?|^-# ", lambda m: m[1] or "", spelt, flags=re.M)
