"""Deadlines, extensions, pauses and being away."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import timedelta

from sqlmodel import Session

from bot.referee.consent import let_lapse, once_agreed, propose
from bot.referee.errors import Refusal
from bot.referee.finding import find_game
from bot.referee.messages import Message, when
from bot.referee.office import UseCases, enrol
from bot.referee.people import Caller
from bot.referee.posts import announce, said, who
from bot.referee.schedule import (
    LONGEST,
    SHORTEST_WINDOW,
    read_day,
    read_duration,
    read_schedule,
    spell_duration,
)
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import (
    deadline_line,
    fresh_window,
    keep_time_or_give_more,
    set_deadline,
)
from storage import queries

LONGEST_EXTENSION = timedelta(days=7)
LONGEST_AWAY = timedelta(days=31)
RESUME_WAIT = timedelta(days=7)
MAX_REMINDERS = 5


class Deadlines(UseCases):
    def schedule(self, caller: Caller, deadline: str) -> Message:
        """Organiser: `24h`, `19:00 Europe/London mon thu` or `none`."""
        schedule = read_schedule(deadline)
        with self.office.writing(caller) as table:
            table.as_organiser()
            table.must_be_live()
            own, length = table.own_seat, schedule.interval or LONGEST
            others = [side for side in table.manned if own and own.side not in (None, side.key)]
            hurried = length < min(SHORTEST_WINDOW, table.schedule.interval or LONGEST)
            if hurried and others and table.is_under_way:
                # An organiser who plays could otherwise run off the game while the enemy sleeps.
                what = f"for only {schedule.describe()}"
                return propose(table, "schedule", what, others, public=True, deadline=str(schedule))
            _reschedule(table, str(schedule))
            return said(table, f"{table.name} now has {schedule.describe()}.")

    def extend(self, caller: Caller, by: str = "24h") -> Message:
        """Spend one of the side's extensions."""
        with self.office.writing(caller) as table:
            return extend(table, by)

    def pause(self, caller: Caller) -> Message:
        """Organiser or umpire: stop the clock."""
        with self.office.writing(caller) as table:
            table.as_organiser()
            table.must_be_under_way()
            if table.game.paused:
                raise Refusal(f"{table.name} is paused already. `/game resume` restarts it.")
            pause(table, f"paused by {who(table.caller_id)}")
            return said(table, f"{table.name} is paused. `/game resume` restarts the clock.")

    def resume(self, caller: Caller) -> Message:
        """Restart the clock. A commander can ask too, in case the organiser has gone."""
        with self.office.writing(caller) as table:
            own = None if table.caller_keeps_house else table.as_commander().side
            table.must_be_under_way()
            if not table.game.paused:
                raise Refusal(f"{table.name} is not paused.")
            if own is None:
                _resume(table)
                return said(table, f"Play resumes. {deadline_line(table)}")
            others = [side for side in table.manned if side.key != own]
            return propose(table, "resume", "to resume play", others, public=True, wait=RESUME_WAIT)

    def remind(self, caller: Caller, before: str) -> Message:
        """The caller's reminders, such as `12h, 1h` or `off`."""
        off = before.strip().lower() in ("off", "none", "no", "never")
        parts = [] if off else re.split(r"[;,](?!(?<=\d,)\d)|\band\b", before)
        lengths = {max(read_duration(part), timedelta(minutes=1)) for part in parts}
        if len(lengths) > MAX_REMINDERS:
            raise Refusal(f"You can have at most {MAX_REMINDERS} reminders.")
        with self.office.transaction() as session:
            player = enrol(session, caller.person)
            minutes = sorted((round(each.total_seconds() / 60) for each in lengths), reverse=True)
            player.reminders_minutes = minutes
            for seat in queries.seats_of(session, player.id):
                with self.office.sitting(session, seat.game_id) as table:
                    seat.reminded_at = table.now
        if off:
            return Message("You will get no reminders.")
        spelt = " and ".join(spell_duration(timedelta(minutes=each)) for each in minutes)
        return Message(f"If you have sent nothing, I will remind you {spelt} before a deadline.")

    def away(self, caller: Caller, until: str, start: str | None = None) -> Message:
        """Away dates, such as `2027-01-05` or `5d`, in the game named or else in all."""
        now = self.office.clock()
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
        with self.office.transaction() as session:
            for sitting in self._each_game(session, caller):
                with sitting as table:
                    seat = table.as_player()
                    seat.away_from, seat.away_until = leaving, returning
                    table.game.version += 1
                    announce(
                        table, f"{who(seat)} is away from {when(leaving)} until {when(returning)}."
                    )
                    lines.append(f"- {table.name}: {_cover(table)}")
        return Message("\n".join([*lines, "`/back` ends it early."])).fitted()

    def back(self, caller: Caller) -> Message:
        """End the caller's away dates, and take their side back from the computer."""
        with self.office.transaction() as session:
            for sitting in self._each_game(session, caller):
                with sitting as table:
                    _come_back(table)
        return Message("Welcome back. `/report` shows where things stand.")

    def _each_game(
        self, session: Session, caller: Caller
    ) -> Iterator[AbstractContextManager[Table]]:
        """The game that the caller named, or else all that they play in."""
        player = enrol(session, caller.person)
        if caller.game:
            games = [find_game(session, caller, player, "own")]
        else:
            played = {s.game_id for s in queries.seats_of(session, player.id) if s.role in PLAYING}
            games = [game for game in queries.games_of(session, player.id) if game.id in played]
        if not (games := [game for game in games if game.phase != "over"]):
            raise Refusal("You are not playing in any game that is still going.")
        return (self.office.sitting(session, game.id, player) for game in games)


