"""Attacks on one part of an airfield, and the mending of runways (6.3.5.3)."""

from math import ceil
from typing import cast

from game.core.common.text import counted
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.rulesets.harpoon.book.catalogue import Armour, SensorKind, Size, WeaponKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import Hit, Run, StepContext
from game.rulesets.harpoon.engine.losses import aboard
from game.rulesets.harpoon.formulas import bombing, damage
from game.rulesets.harpoon.state import Craft

MENDING_S = 4 * 3600
MENDED_PCT = 33


def aiming_point(ctx: StepContext, target: Craft, run: Run) -> tuple[str, Size]:
    """The part that the pilot goes for, if the target turns out to have it, and its size."""
    platform = ctx.platform(target)
    if run.aim and platform.deck == "runway":
        return run.aim, cast(Size, ctx.book.word("airfield_parts", run.aim, "size"))
    strafing = run.weapon.kind == WeaponKind.CANNON and ctx.rules.option("deck-strafing")
    if run.aim == "aircraft" and strafing and platform.carrier and aboard(ctx, target):
        return run.aim, "very small"
    return "", platform.hull


def crater(ctx: StepContext, site: Craft, hits: list[Hit]) -> str:
    """A sentence for the report, if there is a new one."""
    if not (craters := sum(hit.criticals.count("crater") for hit in hits)):
        return ""
    site.harm.deck_hits += craters
    site.harm.cratered_s = ctx.end_s
    return f" Its runway has {counted(site.harm.deck_hits, 'crater')}."


def hit_part(ctx: StepContext, site: Craft, hits: list[Hit], cause: str) -> None:
    part, book = hits[0].aim, ctx.book
    text = f"{site.name} is hit on its {part} by {cause}."
    if part == "runway":
        ctx.tell(site, EventKind.DAMAGE, text + crater(ctx, site, hits), "6.3.5.3.3")
        return
    armour = cast(Armour, book.word("airfield_parts", part, "armour"))
    dp = int(book.cell("airfield_parts", part, "points"))
    each = [hit.points // (2 if damage.stopped_by(armour, hit.pierces) else 1) for hit in hits]
    # Aircraft are dispersed, so each hit finds another.
    blows = each if part == "aircraft" else [sum(each)]
    rolls = ctx.dice.several(len(blows), 6, ctx.now_s, "airfield", site.id, part)
    for number, (points, roll) in enumerate(zip(blows, rolls, strict=True)):
        if bombing.land_result(book, points, dp, roll):
            text += _wreck(ctx, site, part, number)
    steps = [Step(label="Damage", value=f"{points} of {dp}", rule="6.3.5.3.3") for points in blows]
    workings = Workings(steps=steps, roll=", ".join(map(str, rolls)))
    ctx.tell(site, EventKind.DAMAGE, text, "6.3.5.3.3", workings)


def mend_runways(ctx: StepContext) -> None:
    """Each crater is rolled for every 4 hours, at a chance that grows each time (6.3.5.3.2)."""
    for site in ctx.active:
        harm = site.harm
        if not harm.deck_hits or ctx.platform(site).deck != "runway":
            continue
        spells, over_s = divmod(ctx.now_s - max(0, harm.cratered_s), MENDING_S)
        if over_s:
            continue
        chance = MENDED_PCT * spells / (2 if "workshops" in harm.wrecked else 1)
        rolls = ctx.dice.several(harm.deck_hits, 100, ctx.now_s, "runway", site.id)
        if mended := sum(roll <= chance for roll in rolls):
            harm.deck_hits -= mended
            text = f"{site.name} has filled {mended} of {len(rolls)} craters in its runway."
            ctx.tell(site, EventKind.NOTE, text, "6.3.5.3.3")


def _wreck(ctx: StepContext, site: Craft, part: str, number: int) -> str:
    key, parked = ("wreck", site.id, part, number), aboard(ctx, site)
    if part in ("aircraft", "hangar"):
        count = 1 if part == "aircraft" else ceil(ctx.d6(*key) / 2)
        lost = ctx.dice.shuffled(parked, ctx.now_s, *key)[:count]
        for aircraft in lost:
            aircraft.state, aircraft.fate = (
                UnitState.LOST,
                f"was destroyed on the ground at {site.name}",
            )
        return "".join(f" {aircraft.name} is destroyed." for aircraft in lost)
    if part == "radar":
        radars = [one.name for one in profile.sensors(ctx.rules, site, SensorKind.RADAR)[:1]]
        site.harm.broken += radars
        return "".join(f" {name} is knocked out." for name in radars)
    if part == "magazine":
        return _burn_stocks(ctx, site, key)
    if part not in site.harm.wrecked:
        site.harm.wrecked.append(part)
    return f" {'Take-offs and landings' if part == 'tower' else 'Repairs'} are halved."


def _burn_stocks(ctx: StepContext, site: Craft, key: tuple[str | int, ...]) -> str:
    """One kind of weapon may be lost, but never plain bombs."""
    weapons = ctx.book.weapons
    stocks = [
        name
        for craft in ctx.world.crafts.values()
        if craft.side == site.side and craft.flight and craft.flight.base == site.name
        for stores in ctx.platform(craft).loadouts.values()
        for name in stores
        if weapons[name].kind not in (WeaponKind.BOMB, WeaponKind.TANK, WeaponKind.CANNON)
        and not (weapons[name].nuclear or name in site.harm.wrecked)
    ]
    if not stocks or ctx.d100(*key) > 10 * ctx.d10(*key, "chance"):
        return ""
    name = ctx.dice.choice(list(dict.fromkeys(stocks)), ctx.now_s, *key, "stock")
    site.harm.wrecked.append(name)
    return f" Its stock of {name} is destroyed."
