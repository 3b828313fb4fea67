"""When a turn stops. Between people at the default pace, no secret has a say in it."""

from collections.abc import Collection
from enum import StrEnum, auto

from game.core.common.clock import say_duration
from game.core.common.pace import Pace
from game.core.common.text import listing
from game.core.common.timing import Tempo, Timing
from game.core.knowledge.events import EventKind
from game.core.turns.core_turn import CoreTurn
from game.core.view import side_of

QUIET_SHARE = 4
QUIET_TURNS = 8
"""A lone player with nothing to read is called after a quarter of the game, or so many turns."""
MOST_NAMED = 4


class Stop(StrEnum):
    """Why a turn ended."""

    SCHEDULE = auto()
    EVENT = auto()
    LONGEST = auto()
    FIXED = auto()
    RULES = auto()
    END = auto()
    DECOY = auto()
    """Found only in stored turns of format 1."""


class Pacer:
    def __init__(
        self,
        turn: CoreTurn,
        timing: Timing,
        length_s: int | None,
        computer: Collection[str],
        stand_ins: Collection[str],
    ) -> None:
        scenario, posts = turn.scenario, turn.state.posts
        seated = [one for one in turn.viewpoints if not scenario.sides[side_of(one)].neutral]
        # An absent player counts: they will come back, and read how long each turn was.
        people = [one for one in seated if one not in computer]
        self._turn, self._start_s = turn, turn.time_s
        self._alone = people[0] if len(people) == 1 else None
        self._tempo = timing.tempo([side_of(one) for one in people])
        self._longest_s = timing.at_most_s(self._tempo)
        self._planned: tuple[int, Stop] | None = None
        if length_s or timing.pace == Pace.FIXED:
            self._planned = length_s or scenario.fixed_turn_s, Stop.FIXED
        elif timing.pace == Pace.SCHEDULE and not self._alone:
            self._planned = timing.scheduled_s(turn.time_s, self._tempo), Stop.SCHEDULE
        self._deciders = [one for one in people if one not in stand_ins] or people or seated
        self._sleepers = [one for one in self._deciders if posts[one].desk.sleep_until]
        self._read = 0
        self._wanted = False

    @property
    def elapsed_s(self) -> int:
        return self._turn.time_s - self._start_s

    def stop(self) -> Stop | None:
        """Asked after each step. The reason is secret."""
        if self._turn.stopped:
            return Stop.RULES
        if self._planned:
            length_s, why = self._planned
            return why if self.elapsed_s >= length_s else None
        self._wanted = self._wanted or self._someone_must_decide()
        if self._wanted and self.elapsed_s >= self._turn.scenario.shortest_turn_s:
            return Stop.EVENT
        if self.elapsed_s < self._longest_s or self._is_lull():
            return None
        return None if self._alone and not self._calls(self._alone) else Stop.LONGEST

    def _is_lull(self) -> bool:
        turn = self._turn
        if turn.lull_after_s != turn.time_s - turn.step_s or self._tempo == Tempo.SHORT:
            return False
        return not any(c.held for one in self._deciders for c in turn.contacts(one))

    def _someone_must_decide(self) -> bool:
        posts, log = self._turn.state.posts, self._turn.log
        entries, self._read = log[self._read :], len(log)
        if any(posts[viewpoint].desk.sleep_until is None for viewpoint in self._sleepers):
            return True
        return any(
            entry.event.kind in posts[viewpoint].desk.wake
            for entry in entries
            for viewpoint in entry.audience
            if viewpoint in self._deciders and viewpoint not in self._sleepers
        )

    def _calls(self, player: str) -> bool:
        """Whether a lone player's report is worth reading yet. One with no news says why."""
        turn, known = self._turn, self._turn.state.posts[player]
        patience_s = min(turn.scenario.limit_s // QUIET_SHARE, QUIET_TURNS * self._longest_s)
        overdue = self.elapsed_s >= patience_s
        if player in self._sleepers:
            return overdue
        lessons = turn.scenario.lessons
        if known.unread or any(one.turn is None or one.turn > turn.state.turn for one in lessons):
            return True
        held = [c.label for c in known.tracks.contacts if c.held and not c.last.destroyed]
        quiet = f"Nothing new in {say_duration(self.elapsed_s)}."
        if held:
            tracks = listing(held) if len(held) <= MOST_NAMED else f"{len(held)} contacts"
            turn.tell(player, EventKind.NOTE, f"{quiet} You still hold {tracks}.")
        elif overdue or self._tempo == Tempo.SHORT:
            turn.tell(player, EventKind.NOTE, f"{quiet} Carry on, or look elsewhere?")
        return bool(known.unread)
