"""Deadlines, extensions, pauses and being away."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import timedelta

from sqlmodel import Session

from bot.referee.games.consent import allow_for_time_away, let_lapse, once_agreed, propose
from bot.referee.model.callers import Caller
from bot.referee.model.errors import Refusal
from bot.referee.model.messages import Message, when
from bot.referee.model.schedule import (
    LONGEST,
    SHORTEST_WINDOW,
    read_day,
    read_duration,
    read_schedule,
    spell_duration,
)
from bot.referee.store.backend import UseCases, enrol
from bot.referee.store.clock import (
    deadline_line,
    fresh_window,
    keep_time_or_give_more,
    set_deadline,
)
from bot.referee.store.enqueue import announce, said, who
from bot.referee.store.open_game import PLAYING, OpenGame
from bot.referee.store.search import Prefer, find_game
from bot.referee.store.text_commands import game_command, text_command
from storage.games import games_of, seats_of
from storage.kinds import Absence, Phase, ProposalKind, Waiting

LONGEST_EXTENSION = timedelta(days=7)
LONGEST_AWAY = timedelta(days=31)
RESUME_WAIT = timedelta(days=7)
MAX_REMINDERS = 5


class Deadlines(UseCases):
    @text_command(r"schedule (?P<deadline>.+)")
    def schedule(self, caller: Caller, deadline: str) -> Message:
        """Organiser: `24h`, `19:00 Europe/London mon thu` or `none`."""
        schedule = read_schedule(deadline)
        with self.backend.write_for(caller) as game:
            game.as_organiser()
            game.must_be_live()
            own, length = game.own_seat, schedule.interval or LONGEST
            others = [side for side in game.manned if own and own.side not in (None, side.key)]
            hurried = length < min(SHORTEST_WINDOW, game.schedule.interval or LONGEST)
            if hurried and others and game.is_under_way:
                # An organiser who plays could otherwise run off the game while the enemy sleeps.
                what = f"for only {schedule.describe()}"
                return propose(
                    game, ProposalKind.SCHEDULE, what, others, public=True, deadline=str(schedule)
                )
            _reschedule(game, str(schedule))
            return said(game, f"{game.name} now has {schedule.describe()}.")

    def extend(self, caller: Caller, by: str = "24h") -> Message:
        """Spend one of the side's extensions."""
        with self.backend.write_for(caller) as game:
            return extend(game, by)

    @text_command("pause")
    def pause(self, caller: Caller) -> Message:
        """Organiser or umpire: stop the clock."""
        with self.backend.write_for(caller) as game:
            game.as_organiser()
            game.must_be_under_way()
            if game.row.paused:
                raise Refusal(f"{game.name} is paused already. `/game resume` restarts it.")
            pause(game, f"paused by {who(game.caller_id)}")
            return said(game, f"{game.name} is paused. `/game resume` restarts the clock.")

    @text_command("resume")
    def resume(self, caller: Caller) -> Message:
        """Restart the clock. A commander can ask too, in case the organiser has gone."""
        with self.backend.write_for(caller) as game:
            own = None if game.caller_is_organiser else game.as_commander().side
            game.must_be_under_way()
            if not game.row.paused:
                raise Refusal(f"{game.name} is not paused.")
            if own is None:
                _resume(game)
                return said(game, f"Play resumes. {deadline_line(game)}")
            others = [side for side in game.manned if side.key != own]
            return propose(
                game, ProposalKind.RESUME, "to resume play", others, public=True, wait=RESUME_WAIT
            )

    @text_command(r"remind(?: me)? (?P<before>.+)")
    def remind(self, caller: Caller, before: str) -> Message:
        """The caller's reminders, such as `12h, 1h` or `off`."""
        off = before.strip().lower() in ("off", "none", "no", "never")
        parts = [] if off else re.split(r"[;,](?!(?<=\d,)\d)|\band\b", before)
        lengths = {max(read_duration(part), timedelta(minutes=1)) for part in parts}
        if len(lengths) > MAX_REMINDERS:
            raise Refusal(f"You can have at most {MAX_REMINDERS} reminders.")
        with self.backend.transaction() as session:
            player = enrol(session, caller.person)
            minutes = sorted((round(each.total_seconds() / 60) for each in lengths), reverse=True)
            player.reminders_minutes = minutes
            for seat in seats_of(session, player.id):
                with self.backend.lock_game(session, seat.game_id) as game:
                    seat.reminded_at = game.now
        if off:
            return Message("You will get no reminders.")
        spelt = " and ".join(spell_duration(timedelta(minutes=each)) for each in minutes)
        return Message(f"If you have sent nothing, I will remind you {spelt} before a deadline.")

    @text_command(r"away (?:from (?P<start>\S+) )?(?:until |for )?(?P<until>\d.*)")
    def away(self, caller: Caller, until: str, start: str | None = None) -> Message:
        """Away dates, such as `2027-01-05` or `5d`, in the game named or else in all."""
        now = self.backend.clock()
        leaving = max(now, read_day(start, now, end=False)) if start else now
        returning = read_day(until, leaving, end=True)
        if returning <= leaving:
            raise Refusal("The last day away must not be past, nor before the first.")
        if returning - leaving > LONGEST_AWAY:
            raise Refusal(
                f"You can be away for at most {LONGEST_AWAY.days} days. For longer, ask the "
                "organiser to pause the game or to find a substitute."
            )
        lines = [f"You are away from {when(leaving)} until {when(returning)}."]
        with self.backend.transaction() as session:
            for locked in self._each_game(session, caller):
                with locked as game:
                    seat = game.as_player()
                    seat.away_from, seat.away_until = leaving, returning
                    allow_for_time_away(game)
                    announce(
                        game, f"{who(seat)} is away from {when(leaving)} until {when(returning)}."
                    )
                    lines.append(f"- {game.name}: {_cover(game)}")
        return Message("\n".join([*lines, "`/back` ends it early."])).fitted()

    @text_command("back")
    def back(self, caller: Caller) -> Message:
        """End the caller's away dates, and take their side back from the computer."""
        with self.backend.transaction() as session:
            for locked in self._each_game(session, caller):
                with locked as game:
                    _come_back(game)
        return Message("Welcome back. `/report` shows where things stand.")

    def _each_game(
        self, session: Session, caller: Caller
    ) -> Iterator[AbstractContextManager[OpenGame]]:
        """The game that the caller named, or else all that they play in."""
        player = enrol(session, caller.person)
        if caller.game:
            games = [find_game(session, caller, player, Prefer.OWN)]
        else:
            played = {s.game_id for s in seats_of(session, player.id) if s.role in PLAYING}
            games = [game for game in games_of(session, player.id) if game.id in played]
        if not (games := [game for game in games if game.phase != Phase.OVER]):
            raise Refusal("You are not playing in any game that is still going.")
        return (self.backend.lock_game(session, game.id, player) for game in games)


