"""A game played twice: in peace, which writes its script, and against a failing bot."""

import asyncio
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlmodel import select

from bot.referee import Caller, NewGame, Person, Place, Referee
from bot.referee.store.clock import set_deadline
from bot.referee.store.history import inputs_of, result_of
from bot.referee.turns.resolve import attend
from bot.settings import Settings
from game.core import registry
from storage.games import game_named
from storage.tables import Turn
from tests.faults.players import ByDM, ByMail, ByTapping, once

DM, TAPS, MAIL = "DM", "taps", "mail"
MARGIN_S = 0.05
"""A deadline falls at least so long after the last order was sent."""


@dataclass(frozen=True)
class Plan:
    scenario: str
    ways: tuple[str, str] = (DM, DM)
    """How each side plays. The first organises the game, and so is on Discord."""
    most_turns: int = 1000


def referee_at(url, **settings):
    return Referee(
        Settings(_env_file=None, database_url=url, workers=0, take_back_seconds=0, **settings)
    )


class Twins:
    def __init__(self, standin, smtp, referee, folder, plan, name, dice):
        self._referee, self._scenario, self.name, self._dice = referee, plan.scenario, name, dice
        self.channel = standin.channel(name)
        self._place = Place("discord", str(self.channel.id), str(standin.server.id))
        address = referee.backend.settings.mail_address
        self.players = {
            side: ByMail(f"{side}-{name}", smtp, address)
            if way == MAIL
            else {DM: ByDM, TAPS: ByTapping}[way](standin.person(f"{side} of {name}"))
            for side, way in zip(registry.scenario(plan.scenario).playable, plan.ways, strict=True)
        }
        self.sets_up = bool(registry.scenario(plan.scenario).secret_forces)
        self._waits = []
        """For each turn, the side that never says Ready, so that the deadline runs it, or None."""
        self.deadlines = {}
        with closing(referee_at(f"sqlite:///{folder}/{name}.db")) as peaceful:
            self._play_in_peace(peaceful, plan.most_turns)
            self.expected = self.history(peaceful)

    def history(self, referee):
        """Every stored turn, with all that went into it and came out of it."""
        game, turns = self._stored(referee)
        return [(t.number, inputs_of(t), t.state_hash, result_of(t)) for t in turns], game.result

    async def play(self):
        organiser = Caller(next(iter(self.players.values())).known_as, self._place)
        self._open(self._referee, organiser)
        for side, player in self.players.items():
            own = organiser if isinstance(player, ByMail) else Caller(player.known_as, self._place)
            await player.join(self._referee, own, side)
        for turn, waits in enumerate(self._waits):
            await asyncio.gather(*(self._play_side(side, turn) for side in self.players))
            if waits:
                self._bring_deadline_forward(turn + 1)
        for player in self.players.values():
            await once(lambda player=player: len(player.reports) > len(self._waits))

    def audit(self):
        turns, result = self.history(self._referee)
        for own, twin in zip(turns, self.expected[0], strict=True):
            assert own[1] == twin[1], f"{self.name}, turn {own[0]}:\n{own[1]}\nand not\n{twin[1]}"
        assert (turns, result) == self.expected, f"{self.name} is not as its twin"
        for turn in self._stored(self._referee)[1]:
            assert turn.resolved_at >= self.deadlines.get(turn.number, turn.resolved_at)
        tally = Counter({"games": 1, "games ended": result is not None, "turns": len(turns) - 1})
        tally["turns run by a deadline"] = len(self.deadlines)
        tally["set-up turns"] = turns[0][3].public.setting_up and len(turns) > 1
        for side, player in self.players.items():
            player.audit(side, len(turns))
            tally.update(player.tally, reports=len(player.reports))
        return tally

    def _stored(self, referee):
        with referee.backend.database.read() as session:
            game = game_named(session, self.name)
            query = select(Turn).where(Turn.game_id == game.id).order_by(Turn.id)
            return game, session.exec(query).all()

    def _open(self, referee, organiser):
        referee.lobby.open(organiser, NewGame(self._scenario, self.name), seed=self.name)

    def _play_in_peace(self, referee, most_turns):
        callers = {s: Caller(Person("discord", s, s), self._place) for s in self.players}
        self._open(referee, next(iter(callers.values())))
        for side, caller in callers.items():
            referee.lobby.join(caller, side)
        for turn in range(most_turns):
            for side, caller in callers.items():
                with referee.backend.read_game(1) as table:
                    if table.row.phase == "over":
                        return
                    typed = table.history.match.computer_orders(table.history.view(side))
                self.players[side].rehearse(referee, caller, typed)
            for caller in callers.values():
                referee.orders.submit(caller, "ready")
            attend(referee.backend, 1, datetime.min.replace(tzinfo=UTC))
            ordering = [side for side, player in self.players.items() if player.script[turn]]
            self._waits.append(self._dice.choice(ordering) if ordering and turn % 2 else None)

    async def _play_side(self, side, turn):
        player = self.players[side]
        await once(lambda: len(player.reports) > turn)
        await player.play(player.script[turn], side != self._waits[turn], self._dice)

    def _bring_deadline_forward(self, turn):
        """To just after the last orders were sent, which the bot may not have read yet."""
        with self._referee.backend.database.read() as session:
            game_id = game_named(session, self.name).id
        with self._referee.backend.write_game(game_id) as game:
            assert game.row.turn == turn, f"{self.name} has run turn {turn} early"
            self.deadlines[turn] = game.now + timedelta(seconds=MARGIN_S + self._dice.random() / 4)
            set_deadline(game, self.deadlines[turn])
