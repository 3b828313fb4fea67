"""Playing a local game: opening it, giving orders, running turns and reading reports."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import (
    AsHost,
    AsJson,
    GameName,
    LevelOption,
    PaceOption,
    ScenarioName,
    SideName,
    load_scenario,
    load_settings,
    open_local,
    open_referee,
    save,
    show,
    show_json,
)
from game.core.common.level import Level
from game.core.common.pace import Pace

ShadingOption = Annotated[
    bool, typer.Option("--shading", help="Shade the plot where an unlocated enemy could be.")
]


def new(
    scenario: ScenarioName,
    name: Annotated[str, typer.Option(metavar="GAME", help="A name for the game.")],
    seed: Annotated[str | None, typer.Option(help="Fix the dice. Default: a secret seed.")] = None,
    pace: PaceOption = Pace.SCHEDULE,
    level: LevelOption = Level.CAPTAIN,
    computer: Annotated[
        list[str] | None, typer.Option(metavar="SIDE", help="Let the computer play this side.")
    ] = None,
    data: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Changes to units and tables.")
    ] = None,
    options: Annotated[str, typer.Option(help="Optional rules, with commas; ? lists them.")] = "",
) -> None:
    """Open a local game."""
    from shlex import quote

    from bot.referee import NewGame

    chosen, own = load_scenario(scenario, data or ())
    wanted = NewGame(chosen.id, name, "none", pace, level=level, options=options)
    with open_referee() as referee:
        sides = referee.local.open(
            chosen, wanted, seed, computer or (), own.checked if own else None
        )
    if own:
        show(own.summary)
    game, side = quote(name), next(iter(sides), "truth")
    print(f"Opened {name}: {chosen.title}. Sides to play: {', '.join(sides) or 'none'}.")
    if sides:
        print(f"  flagplot briefing {game} {side}\n  flagplot orders {game} {side} orders.txt")
    print(f"  flagplot advance {game}\n  flagplot report {game} {side} --plot plot.png")


def orders(
    game: GameName,
    side: SideName,
    file: Annotated[Path, typer.Argument(help="A text file or saved mail; - is standard input.")],
    as_host: AsHost = False,
) -> None:
    """Give a side's orders and print the receipt. Exits with 1 if a line was refused."""
    from bot.mail.saved import orders_in
    from bot.referee import File, plain
    from game.core.common import limits
    from game.core.common.files import read_bytes

    typed = str(file) == "-"
    sheet = (
        File("the input", sys.stdin.buffer.read(limits.ARCHIVE_BYTES))
        if typed
        else File(file.name, read_bytes(file))
    )
    with open_referee() as referee:
        sheet, notes = orders_in(sheet, lambda mail: referee.local.trim_mail(game, side, mail))
        receipt, refused = referee.local.submit(game, side, sheet, as_host=as_host)
    for note in notes:
        print(plain(note), file=sys.stderr)
    show(receipt)
    if refused:
        print(f"{refused} line{'s were' if refused > 1 else ' was'} refused.", file=sys.stderr)
        raise typer.Exit(1)


def advance(game: GameName, as_host: AsHost = False) -> None:
    """Resolve one turn now."""
    with open_referee() as referee:
        show(referee.local.advance(game, as_host=as_host))


def report(
    game: GameName,
    side: Annotated[str, typer.Argument(metavar="SIDE", help="A side, or truth.")],
    as_json: AsJson = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the plot as PNG.")] = None,
    turn: Annotated[int | None, typer.Option(help="An earlier turn.")] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Fold nothing, and leave nothing out.")
    ] = False,
    shading: ShadingOption = False,
    as_host: AsHost = False,
) -> None:
    """Print a side's latest report."""
    from bot.referee import Refusal, look_directly, plain
    from renders.report import report_json, write_report

    if shading and not plot:
        raise Refusal("--shading needs --plot FILE, for the picture that it shades.")
    seen = look_directly(load_settings().database_url, game, side, turn)
    if seen is None:
        with open_local() as local:
            seen = local.look(game, side, turn, as_host=as_host)
    if plot:
        from renders.plot import draw_insets, draw_plot
        from renders.plot.shading import whereabouts

        shaded = whereabouts(seen.view) if shading else []
        save(plot, draw_plot(seen.view, extra=[*seen.tracks, *shaded]).png)
        for number, battle in enumerate(draw_insets(seen.view), 1):
            path = plot.with_name(f"{plot.stem}-battle-{number}{plot.suffix}")
            save(path, battle.png)
            if not as_json:
                print(f"Wrote {path}")
    if as_json:
        show_json(report_json(seen.view))
    else:
        written = write_report(seen.view)
        print("\n\n".join([plain(written.full if full else written.folded), *seen.signals]))


def briefing(game: GameName, side: SideName) -> None:
    """Print a side's briefing."""
    with open_referee() as referee:
        show(referee.intelligence.briefing(referee.local.caller(game, side)))


def status(game: GameName, side: SideName) -> None:
    """Print a local game's state and a side's orders in force."""
    with open_referee() as referee:
        show(referee.intelligence.status(referee.local.caller(game, side)))


def help_(
    game: GameName,
    side: SideName,
    topic: Annotated[str | None, typer.Argument(help="An order, such as course.")] = None,
) -> None:
    """List the orders that a side can give, with examples."""
    with open_referee() as referee:
        show(referee.intelligence.help(referee.local.caller(game, side), topic))


def plot(
    game: GameName,
    side: SideName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the PNG.")],
    zoom: Annotated[float, typer.Option(help="2 is twice as close.")] = 1.0,
    centre: Annotated[str | None, typer.Option(help="A unit, track, mark or place.")] = None,
    shading: ShadingOption = False,
) -> None:
    """Draw a side's plot with its ordered tracks."""
    with open_referee() as referee:
        show(
            referee.intelligence.plot(referee.local.caller(game, side), zoom, centre, shading), out
        )


def suggest(
    game: GameName,
    side: SideName,
    accept: Annotated[
        str | None, typer.Option(metavar="WHICH", help="Give these: all, or numbers such as 1,3.")
    ] = None,
) -> None:
    """Print the staff's proposed orders, each with its reason."""
    import re

    from bot.referee import Refusal

    if accept is not None and not re.fullmatch(r"all|\d{1,3}([ ,]+\d{1,3})*", accept):
        raise Refusal("--accept takes `all`, or numbers such as 1,3. Nothing was taken.")
    with open_referee() as referee:
        caller = referee.local.caller(game, side)
        if accept is None:
            return show(referee.suggestions.suggest(caller))
        show(referee.suggestions.accept(caller, [int(n) for n in re.findall(r"\d+", accept)]))


def measure(game: GameName, side: SideName, origin: str, target: str) -> None:
    """Range, bearing, closest approach and time to intercept."""
    with open_referee() as referee:
        show(referee.intelligence.measure(referee.local.caller(game, side), origin, target))


def games(as_json: AsJson = False) -> None:
    """List the games in the database."""
    from dataclasses import asdict

    with open_local() as local:
        listed = local.games()
    if as_json:
        return show_json([asdict(game) for game in listed])
    for game in listed:
        state = {"lobby": "waiting for players", "planning": "allotting", "over": "over"}.get(
            game.phase, f"turn {game.turn}"
        )
        print(f"{game.name}: {game.scenario}, {'hosted' if game.hosted else 'local'}, {state}")
    if not listed:
        print("There are no games yet. `flagplot new` opens one.")


COMMANDS = [suggest, new, briefing, orders, advance, report, status, help_, plot, measure, games]
