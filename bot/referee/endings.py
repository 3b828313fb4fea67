"""The end of a game, however it comes."""

from collections.abc import Sequence

from bot.referee.campaigns.sequel import carry_on, close_battle
from bot.referee.consent import let_lapse
from bot.referee.errors import log_fault
from bot.referee.fog import fog_has_lifted
from bot.referee.messages import literal
from bot.referee.posts import Draft, log, to_place, to_seat
from bot.referee.record import result_of
from bot.referee.table import Table
from game.core.match import TurnInputs
from game.core.view import Outcome


def declare(table: Table, summary: str, winners: Sequence[str] = (), grade: str = "draw") -> None:
    """End a game where it stands. The verdict is a last input, so that the archive replays it."""
    game, record = table.game, table.record
    grades = {
        side.key: ("victory" if side.key in winners else "defeat") if winners else grade
        for side in table.sides
    }
    outcome = Outcome(summary=summary, grades=grades, winners=list(winners))
    if game.held:
        record.undo_from(game.turn)
    if game.turn > 0:
        inputs = TurnInputs(declared=outcome)
        try:
            result = record.match.resolve(result_of(record.latest).state, inputs)
        except Exception as error:
            # A game whose rules have broken must still be able to end.
            log_fault(error, "recording a result")
        else:
            record.keep(inputs, result, table.now).released_at = table.now
            game.turn += 1
    end_game(table, outcome, declared=True)


def end_game(table: Table, outcome: Outcome, *, declared: bool = False) -> None:
    """Stop the clock for good and, unless a campaign goes on, show the true plot and the seed."""
    game = table.game
    outcome = close_battle(table, outcome, declared=declared)
    game.phase, game.result = "over", literal(outcome.summary)
    game.deadline = game.paused = game.waiting = None
    game.forced = False
    game.version += 1
    let_lapse(table)
    lifted = fog_has_lifted(table)
    for seat in table.every_seat if lifted else ():
        seat.fingerprint = None

    lines = [f"{table.name} is over. {game.result}"]
    kind, turn = "text", None
    if game.turn > 0 and lifted:
        kind, turn = "chart", table.record.latest
        lines += [
            f"- {literal(side.name)}: {literal(outcome.grades[side.key])}"
            for side in table.sides
            if side.key in outcome.grades
        ]
        lines.append(f"-# Seed: `{table.record.seed}`, as sealed at the start.")
    draft = Draft(text="\n".join(lines))
    log(table, "notice", draft.text)
    to_place(table, draft, kind, turn)
    for seat in table.seats:
        to_seat(table, seat, draft, kind, turn)
    if turn:
        to_place(table, Draft(), "debrief", turn)
        for seat in table.seats:
            if table.place is None or table.player(seat.player_id).door != game.door:
                to_seat(table, seat, Draft(), "debrief", turn)
    carry_on(table)
