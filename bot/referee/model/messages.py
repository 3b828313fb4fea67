"""What passes between the referee and a door."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from hashlib import sha256
from itertools import islice
from typing import Literal

from bot.referee.model.callers import Person
from game.core.common import limits
from renders import markup

MAX_TEXT = 1900
"""The longest text of a message. It leaves a door room for a few mentions within 2,000."""
MAX_UPLOAD_BYTES = limits.FILE_BYTES
"""A door need not download a larger attachment: it passes a File with `too_large` set."""

MOST_OPTIONS = 25
FULL_TEXT = "message.txt"
TICK = "✓ "
"""Starts an amendment, which is how the next one finds it."""

Style = Literal["plain", "primary", "danger"]

_PERSON = re.compile(r"\ue000(\d+)\ue001")
_TIME = re.compile(r"<t:(\d+):F>(?: \(<t:\d+:R>\))?")


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    alt: str = ""
    too_large: bool = False
    markdown: str = field(default="", repr=False)
    """For a full text: its source, for a door that has room to show it all."""


@dataclass(frozen=True)
class Button:
    """A door shows the label, and hands `action` to `Referee.press` however much later."""

    label: str
    action: str
    """Opaque ASCII, at most 90 characters, and no secret."""
    style: Style = "plain"
    detail: str = ""
    """A second line, shown when it is in a menu."""
    starts_row: bool = False
    needs_screen: bool = False
    """It is left out of mail, where a message can neither change nor have menus."""
    url: str = field(default="", repr=False)
    """A page that it opens, in place of an action. It is a secret, and is never stored."""


@dataclass(frozen=True)
class Menu:
    """Up to MOST_OPTIONS buttons, folded away until it is opened. Mail leaves it out."""

    prompt: str
    options: tuple[Button, ...]
    chosen: tuple[str, ...] = ()
    """The actions of the options that show as picked."""
    most: int = 1
    """With more, options differ only in their last field, and those picked are joined by commas."""


@dataclass(frozen=True)
class Field:
    name: str
    text: str
    is_short: bool = False
    """It may stand beside another."""

    @property
    def as_text(self) -> str:
        return f"{self.name}: {self.text}" if self.is_short else f"**{self.name}**\n{self.text}"


@dataclass(frozen=True)
class Card:
    """A framed block under the text, in Markdown."""

    title: str
    text: str = field(default="", repr=False)
    fields: tuple[Field, ...] = field(default=(), repr=False)
    picture: str = ""
    """The name of one of the message's files."""

    @property
    def as_text(self) -> str:
        fields = (one.as_text for one in self.fields if one.text)
        return "\n".join(filter(None, [self.title and f"**{self.title}**", self.text, *fields]))


@dataclass(frozen=True)
class Prompt:
    """A box to type in. What is typed goes to `Referee.press`, after `action` and a colon."""

    title: str
    label: str
    action: str
    start: str = ""
    """What is in the box already."""
    examples: str = ""
    """Markdown, shown above the box."""


