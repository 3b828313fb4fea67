"""`flagplot serve`: the referee's clock and outbox, and every door that is configured."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from bot.referee import Courier, Referee, Service
    from bot.settings import Settings


class Door(Protocol):
    """A way in for players. To add one, give it a line in `_configured_doors`."""

    @property
    def courier(self) -> "Courier": ...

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
    return doors


def serve() -> None:
    """Run the bot until Ctrl+C."""
    import asyncio
    import logging
    from contextlib import closing, suppress

    from bot.cli.common import load_settings
    from bot.cli.setup import TOKEN_STEPS
    from bot.referee import Referee, Refusal

    settings = load_settings()
    doors = _configured_doors(settings)
    if not doors:
        raise Refusal(
            f"There is no Discord token yet. To get one:\n\n{TOKEN_STEPS}\n"
            "  4. Run `flagplot setup` and paste it. Or write DISCORD_TOKEN=your-token in a file\n"
            "     named .env in this folder, or set that environment variable.\n\n"
            "Then run `flagplot serve` again. To see a game without Discord: `flagplot demo`.\n"
            "To host by e-mail alone, set the FLAGPLOT_MAIL settings instead: see docs/mail.md."
        )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("flagplot").setLevel(settings.log_level)
    with closing(Referee(settings)) as referee, suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_run(referee, [door(settings, referee) for door in doors]))
    print("Stopped. Every game is saved.")


async def _run(referee: "Referee", doors: Sequence[Door]) -> None:
    import asyncio
    import signal
    from contextlib import suppress

    from bot.referee import Service

    service = Service(referee, [door.courier for door in doors])
    await service.start()
    running = [
        asyncio.create_task(door.run(service, lambda text: print(text, flush=True)))
        for door in doors
    ]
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
