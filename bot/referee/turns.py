"""Running a turn: gather its inputs, resolve it with no lock held, and store it exactly once."""

from datetime import datetime

from sqlalchemy.exc import OperationalError

from bot.referee.campaigns.launching import clear_to_begin
from bot.referee.consent import let_lapse, pass_unopposed
from bot.referee.deadlines import pause
from bot.referee.endings import end_game
from bot.referee.errors import log_fault
from bot.referee.messages import button, literal
from bot.referee.office import Office
from bot.referee.packed import PackedTurn
from bot.referee.posts import Draft, announce, log, tell, to_place, to_seat, who
from bot.referee.record import inputs_of, outline_of, result_of
from bot.referee.seating import brief
from bot.referee.table import PLAYING, Table
from bot.referee.timekeeping import (
    clock_runs,
    deadline_line,
    fresh_window,
    is_time,
    owes_orders,
    put_back_if_unfair,
    send_reminders,
    set_alarm,
    silent_sides,
)
from bot.referee.workers import Job, Overran
from game.core.match import TurnInputs
from game.core.view import side_of
from storage import queries
from storage.tables import Seat, Turn

UNLOCKED_ATTEMPTS = 2


def begin(table: Table) -> None:
    """Deploy the forces, post the chart and the seal, and brief everyone."""
    if not clear_to_begin(table):
        return
    game, match = table.game, table.record.match
    table.record.keep(TurnInputs(), match.start(), table.now).released_at = table.now
    game.phase = "running"
    open_turn(table, 1)
    text = (
        f"{table.name} has begun: {literal(game.title)}. Briefings have gone out in private. "
        f"{deadline_line(table)}\n-# The dice and the scenario are sealed: "
        f"`{game.commitment}`"
    )
    log(table, "notice", text)
    to_place(table, Draft(text=text), "chart", table.record.latest)
    for seat in table.seats:
        brief(table, seat)


def open_turn(table: Table, number: int) -> None:
    game = table.game
    let_lapse(table, "draw", "rollback")
    game.turn, game.opened_at = number, table.now
    game.go_at = game.waiting = None
    game.forced = game.held = False
    for seat in table.players:
        seat.ready = seat.answered = False
    fresh_window(table)


def attend(office: Office, game_id: int, listening_since: datetime) -> None:
    """Do whatever the clock has due for one game. The alarm may be stale: all is read afresh."""
    with office.keeping(game_id) as table:
        pass_unopposed(table)
        set_alarm(table)
        if clock_runs(table):
            put_back_if_unfair(table, max(listening_since, office.failed_at))
            if not is_time(table):
                send_reminders(table)
        is_due = is_time(table)
    if is_due:
        run_turn(office, game_id)


def is_plainly_due(table: Table) -> bool:
    """The deadline has come with every order in, so that `attend` would only run the turn."""
    deadline = table.game.deadline
    return (
        bool(deadline and deadline <= table.now and clock_runs(table))
        and all(seat.answered for seat in table.players)
        and not silent_sides(table)
        and not queries.open_proposals(table.session, table.game.id)
    )


def run_turn(office: Office, game_id: int) -> None:
    """Run the turn if its moment has come. One that fails pauses its game, with orders intact."""
    try:
        _run_turn(office, game_id)
    except OperationalError:
        raise  # the database is at fault, not the game, and the clock will come back to it
    except Exception as error:
        reference = log_fault(error, "running a turn")
        trouble = "failed on my side"
        if isinstance(error, Overran):
            limit_s = office.settings.turn_limit_seconds
            trouble = f"took longer than the host's limit of {limit_s:g} seconds"
        with office.keeping(game_id) as table:
            if is_time(table):
                pause(
                    table,
                    f"turn {table.game.turn} {trouble} (the host's reference is "
                    f"`{reference}`), and the organiser's `/game resume` tries it again",
                )


def _run_turn(office: Office, game_id: int) -> None:
    for _ in range(UNLOCKED_ATTEMPTS):
        with office.looking_at(game_id) as table:
            if not is_time(table):
                return
            if table.between_battles:
                break
            version, job = table.game.version, _job(table)
        resolved = office.workers.resolve(job)
        with office.keeping(game_id) as table:
            if is_time(table) and table.game.version == version:
                return _store(table, resolved)
    # Someone who keeps sending orders must not be able to hold the turn up for ever.
    with office.keeping(game_id) as table:
        if is_time(table) and table.between_battles:
            begin(table)
        elif is_time(table):
            _store(table, office.workers.resolve(_job(table)))


