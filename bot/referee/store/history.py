"""A game's stored rules, turns and inputs, as the objects of `game.core`."""

import json
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter
from sqlmodel import Session

from bot.referee.model.errors import Refusal
from bot.referee.model.messages import literal
from bot.referee.worker.packed import Outline, PackedTurn, match_from, outline_from, result_from
from bot.referee.worker.stored_views import SHARED, view_from
from game.core import registry
from game.core.campaign.claims import sealed
from game.core.common.level import Level
from game.core.match import Match, Setup, TurnInputs, TurnResult
from game.core.orders.model import Order
from game.core.turns.edits import Edit
from game.core.turns.state import Signal
from game.core.view import PUBLIC, TRUTH, View
from storage.campaigns import campaign_with
from storage.kinds import SubmissionKind
from storage.packing import FORMAT, is_sound, pack, unpack
from storage.tables import Game, Seat, Submission, Turn
from storage.turns import keep_blob, read_blob, submissions_for, turn_numbered, turns_from

ORDERS = TypeAdapter(list[Order])
EDIT: TypeAdapter[Edit] = TypeAdapter(Edit)


class DamagedTurn(Refusal):
    """A turn's stored result cannot be read, nor rebuilt."""


def pack_setup(session: Session, setup: Setup) -> bytes:
    """The scenario and tables are kept once, for all the games that use them."""
    fields = json.loads(setup.model_dump_json())
    for name in SHARED:
        fields[name] = keep_blob(session, json.dumps(fields[name]))
    return pack(json.dumps(fields))


def result_of(turn: Turn) -> TurnResult:
    return result_from(turn.result, turn.format)


def outline_of(turn: Turn) -> Outline:
    return outline_from(turn.result, turn.format)


def inputs_of(turn: Turn) -> TurnInputs:
    return TurnInputs.model_validate_json(unpack(turn.inputs, turn.format))


def orders_in(sent: Submission) -> list[Order]:
    return ORDERS.validate_json(unpack(sent.content, sent.format))


def _edit_in(sent: Submission) -> Edit:
    return EDIT.validate_json(unpack(sent.content, sent.format))


