"""Base classes for everything that is stored or read from a file.

Their validators are built on first use, as one command needs few of them.
"""

from functools import partial
from operator import eq
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field

Default = TypeVar("Default")
_EMPTY: tuple[object, ...] = [], {}


def added(default: Default) -> Default:
    """For a field that older stored states lack. Left out while unused, it keeps their hashes."""
    unused = partial(eq, default)
    if default in _EMPTY:
        return Field(default_factory=type(default), exclude_if=unused)
    return Field(default=default, exclude_if=unused)


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init_subclass__(cls, **options: Any) -> None:
        """Pydantic would `deepcopy` an empty default for each instance, which is slow."""
        super().__init_subclass__(**options)
        for name, default in list(vars(cls).items()):
            if not name.startswith(("_", "model_")) and default in _EMPTY:
                setattr(cls, name, Field(default_factory=type(default)))


class Model(_Stored):
    """Changeable state. A misspelt field is an error, never silently dropped."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Frozen(_Stored):
    """A value that is never changed once made."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, defer_build=True)


def build_models_on_import() -> None:
    """For a process that lasts. Built in order, models share their parts' validators."""
    Model.model_config["defer_build"] = Frozen.model_config["defer_build"] = False
