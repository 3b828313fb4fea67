"""Which game a caller means."""

from collections.abc import Sequence
from enum import StrEnum, auto

from sqlmodel import Session

from bot.referee.model.buttons import ChooseGame
from bot.referee.model.callers import Caller, key_of
from bot.referee.model.errors import Refusal, quoted
from bot.referee.model.first_steps import FIRST_STEPS
from bot.referee.model.messages import Button
from bot.referee.store.open_game import PLAYING
from storage.games import games_in, games_of, seats_of
from storage.kinds import Phase, Role
from storage.tables import Game, Player


class Prefer(StrEnum):
    """Which games come first."""

    OWN = auto()
    """The caller's."""
    PLAY = auto()
    """Of those, the ones taking their orders."""
    HERE = auto()
    """The place's, for joining and watching."""


class NoGame(Refusal):
    """The caller has no game at all."""

    def __init__(self) -> None:
        super().__init__(
            "You are not in a game. `/tutorial` teaches you in a few turns, and `/game new` in a "
            "server's channel opens one.",
            FIRST_STEPS,
        )


class WhichGame(Refusal):
    def __init__(self, games: Sequence[Game]) -> None:
        super().__init__("Which game is that for? Choose one, then ask again.", choosers(games))
        self.games = games


def within_reach(session: Session, caller: Caller, player: Player | None) -> list[Game]:
    """The caller's own games and those of the place. No other can be named, or learnt of."""
    own = games_of(session, player.id) if player else []
    here = games_in(session, caller.place.door, caller.place.id) if caller.place else []
    return list({game.id: game for game in (*own, *here)}.values())


def find_game(session: Session, caller: Caller, player: Player | None, prefer: Prefer) -> Game:
    games = within_reach(session, caller, player)
    if caller.game is not None:
        for game in games:
            if game.key == key_of(caller.game):
                return game
        raise Refusal(
            f"There is no game {quoted(caller.game)} here or among yours. `/game list` shows "
            "yours; to join another, ask in its own channel."
        )
    if not games:
        raise NoGame
    seated = {seat.game_id: seat for seat in seats_of(session, player.id)} if player else {}

    def rank(game: Game) -> tuple[bool, ...]:
        here = caller.place is not None and game.place == caller.place.id
        live, seat = game.phase != Phase.OVER, seated.get(game.id)
        own = seat is not None or (player is not None and game.organiser_id == player.id)
        if prefer == Prefer.HERE:
            return here, live, game.phase == Phase.LOBBY
        role = seat.role if seat else None
        playing = prefer == Prefer.PLAY and role in PLAYING and game.phase == Phase.RUNNING
        return own, here, live, playing, role != Role.SPECTATOR

    best = max(map(rank, games))
    games = [game for game in games if rank(game) == best]
    chosen = player.chosen_game if player else None
    for game in games:
        if game.id == chosen:
            return game
    # Orders meant for a game that has just ended for them must not slip into another.
    in_doubt = prefer == Prefer.PLAY and chosen is not None and not caller.place
    if (len(games) == 1 and not in_doubt) or games[-1].phase == Phase.OVER:
        return games[-1]
    if prefer == Prefer.HERE:
        names = ", ".join(quoted(game.name) for game in games)
        raise Refusal(f"Which game? Give one as the `game` option: {names}.")
    raise WhichGame(games)


def choosers(games: Sequence[Game], held: str | None = None) -> tuple[Button, ...]:
    return tuple(ChooseGame(game.id, held).button(game.name) for game in games[-24:])
