"""Typed reading of what a view tells the staff."""

from game.core.common.model import Frozen
from game.core.geo.grid import Cell
from game.core.geo.passage import Waters, waters
from game.core.geo.spaces import ZoneMap
from game.core.view import Unit, View
from game.rulesets.toaw.book import Light, Weather
from game.rulesets.toaw.setup import Edge, Mission
from game.rulesets.toaw.state import PieceKind


class UnitFacts(Frozen):
    kind: PieceKind
    icon: str
    leader: str
    knots: float
    """Its group's."""
    gun_hexes: int
    air_hexes: int
    lines: list[tuple[str, int, float]]
    began_at: Cell
    landed: bool
    retiring: bool
    proficiency: float
    readiness: float
    supply: float
    weight: float
    cargo: dict[str, int]
    moored: bool
    ready_s: int
    mission: Mission
    strikes: int
    exit_points: float
    ordered_kt: float | None = None


class SideFacts(Frozen):
    hex_km: float
    divider: float
    strikes_per_turn: int
    light: Light
    weather: list[Weather]
    weather_zones: tuple[int, int]
    ports: list[str]
    homes: list[str]
    search: list[str]
    exit: Edge | None
    beaches: list[str]
    raid: str
    shock: float
    critical_scalar: float = 10


def of_unit(unit: Unit) -> UnitFacts:
    return UnitFacts.model_validate(unit.facts)


def of_side(view: View) -> SideFacts:
    return SideFacts.model_validate(view.picture.facts)


def sea_of(view: View) -> Waters:
    assert isinstance(view.space, ZoneMap)
    return waters(view.space)