@once_agreed(ProposalKind.SCHEDULE)
def _reschedule(game: OpenGame, deadline: str) -> None:
    row = game.row
    row.schedule = deadline
    text = f"The schedule has changed: {game.schedule.describe()}."
    if game.is_under_way and not row.held:
        keep_time_or_give_more(game)
        text += f" {deadline_line(game)}"
    announce(game, text, to_players=True)


@game_command(r"extend(?: (?:by )?(?P<by>\d.{0,30}))?")
def extend(game: OpenGame, by: str = "24h") -> Message:
    row = game.row
    side = game.side(game.as_commander().side)
    game.must_await_players()
    length = read_duration(by)
    if length > LONGEST_EXTENSION:
        raise Refusal(f"An extension is at most {LONGEST_EXTENSION.days} days. Try `/away`.")
    if row.deadline is None or row.paused:
        raise Refusal(f"There is no deadline to put back. {deadline_line(game)}")
    if side.extensions_used >= row.extensions:
        raise Refusal(
            f"Your side has no extensions left: this game allows {row.extensions}. "
            "The organiser can pause it."
        )
    side.extensions_used += 1
    set_deadline(game, max(row.deadline, game.now) + length)
    game.as_player().ready = False
    text = (
        f"{game.side_name(side.key)} has extended the deadline by {spell_duration(length)} "
        f"({row.extensions - side.extensions_used} left). {deadline_line(game)}"
    )
    announce(game, text, to_players=True)
    return said(game, text)


def pause(game: OpenGame, why: str) -> None:
    row = game.row
    row.paused, row.forced = why, False
    announce(game, f"{deadline_line(game)} Orders are kept, and still taken.", to_players=True)


@once_agreed(ProposalKind.RESUME)
def _resume(game: OpenGame) -> None:
    if not game.row.paused:
        raise Refusal("The game is not paused.")
    let_lapse(game, ProposalKind.RESUME)
    game.row.paused = None
    keep_time_or_give_more(game)
    announce(game, f"Play resumes. {deadline_line(game)}", to_players=True)


def _cover(game: OpenGame) -> str:
    if len(game.crew(game.as_player().side)) > 1:
        return "the rest of your side takes over your units."
    if game.row.absence == Absence.COMPUTER:
        return "the computer stands in for you."
    return "a deadline for which you have sent nothing waits for your return."


def _come_back(game: OpenGame) -> None:
    seat, row = game.as_player(), game.row
    was_away = seat.away_until is not None
    seat.away_from = seat.away_until = None
    seat.missed = 0
    if row.waiting == Waiting.AWAY:
        row.waiting = None
        fresh_window(game)
        announce(game, f"{who(seat)} is back. {deadline_line(game)}", to_players=True)
    elif was_away:
        announce(game, f"{who(seat)} is back.")
