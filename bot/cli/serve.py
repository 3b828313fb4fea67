"""`flagplot serve` runs the clock, the outbox and every door. `flagplot worker` helps it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from bot.garbage import keep_what_is_loaded, share_one_heap

if TYPE_CHECKING:
    from bot.referee import Courier, Referee, Service
    from bot.settings import Settings


class Door(Protocol):
    """A way in for players. To add one, give it a line in `_configured_doors`."""

    @property
    def courier(self) -> "Courier | None": ...

    async def run(self, service: "Service", say: Callable[[str], None]) -> None:
        """Serve until cancelled, telling the service whenever the door opens or shuts."""


def _configured_doors(settings: "Settings") -> "list[Callable[[Settings, Referee], Door]]":
    doors: list[Callable[[Settings, Referee], Door]] = []
    if settings.discord_token:
        from bot.discord_app.door import DiscordDoor

        doors.append(DiscordDoor)
    if settings.mail_address or settings.mail_imap or settings.mail_smtp:
        from bot.mail.door import MailDoor

        doors.append(MailDoor)
    if doors and settings.web_url:
        from bot.web.door import WebDoor

        doors.append(WebDoor)
    return doors


def serve() -> None:
    """Run the bot until Ctrl+C."""
    _prepare_to_last()
    from bot.cli.common import load_settings
    from bot.cli.setup import TOKEN_STEPS
    from bot.referee import Refusal

    settings = load_settings()
    doors = _configured_doors(settings)
    if not doors:
        raise Refusal(
            f"There is no Discord token yet. To get one:\n\n{TOKEN_STEPS}\n"
            "  4. Run `flagplot setup` and paste it. Or write DISCORD_TOKEN=your-token in a file\n"
            "     named .env in this folder, or set that environment variable.\n\n"
            "Then run `flagplot serve` again. To play without Discord: `flagplot play`.\n"
            "To host by e-mail alone, set the FLAGPLOT_MAIL settings instead: see docs/mail.md."
        )
    _keep_running(settings, doors, as_worker=False)


def worker() -> None:
    """Share the turns and Discord messages of `flagplot serve`. Needs PostgreSQL."""
    _prepare_to_last()
    from bot.cli.common import load_settings
    from bot.discord_app.door import SendOnlyDiscordDoor
    from bot.referee import Refusal

    settings = load_settings()
    if not settings.database_url.startswith("postgres"):
        raise Refusal(
            "Workers need PostgreSQL: give FLAGPLOT_DATABASE_URL the address that `flagplot serve` "
            "has (see docs/hosting.md). With SQLite, raise FLAGPLOT_WORKERS to use more cores."
        )
    _keep_running(settings, [SendOnlyDiscordDoor] if settings.discord_token else [], as_worker=True)


COMMANDS = [worker]


def _prepare_to_last() -> None:
    """Before the referee is imported."""
    from game.core.common.model import build_models_on_import

    build_models_on_import()


def _keep_running(
    settings: "Settings", doors: "list[Callable[[Settings, Referee], Door]]", *, as_worker: bool
) -> None:
    import asyncio
    import logging
    from contextlib import closing, suppress

    from bot.referee import Referee

    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("flagplot").setLevel(settings.log_level)
    share_one_heap()
    with closing(Referee(settings)) as referee, suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_run(referee, [door(settings, referee) for door in doors], as_worker))
    print("Stopped. Every game is saved.")


async def _run(referee: "Referee", doors: Sequence[Door], as_worker: bool) -> None:
    import asyncio
    import signal
    from contextlib import suppress

    from bot.referee import Service

    couriers = [door.courier for door in doors if door.courier]
    service = Service(referee, couriers, as_worker=as_worker)
    await service.start()
    if not as_worker:
        print("Loading the rules and charts…", flush=True)
        await service.warm_up()
        keep_what_is_loaded()
    running = [
        asyncio.create_task(door.run(service, lambda text: print(text, flush=True)))
        for door in doors
    ]
    if as_worker:
        print("Working for `flagplot serve`. Ctrl+C stops this worker alone.", flush=True)
        running.append(asyncio.create_task(_for_ever()))
    every_door = asyncio.gather(*running)
    with suppress(NotImplementedError, RuntimeError):  # on Windows, or off the main thread
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, every_door.cancel)
    try:
        await every_door
    finally:
        for task in running:
            if not task.cancelling():
                task.cancel()
        await asyncio.wait(running)
        await service.stop()


async def _for_ever() -> None:
    """A worker with no door still runs turns."""
    import asyncio

    await asyncio.Event().wait()