@once_agreed("schedule")
def _reschedule(table: Table, deadline: str) -> None:
    game = table.game
    game.schedule = deadline
    text = f"The schedule has changed: {table.schedule.describe()}."
    if table.is_under_way and not game.held:
        keep_time_or_give_more(table)
        text += f" {deadline_line(table)}"
    announce(table, text, to_players=True)


def extend(table: Table, by: str) -> Message:
    game = table.game
    side = table.side(table.as_commander().side)
    table.must_await_players()
    length = read_duration(by)
    if length > LONGEST_EXTENSION:
        raise Refusal(f"An extension is at most {LONGEST_EXTENSION.days} days. Try `/away`.")
    if game.deadline is None or game.paused:
        raise Refusal(f"There is no deadline to put back. {deadline_line(table)}")
    if side.extensions_used >= game.extensions:
        raise Refusal(
            f"Your side has no extensions left: this game allows {game.extensions}. "
            "The organiser can pause it."
        )
    side.extensions_used += 1
    set_deadline(table, max(game.deadline, table.now) + length)
    table.as_player().ready = False
    text = (
        f"{table.side_name(side.key)} has extended the deadline by {spell_duration(length)} "
        f"({game.extensions - side.extensions_used} left). {deadline_line(table)}"
    )
    announce(table, text, to_players=True)
    return said(table, text)


def pause(table: Table, why: str) -> None:
    game = table.game
    game.paused, game.forced = why, False
    game.version += 1
    announce(table, f"{deadline_line(table)} Orders are kept, and still taken.", to_players=True)


@once_agreed("resume")
def _resume(table: Table) -> None:
    if not table.game.paused:
        raise Refusal("The game is not paused.")
    let_lapse(table, "resume")
    table.game.paused = None
    keep_time_or_give_more(table)
    announce(table, f"Play resumes. {deadline_line(table)}", to_players=True)


def _cover(table: Table) -> str:
    if len(table.crew(table.as_player().side)) > 1:
        return "the rest of your side takes over your units."
    if table.game.absence == "computer":
        return "the computer stands in for you."
    return "a deadline for which you have sent nothing waits for your return."


def _come_back(table: Table) -> None:
    seat, game = table.as_player(), table.game
    was_absent = not table.is_present(seat) or seat.away_until is not None
    seat.away_from = seat.away_until = None
    seat.missed = 0
    game.version += 1
    if game.waiting == "away":
        game.waiting = None
        fresh_window(table)
        announce(table, f"{who(seat)} is back. {deadline_line(table)}", to_players=True)
    elif was_absent:
        announce(table, f"{who(seat)} is back.")
