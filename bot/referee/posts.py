"""Putting messages in the outbox and lines in the log, in the transaction that causes them."""

import re
import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import BaseModel, ConfigDict
from sqlmodel import Session

from bot.referee.messages import Button, File, Message, literal
from bot.referee.people import LOCAL, Person
from bot.referee.table import PLAYING, Table
from game.core.chart import Shape
from storage.packing import pack, unpack
from storage.tables import Entry, Player, Post, Seat, Turn

# Private-use characters, which `literal` removes, so that nobody can type a mark.
_PERSON = re.compile(r"\ue000(\d+)\ue001")


class Draft(BaseModel):
    """A post's content. Whatever is made from a view is added when it is sent."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    text: str = ""
    buttons: Sequence[Button] = ()
    files: Sequence[File] = ()
    mentions: Sequence[int] = ()
    tracks: Sequence[Shape] = ()
    """For a receipt: the ordered tracks, to draw on the plot."""
    small: bool = False
    leaving: Sequence[Person] = ()
    """For a room: whom to put out, even if they have been forgotten by then."""
    tried_as: Sequence[str] = ()
    """The mark of each message that an attempt to send this has made of it."""

    @classmethod
    def of(cls, message: Message) -> "Draft":
        return cls(text=message.text, buttons=message.buttons, files=message.files)

    @classmethod
    def stored_in(cls, post: Post) -> "Draft":
        return cls.model_validate_json(unpack(post.content))


def who(person: Seat | int) -> str:
    """Stands for a person's name, which is stored once so that it can be forgotten."""
    return f"\ue000{person.player_id if isinstance(person, Seat) else person}\ue001"


def with_names(session: Session, text: str) -> str:
    return _PERSON.sub(lambda mark: literal(session.get_one(Player, int(mark[1])).name), text)


def said(table: Table, text: str, *buttons: Button) -> Message:
    """An answer to the caller."""
    return Message(with_names(table.session, text), buttons=buttons).fitted()


def _queue(session: Session, now: datetime, door: str, queue: str, kind: str, draft: Draft) -> Post:
    post = Post(
        door=door,
        queue=queue,
        nonce=secrets.token_hex(12),
        kind=kind,
        content=pack(draft.model_dump_json()),
        not_before=now,
        created_at=now,
    )
    if door != LOCAL:
        session.add(post)
    return post


def to_player(
    session: Session, now: datetime, player: Player, draft: Draft, kind: str = "text"
) -> Post:
    post = _queue(session, now, player.door, f"player {player.id}", kind, draft)
    post.player_id = player.id
    return post


def to_seat(
    table: Table, seat: Seat, draft: Draft, kind: str = "text", turn: Turn | None = None
) -> Post:
    """It goes only if the seat is still theirs by then."""
    post = to_player(table.session, table.now, table.player(seat.player_id), draft, kind)
    post.game_id, post.seat_id, post.viewpoint = table.game.id, seat.id, seat.viewpoint
    post.turn_id = turn.id if turn else None
    return post


def to_place(table: Table, draft: Draft, kind: str = "text", turn: Turn | None = None) -> None:
    if table.place:
        post = _queue(
            table.session, table.now, table.game.door, f"game {table.game.id}", kind, draft
        )
        post.game_id, post.turn_id = table.game.id, turn.id if turn else None


def tell(table: Table, seats: Iterable[Seat | None], text: str, *buttons: Button) -> None:
    for seat in filter(None, seats):
        to_seat(table, seat, Draft(text=f"{table.name}: {text}", buttons=buttons))


def tell_player(table: Table, player_id: int, text: str) -> None:
    """For someone who may have no seat. It must hold no secret."""
    draft = Draft(text=f"{table.name}: {text}")
    to_player(table.session, table.now, table.player(player_id), draft).game_id = table.game.id


def log(
    table: Table,
    kind: str,
    text: str,
    audience: list[str] | None = None,
    seat: Seat | None = None,
) -> None:
    table.session.add(
        Entry(
            game_id=table.game.id,
            turn=table.game.turn,
            kind=kind,
            audience=audience,
            seat_id=seat.id if seat else None,
            text=pack(text),
            at=table.now,
        )
    )


def announce(
    table: Table, text: str, *, to_players: bool = False, mentions: Sequence[int] = ()
) -> None:
    """Say what everyone may know: in the log, in the game's place and to those who follow it.

    `to_players` is for what a player must not miss by not looking there.
    """
    log(table, "notice", text)
    to_place(table, Draft(text=f"{table.name}: {text}", mentions=mentions))
    for seat in table.seats:
        following = seat.role == "spectator" and seat.viewpoint is None
        concerned = to_players and (seat.role in PLAYING or seat.role == "umpire")
        if (following or concerned) and seat is not table.own_seat:
            tell(table, [seat], text)
