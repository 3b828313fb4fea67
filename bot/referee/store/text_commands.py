"""The one table of what a whole DM or mail can say instead of orders.

A subject adds its rows with `@text_command` or `@game_command`. A pattern's named groups become
keyword arguments, converted to the types that the function declares.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import EnumType
from typing import Any, TypeVar, get_type_hints

from pydantic import TypeAdapter

from bot.referee.model.callers import Caller
from bot.referee.model.errors import Refusal
from bot.referee.model.messages import Message
from bot.referee.store.backend import Backend, bound
from bot.referee.store.open_game import OpenGame
from bot.referee.worker.drawing import UndrawnMessage
from game.core.errors import Refusal as RulesRefusal
from game.core.orders.sheet import Sheet

UseCase = TypeVar("UseCase", bound=Callable[..., Message])
InGame = TypeVar("InGame", bound=Callable[..., Message | UndrawnMessage])


@dataclass(frozen=True)
class TextCommand:
    pattern: str
    function: Callable[..., Any]
    in_game: bool
    """It takes the open game, and runs in the message's own transaction."""
    mail_only: bool = False
    this_turn: bool = False
    """It would do something else if it came a turn late."""

    def match(self, text: str) -> re.Match[str] | None:
        """The slash and group of its Discord form may be written too: `/game leave`."""
        if "\n" in text.strip():
            return None
        whole = rf"/?(?:(?:game|team|mail) )?(?:{self.pattern})[ .!]*"
        return re.fullmatch(whole, " ".join(text.split()).removesuffix("."), re.IGNORECASE)

    def run(self, backend: Backend, caller: Caller, text: str) -> Message:
        """In transactions of its own."""
        return bound(self.function, backend)(caller, **self.arguments(text))

    def arguments(self, text: str) -> dict[str, Any]:
        found, types = self.match(text), get_type_hints(self.function)
        assert found
        given = {name: word for name, word in found.groupdict().items() if word is not None}
        return {name: _read(types[name], word) for name, word in given.items()}


def _read(kind: Any, word: str) -> Any:
    return TypeAdapter(kind).validate_python(word.lower() if isinstance(kind, EnumType) else word)


COMMANDS: list[TextCommand] = []


def text_command(
    pattern: str, *, mail_only: bool = False, this_turn: bool = False
) -> Callable[[UseCase], UseCase]:
    """For a method of a `UseCases` class."""

    def register(method: UseCase) -> UseCase:
        COMMANDS.append(TextCommand(pattern, method, False, mail_only, this_turn))
        return method

    return register


def game_command(pattern: str) -> Callable[[InGame], InGame]:
    """For a function of an open game."""

    def register(function: InGame) -> InGame:
        COMMANDS.append(TextCommand(pattern, function, True))
        return function

    return register


def command_in(text: str, *, in_game: bool) -> TextCommand | None:
    return next((one for one in COMMANDS if one.in_game == in_game and one.match(text)), None)


def run_in_game(game: OpenGame, text: str) -> UndrawnMessage | None:
    """The answer, if the whole text is a `game_command`."""
    if command := command_in(text, in_game=True):
        answer = command.function(game, **command.arguments(text))
        return answer if isinstance(answer, UndrawnMessage) else UndrawnMessage(answer)
    return None


def is_order(game: OpenGame, text: str) -> bool:
    """A ruleset may have a verb such as `resume` or `leave`. With a slash it is the command."""
    with suppress(Refusal, RulesRefusal):
        return not text.startswith("/") and bool(trial_reading(game, text).accepted)
    return False


def trial_reading(game: OpenGame, text: str) -> Sheet:
    """What would be made of it as the caller's orders, with nothing stored."""
    game.must_be_running()
    return game.history.match.read_orders(game.history.view(game.as_player().viewpoint), text)
