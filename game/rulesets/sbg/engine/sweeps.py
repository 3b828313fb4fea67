"""What a side's radars and sonars cover, against an enemy who keeps quiet (rule 2)."""

from collections.abc import Iterator

from game.core.knowledge.contacts import Domain
from game.core.knowledge.sweeps import Sweep
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas import Echo, Noise, bands, radar_need, sonar_need
from game.rulesets.sbg.formulas.fit import Fit

_QUIET_BOAT = Noise(speed_kt=6, submerged=True)
_RINGS_SHARE = 0.6
"""House: a side rolls once however many of its range bands and sensors reach him."""


def of_side(ctx: StepContext, side: str) -> Iterator[Sweep]:
    for fit in ctx.active(side):
        yield from _radar(ctx, fit)
        yield from _sonars(ctx, fit)


def _radar(ctx: StepContext, fit: Fit) -> Iterator[Sweep]:
    craft, radar, echo = fit.craft, fit.radar_for(Domain.SURFACE), Echo(radiating=False)
    if not radar:
        return
    for _, range_nm in bands(ctx.book.radars[radar], craft.markers.radar):
        if need := radar_need(ctx.book, radar, craft.markers.radar, range_nm, echo, craft.jammed):
            chance = _RINGS_SHARE * need.chance_pct / 100
            yield Sweep(fit.id, "surface", craft.point, range_nm, chance)


def _sonars(ctx: StepContext, fit: Fit) -> Iterator[Sweep]:
    craft, pinging = fit.craft, fit.craft.markers.sonar
    own_kt = 0 if fit.form.flies else craft.markers.speed_kt
    for one in fit.sonars:
        row = ctx.book.sonars[one]
        for _, range_nm in bands(row, pinging) or bands(row, False):
            if need := sonar_need(
                ctx.book, one, pinging, range_nm, _QUIET_BOAT, own_kt, craft.crew
            ):
                chance = _RINGS_SHARE * need.chance_pct / 100
                yield Sweep(fit.id, "submarine", craft.point, range_nm, chance)
