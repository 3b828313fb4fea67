"""Slash commands, one module per subject. Every module here is found by itself.

A module lists its commands and groups in `COMMANDS`. One with buttons or forms of its own also has
`CONTROLS`, which maps the part of a custom_id before the first colon to a handler of the rest.
To add to another module's group, import the group and decorate: that needs no `COMMANDS`.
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
        for prefix, control in getattr(module, "CONTROLS", {}).items():
            if controls.setdefault(prefix, control) is not control:
                raise ValueError(f"{found.name} takes the custom_id prefix {prefix!r} again")
    return controls
