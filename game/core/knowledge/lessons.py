"""A tutorial's lessons: as a scenario file gives them, and as a view shows one."""

from typing import Literal, Self

from pydantic import model_validator

from game.core.common.model import Frozen, added
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.events import EventKind


class Cue(Frozen):
    """Something that the learner can see. All that it gives must be so."""

    unit: str = ""
    state: UnitState | None = None
    status: str = ""
    """Words in the unit's status, such as "radar on"."""
    has: str = ""
    """A store of which the unit has some left."""
    doing: str = ""
    """A verb among the unit's orders in force."""
    contact: Literal["bearing", "fix", "held", "lost"] | None = None
    """How the enemy's track is held. `held` is by a bearing or a fix."""
    domain: Domain | None = None
    """Of the enemy's track, or of the unit if no `contact` is given."""
    within: float | None = None
    """From the unit to that track, in the map's unit."""
    event: EventKind | None = None
    result: Literal["won", "lost"] | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.within is not None and not (self.unit and self.contact):
            raise ValueError("within needs a unit and a contact")
        return self

    @property
    def is_about_a_unit(self) -> bool:
        of_unit = self.unit or self.state or self.status or self.has or self.doing
        return bool(of_unit or (self.domain and not self.contact))


class Lesson(Frozen):
    """The first in the file that fits is shown. `{track}` is the track that its cues found."""

    turn: int | None = None
    title: str = added("")
    text: str
    orders: list[str] = added([])
    """Lines to send. A lesson whose lines would be refused does not fit."""
    when: list[Cue] = added([])
    unless: list[Cue] = added([])
    offers: str = added("")
    """The id of a built-in scenario to play next. A tutorial's own id offers a fresh start."""


class Advice(Frozen):
    """The lesson that fits a view."""

    title: str = ""
    text: str
    orders: list[str] = []
    offers: str = ""

    @property
    def message(self) -> str:
        return "\n".join(self.orders)
