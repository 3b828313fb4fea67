"""Putting messages in the outbox and lines in the log, in the transaction that causes them."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import BaseModel, ConfigDict
from sqlmodel import Session

from bot.referee.model.callers import LOCAL, Person, Place
from bot.referee.model.messages import Button, Card, File, Menu, Message, named
from bot.referee.store.open_game import PLAYING, OpenGame
from game.core.knowledge.shapes import Shape
from storage.kinds import EntryKind, OutboxKind, Role
from storage.packing import pack, unpack
from storage.tables import Entry, OutboxItem, Player, Seat, Turn

# Private-use characters, which `literal` removes, so that nobody can type a mark.


class Draft(BaseModel):
    """An item's content. Whatever is made from a view is added when it is sent."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    text: str = ""
    at_length: str = ""
    buttons: Sequence[Button] = ()
    menus: Sequence[Menu] = ()
    cards: Sequence[Card] = ()
    files: Sequence[File] = ()
    mentions: Sequence[int] = ()
    place: Place | None = None
    """Where it goes, if it belongs to no game and is for no one person."""
    tracks: Sequence[Shape] = ()
    """For a receipt: the ordered tracks, to draw on the plot."""
    small: bool = False
    discreet: bool = False
    """Only someone who is awake gets it, so nothing public may follow from how it fares."""
    plain: bool = False
    """For a report: only the text, which is all that a sleeper gets."""
    leaving: Sequence[Person] = ()
    """For a room: whom to put out, even if they have been forgotten by then."""
    reported: bool = False
    """For a room: the commander has been told what holds it up."""
    tried_as: Sequence[str] = ()
    """The mark of each message that an attempt to send this has made of it."""

    @classmethod
    def of(cls, message: Message) -> "Draft":
        return cls(
            text=message.text,
            at_length=message.at_length,
            buttons=message.buttons,
            menus=message.menus,
            cards=message.cards,
            files=message.files,
        )

    @classmethod
    def stored_in(cls, item: OutboxItem) -> "Draft":
        return cls.model_validate_json(unpack(item.content))


def who(person: Seat | int) -> str:
    """Stands for a person's name, which is stored once so that it can be forgotten."""
    return f"\ue000{person.player_id if isinstance(person, Seat) else person}\ue001"


def with_names(session: Session, text: str) -> str:
    return named(text, lambda player_id: session.get_one(Player, player_id).name)


def said(game: OpenGame, text: str, *buttons: Button) -> Message:
    """An answer to the caller."""
    return Message(with_names(game.session, text), buttons=buttons).fitted()


def _queue(
    session: Session, now: datetime, door: str, queue: str, kind: OutboxKind, draft: Draft
) -> OutboxItem:
    item = OutboxItem(
        door=door,
        queue=queue,
        nonce=secrets.token_hex(12),
        kind=kind,
        content=pack(draft.model_dump_json()),
        not_before=now,
        created_at=now,
    )
    if door != LOCAL:
        session.add(item)
    return item


def to_player(
    session: Session,
    now: datetime,
    player: Player,
    draft: Draft,
    kind: OutboxKind = OutboxKind.TEXT,
) -> OutboxItem:
    item = _queue(session, now, player.door, f"player {player.id}", kind, draft)
    item.player_id = player.id
    return item


def to_seat(
    game: OpenGame,
    seat: Seat,
    draft: Draft,
    kind: OutboxKind = OutboxKind.TEXT,
    turn: Turn | None = None,
) -> OutboxItem:
    """It goes only if the seat is still theirs by then."""
    item = to_player(game.session, game.now, game.player(seat.player_id), draft, kind)
    item.game_id, item.seat_id, item.viewpoint = game.row.id, seat.id, seat.viewpoint
    item.turn_id = turn.id if turn else None
    return item


def to_place(
    game: OpenGame, draft: Draft, kind: OutboxKind = OutboxKind.TEXT, turn: Turn | None = None
) -> None:
    if game.place:
        # A room goes by routes of its own, so neither it nor the notices wait for the other.
        queue = f"game {game.row.id}" + (f" room {draft.text}" if kind == OutboxKind.ROOM else "")
        item = _queue(game.session, game.now, game.row.door, queue, kind, draft)
        item.game_id, item.turn_id = game.row.id, turn.id if turn else None


def post(session: Session, now: datetime, place: Place, queue: str, draft: Draft) -> None:
    """In a place, but about no game."""
    _queue(
        session, now, place.door, queue, OutboxKind.TEXT, draft.model_copy(update={"place": place})
    )


def tell(game: OpenGame, seats: Iterable[Seat | None], text: str, *buttons: Button) -> None:
    for seat in filter(None, seats):
        to_seat(game, seat, Draft(text=f"{game.name}: {text}", buttons=buttons))


def tell_player(game: OpenGame, player_id: int, text: str) -> None:
    """For someone who may have no seat. It must hold no secret."""
    draft = Draft(text=f"{game.name}: {text}")
    to_player(game.session, game.now, game.player(player_id), draft).game_id = game.row.id


def log(
    game: OpenGame,
    kind: EntryKind,
    text: str,
    audience: list[str] | None = None,
    seat: Seat | None = None,
) -> None:
    game.session.add(
        Entry(
            game_id=game.row.id,
            turn=game.row.turn,
            kind=kind,
            audience=audience,
            seat_id=seat.id if seat else None,
            text=pack(text),
            at=game.now,
        )
    )


def announce(
    game: OpenGame,
    text: str,
    *,
    to_players: bool = False,
    mentions: Sequence[int] = (),
    routine: bool = False,
) -> None:
    """Say what everyone may know: in the log, in the game's place and to those who follow it.

    `to_players` is for what a player must not miss by not looking there. What is `routine` is not
    posted, because the status message says it.
    """
    log(game, EntryKind.NOTICE, text)
    if not routine:
        to_place(game, Draft(text=f"{game.name}: {text}", mentions=mentions))
    for seat in game.seats:
        following = seat.role == Role.SPECTATOR and seat.viewpoint is None
        concerned = to_players and (seat.role in PLAYING or seat.role == Role.UMPIRE)
        if (following or concerned) and seat is not game.own_seat:
            tell(game, [seat], text)
