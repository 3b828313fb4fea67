"""How often Python looks for garbage."""

import gc


def collect_seldom() -> None:
    """Loading the code and reading a turn make many objects and few cycles."""
    gc.set_threshold(20_000)