@dataclass(frozen=True)
class Message:
    """Markdown with times as `<t:…>` marks. What a use case returns is for its caller alone."""

    text: str = field(repr=False)
    files: tuple[File, ...] = ()
    buttons: tuple[Button, ...] = ()
    """Five to a row, and five rows with the menus."""
    mentions: tuple[Person, ...] = ()
    """The only people whom the message may ping. The door puts them before the text."""
    at_length: str = field(default="", repr=False)
    """What a door with room, such as mail, shows in place of `text`."""
    menus: tuple[Menu, ...] = ()
    """Each takes a row, above the buttons."""
    cards: tuple[Card, ...] = ()
    keeps_files: bool = False
    """Where it replaces a message, that message's files stay."""
    prompt: Prompt | None = None
    """For `Reply.PROMPT`."""
    amendment: str = ""
    """For `Reply.AMEND`: the line that the pressed message is to end with."""

    def without_cards(self) -> "Message":
        """With what they say at the end of the text."""
        if not self.cards:
            return self
        said = [card.as_text for card in self.cards]
        at_length = self.at_length and "\n\n".join([self.at_length, *said])
        text = "\n\n".join(filter(None, [self.text, *said]))
        return replace(self, text=text, at_length=at_length, cards=()).fitted()

    def for_mail(self) -> "Message":
        buttons = tuple(one for one in self.buttons if not one.needs_screen)
        return replace(self.without_cards(), buttons=buttons, menus=())

    def fitted(self, footer: str = "") -> "Message":
        """Within MAX_TEXT, with the full text attached if it had to be cut. A footer is kept."""
        footer = f"\n\n{footer}" if footer else ""
        if len(self.text + footer) <= MAX_TEXT:
            return replace(self, text=self.text + footer)
        note = f"\n… The full text is attached.{footer}"
        cut = self.text[: MAX_TEXT - len(note) - 4]
        if "\n" in cut[MAX_TEXT // 2 :]:
            cut = cut.rsplit("\n", 1)[0]
        if cut.count("```") % 2:
            cut += "\n```"
        return replace(self, text=cut + note, files=(*self.files, full_text(self.text + footer)))

    def after(self, note: str) -> "Message":
        """With a paragraph put first, in the full text too."""
        if not note:
            return self
        files = [full_text(f"{note}\n\n{f.markdown}") if f.markdown else f for f in self.files]
        at_length = self.at_length and f"{note}\n\n{self.at_length}"
        return replace(self, text=f"{note}\n\n{self.text}", files=tuple(files), at_length=at_length)

    @property
    def marks(self) -> tuple[str, str]:
        """As it is posted, and once a button such as Ready has amended it."""
        actions, files = [one.action for one in self.buttons], len(self.files)
        return mark_of(self.text, files, actions), mark_of(self.text, files, None)

    @property
    def in_full(self) -> str:
        """As plain text, with whatever `fitted` cut."""
        if self.cards:
            return self.without_cards().in_full
        whole = [file.data.decode() for file in self.files if file.name == FULL_TEXT]
        return whole[0] if whole and not self.at_length else plain(self.at_length or self.text)


@dataclass(frozen=True)
class DirectMessage:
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

    address: str
    since: datetime
    """Pass on every message sent after this, oldest first. Those already handled are skipped."""


@dataclass(frozen=True)
class Choice:
    """An autocomplete suggestion."""

    label: str
    value: str


def mark_of(text: str, files: int, actions: list[str] | None) -> str:
    """By this a message is known again once posted. It gives away no name or secret.

    Without `actions`, it leaves out all that an amendment changes.
    """
    text = amended(text, "") if actions is None else text
    return sha256(ascii((text.strip(), files, actions)).encode()).hexdigest()[:32]


def amended(text: str, amendment: str) -> str:
    """With this as its last line, in place of any earlier amendment."""
    rest, _, last = text.rpartition("\n")
    return f"{rest if last.startswith(TICK) else text}\n{amendment}".strip()


def full_text(markdown: str) -> File:
    return File(FULL_TEXT, plain(markdown).encode(), markdown=markdown)


def choices(offered: Iterable[Choice], typed: str) -> list[Choice]:
    """The first 25 that hold every typed word."""
    words = typed.casefold().split()
    fitting = (c for c in offered if all(w in f"{c.label} {c.value}".casefold() for w in words))
    return list(islice(fitting, 25))


def when(moment: datetime) -> str:
    """A time that each reader sees in their own zone."""
    seconds = int(moment.timestamp())
    return f"<t:{seconds}:F> (<t:{seconds}:R>)"


def literal(text: str) -> str:
    """Someone's own words, made safe to put in a message."""
    return "\n".join(map(markup.literal, text.splitlines()))


def named(text: str, name_of: Callable[[int], str]) -> str:
    """With a name in place of each mark that stands for a player."""
    return _PERSON.sub(lambda mark: literal(name_of(int(mark[1]))), text)


def plain(text: str, zone: tzinfo = UTC) -> str:
    """A message's text for a door without Markdown or time marks."""

    def spell(mark: re.Match[str]) -> str:
        return f"{datetime.fromtimestamp(int(mark[1]), zone):%a %d %b %Y %H:%M %Z}"

    spelt = _TIME.sub(spell, text)
    return re.sub(r"\\([^\w\s]|_)|\*\*|^```\w*\n?|^-# ", lambda m: m[1] or "", spelt, flags=re.M)
