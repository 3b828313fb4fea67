"""The command line. Every module here that lists `COMMANDS` or `GROUPS` is found by itself.

A command imports what it needs when it runs, so that `flagplot --help` stays quick.
"""

import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

import typer

from bot.cli.contents import Contents
from bot.cli.serve import serve
from bot.cli.setup import setup
from bot.garbage import collect_seldom


def _before_any_command() -> None:
    from bot.certificates import fall_back_on_certifi

    fall_back_on_certifi()


def build(wanted: str = "") -> typer.Typer:
    """If `wanted` is a command, with that alone: Typer takes long to read them all."""
    app = typer.Typer(
        help="Flagplot referees double-blind naval wargames played by post.\n\n"
        "Try `flagplot play`. To host games on Discord: `flagplot setup`, then `flagplot serve`.",
        cls=Contents,
        callback=_before_any_command,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they would print local variables, which hold secrets
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    commands, groups = [setup, serve], list[typer.Typer]()
    for found in pkgutil.iter_modules(__path__, f"{__name__}."):
        if not found.name.endswith("__main__"):
            module = importlib.import_module(found.name)
            commands += getattr(module, "COMMANDS", ())
            groups += getattr(module, "GROUPS", ())
    named = {command.__name__.strip("_").replace("_", "-"): command for command in commands}
    if wanted in named:
        named, groups = {wanted: named[wanted]}, []
    for group in groups:
        app.add_typer(group)
    for name, command in named.items():
        app.command(name)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    collect_seldom()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe cannot take every symbol
    try:
        first = next(iter(sys.argv[1:] if arguments is None else arguments), "")
        build(first)(args=arguments, prog_name="flagplot")
    except Exception as error:
        print(_explained(error), file=sys.stderr)
        sys.exit(1)


def _explained(error: Exception) -> str:
    from sqlalchemy.exc import DBAPIError

    from bot.referee import Refusal, log_fault, plain
    from game.core.errors import Refusal as RulesRefusal
    from storage.packing import StorageError

    if isinstance(error, Refusal):
        return plain(str(error))
    if isinstance(error, RulesRefusal | StorageError):
        return str(error)
    if isinstance(error, DBAPIError):
        return f"The database failed, and the change was not made: {error.orig}."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    reference = log_fault(error, "running a command")
    return f"That is a fault in Flagplot ({reference}). FLAGPLOT_LOG_LEVEL=DEBUG shows it in full."
