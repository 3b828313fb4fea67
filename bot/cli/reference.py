"""Rules, data cards, calculators and dice. Only `--game`, `why` and `chances` open the database."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import AsJson, GameName, SideName, open_referee, show, show_json

if TYPE_CHECKING:
    from game.core.lookup.calculating import Offered
    from game.core.lookup.game_data import GameData

TERMINAL_WIDTH = 100
MOST_LISTED = 10

RulesetOption = Annotated[str | None, typer.Option(help="Search this ruleset alone.")]
GameOption = Annotated[
    str | None, typer.Option(help="Use this local game's tables, and prefer its ruleset.")
]


def rule(
    query: Annotated[
        list[str],
        typer.Argument(metavar="QUERY", help="A section, a few words, a question or a ruleset."),
    ],
    ruleset: RulesetOption = None,
    game: GameOption = None,
    as_json: AsJson = False,
) -> None:
    """Look up a rule. A ruleset's name alone lists its rules."""
    from dataclasses import asdict

    from game.core.common.text import shorten
    from game.core.errors import Refusal
    from game.core.lookup import search
    from game.core.lookup.tables import tables_of
    from renders import reference

    typed, game_data = " ".join(query), _game_data(game)
    only = search.ruleset_named(ruleset) if ruleset else None
    named, rest = search.split_ruleset(typed)
    if named and not rest and not only:
        hits = [search.Hit(named, entry) for entry in search.contents(named)]
        if not as_json:
            return _print(reference.write_contents(named))
    else:
        hits = search.find_rules(typed, only, game_data.prefer)[:MOST_LISTED]
    if as_json:
        return show_json(
            [
                {"ruleset": hit.ruleset}
                | hit.entry.model_dump(exclude={"keywords", "words", "calculators"})
                | {"tables": [asdict(t) for t in tables_of(hit.entry, game_data.tables_for(hit))]}
                for hit in hits
            ]
        )
    if not hits:
        raise Refusal(f"No rule fits “{shorten(typed)}”. Try other words, or a section number.")
    _print(reference.write_rule(hits[0], game_data.tables_for(hits[0]), hits[1:4], TERMINAL_WIDTH))


def unit(
    name: Annotated[list[str], typer.Argument(metavar="NAME", help="A name, or part of one.")],
    ruleset: RulesetOption = None,
    game: GameOption = None,
    as_json: AsJson = False,
) -> None:
    """Print the data card of a class, aircraft, sensor or weapon."""
    from game.core.common.text import shorten
    from game.core.errors import Refusal
    from game.core.lookup.search import ruleset_named
    from renders.reference import write_card

    typed = " ".join(name)
    found = _game_data(game).find_cards(typed, ruleset_named(ruleset) if ruleset else None)
    if as_json:
        return show_json([{"ruleset": one.ruleset, **one.card.model_dump()} for one in found])
    if not found:
        raise Refusal(f"The catalogue has nothing like “{shorten(typed)}”.")
    _print(write_card(found[0], found[1:]))


def odds(
    ruleset: Annotated[str, typer.Argument(metavar="RULESET", help="Its id or title.")],
    calculator: Annotated[
        str | None, typer.Argument(metavar="[CALCULATOR]", help="Leave it out for the list.")
    ] = None,
    values: Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...")] = None,
    game: GameOption = None,
    as_json: AsJson = False,
) -> None:
    """Work a rule's arithmetic step by step, or list the calculators and their keys."""
    from game.core.lookup import calculating
    from game.core.lookup.search import ruleset_named
    from renders.reference import write_calculators, write_worked

    game_data, only = _game_data(game), ruleset_named(ruleset)
    if calculator is None:
        listed = calculating.calculators(game_data, only)
        if as_json:
            return show_json([_about(one) | {"keys": _keys(one)} for one in listed])
        return _print(write_calculators(listed, with_keys=True))
    offered = calculating.calculator_named(game_data, calculator, only)
    worked = calculating.calculate(game_data, offered, " ".join(values or ()))
    if as_json:
        steps = [step.model_dump() for step in worked.steps]
        return show_json(
            _about(offered)
            | {"values": worked.values, "steps": steps, "answer": steps[-1]["value"]}
        )
    _print(write_worked(worked))


def chances(
    game: GameName,
    side: SideName,
    unit: Annotated[str, typer.Argument(metavar="UNIT", help="One of the side's units.")],
    track: Annotated[str, typer.Argument(metavar="TRACK", help="One of its tracks, such as T1.")],
) -> None:
    """A unit's chances against a track in a local game, from what its side knows."""
    with open_referee() as referee:
        show(referee.explanations.chances(referee.local.caller(game, side), unit, track))


def why(
    game: GameName,
    side: SideName,
    event: Annotated[int, typer.Argument(metavar="EVENT", help="Its number in the report.")],
    turn: Annotated[int | None, typer.Option(help="The turn of an earlier report.")] = None,
) -> None:
    """The rule, modifiers and roll behind an event in a local game's report."""
    with open_referee() as referee:
        show(referee.explanations.why(referee.local.caller(game, side), event, turn))


def roll(
    dice: Annotated[list[str], typer.Argument(metavar="DICE", help="Such as 3D6+2 or 1/3D6.")],
) -> None:
    """Roll dice for a game on a real table."""
    import secrets

    from game.core.common.dice import Dice
    from game.core.lookup import rolling
    from renders.reference import write_throws

    _print([write_throws(rolling.roll(" ".join(dice), Dice(secrets.token_hex(32))))])


def _game_data(game: str | None) -> "GameData":
    from game.core.lookup.game_data import GameData

    if game is None:
        return GameData()
    with open_referee() as referee:
        return referee.reference.context(referee.local.caller(game)).game_data


def _about(offered: "Offered") -> dict[str, object]:
    one = offered.calculator
    return {"ruleset": offered.ruleset, "name": one.name, "title": one.title, "rule": one.rule}


def _keys(offered: "Offered") -> list[dict[str, object]]:
    return [
        {"name": key.name, "help": key.help, "default": key.default}
        | ({"choices": key.choices} if key.choices else {})
        | ({} if isinstance(key.default, str | bool) else {"low": key.low, "high": key.high})
        for key in offered.calculator.parameters
    ]


def _print(blocks: list[str]) -> None:
    from bot.referee import plain

    print("\n\n".join(plain(block).rstrip() for block in blocks))


COMMANDS = [rule, unit, odds, chances, why, roll]
