"""What a line of speech is parsed into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from game.core.orders.speech.grammar import OWN_WORDING
from game.core.orders.speech.line import Who


class Role(Enum):
    ADDRESS = auto()
    INTENT = auto()
    FORMAL = auto()
    """Already in the order language."""
    DETAIL = auto()
    """More slots for the order before it."""
    REASON = auto()
    """Why the order is given. The receipt quotes it, and it changes nothing."""
    JOINT = auto()
    COMMA = auto()
    AND = auto()


ORDER_ROLES = (Role.INTENT, Role.FORMAL)
SHOTS = ("fire", "snapshot", "tubes", "charges", "throw", "ram")
"""Orders that cannot be taken back once they are carried out."""


def verb_of(meaning: str) -> str:
    """An intent's name, or the first word of a template in the order language."""
    return meaning.removeprefix(OWN_WORDING).partition(" ")[0]


@dataclass(slots=True)
class Item:
    role: Role
    start: int
    end: int
    name: str = ""
    """An intent's name, a formal order's verb, a joint in the order language, or a reason."""
    values: Mapping[str, str] = field(default_factory=dict)
    who: Who | None = None
    doubt: str = ""
    pronoun: bool = False
    """It was said of "it", the unit last spoken of."""

    @property
    def verb(self) -> str:
        return verb_of(self.name)


@dataclass(slots=True)
class Parse:
    cost: float
    items: tuple[Item, ...]
    reasons: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()
    """Words that were passed over, though they might have meant something."""
    companion: bool = False
    """Its unit was named after "with", so it may only be keeping another company."""

    @property
    def orders(self) -> int:
        return sum(item.role in ORDER_ROLES for item in self.items)
