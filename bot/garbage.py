"""How often Python looks for garbage."""

import atexit
import gc


def keep_what_is_loaded() -> None:
    """A full search of all that has been loaded would hold up whoever was waiting."""
    gc.freeze()


def collect_seldom() -> None:
    """Loading the code and reading a turn make many objects and few cycles."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)  # or Python's last act is to search all the code that it loaded
