"""A game's stored rules, turns and inputs, as the objects of `game.core`."""

import json
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlmodel import Session

from bot.referee.errors import Refusal
from game.core import registry
from game.core.campaign.claims import sealed
from game.core.match import Match, Setup, TurnInputs, TurnResult
from game.core.orders.model import Order
from game.core.state import Signal
from game.core.umpire import Edit
from game.core.view import PUBLIC, TRUTH, View
from storage import queries
from storage.campaigns import campaign_with
from storage.packing import FORMAT, pack, unpack
from storage.tables import Blob, Game, Seat, Submission, Turn

ORDERS = TypeAdapter(list[Order])
EDIT: TypeAdapter[Edit] = TypeAdapter(Edit)
_SHARED = ("scenario", "tables")


def pack_setup(session: Session, setup: Setup) -> bytes:
    """The scenario and tables are kept once, for all the games that use them."""
    fields = json.loads(setup.model_dump_json())
    for name in _SHARED:
        fields[name] = queries.keep_blob(session, json.dumps(fields[name]))
    return pack(json.dumps(fields))


@lru_cache(maxsize=64)
def _parsed(blob: bytes) -> Any:
    """Games with the same tables share one copy, which nothing may change."""
    return json.loads(unpack(blob))


@lru_cache(maxsize=32)
def match_from(own: bytes, *shared: bytes) -> Match:
    fields = json.loads(unpack(own)) | dict(zip(_SHARED, map(_parsed, shared), strict=True))
    return Match(Setup.model_validate(fields))


@lru_cache(maxsize=32)
def result_from(data: bytes, stored_format: int) -> TurnResult:
    return TurnResult.model_validate_json(unpack(data, stored_format))


def result_of(turn: Turn) -> TurnResult:
    return result_from(turn.result, turn.format)


def inputs_of(turn: Turn) -> TurnInputs:
    return TurnInputs.model_validate_json(unpack(turn.inputs, turn.format))


def orders_in(sent: Submission) -> list[Order]:
    return ORDERS.validate_json(unpack(sent.content, sent.format))


class Record:
    def __init__(self, session: Session, game: Game) -> None:
        self._session = session
        self._game = game

    @cached_property
    def _own(self) -> dict[str, Any]:
        """The setup, with digests in place of the scenario and tables."""
        fields: dict[str, Any] = json.loads(unpack(self._game.setup))
        return fields

    @cached_property
    def packed_setup(self) -> tuple[bytes, ...]:
        """What `match_from` takes, in any process."""
        shared = (self._session.get_one(Blob, self._own[name]).data for name in _SHARED)
        return self._game.setup, *shared

    @property
    def match(self) -> Match:
        return match_from(*self.packed_setup)

    @property
    def seed(self) -> str:
        return str(self._own["seed"])

    @property
    def options(self) -> dict[str, bool]:
        return dict(self._own["options"])

    @property
    def uploads(self) -> list[str]:
        return list(self._own.get("uploads", ()))

    def turn(self, number: int) -> Turn:
        turn = queries.turn_numbered(self._session, self._game.id, number)
        assert turn is not None
        return turn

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
        return viewpoint in (TRUTH, PUBLIC, *result_of(turn or self.latest).views)

    def view(self, viewpoint: str | None, turn: Turn | None = None) -> View:
        result = result_of(turn or self.latest)
        if viewpoint == TRUTH:
            return result.truth
        if viewpoint in (None, PUBLIC):
            return result.public
        if viewpoint not in result.views:
            raise Refusal(
                "You had no units at that turn. Your commander gives them: `/team assign`."
            )
        return result.views[viewpoint]

    def submissions(self, kind: str, viewpoint: str | None = None) -> list[Submission]:
        sent = queries.submissions(self._session, self._game.id, self._game.turn)
        return [one for one in sent if one.kind == kind and viewpoint in (None, one.viewpoint)]

    def pending(self, viewpoint: str | None) -> list[Order]:
        """The orders saved for the coming turn."""
        saved = self.submissions("orders", viewpoint or PUBLIC)
        return [order for sent in saved for order in orders_in(sent)]

    def signals(self) -> dict[str, list[Signal]]:
        signals: dict[str, list[Signal]] = {}
        for sent in self.submissions("signal"):
            signal = Signal.model_validate_json(unpack(sent.content, sent.format))
            signals.setdefault(sent.viewpoint, []).append(signal)
        return signals

    def edits(self, kind: str) -> list[Edit]:
        return [EDIT.validate_json(unpack(s.content, s.format)) for s in self.submissions(kind)]

    def submit(self, seat: Seat, kind: str, content: str, now: datetime) -> Submission:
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
        self._game.version += 1
        return sent

    def keep(self, inputs: TurnInputs, result: TurnResult, now: datetime) -> Turn:
        """Store a turn. The unique key refuses one that has been stored already."""
        turn = Turn(
            game_id=self._game.id,
            revision=self._game.revision,
            number=result.state.turn,
            resolved_at=now,
            **self._columns(inputs, result),
        )
        self._session.add(turn)
        self._session.flush()
        return turn

    def redeploy(self, captains: dict[str, str]) -> None:
        """Make turn 0 again with units under other captains. No other side's view changes."""
        columns = self._columns(TurnInputs(captains=captains), self.match.start(captains))
        self.turn(0).sqlmodel_update(columns)

    def _columns(self, inputs: TurnInputs, result: TurnResult) -> dict[str, Any]:
        # Sealed as it is stored, so that no later reader of a side's view can give the result away.
        ended = result.state.over and inputs.declared is None
        if ended and campaign_with(self._session, self._game.id):
            result = sealed(result)
        return {
            "format": FORMAT,
            "rules_version": registry.ruleset(self._game.scenario.partition("/")[0]).version,
            "state_hash": result.state.digest(),
            "inputs": pack(inputs.model_dump_json()),
            "result": pack(result.model_dump_json()),
        }

    def undo_from(self, number: int) -> None:
        """Start a revision without this turn and those after it. Nothing is deleted."""
        for turn in queries.turns_from(self._session, self._game.id, number):
            turn.undone = True
        self._game.revision += 1
        self._game.version += 1
        self._game.held = False
