"""One SQLite file and engine for every club in turn.

A new engine migrates, and compiles each query afresh, which costs more than most tests do.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import event

from storage.database import Database


class ReusedDatabase(Database):
    def __init__(self):
        self._folder = TemporaryDirectory(prefix="flagplot-club-")
        self._file = Path(self._folder.name, "club.db")
        super().__init__(f"sqlite:///{self._file}")
        event.listen(self.engine, "connect", lambda new, _: new.execute("PRAGMA synchronous=OFF"))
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
