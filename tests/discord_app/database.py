"""One SQLite file and engine for every club in turn.

A new engine migrates, and compiles each query afresh, which costs more than most tests do.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.database import Database


class ReusedDatabase(Database):
    def __init__(self):
        self._folder = TemporaryDirectory(prefix="flagplot-club-")
        self._file = Path(self._folder.name, "club.db")
        super().__init__(f"sqlite:///{self._file}")
        self.close()
        self._when_new = self._file.read_bytes()

    def empty(self):
        self.close()
        for file in self._file.parent.iterdir():
            file.unlink()
        self._file.write_bytes(self._when_new)


database = cache(ReusedDatabase)
