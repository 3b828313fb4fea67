"""The intelligence report."""

from dataclasses import dataclass

from pydantic import JsonValue

from game.core.view import View

SHORT_LIMIT = 1700


@dataclass(frozen=True)
class Report:
    short: str
    full: str


def write_report(view: View, limit: int = SHORT_LIMIT) -> Report:
    raise NotImplementedError


def report_json(view: View) -> dict[str, JsonValue]:
    raise NotImplementedError
