"""Kill `flagplot serve` again and again while Discord misbehaves, and then audit the games.

The seed fixes the games and every random choice. Where a kill lands also depends on the machine.
"""

import asyncio
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from itertools import cycle
from random import Random

from sqlmodel import col, select

from bot.referee import MAIL
from game.core import registry
from storage.tables import Game, HandledMessage, OutboxItem, Player
from tests.faults.players import ByDM, ByMail, ByTapping, OnDiscord
from tests.faults.twins import Twins, referee_at
from tests.faults.warm import WarmHost
from tests.mail.club import mail_settings
from tests.standin import StandIn

DM_UNREAD, MAIL_UNREAD, TAPPING = "a DM unread", "a mail unread", "a tap unanswered"
READY, DEADLINE, SET_UP = "a turn due on Ready", "a deadline passed", "a set-up turn due"
DELIVERING, MAILING, ANY = "a delivery begun", "a mail going out", "any moment"
AIMS = (TAPPING, DELIVERING, DM_UNREAD, READY, MAIL_UNREAD, DEADLINE, MAILING, ANY)
STALL_S = 180


class Weather:
    """Stands among the stand-in's faults, and fails a share of all requests about channels."""

    code, retry_after, is_global = 0, 0.2, False

    def __init__(self, dice, share, tally):
        self._dice, self._share, self._tally = dice, share, tally

    def strikes(self, request_line):
        if "/channels" not in request_line or self._dice.random() >= self._share:
            return False
        self.status = self._dice.choice([429, 429, 500, 502, 503, 0, 0])
        self.done = self.status != 429 and self._dice.random() < 0.5
        self._tally[{0: "dropped connections", 429: "429s"}.get(self.status, "5xx")] += 1
        self._tally["failed requests that took effect"] += self.done
        return True


