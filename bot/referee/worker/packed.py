"""Setups and turns as they are stored, which is also how they pass between processes."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.json import decode

from bot.referee.worker.stored_views import SHARED, parts_of
from game.core.match import Match, Setup, TurnInputs, TurnResult
from game.core.turns.state import State
from game.core.view import Outcome, View
from storage.packing import pack, unpack

RULES_KEPT = 64


@lru_cache(maxsize=16)
def _tables(blob: bytes) -> Any:
    """Games with the same tables share one copy, which nothing may change."""
    return json.loads(unpack(blob))


@lru_cache(maxsize=RULES_KEPT)
def _rules(choices: str, scenario: bytes, tables: bytes) -> Match:
    """The parts of a match that take long to make, and depend on no more than this."""
    shared = {"scenario": json.loads(unpack(scenario)), "tables": _tables(tables)}
    return Match(Setup.model_validate(shared | json.loads(choices) | {"seed": ""}))


def rules_from(own: bytes, scenario: bytes, tables: bytes) -> Match:
    """Without the game's seed and draws, which neither its reader nor its staff knows."""
    fields = json.loads(unpack(own))
    choices = {
        one: fields[one] for one in ("options", "uploads", "tables_revision") if one in fields
    }
    return _rules(json.dumps(choices), scenario, tables)


@lru_cache(maxsize=32)
def match_from(own: bytes, scenario: bytes, tables: bytes) -> Match:
    rules = rules_from(own, scenario, tables)
    shared = {one: getattr(rules.setup, one) for one in SHARED}
    return rules.for_game(Setup.model_validate(json.loads(unpack(own)) | shared))


@lru_cache(maxsize=4)
def result_from(data: bytes, stored_format: int) -> TurnResult:
    return TurnResult.model_validate_json(unpack(data, stored_format))


def state_from(data: bytes, stored_format: int) -> State:
    return State.model_validate_json(bytes(parts_of(data, stored_format).state))


class _Ending(Struct):
    outcome: Outcome | None = None


class _ContactOutline(Struct):
    held: bool = True


class _OrderBookOutline(Struct):
    sleep_until: Any = None


class _ViewOutline(Struct):
    desk: _OrderBookOutline
    contacts: list[_ContactOutline] = []


class Outline(Struct):
    """The little of a turn's result that the clock needs, which is much quicker to read."""

    state: _Ending
    views: dict[str, _ViewOutline]
    public: View

    def is_asleep(self, viewpoint: str | None) -> bool:
        return viewpoint in self.views and self.views[viewpoint].desk.sleep_until is not None

    def in_contact(self, viewpoint: str) -> bool:
        return any(contact.held for contact in self.views[viewpoint].contacts)


@lru_cache(maxsize=32)
def outline_from(data: bytes, stored_format: int) -> Outline:
    return decode(unpack(data, stored_format), type=Outline, dec_hook=_as_model)


def _as_model(model: Any, fields: object) -> Any:
    return model.model_validate(fields)


@dataclass(frozen=True)
class PackedTurn:
    number: int
    fought_out: bool
    """The rules have ended the game, and not somebody's word."""
    state_hash: str
    inputs: bytes = field(repr=False)
    result: bytes = field(repr=False)

    @classmethod
    def of(cls, inputs: TurnInputs, result: TurnResult) -> "PackedTurn":
        state = result.state
        packed = pack(inputs.model_dump_json()), pack(result.model_dump_json())
        return cls(state.turn, state.over and inputs.declared is None, state.digest(), *packed)
