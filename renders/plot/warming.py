"""Filling the caches that every plot needs, before a player is waiting."""

from functools import cache
from itertools import product
from string import ascii_letters, digits

from game.core.geo.grid import Grid
from game.core.geo.spaces import OpenSea, ZoneMap
from game.core.knowledge.contacts import Domain, Identity
from renders.plot import alt  # noqa: F401  The one module that composing does not load.
from renders.plot.cells import NUMBER_SIZE
from renders.plot.compose import compose
from renders.plot.lettering import Text, picture_of
from renders.plot.png import encode
from renders.plot.scene import IDENTITIES, OWN, Scene, Symbol

_LETTERS = ascii_letters + digits + " .,:'-/()×°′·…"
_COMMONEST = (
    Text(_LETTERS, 34, bold=True),  # Names, with room and in a crowd.
    Text(_LETTERS, 28, bold=True),
    Text(_LETTERS, 30),  # Their second lines, and shapes' labels.
    Text(_LETTERS, 28),
    Text(_LETTERS, 30, bold=True),  # Bearings.
    Text(_LETTERS, 42, bold=True, halo=None),  # The heading.
    Text(_LETTERS, 36, halo=None),
    Text(_LETTERS, 32, halo=None),
    Text(_LETTERS, 28, halo=None),  # The legend.
    Text(_LETTERS, 24, halo=None),
    Text(digits, NUMBER_SIZE),
)
_GULF = (57.0, 26.0)


@cache
def load_everything() -> None:
    """Draw the commonest symbols off a coast, with soundings and with zones, at both sizes."""
    symbols = [
        Symbol((56 + column / 3, 26 + row / 3), flag, domain, "T1")
        for column, domain in enumerate(Domain)
        for row, flag in enumerate((OWN, IDENTITIES[Identity.HOSTILE]))
    ]
    zones = ZoneMap(grid=Grid(columns=40, rows=40), centre=_GULF, unit_nm=20)
    for small, space in ((False, OpenSea(contours_m=(50, 200))), (False, zones), (True, OpenSea())):
        whole = compose(Scene(space, symbols), [], (digits,) * 3, small=small)
        encode(whole.canvas.pixels)
        whole.canvas.discard()
    for text, scale in product(_COMMONEST, (1.0, 0.5)):
        picture_of.__wrapped__(text, scale)  # Only the letters are worth keeping.
