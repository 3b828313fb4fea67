"""A PostgreSQL server of the tests' own, on loopback and in a temporary folder.

`TEST_DATABASE=postgresql pytest tests/referee` runs the referee's tests on it.
"""

import atexit
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from functools import cache
from itertools import count
from pathlib import Path

import psycopg
import pytest

KINDS = ("sqlite", "postgresql")
CHOSEN = os.environ.get("TEST_DATABASE", "sqlite")
assert CHOSEN in KINDS, f"TEST_DATABASE is one of {KINDS}"
_numbers = count(1)


class Postgres:
    def __init__(self):
        self._programs = _programs()
        self._folder = Path(tempfile.mkdtemp(prefix="flagplot-postgres-"))
        self._password = secrets.token_hex(8)
        self._process = None
        self._as = {"cwd": self._folder}
        (self._folder / "password").write_text(self._password)
        if os.geteuid() == 0:  # which PostgreSQL refuses to run as
            self._as |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        options = "-D data -U flagplot -A password --pwfile password -E UTF8 --no-locale --no-sync"
        initdb = [self._programs / "initdb", *options.split()]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._as)
        self.start()

    def start(self):
        # Without fsync, what is committed still outlives the server, though not the machine.
        options = f"-D data -h 127.0.0.1 -p {self._port} -F -c unix_socket_directories="
        log = self._folder / "log"
        with log.open("a") as output:
            self._process = subprocess.Popen(
                [self._programs / "postgres", *options.split()], stderr=output, **self._as
            )
        give_up_at = time.monotonic() + 60
        while True:
            try:
                return psycopg.connect(self._url("postgres")).close()
            except psycopg.OperationalError:
                assert self._process.poll() is None, log.read_text()
                assert time.monotonic() < give_up_at, log.read_text()
                time.sleep(0.05)

    def stop(self):
        """As in a crash: connections are cut, and the next start recovers from the log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self, options=""):
        """The address of an empty database."""
        name = f"games{next(_numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://flagplot:{self._password}@127.0.0.1:{self._port}/{name}"


@cache
def server():
    """The one that this process's tests share. A test that stops it must start it again."""
    started = Postgres()
    atexit.register(started.close)
    return started


def new_database(folder, kind=CHOSEN):
    """The address of an empty database of either kind."""
    if kind == "postgresql":
        return server().new_database()
    return f"sqlite:///{folder}/games{next(_numbers)}.db"


def _programs():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    if not found:
        # A run that asked for PostgreSQL must not pass without it.
        missing = pytest.fail if CHOSEN == "postgresql" else pytest.skip
        missing("PostgreSQL is not installed (on Debian: apt-get install postgresql)")
    return Path(found).resolve().parent
