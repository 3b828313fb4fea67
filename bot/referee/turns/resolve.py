"""Running a turn: gather its inputs, resolve it with no lock held, and store it exactly once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime

from sqlalchemy.exc import OperationalError

from bot.referee.games.before_battle import clear_to_begin, coming_setup
from bot.referee.games.consent import let_lapse, pass_unopposed
from bot.referee.games.endings import end_game
from bot.referee.games.seating import brief
from bot.referee.games.stored_campaign import campaign_of
from bot.referee.model.buttons import Release
from bot.referee.model.errors import log_fault
from bot.referee.model.messages import literal
from bot.referee.store.backend import Backend
from bot.referee.store.clock import (
    clock_runs,
    count_deadline,
    deadline_line,
    fresh_window,
    is_time,
    owes_orders,
    put_back_if_unfair,
    send_reminders,
    set_wake_time,
    silent_sides,
)
from bot.referee.store.enqueue import Draft, announce, log, tell, to_place, to_seat, who
from bot.referee.store.history import DamagedTurn, inputs_of, outline_of, result_of
from bot.referee.store.open_game import PLAYING, OpenGame
from bot.referee.store.sleep import tell_of_stand_in
from bot.referee.store.tempo import has_one_viewpoint, length_line
from bot.referee.turns.deadlines import pause
from bot.referee.worker.packed import PackedTurn
from bot.referee.worker.pool import Job, OverBudget, Overran, deploy
from bot.referee.worker.stored_views import parts_of
from game.core.forces.showing import units_bought
from game.core.match import TurnInputs
from game.core.orders.book import with_orders
from game.core.view import Unit, side_of
from storage.games import open_proposals
from storage.kinds import EntryKind, OutboxKind, Phase, ProposalKind, Role, SubmissionKind
from storage.tables import Seat, Turn

UNLOCKED_ATTEMPTS = 2


def begin(game: OpenGame, deployed: PackedTurn | None = None) -> None:
    """Deploy the forces, post the chart and the seal, and brief everyone.

    Someone's own scenario can take seconds to deploy, so the clock does that with no lock held.
    """
    row = game.row
    if deployed is None and game.history.uploads and campaign_of(game) is None:
        row.forced = True
        return
    if not clear_to_begin(game):
        return
    deployed = deployed or PackedTurn.of(TurnInputs(), game.history.match.start())
    game.history.keep_packed(deployed, game.now, released=True)
    row.phase = Phase.RUNNING
    open_turn(game, 1)
    text = (
        f"{game.name} has begun: {literal(row.title)}. Briefings have gone out in private. "
        f"{deadline_line(game)}\n-# The dice and the scenario are sealed: "
        f"`{row.commitment}`"
    )
    log(game, EntryKind.NOTICE, text)
    to_place(game, Draft(text=text), OutboxKind.CHART, game.history.latest)
    for seat in game.seats:
        brief(game, seat)


def open_turn(game: OpenGame, number: int) -> None:
    row = game.row
    let_lapse(game, ProposalKind.DRAW, ProposalKind.ROLLBACK)
    row.turn, row.opened_at = number, game.now
    row.go_at = row.waiting = row.last_run = None
    row.forced = row.held = False
    for seat in game.players:
        seat.ready = seat.answered = False
    fresh_window(game)


def attend(backend: Backend, game_id: int, listening_since: datetime) -> None:
    """Do whatever the clock has due for one game. The alarm may be stale: all is read afresh."""
    with backend.write_game(game_id) as game:
        pass_unopposed(game)
        set_wake_time(game)
        if clock_runs(game):
            put_back_if_unfair(game, max(listening_since, backend.failed_at))
            if not is_time(game):
                send_reminders(game)
        is_due = is_time(game)
    if is_due:
        run_turn(backend, game_id)


def is_plainly_due(game: OpenGame) -> bool:
    """The deadline has come with every order in, so that `attend` would only run the turn."""
    deadline = game.row.deadline
    return (
        bool(deadline and deadline <= game.now and clock_runs(game))
        and all(seat.answered for seat in game.players)
        and not silent_sides(game)
        and not open_proposals(game.session, game.row.id)
    )


def run_turn(backend: Backend, game_id: int) -> None:
    """Run the turn if its moment has come."""
    with _pausing_on_failure(backend, game_id):
        _run_turn(backend, game_id)


def run_together(
    backend: Backend, game_ids: Sequence[int], is_heard: Callable[[OpenGame], bool]
) -> set[int]:
    """Read the plainly due turns in one transaction, and store them in another.

    Returns the games that it has seen to. Anything unusual, such as a fault in either transaction
    or orders that come meanwhile, is left for `attend`.
    """
    jobs: dict[int, tuple[int, Job]] = {}
    with suppress(Exception), backend.read_games(game_ids) as games:
        for game in games:
            if game.row.phase == Phase.RUNNING and is_plainly_due(game) and is_heard(game):
                jobs[game.row.id] = game.row.version, _job(game)
    resolved: dict[int, PackedTurn] = {}
    failed: set[int] = set()
    with suppress(Exception):
        for game_id, (_, job) in jobs.items():
            with _pausing_on_failure(backend, game_id):
                resolved[game_id] = backend.workers.resolve(job)
            if game_id not in resolved:
                failed.add(game_id)
                break  # it may have taken seconds, and the others are waiting to be stored
    if resolved:
        with suppress(Exception):
            with backend.write_games(list(resolved)) as games:
                same = [g for g in games if is_time(g) and g.row.version == jobs[g.row.id][0]]
                for game in same:
                    _store(game, resolved[game.row.id])
            return failed | {game.row.id for game in same}
    return failed


@contextmanager
def _pausing_on_failure(backend: Backend, game_id: int) -> Iterator[None]:
    """A turn that fails pauses its game, with orders intact."""
    try:
        yield
    except OperationalError:
        raise  # the database is at fault, not the game, and the clock will come back to it
    except OverBudget:
        backend.long_turns.add(game_id)  # it is still due, and the clock runs it apart
    except Exception as error:
        reference = log_fault(error, "running a turn")
        trouble = "failed on my side"
        if isinstance(error, Overran):
            limit_s = backend.settings.turn_limit_seconds
            trouble = f"took longer than the host's limit of {limit_s:g} seconds"
        elif isinstance(error, DamagedTurn):
            trouble = "cannot run until the last is rolled back, as its record is damaged"
        with backend.write_game(game_id) as game:
            if is_time(game):
                pause(
                    game,
                    f"turn {game.row.turn} {trouble} (the host's reference is "
                    f"`{reference}`), and the organiser's `/game resume` tries it again",
                )


def _run_turn(backend: Backend, game_id: int) -> None:
    is_long = game_id in backend.long_turns
    workers = backend.long_workers if is_long else backend.workers
    for _ in range(UNLOCKED_ATTEMPTS):
        with backend.read_game(game_id) as game:
            if not is_time(game):
                return
            version = game.row.version
            job = _job(game) if game.row.turn else coming_setup(game)
        if job is None:
            break
        resolved = workers.resolve(job) if isinstance(job, Job) else workers.call(deploy, job)
        with backend.write_game(game_id) as game:
            if is_time(game) and game.row.version == version:
                return _store(game, resolved) if game.row.turn else _begin_deployed(game, resolved)
    # Someone who keeps sending orders must not be able to hold the turn up for ever. A long
    # turn is left due instead, as SQLite's lock would hold up every other game with it.
    with backend.write_game(game_id) as game:
        if not is_time(game) or (is_long and job):
            return
        if game.row.turn:
            _store(game, backend.workers.resolve(_job(game)))
        else:
            begin(game)


def _begin_deployed(game: OpenGame, deployed: PackedTurn) -> None:
    if game.between_battles or not game.free_sides:
        begin(game, deployed)
    else:
        game.row.forced = False  # someone has left the lobby meanwhile


def _job(game: OpenGame) -> Job:
    row, history = game.row, game.history
    before = history.latest
    viewpoints = list(parts_of(before.result, before.format).views)
    if row.held:
        edits = history.edits(SubmissionKind.AFTERWARDS)
        inputs = inputs_of(history.turn(row.turn)).model_copy(update={"afterwards": edits})
    else:
        sides = {viewpoint: game.side(side_of(viewpoint)) for viewpoint in viewpoints}
        computer = [one for one, side in sides.items() if side.computer or side.resigned]
        played = [one for one, side in sides.items() if game.computer_plays(side)]
        inputs = history.inputs(viewpoints, captains(game, turn_ends=True)).model_copy(
            update={"computer": computer, "stand_ins": [v for v in played if v not in computer]}
        )
    return Job(history.packed_setup, (before.result, before.format), inputs, again=row.held)


def captains(game: OpenGame, *, turn_ends: bool) -> dict[str, str] | None:
    """Under radio discipline, whose each unit is. An absentee's go to whoever is in command."""
    if not game.row.radio_discipline:
        return None

    def stays(seat: Seat) -> bool:
        missed = seat.missed + (turn_ends and _misses(game, seat))
        return seat.answered or not (game.is_away(seat) or missed >= game.row.absence_after)

    owners, truth = {}, result_of(game.history.latest).truth
    bought = [unit for side in truth.sides for unit in bought_units(game, side)]
    for unit in (*truth.units, *bought):
        crew = list(filter(stays, game.crew(unit.side))) or game.crew(unit.side)
        owner = next((seat for seat in crew if unit.name in seat.units), crew[0] if crew else None)
        if unit.takes_orders and owner and owner.viewpoint and owner.viewpoint != unit.side:
            owners[unit.id] = owner.viewpoint
    return owners


