"""`flagplot serve` forked from a process that has done its imports, which take most of a start."""

import asyncio
import gc
import importlib
import json
import os
import signal
import sys

from tests.e2e.host import Host

SLOW_IMPORTS = (
    "bot.discord_app.door",
    "bot.mail.door",
    "matplotlib.backends.backend_agg",
    "psycopg",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
)


def fork_on_request():
    """For each line of settings that comes in, print a bot's pid and then its exit status."""
    from bot.cli import main
    from bot.referee.service.warming import load_suggestions
    from renders.plot import warm_up

    for module in SLOW_IMPORTS:
        importlib.import_module(module)
    load_suggestions()
    warm_up()
    gc.freeze()
    while line := sys.stdin.readline():
        if (pid := os.fork()) == 0:
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            os.environ.update(json.loads(line))
            sys.argv = ["flagplot", "serve"]
            sys.exit(main())
        print(pid, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)


class WarmHost(Host):
    pid = None

    async def __aenter__(self):
        code = f"from {__name__} import fork_on_request; fork_on_request()"
        pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
        with self._log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable,
                "-c",
                code,
                cwd=self._folder,
                env=self._environment,
                stderr=log,
                **pipes,
            )
        return self

    async def __aexit__(self, *_):
        if self.pid and not self._status.done():
            await self.kill()
        self.process.stdin.close()
        await self.process.wait()

    async def serve(self, **environment):
        """Start a bot, and do not wait for it."""
        self.process.stdin.write(json.dumps(environment).encode() + b"\n")
        line = await self.process.stdout.readline()
        assert line, self.log
        self.pid = int(line)
        self._status = asyncio.create_task(self.process.stdout.readline())

    async def kill(self):
        assert not self._status.done(), f"The bot stopped by itself:\n{self.log[-3000:]}"
        os.kill(self.pid, signal.SIGKILL)
        assert int(await self._status) == -signal.SIGKILL
