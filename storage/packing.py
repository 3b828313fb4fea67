"""Compression for stored text and JSON."""

import zlib

FORMAT = 1
"""The layout of a stored turn or submission. Readers of every earlier one must be kept."""


class StorageError(Exception):
    """The database cannot be used. The text says why, and holds nothing secret."""


def pack(text: str) -> bytes:
    # A lone surrogate from a broken client must not stop a message from being stored.
    return zlib.compress(text.encode(errors="replace"))


def unpack(data: bytes, stored_format: int = FORMAT) -> str:
    if stored_format > FORMAT:
        raise StorageError(
            f"This game was saved in format {stored_format} by a newer Flagplot. Please upgrade."
        )
    return zlib.decompress(data).decode()
