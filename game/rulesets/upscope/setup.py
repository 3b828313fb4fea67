"""A scenario's `[setup]`: the conditions that both sides know, and the two forces."""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.core.common.model import Frozen
from game.core.common.text import counted, listing
from game.rulesets.upscope.book import Crew, Sea
from game.rulesets.upscope.book.hexes import Board, Edge, Facing, Hex, distance, numbered, position

SUBMARINE, SURFACE = "submarine", "surface"
DEEPEST = 10
MODERN_TURN_S = 360
_SHEETS = {"1": (33, 45), "2L": (65, 45), "2W": (33, 89)}
_HEX_NM = 0.1086  # 220 yards

HexNumber = Annotated[str, Field(pattern=r"^[0-9]{4}$")]


class Lock(StrEnum):
    """How long a ship must hold its course and, unless only its course is named, its speed."""

    NONE = ""
    COURSE_UNTIL_ALARM = "course until alarm"
    UNTIL_ALARM = "until alarm"
    ALWAYS = "always"


class Victory(StrEnum):
    ENGAGEMENT = "engagement"
    CONVOY = "convoy"
    SINK_THE_SUBMARINE = "sink the submarine"


class Zone(Frozen):
    """Where a vessel's owner may place it in secret."""

    near: HexNumber | None = None
    within: int = Field(default=0, ge=0)
    positions: tuple[int, int] = (1, 99)
    """The last two digits of its hex, which count from the east edge."""
    edges: list[Edge] = []
    depths: list[int] = []

    def holds(self, board: Board, place: Hex) -> bool:
        return (
            board.holds(place)
            and self.positions[0] <= position(place) <= self.positions[1]
            and (not self.near or distance(numbered(self.near), place) <= self.within)
            and (not self.edges or any(board.to_edge(place, edge) == 1 for edge in self.edges))
        )

    def __str__(self) -> str:
        if self.near:
            return f"within {counted(self.within, 'hex')} of {self.near}"
        edges = f"on the {listing(self.edges, 'or')} edge, " * bool(self.edges)
        return f"{edges}in a hex ending {self.positions[0]:02} to {self.positions[1]:02}"


class Entry(Frozen):
    name: str = Field(pattern=r"^[^\W\d_][\w '’.-]{0,29}$")
    class_name: str = Field(alias="class")
    crew: Crew = "B"
    hex: HexNumber
    facing: Facing = "E"
    speed: int = Field(default=0, ge=0, le=8)
    depth: int = Field(default=0, ge=0, le=DEEPEST)
    enters: int = Field(default=0, ge=0)
    """The turn on which it comes on at `hex`; 0 if it starts there."""
    leaves: int = Field(default=0, ge=0)
    zone: Zone | None = None
    durability: int | None = Field(default=None, ge=1)
    damage: int = Field(default=0, ge=0)
    """Points lost in earlier battles. They count for neither side in this one."""
    torpedo: str = ""
    torpedoes: int | None = Field(default=None, ge=0)
    charges: int | None = Field(default=None, ge=0, le=500)
    top_speed: int | None = Field(default=None, ge=0)
    lock: Lock = Lock.NONE
    towed_by: str = ""
    sonar: bool = True
    aircraft: bool = True


class Force(Frozen):
    nation: Literal["US", "GB", "GE", "IT", "JP", "SU", "CA", "AU"]
    vessels: list[Entry] = []


class Scene(Frozen):
    """Public."""

    month: str = ""
    """Filled in from the scenario's start."""
    modern: bool = False
    victory: Victory = Victory.ENGAGEMENT
    defender: Literal["submarine", "surface"] = "surface"
    exit: Edge | None = None
    """The defender's destination. With none, nobody may leave the map."""
    map: Literal["1", "2L", "2W"] = "1"
    sea: Sea = Sea.CALM
    erratic: bool = False
    bottom: int | None = Field(default=None, ge=1, le=DEEPEST)
    night_from: int | None = Field(default=None, ge=1)
    datum: HexNumber
    """Where the briefings lead each side to expect a meeting."""
    ends_when_gone: list[str] = []
    ends_on_exit: list[str] = []
    """Ships whose loss or leaving, or for this list leaving alone, ends the game."""
    cup: int = Field(default=0, ge=0)
    """Counters in the cup from which the order to open fire is drawn (10.71)."""

    def board(self) -> Board:
        return Board(*_SHEETS[self.map], 1.0 if self.modern else _HEX_NM)

    @property
    def deepest(self) -> int:
        return self.bottom or DEEPEST

    def is_night(self, turn: int) -> bool:
        return self.night_from is not None and turn >= self.night_from


class Setup(Frozen):
    scene: Scene
    submarine: Force
    surface: Force

    @property
    def forces(self) -> dict[str, Force]:
        return {SUBMARINE: self.submarine, SURFACE: self.surface}

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        board = self.scene.board()
        names = [entry.name for force in self.forces.values() for entry in force.vessels]
        named = [*self.scene.ends_when_gone, *self.scene.ends_on_exit]
        if not board.holds(numbered(self.scene.datum)):
            raise ValueError(f"the datum {self.scene.datum} is off the map")
        for entry in [*self.submarine.vessels, *self.surface.vessels]:
            named += [entry.towed_by] * bool(entry.towed_by)
            if names.count(entry.name) > 1:
                raise ValueError(f"two vessels are called {entry.name}")
            if not (entry.zone or Zone()).holds(board, numbered(entry.hex)):
                raise ValueError(f"{entry.name}'s hex {entry.hex} is off the map or its zone")
            if entry.depth > self.scene.deepest:
                raise ValueError(f"{entry.name} is below the sea bed")
        for name in named:
            if name not in names:
                raise ValueError(f"there is no vessel called {name}")
        return self
