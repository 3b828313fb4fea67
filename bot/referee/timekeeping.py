"""When a game's clock next has something to do: an early turn, a reminder or the deadline."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from bot.referee.messages import button, when
from bot.referee.posts import announce, tell
from bot.referee.table import Table
from storage import queries
from storage.tables import Seat, Side

DEFAULT_REMINDERS_MINUTES = [180]


def set_deadline(table: Table, deadline: datetime | None) -> None:
    table.game.deadline = deadline
    table.game.version += 1
    for seat in table.players:
        seat.reminded_at = table.now


def fresh_window(table: Table) -> None:
    set_deadline(table, table.schedule.next_deadline(table.now))


def keep_time_or_give_more(table: Table) -> None:
    """A whole window from now, unless the deadline already promised is later."""
    due = table.schedule.next_deadline(table.now)
    set_deadline(table, due and max(due, table.game.deadline or due))


def deadline_line(table: Table) -> str:
    game = table.game
    if game.paused:
        return f"The clock is stopped: {game.paused}."
    if game.held:
        return f"Turn {game.turn} has run and is with the umpire."
    if table.between_battles:
        if table.is_local:
            return "Allotments are open."
        due = f"are due {when(game.deadline)}" if game.deadline else "close when everyone is ready"
        return f"Allotments {due}."
    if table.is_local:
        return f"Orders are open for turn {game.turn}."
    if game.deadline is None:
        return f"Turn {game.turn} has no deadline: it runs when everyone is ready."
    return f"Orders for turn {game.turn} are due {when(game.deadline)}."


def owes_orders(table: Table, seat: Seat) -> bool:
    return not (seat.answered or seat.asleep or table.computer_plays(table.side(seat.side)))


def silent_sides(table: Table) -> list[Side]:
    """Those from which nobody has been heard this turn."""
    return [
        side
        for side in table.fighting
        if not table.computer_plays(side)
        and all(owes_orders(table, seat) for seat in table.crew(side.key))
    ]


def _all_ready(table: Table) -> bool:
    def is_ready(side: Side) -> bool:
        present = [s for s in table.crew(side.key) if s.asleep or table.is_present(s)]
        return bool(present) and all(seat.ready or seat.asleep for seat in present)

    # With only the computer at the table, turns wait for their deadlines.
    awaited = [side for side in table.fighting if not table.computer_plays(side)]
    if table.game.waiting == "orders" and not silent_sides(table):
        return bool(awaited)
    return bool(awaited) and all(map(is_ready, awaited))


def clock_runs(table: Table) -> bool:
    game = table.game
    return table.is_under_way and not (game.paused or game.held or table.is_local)


def take_back_time(table: Table) -> timedelta:
    """Someone who plays alone knows that their Ready is the last, and wants no wait."""
    return timedelta(seconds=table.settings.take_back_seconds * (len(table.players) > 1))


def set_alarm(table: Table) -> None:
    """Work out `go_at` and `wake_at` from everything else. It ends every change to a game."""
    game = table.game
    moments = [p.passes_at for p in queries.open_proposals(table.session, game.id)]
    if not clock_runs(table) or not _all_ready(table):
        game.go_at = None
    elif game.go_at is None:
        all_asleep = not any(seat.answered for seat in table.players)
        game.go_at = table.now if all_asleep else table.now + take_back_time(table)
    if game.forced:
        moments.append(table.now)
    if clock_runs(table):
        moments += [game.go_at, game.deadline]
        for seat in table.players:
            moments += [*_reminders(table, seat)]
            # Leaving or returning changes who is waited for.
            moments += [m for m in (seat.away_from, seat.away_until) if m and m > table.now]
    game.wake_at = min(filter(None, moments), default=None)


def _reminders(table: Table, seat: Seat) -> Iterator[datetime]:
    deadline = table.game.deadline
    if deadline is None or not owes_orders(table, seat) or table.is_away(seat):
        return
    wanted = table.player(seat.player_id).reminders_minutes
    for minutes in DEFAULT_REMINDERS_MINUTES if wanted is None else wanted:
        moment = deadline - timedelta(minutes=minutes)
        if moment > (seat.reminded_at or seat.taken_at):
            yield moment


def send_reminders(table: Table) -> None:
    game = table.game
    for seat in table.players:
        if any(moment <= table.now for moment in _reminders(table, seat)):
            seat.reminded_at = table.now
            tell(
                table,
                [seat],
                f"Reminder: I have nothing from you yet. {deadline_line(table)} Press Ready if "
                "your standing orders will do.",
                button("Ready", "ready", game.id, game.rollbacks, game.turn, style="primary"),
            )


def is_time(table: Table) -> bool:
    """Whether the turn's moment has come. It is asked again in the transaction that stores it."""
    game = table.game
    due = any(moment and moment <= table.now for moment in (game.go_at, game.deadline))
    return game.forced or (clock_runs(table) and due)


def _report_is_stuck(table: Table) -> bool:
    """Someone who owes orders is still to get their report. The outbox gives up in the end."""
    untold = {s.id for s in table.players if s.told_at is None and owes_orders(table, s)}
    waiting = queries.posts(table.session, table.game.id, "waiting") if untold else []
    return any(
        post.kind == "report" and post.seat_id in untold
        for post in waiting
        if table.now - post.created_at > table.settings.outage
    )


def put_back_if_unfair(table: Table, listening_since: datetime) -> None:
    """At the deadline: give more time after an outage, for away dates, or if the game waits."""
    game = table.game
    if game.forced or game.go_at or game.deadline is None or game.deadline > table.now:
        return
    silent = silent_sides(table)
    outage = listening_since - game.deadline > table.settings.outage
    returns = [
        min(seat.away_until for seat in crew if seat.away_until)
        for crew in (table.crew(side.key) for side in silent)
        if crew and all(map(table.is_away, crew))
    ]
    if returns:
        game.waiting = "away"
        set_deadline(table, table.schedule.next_deadline(max(returns)))
        announce(
            table,
            f"The game waits for a player who is away. {deadline_line(table)}",
            to_players=True,
        )
    elif outage and any(owes_orders(table, s) and table.is_present(s) for s in table.players):
        fresh_window(table)
        announce(
            table,
            "I was offline at the deadline, so there is a fresh window and no penalty. Orders "
            f"already sent still count. {deadline_line(table)}",
            to_players=True,
        )
    elif _report_is_stuck(table):
        fresh_window(table)
        text = f"A report is still undelivered, so there is more time. {deadline_line(table)}"
        announce(table, text, to_players=True)
    elif silent and game.absence == "wait":
        fresh_window(table)
        if game.waiting != "orders":
            announce(
                table, f"{table.turn_name} is overdue. It runs once every side has sent orders."
            )
        game.waiting = "orders"
        for side in silent:
            tell(table, table.crew(side.key), f"{table.turn_name} is waiting for your orders.")