def _job(table: Table) -> Job:
    game, record = table.game, table.record
    before = record.latest
    viewpoints = list(outline_of(before).views)
    if game.held:
        again = inputs_of(record.turn(game.turn))
        inputs, computer = again.model_copy(update={"afterwards": record.edits("afterwards")}), []
    else:
        inputs = record.inputs(viewpoints, captains(table, turn_ends=True))
        computer = [v for v in viewpoints if table.computer_plays(table.side(side_of(v)))]
    return Job(record.packed_setup, (before.result, before.format), inputs, tuple(computer))


def captains(table: Table, *, turn_ends: bool) -> dict[str, str] | None:
    """Under radio discipline, whose each unit is. An absentee's go to whoever is in command."""
    if not table.game.radio_discipline:
        return None

    def stays(seat: Seat) -> bool:
        missed = seat.missed + (turn_ends and _misses(table, seat))
        return seat.answered or not (table.is_away(seat) or missed >= table.game.absence_after)

    owners = {}
    for unit in result_of(table.record.latest).truth.units:
        crew = list(filter(stays, table.crew(unit.side))) or table.crew(unit.side)
        owner = next((seat for seat in crew if unit.name in seat.units), crew[0] if crew else None)
        if unit.takes_orders and owner and owner.viewpoint and owner.viewpoint != unit.side:
            owners[unit.id] = owner.viewpoint
    return owners


def _misses(table: Table, seat: Seat) -> bool:
    """Only a deadline can be missed: a turn that goes early costs nobody anything."""
    deadline = table.game.deadline
    passed = deadline is not None and deadline <= table.now
    return passed and owes_orders(table, seat) and not table.is_away(seat)


def _store(table: Table, resolved: PackedTurn) -> None:
    game = table.game
    again = game.held
    if again:
        table.record.undo_from(game.turn)
    else:
        _count_absences(table)
    turn = table.record.keep_packed(resolved, table.now)
    game.version += 1
    if table.umpire is None or not (game.review or again):
        release(table, turn)
        return
    game.held, game.forced, game.deadline = True, False, None
    draft = Draft(
        text=f"Turn {turn.number} is held. See `/umpire view` and `/umpire edit`.",
        buttons=[button("Release", "release", game.id, game.rollbacks, game.turn, style="primary")],
    )
    to_seat(table, table.umpire, draft, "report", turn)


def _count_absences(table: Table) -> None:
    game = table.game
    missing = [seat for seat in table.players if _misses(table, seat)]
    for seat in table.players:
        seat.missed = 0 if seat.answered else seat.missed + any(seat is one for one in missing)
        seat.answered = False
    for seat in missing:
        text = f"I had nothing from you for turn {game.turn}, so your standing orders carried on."
        if seat.missed == game.absence_after:
            text += _hand_on(table, seat)
        tell(table, [seat], text)


def _hand_on(table: Table, absentee: Seat) -> str:
    """Pass an absentee's units on, and return what they are to be told."""
    side, heir = table.side(absentee.side), table.in_command(absentee.side)
    if table.computer_plays(side):
        announce(table, f"The computer stands in for {who(absentee)} until they return.")
        return " The computer stands in until you send anything."
    if heir is None or heir is absentee:
        return ""
    tell(table, [heir], f"{who(absentee)} is absent, so their units are yours until they return.")
    return f" {who(heir)} has your units until you send anything."


def release(table: Table, turn: Turn) -> None:
    """Give the players a resolved turn, and open the next or end the game."""
    result, reviewed = outline_of(turn), table.game.held
    turn.released_at = table.now
    open_turn(table, turn.number + 1)
    if result.state.outcome is None:
        public = result.public
        events = "".join(f"\n- {literal(event.text)}" for event in public.events)
        text = f"Turn {turn.number} has run, to {public.clock.say_in_full(public.time_s)}."
        closed = [seat.player_id for seat in table.players if seat.unreachable]
        announce(table, f"{text} {deadline_line(table)}{events}", mentions=closed)
    for seat in table.seats:
        if seat.viewpoint and not (reviewed and seat.role == "umpire"):
            send_report(table, seat, turn)
    if result.state.outcome:
        end_game(table, result.state.outcome)


def send_report(table: Table, seat: Seat, turn: Turn) -> None:
    if not table.record.has_view(seat.viewpoint, turn):
        seat.asleep = True  # a captain with no units yet has nothing to answer
        return
    if turn.number and not table.record.has_view(
        seat.viewpoint, table.record.turn(turn.number - 1)
    ):
        to_seat(table, seat, Draft(), "briefing", turn)
    sleeping = outline_of(turn).is_asleep(seat.viewpoint)
    if seat.role in PLAYING:
        # Those who share a view are not put to sleep by one another.
        seat.asleep = sleeping = sleeping and seat.asleep
    if not sleeping:
        seat.told_at = None
        to_seat(table, seat, Draft(), "report", turn)