class Soak:
    def __init__(self, folder, url, seed, plans, smtp=None, *, at_once=3, share=0.1):
        """Without `smtp`, no plan can have a player by mail."""
        self._folder, self._url, self._seed = folder, url, seed
        self._plans, self._smtp, self._at_once = cycle(plans), smtp, at_once
        self._share = share
        self._dice = Random(seed)
        self._playing = {}
        self.tally = Counter()

    async def run(self, kills, on_kill=lambda: None):
        mail = mail_settings(self._smtp) if self._smtp else {}
        # Only polling tells the bot of a game or a deadline that this process has written.
        quick = {"lease_seconds": 1, "poll_seconds": 0.2, "mail_poll_seconds": 0.3}
        chosen = mail | quick | {"database_url": self._url}
        settings = {f"FLAGPLOT_{name.upper()}": str(value) for name, value in chosen.items()}
        aims = [aim for aim in AIMS if mail or aim not in (MAIL_UNREAD, MAILING)]
        with closing(referee_at(self._url, **mail)) as self._referee:
            async with (
                StandIn() as self._standin,
                WarmHost(self._standin, self._folder, **settings) as self._host,
            ):
                weather = Weather(Random(f"weather {self._seed}"), self._share, self.tally)
                self._standin.rest.faults.append(weather)
                try:
                    for life, aim in zip(range(kills), cycle(aims)):
                        await self._open_games()
                        # A worker process takes longer to start than most of these lives last.
                        await self._live_and_die(aim, workers=int(life % 9 == 8))
                        self._raise_failures()
                        on_kill()
                    await self._finish()
                finally:
                    for task in self._playing.values():
                        task.cancel()
                self._audit()
        return self.tally

    async def _open_games(self):
        while sum(not task.done() for task in self._playing.values()) < self._at_once:
            name = f"soak-{self._seed}-{len(self._playing)}"
            terms = self._referee, self._folder, next(self._plans), name, Random(name)
            twins = await asyncio.to_thread(Twins, self._standin, self._smtp, *terms)
            self._playing[twins] = asyncio.create_task(twins.play())

    def _players(self, kind):
        every = (player for twins in self._playing for player in twins.players.values())
        return [player for player in every if isinstance(player, kind)]

    def _raise_failures(self):
        for task in self._playing.values():
            if task.done():
                task.result()

    async def _live_and_die(self, aim, workers):
        gateway, dice = self._standin.gateway, self._dice
        logins, written = len(gateway.identifies), self._standin.world.written
        enough = len(written) + dice.randrange(5)
        await self._host.serve(FLAGPLOT_WORKERS=str(workers))
        if aim == ANY:
            await asyncio.sleep(dice.uniform(0, 3))
        else:
            await self._within(30, lambda: len(gateway.identifies) > logins)
            missed = self._missed()

            def is_over():
                return self._in_hand(missed) or self._is_played_out()

            # Counted in messages, so that a slow machine gets as far as a quick one.
            await self._within(8, lambda: len(written) >= enough or is_over())
            await self._within(8, lambda: self._in_hand([aim]) or is_over())
            await asyncio.sleep(dice.uniform(0, 0.03))
        online, tapping = len(gateway.identifies) > logins, self._is_tapping()
        await self._host.kill()
        self._referee.backend.database.close()  # so that SQLite has to recover from its log
        self.tally["kills"] += 1
        caught = {*self._in_hand(), *[TAPPING] * tapping} if online else ["the bot starting"]
        self.tally.update(f"kills with {one}" for one in caught)
        if dice.random() < 0.5:
            self._standin.rest._nonces.clear()  # as after an outage of some minutes

    def _missed(self):
        """Moments too brief or too rare to be left to their place in the rotation."""
        wanted = dict.fromkeys(
            (TAPPING, DEADLINE, DELIVERING), (self.tally["kills"] + 1) / len(AIMS)
        )
        wanted[SET_UP] = sum(twins.sets_up for twins in self._playing)
        return [aim for aim, kills in wanted.items() if self.tally[f"kills with {aim}"] < kills]

    async def _within(self, seconds, found):
        give_up_at = time.monotonic() + seconds
        while not found() and time.monotonic() < give_up_at:
            await asyncio.sleep(0.03)

    def _is_played_out(self):
        """Nothing more will happen in this life, so there is nothing to wait for."""
        done = all(task.done() for task in self._playing.values())
        return done and not self._posts(OutboxItem.state == "waiting")

    def _is_tapping(self):
        return any(player.unanswered for player in self._players(ByTapping))

    def _in_hand(self, aims=(*AIMS, SET_UP)):
        """Which of these the bot has yet to finish, by its database."""
        dms = {str(dm.id) for player in self._players(ByDM) for dm in player.sent[-3:]}
        mails = sum(player.replies for player in self._players(ByMail))
        with self._referee.backend.database.read() as session:

            def rows(column, *conditions):
                return session.exec(select(column).where(*conditions)).all()

            key = col(HandledMessage.key)
            by_mail = HandledMessage.player_id == Player.id, Player.door == MAIL
            ready, late = col(Game.go_at).is_not(None), col(Game.deadline) <= datetime.now(UTC)
            tried = OutboxItem.state == "waiting", col(OutboxItem.tried_at).is_not(None)
            is_unfinished = {
                DM_UNREAD: lambda: len(rows(key, key.in_(dms))) < len(dms),
                MAIL_UNREAD: lambda: len(rows(key, *by_mail)) < mails,
                TAPPING: self._is_tapping,
                READY: lambda: rows(Game.id, ready),
                DEADLINE: lambda: rows(Game.id, late, Game.phase == "running"),
                SET_UP: lambda: any(
                    registry.scenario(one).secret_forces
                    for one in rows(Game.scenario, Game.turn == 1, ready)
                ),
                DELIVERING: lambda: rows(OutboxItem.id, *tried, OutboxItem.door != MAIL),
                MAILING: lambda: rows(OutboxItem.id, *tried, OutboxItem.door == MAIL),
            }
            return [aim for aim in aims if aim != ANY and is_unfinished[aim]()]

    def _posts(self, *conditions):
        with self._referee.backend.database.read() as session:
            return session.exec(select(OutboxItem).where(*conditions)).all()

    async def _finish(self):
        """No more kills, but the same weather."""
        await self._host.serve(FLAGPLOT_WORKERS="1")
        written, moved_at = self._standin.world.written, time.monotonic()
        while not all(t.done() for t in self._playing.values()) or self._posts(
            OutboxItem.state == "waiting"
        ):
            before = len(written)
            await asyncio.sleep(0.5)
            self._raise_failures()
            moved_at = time.monotonic() if len(written) > before else moved_at
            assert time.monotonic() - moved_at < STALL_S, self._stalled()
        await asyncio.gather(*self._playing.values())

    def _stalled(self):
        stuck = [twins for twins, task in self._playing.items() if not task.done()]
        last = [player.delivered[-4:] for twins in stuck for player in twins.players.values()]
        return f"Stalled after {last}\n{self._host.log[-3000:]}"

    def _audit(self):
        for twins in self._playing:
            self.tally.update(twins.audit())
        posts = self._posts()
        assert {post.state for post in posts} == {"sent"}
        # A game's status is one message, which many posts edit.
        statuses = {post.message_id for post in posts if post.kind == "status"}
        assert len(statuses) == len(self._playing)
        meant = Counter([*statuses, *(post.message_id for post in posts if post.kind != "status")])
        messages = [message for twins in self._playing for message in twins.channel.messages]
        messages += [message for one in self._players(OnDiscord) for message in one.delivered]
        arrived = [(str(message.id), message) for message in messages]
        arrived += [(nonce_of(m), m) for one in self._players(ByMail) for m in one.delivered]
        repeats = [message for key, message in arrived if key not in meant]
        assert not repeats, repeats
        assert meant == Counter(key for key, _ in arrived), "a post is missing"
        self.tally["messages"] = len(arrived)


def nonce_of(mail):
    return mail.mail["Message-ID"].partition("@")[0].rpartition(".")[2]
