"""A palette PNG: a third of the size of a full-colour one, and far quicker to write."""

import struct
import zlib
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renders.plot.lettering import Pixels
from renders.plot.theme import GRID, INKS, LAND, PANEL, SEA

try:
    from isal.isal_zlib import compress
except ImportError:  # ISA-L is several times quicker, but is built for x86-64 and ARM64 only.
    from zlib import compress

_FLAT_RUN = 12
_BAND_ROWS = 96  # Few enough to stay in the processor's cache.
_TABLE = Lock()  # Each plot writes its own flat colours in the table, and takes them out again.


def encode(pixels: Pixels) -> bytes:
    """Smoothed edges take the nearest of a fixed set of blends; flat areas keep their colour.

    Pillow's writer cannot be given another compressor, and takes four times as long.
    """
    height, width, _ = pixels.shape
    packed = pixels.view("<u4")[:, :, 0]
    blends, table = _blends()
    flat = _flat_colours(packed)[: 256 - len(blends)]
    keys, first = np.unique(_key(flat), return_index=True)

    rows = np.empty((height, 1 + width), np.uint8)
    rows[:, 0] = 0  # Each begins with its filter: none.
    with _TABLE:
        nearest = table[keys]
        try:
            table[keys] = len(blends) + first
            for top in range(0, height, _BAND_ROWS):
                band = packed[top : top + _BAND_ROWS]
                rows[top : top + _BAND_ROWS, 1:] = _looked_up(table, band.ravel()).reshape(
                    -1, width
                )
        finally:
            table[keys] = nearest

    chunks = {
        b"IHDR": struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0),  # Eight bits, with a palette.
        b"PLTE": blends.tobytes() + flat.view(np.uint8).reshape(-1, 4)[:, :3].tobytes(),
        b"IDAT": compress(rows.data, 2),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*chunk) for chunk in chunks.items())


def _looked_up(table: Pixels, colours: NDArray[np.uint32]) -> Pixels:
    """Most runs of eight pixels are of one colour, which is looked up once."""
    if spare := -len(colours) % 8:
        return _looked_up(table, np.pad(colours, (0, spare)))[:-spare]
    changes = np.empty(len(colours), bool)
    np.not_equal(colours[1:], colours[:-1], out=changes[1:])
    changes[::8] = False
    mixed = np.flatnonzero(changes.view(np.uint64) != 0)
    eights = table.take(_key(colours[::8])) * np.uint64(0x0101010101010101)
    eights[mixed] = table.take(_key(colours.reshape(-1, 8).take(mixed, 0).ravel())).view(np.uint64)
    return eights.view(np.uint8)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _flat_colours(packed: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The commonest first, from a sample of the picture."""
    sample = np.ascontiguousarray(packed[2::5, :: _FLAT_RUN // 2])
    middle = sample[:, 1:-1]
    runs = middle[(middle == sample[:, :-2]) & (middle == sample[:, 2:])]
    colours, counts = np.unique(runs, return_counts=True)
    return colours[np.argsort(-counts, kind="stable")]


def _key(colours: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The top six bits of red, green and blue. Closing the gaps would cost more than it saves."""
    keys = colours >> np.uint32(2)
    keys &= np.uint32(0x3F3F3F)
    return keys


@cache
def _blends() -> tuple[Pixels, Pixels]:
    """Each ink faded into sea and land, and the nearest of those to every key."""
    ramps = [np.linspace(SEA, ink, 14)[1:] for ink in INKS]
    ramps += [np.linspace(LAND, ink, 9)[1:-1] for ink in INKS]
    ramps += [np.linspace(SEA, other, 6) for other in (GRID, LAND, PANEL)]
    ramps += [np.linspace(PANEL, ink, 8)[1:3] for ink in INKS]
    blends = np.concatenate(ramps).round().astype(np.uint8)
    palette = Image.new("P", (1, 1))
    palette.putpalette(blends.tobytes())
    every = (np.indices((64, 64, 64), np.uint8)[::-1] * 4).reshape(3, 512, 512).transpose(1, 2, 0)
    nearest = Image.fromarray(every).quantize(palette=palette, dither=Image.Dither.NONE)
    table = np.zeros((64, 256, 256), np.uint8)
    table[:, :64, :64] = np.asarray(nearest).reshape(64, 64, 64)
    return blends, table.ravel()
