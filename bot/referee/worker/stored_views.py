"""Reading one view of a stored turn, which takes none of the code that runs a game."""

from functools import lru_cache

from msgspec import Raw, Struct
from msgspec.json import decode

from bot.referee.model.errors import Refusal
from game.core.view import PUBLIC, TRUTH, View
from storage.packing import unpack

SHARED = ("scenario", "tables")
"""The parts of a setup that are kept once, for all the games that use them."""


class Parts(Struct):
    """A result cut up, and not yet read. Pydantic would parse the whole to read any part."""

    state: Raw
    views: dict[str, Raw]
    truth: Raw
    public: Raw


def parts_of(data: bytes, stored_format: int) -> Parts:
    return decode(unpack(data, stored_format), type=Parts)


def read_view(data: bytes, stored_format: int, viewpoint: str | None) -> View:
    parts = parts_of(data, stored_format)
    views = {TRUTH: parts.truth, PUBLIC: parts.public, **parts.views}
    viewpoint = PUBLIC if viewpoint is None else viewpoint
    if viewpoint not in views:
        raise Refusal("You had no units at that turn. Your commander gives them: `/team assign`.")
    return View.model_validate_json(bytes(views[viewpoint]))


view_from = lru_cache(maxsize=16)(read_view)
"""For a player's commands, which come back to one view. A report is drawn once."""
