"""Filling the caches that every plot needs, before a player is waiting."""

from functools import cache
from string import ascii_letters, digits

from game.core.geo.spaces import OpenSea
from game.core.knowledge.contacts import Domain, Identity
from renders.plot import alt  # noqa: F401  The one module that composing does not load.
from renders.plot.compose import compose
from renders.plot.lettering import Text, picture_of
from renders.plot.png import encode
from renders.plot.scene import IDENTITIES, OWN, Scene, Symbol

_LETTERS = ascii_letters + digits
_COMMONEST = (
    Text(_LETTERS, 34, bold=True),
    Text(_LETTERS, 27),
    Text(_LETTERS, 26),
    Text(_LETTERS, 28, halo=None),
)


@cache
def load_everything() -> None:
    """Draw the commonest symbols off a coast, at both sizes."""
    symbols = [
        Symbol((56 + column / 3, 26 + row / 3), flag, domain, "T1")
        for column, domain in enumerate(Domain)
        for row, flag in enumerate((OWN, IDENTITIES[Identity.HOSTILE]))
    ]
    for small in (False, True):
        whole = compose(Scene(OpenSea(), symbols), [], (digits,) * 3, small=small)
        encode(whole.canvas.pixels)
        whole.canvas.discard()
        for text in _COMMONEST:
            picture_of(text, whole.canvas.scale)
