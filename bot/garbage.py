"""How often Python looks for garbage, and how much freed memory is kept."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_SELDOM = 20_000
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """With glibc each thread otherwise keeps what it has freed: 40 MB in all, after a rush."""
    import ctypes
    import platform

    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def keep_what_is_loaded() -> None:
    """A full search of all that has been loaded would hold up whoever was waiting."""
    gc.freeze()


def collect_seldom() -> None:
    """Loading the code and reading a turn make many objects and few cycles."""
    gc.set_threshold(_SELDOM)
    atexit.register(gc.freeze)  # or Python's last act is to search all the code that it loaded


@contextmanager
def collecting_afterwards() -> Iterator[None]:
    """Nearly all that one piece of work makes is alive until it ends, and gone by itself then."""
    gc.set_threshold(15 * _SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(_SELDOM)
