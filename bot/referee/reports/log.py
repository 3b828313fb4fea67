"""A game's logs: one for each viewpoint, and a public one."""

from dataclasses import replace

from bot.referee.games.briefings import view_for
from bot.referee.model.buttons import GameAction
from bot.referee.model.callers import Caller, key_of
from bot.referee.model.errors import Refusal, quoted
from bot.referee.model.messages import Message, literal, plain
from bot.referee.store.backend import UseCases
from bot.referee.store.enqueue import log, who, with_names
from bot.referee.store.fog import fog_has_lifted
from bot.referee.store.history import inputs_of
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from bot.referee.store.text_commands import text_command
from bot.referee.worker.drawing import UndrawnMessage
from game.core.common.text import squash
from game.core.view import PUBLIC, TRUTH, View
from storage.kinds import EntryKind
from storage.packing import unpack
from storage.tables import Turn
from storage.turns import log_entries

PAGE_LENGTH = 1600
LONGEST_NOTE = 1000
MOST_NOTES = 500

Line = tuple[int, str]
"""A turn, and a line of Markdown."""


class ShowLog(GameAction, verb="log"):
    page: int


class Logs(UseCases):
    @text_command(r"log(?: page (?P<page>\d{1,6})| turn (?P<turn>\d{1,6})| search (?P<search>.+))?")
    def log(
        self,
        caller: Caller,
        page: int | None = None,
        search: str | None = None,
        turn: int | None = None,
        side: str | None = None,
    ) -> Message:
        """The last page, or another; the lines with some words; or one turn with its plot."""
        with self.backend.read_for(caller, Prefer.HERE) as game:
            game.must_have_begun()
            viewpoint, shown = _whose(game, side), None
            lines = log_lines(game, viewpoint)
            if turn is not None:
                shown = _view(game, viewpoint, game.history.released(turn))
                lines = [line for line in lines if line[0] == turn]
        words = [squash(word) for word in (search or "").split()]
        lines = [line for line in lines if all(word in squash(plain(line[1])) for word in words)]
        pages = _pages(lines) or [f"Nothing matches {quoted(search)}." if search else "Nothing."]
        number = page or (1 if shown else len(pages))
        if not 1 <= number <= len(pages):
            raise Refusal(f"That log has pages 1 to {len(pages)}.")
        kind = "public log" if viewpoint == PUBLIC else "log"
        message = Message(
            f"{game.name}: {kind}, page {number} of {len(pages)}\n{pages[number - 1]}"
        )
        if not (search or side or shown):
            near = {"Earlier": number - 1, "Later": number + 1}
            buttons = [
                ShowLog(game.row.id, to).button(label)
                for label, to in near.items()
                if 1 <= to <= len(pages)
            ]
            message = replace(message, buttons=tuple(buttons))
        return UndrawnMessage(message, shown).drawn()

    @on_press(ShowLog)
    def _page_pressed(self, caller: Caller, pressed: ShowLog) -> Message:
        return self.log(caller, pressed.page)

    @text_command(r"note: ?(?P<text>.+)")
    def note(self, caller: Caller, text: str) -> Message:
        """Write in one's own side's log."""
        with self.backend.write_for(caller, Prefer.PLAY) as game:
            seat = game.as_player()
            if not 0 < len(text.strip()) <= LONGEST_NOTE:
                raise Refusal(f"A note is 1 to {LONGEST_NOTE} characters.")
            notes = log_entries(game.session, game.row.id, EntryKind.NOTE)
            if sum(note.seat_id == seat.id for note in notes) >= MOST_NOTES:
                raise Refusal(f"A player can keep {MOST_NOTES} notes in a game.")
            words = literal(" ".join(text.split()))
            log(game, EntryKind.NOTE, f"Note by {who(seat)}: {words}", [str(seat.viewpoint)], seat)
            return Message(f"{game.name}: noted. Everyone can read it once the game is over.")


def _whose(game: OpenGame, side: str | None) -> str:
    own = (game.own_seat and game.own_seat.viewpoint) or PUBLIC
    if side is None:
        return own
    if key_of(side) == "public":
        return PUBLIC
    wanted = TRUTH if key_of(side) == "truth" else game.side(side).key
    if own not in (wanted, TRUTH) and not fog_has_lifted(game):
        raise Refusal("Until the fog lifts you can read only your own log and the public one.")
    return wanted


def _view(game: OpenGame, viewpoint: str, turn: Turn) -> View:
    seat = game.own_seat
    own = seat is not None and seat.viewpoint == viewpoint
    return view_for(game, seat, turn) if seat and own else game.history.view(viewpoint, turn)


def log_lines(game: OpenGame, viewpoint: str) -> list[Line]:
    """A turn's lines are what was said before it ran, its orders, and then its report."""
    lines = [
        (entry.turn, with_names(game.session, unpack(entry.text)))
        for entry in log_entries(game.session, game.row.id)
        if entry.audience is None or viewpoint == TRUTH or viewpoint in entry.audience
    ]
    for turn in game.history.turns():
        if turn.released_at is None or not game.history.has_view(viewpoint, turn):
            continue
        view = _view(game, viewpoint, turn)
        for owner, orders in inputs_of(turn).orders.items():
            if viewpoint in (owner, TRUTH):
                said = [": ".join(filter(None, (order.unit, order.text))) for order in orders]
                lines += [(turn.number, f"Ordered: {literal(text)}") for text in said]
        if viewpoint != PUBLIC and not view.asleep:
            said = [f"{view.clock.say(event.time_s)} {event.text}" for event in view.events]
            lines += [(turn.number, literal(text)) for text in said]
    return sorted(lines, key=lambda line: line[0])


def _pages(lines: list[Line]) -> list[str]:
    pages: list[str] = []
    heading = None
    for turn, text in lines:
        if not pages or len(pages[-1]) + len(text) > PAGE_LENGTH:
            pages.append("")
            heading = None
        pages[-1] += f"**Turn {turn}**\n" * (turn != heading) + f"- {text}\n"
        heading = turn
    return [page.strip() for page in pages]
