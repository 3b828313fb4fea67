"""Slash commands, one module per subject. Every module here is found by itself.

A module lists its commands and groups in `COMMANDS`. One with buttons or forms of its own also has
`CONTROLS`, which maps the part of a custom_id before the first colon to a handler of the rest.
"""

import importlib
import pkgutil
from collections.abc import Awaitable, Callable

from discord import Interaction, app_commands

Control = Callable[[Interaction, str], Awaitable[None]]


def register(tree: app_commands.CommandTree) -> dict[str, Control]:
    """Add every command to the tree, and return every control."""
    controls: dict[str, Control] = {}
    for found in pkgutil.iter_modules(__path__, f"{__name__}."):
        module = importlib.import_module(found.name)
        for command in getattr(module, "COMMANDS", ()):
            tree.add_command(command)
        controls |= getattr(module, "CONTROLS", {})
    return controls
