"""Finds the rulesets, and the tables, scenarios and rule entries that lie beside them.

Titles, tables and rule entries are read without loading any ruleset's code, which is slow.
"""

from __future__ import annotations

import importlib.util
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import game.rulesets
from game.core.common.files import decode, parse_toml, read_built_in, validated
from game.core.common.text import shorten, suggestion
from game.core.errors import Refusal
from game.core.lookup.entries import Correction, RuleEntry, Tables, title_in

if TYPE_CHECKING:
    from game.core.generator.plan import Writer
    from game.core.ruleset import Ruleset
    from game.core.scenario import Scenario

_loaded: dict[str, Ruleset] = {}


def register(added: Ruleset) -> None:
    """Add a ruleset that lives outside `game/rulesets`."""
    _loaded[added.id] = added


def ruleset(ruleset_id: str) -> Ruleset:
    """Imports only the one asked for."""
    if ruleset_id not in _loaded:
        package = folder(ruleset_id).name
        register(importlib.import_module(f"{game.rulesets.__name__}.{package}").RULESET)
    return _loaded[ruleset_id]


def rulesets() -> dict[str, Ruleset]:
    return {one: ruleset(one) for one in ids()}


def ids() -> list[str]:
    return sorted({*_folders(), *_loaded})


def folder(ruleset_id: str) -> Path:
    if ruleset_id not in ids():
        hint = suggestion(ruleset_id, ids())
        raise Refusal(f"There is no ruleset “{shorten(ruleset_id)}”.{hint}")
    return _folders().get(ruleset_id) or _loaded[ruleset_id].folder


def title(ruleset_id: str) -> str:
    return title_in(folder(ruleset_id))


@cache
def writers() -> dict[str, type[Writer]]:
    """By ruleset, the default first. Only those with a `writer` module can generate battles."""
    modules = {name: f"{game.rulesets.__name__}.{name}.writer" for name in _folders()}
    found = {
        name: importlib.import_module(module).WRITER
        for name, module in modules.items()
        if importlib.util.find_spec(module)
    }
    return dict(sorted(found.items(), key=lambda pair: not pair[1].is_default))


@cache
def tables(ruleset_id: str) -> Tables:
    """Shared by every game: copy before changing."""
    files = sorted((folder(ruleset_id) / "data").glob("*.toml"))
    return {path.stem: table(ruleset_id, path.stem) for path in files}


@cache
def table(ruleset_id: str, name: str) -> dict[str, Any]:
    """One file of `tables`."""
    return read_built_in(folder(ruleset_id) / "data" / f"{name}.toml")


@cache
def corrections(ruleset_id: str) -> list[Correction]:
    """Oldest first. Games count them, so the file is only ever added to."""
    return [
        validated(Correction, entry, path.name)
        for path in folder(ruleset_id).glob("corrections.toml")
        for entry in read_built_in(path)["correction"]
    ]


@cache
def rule_entries(ruleset_id: str) -> list[RuleEntry]:
    return [
        validated(RuleEntry, entry, path.name)
        for path in sorted((folder(ruleset_id) / "rules").glob("*.toml"))
        for entry in read_built_in(path)["rule"]
    ]


def scenarios(ruleset_id: str | None = None) -> list[Scenario]:
    return [
        found for one in ([ruleset_id] if ruleset_id else ids()) for found in _scenarios_of(one)
    ]


def scenario(scenario_id: str) -> Scenario:
    """A built-in scenario. It never opens a path, so the id may come from anyone."""
    wanted = scenario_id.strip().lower()
    owner = wanted.partition("/")[0]
    for found in scenarios(owner if owner in _folders() else None):
        if wanted == found.id:
            return found
    hint = suggestion(scenario_id, [found.id for found in scenarios()])
    raise Refusal(f"There is no scenario “{shorten(scenario_id)}”.{hint}")


def read_scenario(data: bytes, name: str) -> Scenario:
    """Checks the header. Starting a Match checks the rest."""
    from game.core.scenario import Scenario

    text = decode(data, name).text
    return validated(Scenario, parse_toml(text, name), name, text)


def source_of(name: str) -> str:
    """The text of a built-in scenario or table, such as `harpoon/ships`."""
    owner = ruleset(name.lower().partition("/")[0])
    paths = [
        p for part in ("scenarios", "data") for p in sorted(owner.folder.glob(f"{part}/*.toml"))
    ]
    files = {f"{owner.id}/{path.stem}": path for path in paths}
    if name.lower() not in files:
        raise Refusal(f"There is no scenario or table “{shorten(name)}”.{suggestion(name, files)}")
    return files[name.lower()].read_text("utf-8")


@cache
def _scenarios_of(ruleset_id: str) -> list[Scenario]:
    from game.core.scenario import Scenario

    files = sorted((folder(ruleset_id) / "scenarios").glob("*.toml"))
    return [validated(Scenario, read_built_in(path), path.name) for path in files]


@cache
def _folders() -> dict[str, Path]:
    """The built-in rulesets."""
    found = Path(game.rulesets.__file__).parent.glob("*/about.toml")
    return {about.parent.name: about.parent for about in sorted(found)}
