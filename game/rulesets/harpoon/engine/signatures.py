"""What there is to detect, and what a sensor makes of it."""

from dataclasses import dataclass

from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import Workings
from game.rulesets.harpoon.book.catalogue import Altitude, Sensor, Size, WeaponKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.state import Craft, Shot

NOTHING, DOMAIN, TYPE, FLAG, CLASS = range(5)
"""How much is known: that it is a ship, then a warship, then whose, then its class."""
_UNSEEN = (WeaponKind.SAM, WeaponKind.AAM)


@dataclass(slots=True)
class Echo:
    id: str
    side: str
    domain: Domain
    point: Point
    course_deg: float
    speed_kt: float
    size: Size
    signature: Size
    height: str
    altitude: Altitude | None = None
    craft: Craft | None = None
    shot: Shot | None = None


@dataclass(slots=True)
class Return:
    """One sensor's contact."""

    observer: Craft
    sensor: str
    rule: str
    exact: bool
    known: int = DOMAIN
    origin: Point | None = None
    """A sonobuoy's position, where it is not the observer's."""
    error_deg: float = 0
    reach_nm: float | None = None
    size: str = ""
    emitter: str = ""
    height: bool = False
    by: Sensor | None = None
    workings: Workings | None = None
    audible: bool = False
    """Its own noise is heard, which is what a sonar operator classifies (4.4.8)."""
    in_zone: bool = False

    @property
    def plots(self) -> bool:
        """A ship's or aircraft's radar or lookout, which needs no motion analysis."""
        return self.sensor in ("radar", "sight") and not self.observer.submerged


def of_craft(ctx: StepContext, craft: Craft) -> Echo:
    platform = ctx.platform(craft)
    domain = platform.domain
    return Echo(
        craft.id,
        craft.side,
        Domain.SURFACE if craft.boat and not craft.submerged else domain,
        craft.point,
        craft.course_deg,
        craft.speed_kt,
        "very small" if craft.boat else platform.size,
        profile.signature(ctx.rules, craft),
        profile.height(platform, craft),
        craft.flight.altitude if craft.flight else None,
        craft,
    )


def of_shot(ctx: StepContext, shot: Shot) -> Echo:
    weapon = ctx.book.weapons[shot.weapon]
    wet = weapon.kind == WeaponKind.TORPEDO
    return Echo(
        shot.id,
        shot.side,
        Domain.TORPEDO if wet else Domain.MISSILE,
        shot.point,
        shot.course_deg,
        shot.speed_kt,
        "very small",
        weapon.signature,
        f"{shot.altitude} altitude",
        None if wet else shot.altitude,
        shot=shot,
    )


def everything(ctx: StepContext, passing_only: bool = False) -> list[Echo]:
    """`passing_only` keeps what could go by unseen in 3 minutes: missiles, torpedoes and
    aeroplanes, and ships, which an aeroplane may fly past.
    """
    crafts = [c for c in ctx.active if c.leg_s <= ctx.now_s and c.harm.sinks_s is None]
    if passing_only:
        kinds = {craft.id: ctx.platform(craft).kind for craft in crafts}
        wanted = ("airplane", "ship", "merchant") if "airplane" in kinds.values() else ()
        crafts = [craft for craft in crafts if kinds[craft.id] in wanted]
    weapons = ctx.book.weapons
    shots = [
        shot for shot in ctx.world.shots if shot.count and weapons[shot.weapon].kind not in _UNSEEN
    ]
    return [of_craft(ctx, craft) for craft in crafts] + [of_shot(ctx, shot) for shot in shots]
