"""Which process gets which work, and what games share."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import active_children
from queue import Queue
from time import sleep

import pytest

from bot.referee.service.warming import warming_steps, workers_steps
from bot.referee.worker import pool as workers
from bot.referee.worker.packed import outline_from, result_from
from storage.tables import Game, OutboxItem, Turn


@pytest.fixture
def hands(monkeypatch):
    """`start` gives a pool some work, which lasts until its event is set."""
    resolvers = workers.Workers(1)
    plotters = workers.Workers(1, lender=resolvers)
    names = {resolvers.own[0]: "resolver", plotters.own[0]: "plotter"}
    begun, ends = Queue(), {}

    def do(worker, work, _limit_s):
        begun.put((work(), names[worker]))
        assert ends[work()].wait(30)

    def start(name):
        ends[name], queue = threading.Event(), resolvers._queue
        before = len(queue._waiting) + sum(one.busy for one in names)
        threads.submit((resolvers if "turn" in name else plotters).call, str, name)
        while len(queue._waiting) + sum(one.busy for one in names) == before:
            sleep(0.001)

    monkeypatch.setattr(workers._Worker, "do", do)
    with ThreadPoolExecutor(16) as threads:
        yield start, lambda: begun.get(timeout=30), ends
        for end in ends.values():
            end.set()


def test_long_turns_never_take_the_process_that_draws(hands):
    start, next_begun, _ = hands
    for name in ("turn 1", "turn 2", "turn 3", "plot"):
        start(name)
    assert {next_begun(), next_begun()} == {("turn 1", "resolver"), ("plot", "plotter")}


def test_plots_that_pile_up_share_the_process_that_resolves_and_starve_no_turn(hands):
    start, next_begun, ends = hands
    start("plot 1")
    assert next_begun() == ("plot 1", "plotter")
    for name in ("plot 2", "plot 3", "turn", "plot 4"):
        start(name)
    assert next_begun() == ("plot 2", "resolver")
    ends["plot 1"].set()
    assert next_begun() == ("plot 3", "plotter")
    ends["plot 2"].set()
    assert next_begun() == ("turn", "resolver")


def test_a_turn_goes_ahead_of_a_few_plots_but_not_of_many(hands):
    start, next_begun, ends = hands
    for name in ("turn 1", "plot 0", "plot 1", "plot 2", "turn 2"):
        start(name)
    assert {next_begun(), next_begun()} == {("turn 1", "resolver"), ("plot 0", "plotter")}
    ends["turn 1"].set()
    assert next_begun() == ("turn 2", "resolver")
    for name in (*(f"plot {n + 1}" for n in range(2, workers.COMPETE_FROM)), "turn 3"):
        start(name)
    ends["turn 2"].set()
    assert next_begun() == ("plot 1", "resolver")


@pytest.mark.slow
def test_a_process_outlives_a_fault_is_replaced_if_killed_and_ends_when_the_bot_stops():
    pool = workers.Workers(1)
    killed = pool.call(os.getpid)
    with pytest.raises(ValueError, match="Ajax"):
        pool.call(int, "Ajax")
    assert pool.call(os.getpid) == killed
    os.kill(killed, signal.SIGTERM)
    pid = pool.call(os.getpid)
    assert pid != killed
    with ThreadPoolExecutor(2) as threads:
        calls = [threads.submit(pool.call, sleep, 3600) for _ in range(2)]
        while not pool._queue._waiting:
            sleep(0.001)
        pool.close()
    assert [type(call.exception()) for call in calls] == [workers.Stopped] * 2
    assert pool.own[0].pid == pid and pid not in [one.pid for one in active_children()]


def test_games_of_one_scenario_share_an_engine_but_not_a_seed_or_a_pace(club, monkeypatch):
    club.game(pace="fixed")
    monkeypatch.setattr("tests.referee.club.SEED", "another seed")
    club.game(("Cat", "Dan"))
    matches = []
    for game_id in (1, 2):
        with club.referee.backend.read_game(game_id) as game:
            matches.append(game.history.match)
            assert matches[-1].setup.commitment() == game.row.commitment
    assert matches[0].engine is matches[1].engine
    assert [(one.setup.seed, one.setup.pace) for one in matches] == [
        ("a seed for tests", "fixed"),
        ("another seed", "schedule"),
    ]


@pytest.mark.slow
def test_a_turns_outline_agrees_with_the_whole(club):
    ann, bob = club.game()
    ann.write("sleep until 0900")
    club.turn(bob)
    turn = club.rows(Turn)[-1]
    whole, outline = (read(turn.result, turn.format) for read in (result_from, outline_from))
    asleep = {viewpoint: view.asleep for viewpoint, view in whole.views.items()}
    assert asleep == {viewpoint: outline.is_asleep(viewpoint) for viewpoint in outline.views}
    assert asleep["blue"] and not asleep["red"] and outline.public == whole.public


@pytest.mark.slow
def test_warming_up_rehearses_each_scenario_once_and_changes_nothing(club):
    club.game()
    club.game(("Cat", "Dan"))
    before = club.rows(Game), club.rows(OutboxItem)
    _suggestions, _drawing, rehearsal = warming_steps(club.referee.backend)
    rehearsal()
    assert (club.rows(Game), club.rows(OutboxItem)) == before


@pytest.mark.slow
def test_a_worker_process_loads_no_database_library():
    code = "import sys, bot.referee.worker.pool, bot.referee.worker.drawing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "bot.referee.worker.packed" in loaded and "sqlalchemy" not in loaded


@pytest.mark.slow
def test_a_busy_host_warms_its_processes_before_any_deadline(open_club, monkeypatch):
    calls = []

    def call(pool, work, *arguments):
        calls.append((pool, work.__name__))
        return work(*arguments)

    monkeypatch.setattr(workers.Workers, "call", call)
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("bot.referee.service.warming.BUSY_FROM", 2)
    club = open_club(workers=1)
    backend = club.referee.backend
    club.game()
    assert workers_steps(backend) == []
    club.game(("Cat", "Dan"))
    before = club.rows(Game), club.rows(OutboxItem)
    for pool, steps in zip(
        (backend.workers, backend.plotters), workers_steps(backend), strict=True
    ):
        calls.clear()
        for step in steps:
            step()
        assert calls == [(pool, name) for name in ("warm_up", "rehearse", "keep_what_is_loaded")]
    assert (club.rows(Game), club.rows(OutboxItem)) == before
