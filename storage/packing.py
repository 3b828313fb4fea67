"""Compression for stored text and JSON."""

from functools import lru_cache

try:
    from isal.isal_zlib import compress, decompress, error
except ImportError:  # ISA-L is several times quicker, but is built for x86-64 and ARM64 only.
    from zlib import compress, decompress, error  # type: ignore[assignment]

FORMAT = 1
"""The layout of a stored turn or submission. Readers of every earlier one must be kept."""


class StorageError(Exception):
    """The database cannot be used. The text says why, and holds nothing secret."""


class Damaged(StorageError):
    """A stored value no longer matches its checksum."""


def pack(text: str) -> bytes:
    # A lone surrogate from a broken client must not stop a message from being stored.
    return compress(text.encode(errors="replace"), 3)


def unpack(data: bytes, stored_format: int = FORMAT) -> str:
    if stored_format > FORMAT:
        raise StorageError(
            f"This game was saved in format {stored_format} by a newer Flagplot. Please upgrade."
        )
    try:
        return decompress(data).decode()
    except error:  # type: ignore[misc]
        raise Damaged(
            "A record in the database is damaged. The host's `flagplot doctor` names it, and "
            "rebuilds what can be rebuilt."
        ) from None


@lru_cache(maxsize=32)
def is_sound(data: bytes) -> bool:
    try:
        decompress(data)
    except error:  # type: ignore[misc]
        return False
    return True
