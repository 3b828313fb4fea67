"""The referee: every use case, grouped by subject."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from bot.referee import consent
from bot.referee.amends import TurnedAway
from bot.referee.campaigns.desk import Campaigns
from bot.referee.deadlines import Deadlines
from bot.referee.debriefs import FORMS, Debriefs
from bot.referee.diaries import Diaries
from bot.referee.envelopes import Envelopes
from bot.referee.errors import Refusal
from bot.referee.hosting import Hosting
from bot.referee.intel import Intel
from bot.referee.invitations import Invitations
from bot.referee.letters import Letters
from bot.referee.lobby import Lobby
from bot.referee.local import Local
from bot.referee.messages import Message
from bot.referee.office import Office
from bot.referee.orders import Orders
from bot.referee.people import Caller
from bot.referee.postbag import Postbag
from bot.referee.reference import LOOK, POST, Reference
from bot.referee.seats import Seats
from bot.referee.signals import Signals
from bot.referee.spectators import Spectators
from bot.referee.teams import Teams
from bot.referee.umpire import Umpire
from bot.referee.workings import Explanations
from bot.settings import Settings
from storage.packing import StorageError
from storage.tables import Game

_STALE = "That button no longer works. `/status` shows where you stand."


class Referee:
    """Use cases block, so call them off the event loop. They raise Refusal, or return a Message."""

    def __init__(
        self, settings: Settings, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        try:
            self.office = office = Office(settings, clock)
        except StorageError as error:
            raise Refusal(str(error)) from None
        self.lobby = Lobby(office)
        self.orders = Orders(office)
        self.intel = Intel(office)
        self.reference = Reference(office)
        self.explanations = Explanations(office)
        self.letters = Letters(office)
        self.deadlines = Deadlines(office)
        self.seats = Seats(office)
        self.teams = Teams(office)
        self.signals = Signals(office)
        self.umpire = Umpire(office)
        self.spectators = Spectators(office)
        self.hosting = Hosting(office)
        self.local = Local(office)
        self.diaries = Diaries(office)
        self.debriefs = Debriefs(office)
        self.campaigns = Campaigns(office)
        self.invitations = Invitations(office)
        self.envelopes = Envelopes(office)
        self.postbag = Postbag(self)

    def press(self, caller: Caller, action: str) -> Message:
        """Act on a button, checking afresh who pressed it and for which turn.

        An action is a verb, a game's id and any arguments. Posted buttons keep theirs for ever.
        """
        verb, *arguments = action.split(":")
        if verb in (LOOK, POST) and arguments:
            game = None if arguments[0] == "0" else self._game_name(arguments[0])
            return self.reference.press(replace(caller, game=game), action)
        if verb not in ("forget", "discard"):
            caller = replace(caller, game=self._game_name(arguments.pop(0) if arguments else ""))
        numbers = [int(word) for word in arguments if word.isdecimal()]
        match verb, arguments, numbers:
            case "ready", _, [rollbacks, turn]:
                return self.orders.ready(caller, (rollbacks, turn))
            case "unready", _, [rollbacks, turn]:
                return self.orders.unready(caller, (rollbacks, turn))
            case "release", _, [rollbacks, turn]:
                return self.umpire.release(caller, (rollbacks, turn))
            case "agree" | "refuse", _, [proposal_id]:
                with self.office.writing(caller) as table:
                    return consent.answer(table, proposal_id, agree=verb == "agree")
            case "log", _, [page]:
                return self.diaries.log(caller, page)
            case "debrief", [form], _ if form in FORMS:
                return self.debriefs.debrief(caller, form)
            case "join", [side], _:
                return self.lobby.join(caller, side)
            case "choose", [held], _:
                return self.letters.take_held(caller, held)
            case "use", [held, _, _], [*_, rollbacks, turn]:
                return self.letters.take_held(caller, held, (rollbacks, turn))
            case "discard", [held], _:
                return self.letters.discard_held(caller, held)
            case _, [], _ if verb in self._plain_buttons:
                return self._plain_buttons[verb](caller)
        raise Refusal(_STALE)

    def owes(self, turned_away: TurnedAway) -> None:
        """A door has told someone that the database is unavailable. This does not block."""
        self.office.amends.owe(turned_away)

    def close(self) -> None:
        """Release the database and the worker processes."""
        self.office.close()

    @property
    def _plain_buttons(self) -> dict[str, Callable[[Caller], Message]]:
        return {
            "choose": self.lobby.choose,
            "start": self.lobby.start,
            "report": self.intel.report,
            "watch": self.spectators.watch,
            "resign": partial(self.seats.resign, sure=True),
            "abandon": partial(self.seats.abandon, sure=True),
            "forget": partial(self.hosting.forget, sure=True),
        }

    def _game_name(self, game_id: str) -> str:
        with self.office.database.read() as session:
            known = game_id.isdecimal() and len(game_id) < 10
            if game := session.get(Game, int(game_id)) if known else None:
                return game.name
        raise Refusal(_STALE)
