"""What a game's people get once its fog has lifted."""

import gzip
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.referee.dispatches import Dispatch
from bot.referee.errors import Refusal, log_fault, quoted
from bot.referee.fog import fog_has_lifted
from bot.referee.local import archive_of
from bot.referee.messages import File, Message, button
from bot.referee.office import UseCases
from bot.referee.people import Caller, key_of
from bot.referee.record import result_of
from bot.referee.table import Table
from game.core.debrief import Debrief, debrief_of
from renders.debrief.page import write_page
from renders.debrief.replay import animate
from renders.debrief.text import write_bbcode, write_markdown, write_message
from renders.plot import draw_plot
from storage import queries

Form = Literal["replay", "html", "markdown", "bbcode", "archive"]
FORMS: dict[Form, str] = {
    "replay": "Replay",
    "html": "Web page",
    "markdown": "Markdown",
    "bbcode": "BBCode",
    "archive": "Archive",
}


@dataclass(frozen=True)
class Replay(Dispatch):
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


class Debriefs(UseCases):
    def debrief(self, caller: Caller, form: Form = "replay") -> Message:
        """A finished game's replay, one of its exports, or its archive."""
        with self.office.reading(caller, "here") as table:
            _must_be_lifted(table)
            made = archive_of(table) if form == "archive" else replay(table)
        if isinstance(made, Replay):
            return _in_form(made, form, table.name)
        file = File("archive.json.gz", gzip.compress(made.to_bytes(), mtime=0))
        return Message(f"{table.name}: `flagplot verify` replays this archive.", (file,))

    def all_forms(self, game: str) -> list[Message]:
        """For the host. Each message's first file is one form of the debrief."""
        with self.office.database.read() as session:
            found = queries.game_named(session, key_of(game))
        if found is None:
            raise Refusal(f"There is no game {quoted(game)}. `flagplot games` lists them.")
        with self.office.looking_at(found.id) as table:
            made = replay(table)
        return [_in_form(made, form, table.name) for form in FORMS if form != "archive"]


def _in_form(made: Replay, form: Form, game: str) -> Message:
    assert made.debrief
    match form:
        case "html":
            name, text = "debrief.html", write_page(made.debrief, draw_plot)
        case "markdown":
            name, text = "debrief.md", write_markdown(made.debrief)
        case "bbcode":
            name, text = "debrief-bbcode.txt", write_bbcode(made.debrief)
        case _:
            return made.drawn()
    return Message(f"{game}: the debrief.", (File(name, text.encode()),))


def replay(table: Table) -> Replay:
    _must_be_lifted(table)
    game = table.game
    results = [result_of(turn) for turn in queries.turns_from(table.session, game.id)]
    debrief = debrief_of(game.name, table.record.seed, game.commitment, results)
    buttons = [button(label, "debrief", game.id, form) for form, label in FORMS.items()][1:]
    return Replay(Message(write_message(debrief), buttons=tuple(buttons)), debrief=debrief)


def _must_be_lifted(table: Table) -> None:
    if not fog_has_lifted(table):
        end = "its campaign" if table.game.phase == "over" else "the game"
        raise Refusal(f"The debrief of {table.name} is sealed until {end} is over.")
    if table.game.turn == 0:
        raise Refusal(f"{table.name} ended before it began, so there is nothing to tell.")