def bought_units(game: OpenGame, side: str) -> list[Unit]:
    """What a side has bought so far in the set-up turn, so that captains can be given it."""
    outline = outline_of(game.history.latest)
    if not (outline.public.setting_up and side in outline.views):
        return []
    return units_bought(with_orders(game.history.view(side), game.history.pending(side)))


def _misses(game: OpenGame, seat: Seat) -> bool:
    """Only a deadline can be missed: a turn that goes early costs nobody anything."""
    deadline = game.row.deadline
    passed = deadline is not None and deadline <= game.now
    return passed and owes_orders(game, seat) and not game.is_away(seat)


def _store(game: OpenGame, resolved: PackedTurn) -> None:
    row = game.row
    again, umpire = row.held, game.umpire
    if again:
        game.history.undo_from(row.turn)
    reviewer = umpire if row.review or again else None
    turn = game.history.keep_packed(resolved, game.now, released=reviewer is None)
    if not again:
        _count_absences(game)
    if reviewer is None:
        release(game, turn)
        return
    row.held, row.forced, row.deadline = True, False, None
    draft = Draft(
        text=f"Turn {turn.number} is held. See `/umpire view` and `/umpire edit`.",
        buttons=[Release(row.id, *game.moment).button("Release", "primary")],
    )
    to_seat(game, reviewer, draft, OutboxKind.REPORT, turn)


