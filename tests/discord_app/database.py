"""One SQLite file and engine for every club in turn.

A new engine migrates, and compiles each query afresh, which costs more than most tests do.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.database import Database
from tests.referee.conftest import without_syncing


class ReusedDatabase(Database):
    def __init__(self):
        self._folder = TemporaryDirectory(prefix="flagplot-club-")
        self._file = Path(self._folder.name, "club.db")
        super().__init__(f"sqlite:///{self._file}")
        without_syncing(self)
        self._when_new = self.saved()

    def saved(self):
        self.close()
        return self._file.read_bytes()

    def restore(self, saved=None):
        """To a saved state, or else to empty."""
        self.close()
        for file in self._file.parent.iterdir():
            file.unlink()
        self._file.write_bytes(saved or self._when_new)


database = cache(ReusedDatabase)
