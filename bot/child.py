"""The loop in a worker process. It stands apart so that it can begin before the referee loads."""

import importlib
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from bot.garbage import collect_seldom, collecting_afterwards, keep_what_is_loaded
from game.core.common.model import build_models_on_import


def work(pipe: Connection) -> None:
    _begin_work()
    build_models_on_import()
    for name in ("pool", "drawing"):  # before any time limit runs
        importlib.import_module(f"bot.referee.worker.{name}")
    keep_what_is_loaded()
    with suppress(EOFError, OSError):  # the bot has gone
        pipe.send("ready")
        while True:
            with collecting_afterwards():
                pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(work: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(work)(), None))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


def _begin_work() -> None:
    """A worker leaves Ctrl+C to the bot, and does not outlive it even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    if hasattr(os, "nice"):
        os.nice(5)  # a command must be acknowledged in three seconds, and a turn can wait

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