class History:
    def __init__(self, session: Session, game: Game) -> None:
        self._session = session
        self._game = game
        self._turns: dict[int, Turn] = {}

    @cached_property
    def _own(self) -> dict[str, Any]:
        """The setup, with digests in place of the scenario and tables."""
        fields: dict[str, Any] = json.loads(unpack(self._game.setup))
        return fields

    @cached_property
    def packed_setup(self) -> tuple[bytes, bytes, bytes]:
        """What `match_from` takes, in any process."""
        scenario, tables = (read_blob(self._session, self._own[name]) for name in SHARED)
        return self._game.setup, scenario, tables

    @property
    def match(self) -> Match:
        return match_from(*self.packed_setup)

    @property
    def header(self) -> dict[str, Any]:
        """The scenario as stored, which can be read even if its rules can no longer be built."""
        fields: dict[str, Any] = json.loads(unpack(self.packed_setup[1]))
        return fields

    @property
    def seed(self) -> str:
        return str(self._own["seed"])

    @property
    def options(self) -> dict[str, bool]:
        return dict(self._own["options"])

    @property
    def level(self) -> Level:
        return Level(self._own.get("level", Level.CAPTAIN))

    @property
    def uploads(self) -> list[str]:
        return list(self._own.get("uploads", ()))

    def remember(self, turn: Turn) -> None:
        """One that has been fetched already."""
        self._turns[turn.number] = turn

    def turn(self, number: int) -> Turn:
        return self.sound(self._stored(number))

    def turns(self, first: int = 0) -> list[Turn]:
        return [self.sound(turn) for turn in turns_from(self._session, self._game.id, first)]

    def sound(self, turn: Turn) -> Turn:
        """With a damaged result rebuilt from its inputs. A transaction that writes keeps that."""
        if is_sound(turn.result):
            return turn
        start = turn
        while start.number and not is_sound((before := self._stored(start.number - 1)).result):
            start = before
        for number in range(start.number, turn.number):
            self._rebuild(self._stored(number))
        self._rebuild(turn)
        return turn

    def _stored(self, number: int) -> Turn:
        turn = self._turns.get(number)
        if turn is None or turn.undone:
            turn = turn_numbered(self._session, self._game.id, number)
            assert turn is not None
            self._turns[number] = turn
        return turn

    def _rebuild(self, turn: Turn) -> None:
        why = "its orders are damaged too"
        if is_sound(turn.inputs):
            inputs, match = inputs_of(turn), self.match
            result = (
                match.resolve(result_of(self._stored(turn.number - 1)).state, inputs)
                if turn.number
                else match.start(inputs.captains)
            )
            columns = self._columns(PackedTurn.of(inputs, result))
            if columns["state_hash"] == turn.state_hash:
                turn.result, turn.format = columns["result"], columns["format"]
                return
            why = "the installed rules give another result"
        remedy = (
            f"Roll back to turn {turn.number} to play it again, or the" if turn.number else "The"
        )
        raise DamagedTurn(
            f"The record of turn {turn.number} of {literal(self._game.name)} is damaged, and I "
            f"cannot rebuild it, as {why}. {remedy} host can restore a backup."
        )

    @property
    def latest(self) -> Turn:
        """The last turn that the players have been given."""
        return self.turn(self._game.turn - 1)

    def released(self, number: int | None) -> Turn:
        """A turn that someone has asked for by its number, or else the latest."""
        last = self._game.turn - 1
        if number is not None and not 0 <= number <= last:
            raise Refusal(f"The reports of this game run from turn 0 to turn {last}.")
        return self.turn(last if number is None else number)

    def has_view(self, viewpoint: str | None, turn: Turn | None = None) -> bool:
        """Under radio discipline a captain has none until he is given a unit."""
        return viewpoint in (TRUTH, PUBLIC, *outline_of(self.sound(turn or self.latest)).views)

    def view(self, viewpoint: str | None, turn: Turn | None = None) -> View:
        turn = self.sound(turn) if turn else self.latest
        return view_from(turn.result, turn.format, viewpoint)

    def submissions(self, kind: SubmissionKind, viewpoint: str | None = None) -> list[Submission]:
        sent = submissions_for(self._session, self._game.id, self._game.turn)
        return [one for one in sent if one.kind == kind and viewpoint in (None, one.viewpoint)]

    def pending(self, viewpoint: str | None) -> list[Order]:
        """The orders saved for the coming turn."""
        saved = self.submissions(SubmissionKind.ORDERS, viewpoint or PUBLIC)
        return [order for sent in saved for order in orders_in(sent)]

    def edits(self, kind: SubmissionKind) -> list[Edit]:
        return [_edit_in(sent) for sent in self.submissions(kind)]

    def inputs(self, viewpoints: list[str], captains: dict[str, str] | None) -> TurnInputs:
        """All that has been saved for the coming turn."""
        orders: dict[str, list[Order]] = {viewpoint: [] for viewpoint in viewpoints}
        signals: dict[str, list[Signal]] = {}
        edits: dict[SubmissionKind, list[Edit]] = {
            SubmissionKind.EDIT: [],
            SubmissionKind.AFTERWARDS: [],
        }
        for sent in submissions_for(self._session, self._game.id, self._game.turn):
            if sent.kind == SubmissionKind.ORDERS and sent.viewpoint in orders:
                orders[sent.viewpoint] += orders_in(sent)
            elif sent.kind == SubmissionKind.SIGNAL:
                signal = Signal.model_validate_json(unpack(sent.content, sent.format))
                signals.setdefault(sent.viewpoint, []).append(signal)
            elif sent.kind in edits:
                edits[sent.kind].append(_edit_in(sent))
        return TurnInputs(
            orders={viewpoint: given for viewpoint, given in orders.items() if given},
            captains=captains,
            signals=signals,
            edits=edits[SubmissionKind.EDIT],
            afterwards=edits[SubmissionKind.AFTERWARDS],
        )

    def submit(self, seat: Seat, kind: SubmissionKind, content: str, now: datetime) -> Submission:
        sent = Submission(
            game_id=self._game.id,
            turn=self._game.turn,
            seat_id=seat.id,
            viewpoint=seat.viewpoint or PUBLIC,
            kind=kind,
            format=FORMAT,
            content=pack(content),
            sent_at=now,
        )
        self._session.add(sent)
        return sent

    def keep(self, inputs: TurnInputs, result: TurnResult, now: datetime) -> Turn:
        return self.keep_packed(PackedTurn.of(inputs, result), now)

    def keep_packed(self, packed: PackedTurn, now: datetime, *, released: bool = False) -> Turn:
        """Store a turn. The unique key refuses one that has been stored already."""
        turn = Turn(
            game_id=self._game.id,
            revision=self._game.revision,
            number=packed.number,
            resolved_at=now,
            released_at=now if released else None,
            **self._columns(packed),
        )
        self._session.add(turn)
        self._session.flush()
        self.remember(turn)
        return turn

    def redeploy(self, captains: dict[str, str]) -> None:
        """Make turn 0 again with units under other captains. No other side's view changes."""
        packed = PackedTurn.of(TurnInputs(captains=captains), self.match.start(captains))
        self.turn(0).sqlmodel_update(self._columns(packed))

    def _columns(self, packed: PackedTurn) -> dict[str, Any]:
        # Sealed as it is stored, so that no later reader of a side's view can give the result away.
        if packed.fought_out and campaign_with(self._session, self._game.id):
            inputs = TurnInputs.model_validate_json(unpack(packed.inputs))
            packed = PackedTurn.of(inputs, sealed(result_from(packed.result, FORMAT)))
        return {
            "format": FORMAT,
            "rules_version": registry.ruleset(self._game.scenario.partition("/")[0]).version,
            "state_hash": packed.state_hash,
            "inputs": packed.inputs,
            "result": packed.result,
        }

    def undo_from(self, number: int) -> None:
        """Start a revision without this turn and those after it. Nothing is deleted."""
        for turn in turns_from(self._session, self._game.id, number):
            turn.undone = True
        self._game.revision += 1
        self._game.held = False
