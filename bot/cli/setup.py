"""`flagplot setup`: from nothing to a bot on a server."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from bot.settings import Settings

TOKEN_STEPS = """\
  1. Open https://discord.com/developers/applications, press New Application and name it.
  2. Open its Bot page. Leave every Privileged Gateway Intent off: Flagplot needs none.
  3. Press Reset Token and copy the token. Keep it secret: it is the bot's password."""

_ENV = Path(".env")
_TOKEN_SETTING = re.compile(r"\s*(export\s+)?DISCORD_TOKEN\s*=", re.IGNORECASE)


def setup() -> None:
    """Get a Discord token, save it in .env, and invite the bot to a server."""
    import asyncio

    from bot.cli.common import load_settings
    from bot.discord_app.connection import check_token
    from bot.referee import Refusal

    settings = load_settings()
    print(f"Flagplot plays through a Discord bot of your own. To make one:\n\n{TOKEN_STEPS}\n")
    pasted = _ask_for_token(settings)
    token = pasted or (settings.discord_token and settings.discord_token.get_secret_value())
    if not token:
        raise Refusal("No token was given, so nothing was changed.")
    name, link = asyncio.run(check_token(token, settings))
    print(f"\nDiscord accepts the token. The bot is called {name}.")
    if pasted:
        try:
            _save(token)
        except OSError as error:
            raise Refusal(f"Could not write {_ENV.resolve()}: {error.strerror}.") from None
        print(f"The token is saved in {_ENV.resolve()}.")
        if (os.environ.get("DISCORD_TOKEN") or token) != token:
            print("DISCORD_TOKEN is also set in your environment, and that one wins. Unset it.")
    print(
        "\n  4. Open this link and choose your server (you need Manage Server there):\n"
        f"     {link}\n"
        "  5. Run `flagplot serve` in this folder, and leave it running.\n"
        "  6. In Discord, type /tutorial to learn, or /game new to open a game."
    )


def _ask_for_token(settings: "Settings") -> str:
    """The token without whatever was copied along with it."""
    if sys.stdin.isatty():
        keep = ", or press Enter to keep the present one" if settings.discord_token else ""
        question = f"Paste the token (it will not show){keep}"
        typed = str(typer.prompt(question, default="", show_default=False, hide_input=True))
    else:
        typed = sys.stdin.readline()
    typed = _TOKEN_SETTING.sub("", typed.lstrip("\ufeff")).strip().strip("\"'`“”‘’")
    return typed.removeprefix("Bot ").strip()


def _save(token: str) -> None:
    """Replace the token's line, keep every other, and let only this user read the file."""
    lines = _ENV.read_text(encoding="utf-8-sig").splitlines() if _ENV.exists() else []
    setting = f"DISCORD_TOKEN={token}"
    lines = [setting if _TOKEN_SETTING.match(line) else line for line in lines]
    if setting not in lines:
        lines.append(setting)
    _ENV.touch(mode=0o600)
    _ENV.chmod(0o600)
    _ENV.write_text("\n".join(lines) + "\n", encoding="utf-8")