def _count_absences(game: OpenGame) -> None:
    row = game.row
    missing = [seat for seat in game.players if _misses(game, seat)]
    count_deadline(game)
    for seat in game.players:
        seat.turns_played += 1
        seat.missed = 0 if seat.answered else seat.missed + any(seat is one for one in missing)
        seat.answered = False
    for seat in missing:
        text = f"I had nothing from you for turn {row.turn}, so your standing orders carried on."
        if seat.missed == row.absence_after:
            text += _hand_on(game, seat)
        tell(game, [seat], text)


def _hand_on(game: OpenGame, absentee: Seat) -> str:
    """Pass an absentee's units on, and return what they are to be told."""
    side, heir = game.side(absentee.side), game.in_command(absentee.side)
    if game.computer_plays(side):
        tell_of_stand_in(game, absentee, f"The computer stands in for {who(absentee)} for now.")
        return " The computer stands in until you send anything."
    if heir is None or heir is absentee:
        return ""
    tell(game, [heir], f"{who(absentee)} is absent, so their units are yours until they return.")
    return f" {who(heir)} has your units until you send anything."


def release(game: OpenGame, turn: Turn) -> None:
    """Give the players a resolved turn, and open the next or end the game."""
    result, reviewed = outline_of(turn), game.row.held
    turn.released_at = game.now
    open_turn(game, turn.number + 1)
    if result.state.outcome is None:
        public = result.public
        events = "".join(f"\n- {literal(event.text)}" for event in public.events)
        text = f"Turn {turn.number} has run, to {public.clock.say_in_full(public.time_s)}."
        # The rules' own news, such as the weather, is routine. A ruling or a call is posted.
        ruled = [event for event in public.events if event.rule]
        game.row.last_run = " ".join([text, *(literal(event.text) for event in ruled[-1:])])
        closed = [seat.player_id for seat in game.players if seat.unreachable]
        text += f" {deadline_line(game)}{length_line(game)}{events}"
        announce(game, text, mentions=closed, routine=public.events == ruled and not closed)
    for seat in game.seats:
        if seat.viewpoint and not (reviewed and seat.role == Role.UMPIRE):
            send_report(game, seat, turn)
    if result.state.outcome:
        end_game(game, result.state.outcome)


def send_report(game: OpenGame, seat: Seat, turn: Turn) -> None:
    if not game.history.has_view(seat.viewpoint, turn):
        seat.asleep = True  # a captain with no units yet has nothing to answer
        return
    may_be_new = turn.number and seat.viewpoint != seat.side  # a side has always had a view
    if may_be_new and not game.history.has_view(seat.viewpoint, game.history.turn(turn.number - 1)):
        to_seat(game, seat, Draft(), OutboxKind.BRIEFING, turn)
    sleeping = outline_of(turn).is_asleep(seat.viewpoint)
    if seat.role in PLAYING:
        # Those who share a view are not put to sleep by one another.
        seat.asleep = sleeping = sleeping and seat.asleep
    if not sleeping:
        seat.told_at = None
        to_seat(game, seat, Draft(), OutboxKind.REPORT, turn)
    elif seat.role in PLAYING and not has_one_viewpoint(game):
        # Trouble with a delivery is public, so it must not happen only to those who are awake.
        seat.told_at = None
        text = f"{game.name}: Turn {turn.number} has run, and you sleep on."
        to_seat(game, seat, Draft(text=text, plain=True), OutboxKind.REPORT, turn)
