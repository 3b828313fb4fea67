"""No upload and no turn, however heavy, holds up another game."""

import asyncio
import os
import re
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from bot.referee import Caller, File, NewGame, Person, Refusal
from bot.referee.lobby.joining import Lobby
from bot.referee.store.backend import enrol
from bot.referee.worker import uploads
from bot.referee.worker.pool import OverBudget, Workers
from game.core import registry
from game.core.common import limits
from game.core.match import Match
from tests.authoring.test_scenario_files import SCENARIO
from tests.postgres import new_database
from tests.referee.club import CHANNEL, Club
from tests.referee.conftest import sketch


def with_frigates(count, steps=5):
    """Stopped, and with so much to see that each step is slow."""
    ships = "".join(
        f'{{name="B{n}",class="Perry",radar=true,'
        f"at=[{23.8 + n // 16 / 100},{33.9 + n % 16 / 80}]}},"
        for n in range(count)
    )
    text = SCENARIO.replace("units = [", f"units = [{ships}", 1)
    text = re.sub(r"fixed_turn_s = \d+", f"fixed_turn_s = {steps * 180}", text)
    return re.sub(r"limit_s = \d+", "limit_s = 3600000", text).encode()


@pytest.mark.slow
def test_a_receipt_and_a_report_arrive_during_the_worst_upload_and_the_longest_turn(tmp_path):
    club = Club(new_database(tmp_path), workers=1)
    referee, backend = club.referee, club.referee.backend
    eve, fay, ann = (Caller(club.member(name).person, CHANNEL) for name in ("Eve", "Fay", "Ann"))
    # At peace, so that no sinking cuts the turn short.
    endless = re.sub(rb"enemies = .*", b"", with_frigates(80, limits.STEPS_A_TURN))
    longest = registry.read_scenario(endless, "long.toml")
    worst = [File("worst.toml", with_frigates(limits.UNITS - 4))]
    held = Workers.call

    def until_stopped(workers, work):
        """However soon the real check ends, its process stays taken."""
        with suppress(OverBudget):
            held(workers, work)
        held(workers, time.sleep, 3600)

    async def until(has_happened):
        async with asyncio.timeout(120):
            while not has_happened():
                await asyncio.sleep(0.02)

    async def play():
        await club.service.start()
        referee.lobby.open(eve, NewGame("", "long", pace="fixed", solo=True), "1", longest)
        referee.lobby.open(ann, NewGame("harpoon/tutorial", "short", solo=True), "1")
        checks = backend.checker._workers
        checks.call = lambda work: until_stopped(checks, work)
        check = asyncio.create_task(asyncio.to_thread(referee.lobby.check, fay, worst))
        referee.orders.ready(eve)
        await until(lambda: backend.long_workers.own[0].busy and backend.checker.waiting)
        for _ in range(5):
            with pytest.raises(Refusal, match="still checking your last file"):
                await asyncio.to_thread(referee.lobby.check, fay, worst)
        before = len(club.deliveries)
        receipt = await asyncio.to_thread(referee.orders.submit, ann, "all: speed 17\nready")
        assert "17 kt" in receipt.text

        def reports():
            to_ann = [one.message for one in club.deliveries[before:] if one.to == ann.person]
            return [one for one in to_ann if one.files and "turn 1" in one.text.lower()]

        await until(reports)
        assert [game.turn for game in referee.local.games()] == [1, 2]
        assert backend.long_workers.own[0].busy and not check.done()
        await club.service.stop()
        backend.checker.close()
        await asyncio.gather(check, return_exceptions=True)

    with closing(club):
        club.loop.run_until_complete(play())


@pytest.mark.slow
def test_a_long_turn_finishes_in_its_own_process(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", sketch)
    with closing(Club(new_database(tmp_path))) as club:
        ann, bob = club.game()

        def too_long(_):
            raise OverBudget

        monkeypatch.setattr(club.referee.backend.workers, "resolve", too_long)
        ann.write("Ajax: goto 0430")
        club.turn(ann, bob)
        assert "go to hex 0430" in ann.reports[-1].text
        assert not club.row().paused and not club.referee.backend.long_turns


def test_an_uploaded_scenario_is_deployed_with_no_lock_held(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", sketch)
    with closing(Club(new_database(tmp_path))) as club:
        ann, bob = club.member("Ann"), club.member("Bob")
        ann.do(Lobby.open, NewGame("", side="blue", files=[File("own.toml", SCENARIO.encode())]))
        start, writes = Match.start, []

        def start_while_another_writes(match):
            with club.referee.backend.transaction() as session:
                writes.append(enrol(session, Person("test", "eve", "Eve")).id)
            return start(match)

        monkeypatch.setattr(Match, "start", start_while_another_writes)
        bob.do(Lobby.join, "red")
        assert len(writes) == 1 and "has begun" in club.public and ann.reports and bob.reports


def spin():
    while True:
        pass


def hoard():
    kept = b"x" * 200_000_000
    time.sleep(len(kept))


@pytest.mark.parametrize("work", [spin, hoard])
def test_work_past_its_processor_time_or_memory_is_killed(work):
    limit = {"cpu_s": 0.1} if work is spin else {"memory_bytes": 100_000_000}
    with closing(Workers(1, 60, forked=True, **limit)) as workers:
        first = workers.call(os.getpid)
        with pytest.raises(OverBudget):
            workers.call(work)
        assert workers.call(os.getpid) != first


def test_a_check_that_is_stopped_says_so_and_frees_its_place():
    with closing(uploads.Checker(0.2, forked=True)) as checker:
        with pytest.raises(Refusal, match=r"I stopped checking big.toml: .* 0.2 seconds"):
            checker.check(Person("x", "1"), [File("big.toml", with_frigates(490))])
        assert not checker.waiting


def test_checks_that_wait_leave_threads_for_other_commands(monkeypatch):
    checker, files = uploads.Checker(1, in_process=True), [File("a.csv", b"")]
    monkeypatch.setattr(uploads, "_examine", lambda *_: released.result(30))
    released = Future()
    with ThreadPoolExecutor() as threads:
        for number in range(uploads.MOST_AT_ONCE):
            threads.submit(checker.check, Person("x", str(number)), files)
        while len(checker.waiting) < uploads.MOST_AT_ONCE:
            time.sleep(0.001)
        with pytest.raises(Refusal, match="other people's files"):
            checker.check(Person("x", "late"), files)
        released.set_result(None)
