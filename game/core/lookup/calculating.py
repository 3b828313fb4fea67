"""Reads `key=value` text, checks it against a calculator's parameters, and runs the calculator."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from game.core import registry
from game.core.common.text import listing, shorten, squash, suggestion
from game.core.errors import Refusal
from game.core.lookup.entries import Calculator, Parameter
from game.core.lookup.game_data import GameData
from game.core.lookup.search import split_ruleset
from game.core.rules.names import names_fitting

if TYPE_CHECKING:
    from game.core.knowledge.events import Step

Value = float | str | bool

_KEY = re.compile(r"(?:^|(?<=[\s,;]))([^\W\d][\w-]*)\s*[=:]")
_NUMBER = re.compile(r"([-+]?(?:\d{1,12}(?:\.\d{0,12})?|\.\d{1,12}))\s*([a-z%°]*)")
_TRUTH = dict.fromkeys(("yes", "y", "true", "on", "1"), True)
_TRUTH |= dict.fromkeys(("no", "n", "false", "off", "0"), False)


@dataclass(frozen=True)
class Offered:
    ruleset: str
    calculator: Calculator

    @property
    def key(self) -> str:
        return f"{self.ruleset} {self.calculator.name}"


@dataclass(frozen=True)
class Worked:
    offered: Offered
    given: dict[str, Value]
    values: dict[str, Value]
    """Those given, and the defaults of the rest."""
    steps: list["Step"]


def calculators(game_data: GameData, only: str | None = None) -> list[Offered]:
    return [
        Offered(one, calculator)
        for one in game_data.rulesets(only)
        for calculator in registry.ruleset(one).calculators
    ]


def calculator_named(game_data: GameData, typed: str, only: str | None = None) -> Offered:
    """By its name or a start of it, after its ruleset's if there is any doubt."""
    named, name = (None, typed) if only else split_ruleset(typed)
    every = calculators(game_data, only or named)
    fitting = [one for one in every if squash(one.calculator.name) == squash(name)] or [
        one
        for one in every
        if squash(name) and squash(name) in squash(f"{one.calculator.name} {one.calculator.title}")
    ]
    fitting = [one for one in fitting if one.ruleset == game_data.prefer] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        keys = listing([one.key for one in fitting[:12]], "or")
        raise Refusal(f"“{shorten(typed)}” could be {keys}.")
    hint = suggestion(name, dict.fromkeys(one.calculator.name for one in every))
    raise Refusal(f"There is no calculator “{shorten(name)}”.{hint}")


def calculate(game_data: GameData, offered: Offered, typed: str) -> Worked:
    calculator = offered.calculator
    given: dict[str, Value] = {}
    for key, text in _pairs(typed, calculator):
        parameter = _parameter(calculator, key)
        if parameter.name in given:
            raise Refusal(f"{parameter.name} is given twice.")
        given[parameter.name] = _value(parameter, text)
    values = {one.name: one.default for one in calculator.parameters} | given
    return Worked(
        offered, given, values, calculator.work(game_data.tables(offered.ruleset), values)
    )


def completions(calculator: Calculator, typed: str) -> list[str]:
    """Ways to go on from half-typed values, each as the whole text."""
    keys = list(_KEY.finditer(typed))
    by_name = {squash(one.name): one for one in calculator.parameters}
    found = []
    if keys and (last := by_name.get(squash(keys[-1][1]))):
        head, begun = typed[: keys[-1].end()], typed[keys[-1].end() :]
        options = ("yes", "no") if isinstance(last.default, bool) else last.choices
        found = [head + option for option in options if squash(begun) in squash(option)]
        if not begun.strip():
            return found or [head + say_value(last.default)]
        if begun[-1].isspace() or (not options and " " not in begun):
            found = [typed.strip()]
    head, _, begun = typed.rpartition(" ")
    if "=" in begun:
        head, begun = typed, ""
    used = {squash(key[1]) for key in keys}
    return found + [
        f"{head.strip()} {one.name}=".strip()
        for name, one in by_name.items()
        if name not in used and name.startswith(squash(begun))
    ]


def say_value(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:.10g}"


def say_limits(parameter: Parameter, most: int | None = None) -> str:
    """What it takes, with at most so many of its choices."""
    if isinstance(parameter.default, bool):
        return "yes or no"
    if not isinstance(parameter.default, str):
        return f"{parameter.low:g} to {parameter.high:g}"
    shown = list(parameter.choices[:most])
    if left := len(parameter.choices) - len(shown):
        shown.append(f"{left} more")
    return listing(shown, "or") or "a name"


def _pairs(typed: str, calculator: Calculator) -> list[tuple[str, str]]:
    before, *parts = _KEY.split(typed)
    if before.strip(" ,;"):
        example = "".join(f"{p.name}={say_value(p.default)}" for p in calculator.parameters[:1])
        raise Refusal(f"“{shorten(before.strip())}” is not key=value. For example: {example}")
    values = [value.strip().strip(",;\"'“”‘’ ") for value in parts[1::2]]
    return list(zip(parts[::2], values, strict=True))


def _parameter(calculator: Calculator, key: str) -> Parameter:
    by_name = {one.name: one for one in calculator.parameters}
    if name := _one_of(key, list(by_name)):
        return by_name[name]
    raise Refusal(f"{calculator.name} has no key “{shorten(key)}”.{suggestion(key, by_name)}")


def _one_of(typed: str, names: Sequence[str]) -> str | None:
    """A whole name, or a start that fits only one. A misspelling is never guessed."""
    exact = [name for name in names if name.casefold() == typed.casefold()]
    fitting = exact if len(exact) == 1 or not squash(typed) else names_fitting(typed, names)
    return fitting[0] if len(fitting) == 1 else None


def _value(parameter: Parameter, text: str) -> Value:
    name, default = parameter.name, parameter.default
    wrong = f"{name} cannot be “{shorten(text)}”."
    if isinstance(default, bool):
        if text.casefold() not in _TRUTH:
            raise Refusal(f"{wrong} Give yes or no.")
        return _TRUTH[text.casefold()]
    if isinstance(default, str):
        if not parameter.choices:
            return text
        if choice := _one_of(text, parameter.choices):
            return choice
        raise Refusal(wrong + suggestion(text, parameter.choices))
    found = _NUMBER.fullmatch(text.casefold().replace("−", "-"))
    # A unit is taken only if it is the parameter's own: 4000 yd must not pass as 4000 nm.
    units = ["", *re.findall(r"[a-z]+|[%°]", f"{name} {parameter.help}".casefold())]
    whole = isinstance(default, int)
    if found and found[2] in units:
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", found[1]) and parameter.high >= 1000:
            raise Refusal(f"{wrong} Write thousands with no point, and shorten a fraction.")
        number = float(found[1])
        if parameter.low <= number <= parameter.high and (number.is_integer() or not whole):
            return int(number) if whole else number
    kind = "a whole number" if whole else "a number"
    raise Refusal(f"{wrong} Give {kind} from {say_limits(parameter)}: {parameter.help}.")
