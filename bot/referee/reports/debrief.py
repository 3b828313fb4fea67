"""What a game's people get once its fog has lifted."""

import gzip
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from bot.referee.model.buttons import GameAction
from bot.referee.model.callers import Caller, key_of
from bot.referee.model.errors import Refusal, log_fault, quoted
from bot.referee.model.messages import File, Message
from bot.referee.reports.archive import archive_of
from bot.referee.store.backend import UseCases
from bot.referee.store.fog import fog_has_lifted
from bot.referee.store.history import result_of
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.store.search import Prefer
from bot.referee.store.text_commands import text_command
from bot.referee.worker.drawing import UndrawnMessage
from game.core.debrief import Debrief, debrief_of
from renders.debrief.page import write_page
from renders.debrief.replay import animate
from renders.debrief.text import write_bbcode, write_markdown, write_message
from renders.plot import draw_plot
from storage.games import game_named
from storage.kinds import Phase


class DebriefForm(StrEnum):
    REPLAY = auto()
    HTML = auto()
    MARKDOWN = auto()
    BBCODE = auto()
    ARCHIVE = auto()


FORMS: dict[DebriefForm, str] = {
    DebriefForm.REPLAY: "Replay",
    DebriefForm.HTML: "Web page",
    DebriefForm.MARKDOWN: "Markdown",
    DebriefForm.BBCODE: "BBCode",
    DebriefForm.ARCHIVE: "Archive",
}


@dataclass(frozen=True)
class Replay(UndrawnMessage):
    debrief: Debrief | None = field(default=None, repr=False)

    def drawn(self) -> Message:
        assert self.debrief
        try:
            gif = animate(self.debrief, draw_plot)
        except Exception as error:
            note = f"-# The replay could not be drawn (reference `{log_fault(error, 'drawing')}`)."
            return self.message.fitted(note)
        alt = "Turn by turn, what each side believed beside what was true."
        return replace(self.message, files=(File("replay.gif", gif, alt),)).fitted()


class ShowDebrief(GameAction, verb="debrief"):
    form: DebriefForm


class Debriefs(UseCases):
    @text_command(r"debrief(?: (?P<form>html|markdown|bbcode|archive))?")
    def debrief(self, caller: Caller, form: DebriefForm = DebriefForm.REPLAY) -> Message:
        """A finished game's replay, one of its exports, or its archive."""
        with self.backend.read_for(caller, Prefer.HERE) as game:
            _must_be_lifted(game)
            made = archive_of(game) if form == DebriefForm.ARCHIVE else replay(game)
        if isinstance(made, Replay):
            return _in_form(made, form, game.name)
        file = File("archive.json.gz", gzip.compress(made.to_bytes(), mtime=0))
        return Message(f"{game.name}: `flagplot verify` replays this archive.", (file,))

    @on_press(ShowDebrief)
    def _form_pressed(self, caller: Caller, pressed: ShowDebrief) -> Message:
        return self.debrief(caller, pressed.form)

    def all_forms(self, name: str) -> list[Message]:
        """For the host. Each message's first file is one form of the debrief."""
        with self.backend.database.read() as session:
            found = game_named(session, key_of(name))
        if found is None:
            raise Refusal(f"There is no game {quoted(name)}. `flagplot games` lists them.")
        with self.backend.read_game(found.id) as game:
            made = replay(game)
        return [_in_form(made, form, game.name) for form in FORMS if form != DebriefForm.ARCHIVE]


def _in_form(made: Replay, form: DebriefForm, game: str) -> Message:
    assert made.debrief
    match form:
        case DebriefForm.HTML:
            name, text = "debrief.html", write_page(made.debrief, draw_plot)
        case DebriefForm.MARKDOWN:
            name, text = "debrief.md", write_markdown(made.debrief)
        case DebriefForm.BBCODE:
            name, text = "debrief-bbcode.txt", write_bbcode(made.debrief)
        case _:
            return made.drawn()
    return Message(f"{game}: the debrief.", (File(name, text.encode()),))


def replay(game: OpenGame) -> Replay:
    _must_be_lifted(game)
    row = game.row
    results = [result_of(turn) for turn in game.history.turns()]
    debrief = debrief_of(row.name, game.history.seed, row.commitment, results)
    buttons = [ShowDebrief(row.id, form).button(label) for form, label in FORMS.items()][1:]
    return Replay(Message(write_message(debrief), buttons=tuple(buttons)), debrief=debrief)


def _must_be_lifted(game: OpenGame) -> None:
    if not fog_has_lifted(game):
        end = "its campaign" if game.row.phase == Phase.OVER else "the game"
        raise Refusal(f"The debrief of {game.name} is sealed until {end} is over.")
    if game.row.turn == 0:
        raise Refusal(f"{game.name} ended before it began, so there is nothing to tell.")
