"""The real `flagplot` command, in a process of its own and pointed at the stand-in."""

import asyncio
import os
import sys
from pathlib import Path

from tests.standin import until

FLAGPLOT = [sys.executable, "-c", "from bot.cli import main; main()"]


class Host:
    def __init__(self, standin, folder, **environment):
        """An environment variable given as None is left unset."""
        self.database_url = f"sqlite:///{folder}/host.db"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("FLAGPLOT_")}
        ours = {
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "FLAGPLOT_DATABASE_URL": self.database_url,
            "FLAGPLOT_TAKE_BACK_SECONDS": "0",
            "FLAGPLOT_COMMANDS_A_MINUTE": "0",
            "FLAGPLOT_SEND_GAP_SECONDS": "0",
        }
        merged = inherited | ours | standin.environment | environment
        self._environment = {name: value for name, value in merged.items() if value is not None}
        self._folder = folder
        self._log = folder / "serve.log"
        self._log.touch()
        self.process = None

    async def __aenter__(self):
        await self.serve()
        return self

    async def __aexit__(self, *_):
        if self.process.returncode is None:
            await self.kill()

    @property
    def log(self):
        return self._log.read_text()

    async def serve(self):
        """Start `flagplot serve`, and wait until it has read its waiting DMs."""
        starts = self.log.count("up to date")
        with self._log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *FLAGPLOT, "serve", cwd=self._folder, env=self._environment, stdout=log, stderr=log
            )
        await until(
            lambda: self.log.count("up to date") > starts or self.process.returncode is not None,
            lambda: f"the bot to start:\n{self.log}",
            timeout_s=60,
        )
        assert self.process.returncode is None, self.log

    async def kill(self):
        """`kill -9`."""
        self.process.kill()
        await self.process.wait()
