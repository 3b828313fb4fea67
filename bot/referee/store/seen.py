"""What a side has seen, for the host's keyboard. It loads no ruleset and no table's class."""

import json
from dataclasses import dataclass, field

from bot.referee.model.callers import LOCAL, key_of
from bot.referee.model.messages import named, plain
from bot.referee.worker.stored_views import SHARED, view_from
from game.core.knowledge.shapes import Shape
from game.core.view import TRUTH, View
from storage.packing import is_sound, unpack
from storage.reports import Reports, read_file


@dataclass(frozen=True)
class Seen:
    view: View
    setup: tuple[bytes, bytes, bytes] = field(repr=False)
    signals: list[str]
    """Those of this turn and the next. A local player has no inbox to get them in."""

    @property
    def tracks(self) -> list[Shape]:
        """They take the ruleset to work out, and only a plot needs them."""
        from bot.referee.worker.drawing import tracks_in

        return tracks_in(self.setup, self.view)


def seen_by(reports: Reports, game_id: int, viewpoint: str, turn: int) -> Seen:
    view = view_from(*reports.result(game_id, turn), viewpoint)
    setup = reports.setup(game_id)
    digests = json.loads(unpack(setup))
    scenario, tables = (reports.blob(digests[name]) for name in SHARED)
    signals = reports.signals(game_id, turn, viewpoint)
    texts = [plain(named(unpack(signal), reports.name)) for signal in signals]
    return Seen(view, (setup, scenario, tables), texts)


def look_directly(url: str, name: str, side: str, turn: int | None = None) -> Seen | None:
    """None if `Local.look` has anything to refuse, guess, announce, migrate or rebuild."""

    def look(reports: Reports) -> Seen | None:
        game = reports.game(key_of(name))
        if game is None or game.door != LOCAL or side not in ("truth", *reports.sides(game.id)):
            return None
        number = game.turn - 1 if turn is None else turn
        if not (0 <= number < game.turn and is_sound(reports.result(game.id, number)[0])):
            return None
        return seen_by(reports, game.id, TRUTH if side == "truth" else side, number)

    return read_file(url, look)
