"""Fires and flooding, which run on by the half hour (7.3.2.5, 7.3.2.7)."""

from collections import Counter

from game.core.knowledge.events import EventKind, Step, Workings
from game.core.rules.modifiers import half_up
from game.rulesets.harpoon.book.catalogue import PlatformKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.damage import SEVERITY, founder
from game.rulesets.harpoon.engine.losses import lose
from game.rulesets.harpoon.formulas import damage
from game.rulesets.harpoon.formulas.damage import OUT_OF_CONTROL_PCT
from game.rulesets.harpoon.formulas.movement import INTERMEDIATE_S
from game.rulesets.harpoon.state import Craft

RISK_PCT = 25
ALONGSIDE_NM = 0.5


def tend(ctx: StepContext) -> None:
    for craft in ctx.active:
        harm = craft.harm
        if harm.sinks_s is not None:
            if ctx.now_s >= harm.sinks_s:
                lose(ctx, craft, "has sunk", "7.2.6")
        elif ctx.now_s % INTERMEDIATE_S == 0 and (harm.fires or harm.floods):
            _spread(ctx, craft)
        elif harm.fresh_fires:
            # A new fire is fought at once, and after that with the others.
            old, fresh = harm.fires[: -harm.fresh_fires], harm.fires[-harm.fresh_fires :]
            harm.fires = old + _fight(ctx, craft, "fire", fresh, [])
        harm.fresh_fires = 0


def state_of(fires: list[int], floods: list[int]) -> list[str]:
    def listed(troubles: list[int]) -> str:
        counts = Counter(SEVERITY[one] for one in sorted(troubles, reverse=True))
        return ", ".join(f"{count} {word}" if count > 1 else word for word, count in counts.items())

    return [
        f"{name}: {listed(troubles)}"
        for name, troubles in (("fire", fires), ("flooding", floods))
        if troubles
    ]


def _spread(ctx: StepContext, craft: Craft) -> None:
    harm, dp = craft.harm, profile.points(ctx.rules, craft)
    points = max(1, half_up(dp * sum(harm.fires + harm.floods) / 100))
    harm.points += points
    harm.flooded += points * sum(harm.floods) // sum(harm.fires + harm.floods)
    steps: list[Step] = []
    harm.fires = _fight(ctx, craft, "fire", harm.fires, steps)
    harm.floods = _fight(ctx, craft, "flooding", harm.floods, steps)
    harm.ablaze_turns = harm.ablaze_turns + 1 if sum(harm.fires) >= OUT_OF_CONTROL_PCT else 0
    harm.listing_turns = harm.listing_turns + 1 if sum(harm.floods) >= OUT_OF_CONTROL_PCT else 0
    explodes = (
        not harm.magazines_flooded
        and ctx.d100("magazines", craft.id) <= RISK_PCT * harm.ablaze_turns
    )
    harm.cargo_alight = harm.cargo_alight and bool(harm.fires)
    munitions = harm.cargo_alight and ctx.platform(craft).cargo == "munitions"
    if munitions and not harm.magazines_flooded and ctx.d100("hold", craft.id) <= RISK_PCT:
        lose(ctx, craft, "blew up as fire reached her cargo", "7.3.2")
    elif explodes:
        lose(ctx, craft, "blew up as fire reached her magazines", "7.3.2.5")
    elif harm.ablaze_turns > 1:
        founder(ctx, craft, "after being abandoned on fire")
    elif ctx.d100("capsize", craft.id) <= RISK_PCT * harm.listing_turns:
        lose(ctx, craft, "capsized", "7.3.2.7")
    elif harm.points >= dp:
        founder(ctx, craft, "from fire and flooding")
    else:
        left = "; ".join(state_of(harm.fires, harm.floods)) or "all is now under control"
        text = f"{craft.name} loses {points} more, {dp - harm.points} of {dp} left ({left})."
        text += " Her cargo may explode: `flood magazines` to prevent it." * (
            munitions and not harm.magazines_flooded
        )
        text += " She is ablaze: `flood magazines` or risk losing her." * bool(harm.ablaze_turns)
        serious = harm.ablaze_turns or harm.listing_turns
        ctx.tell(
            craft,
            EventKind.DAMAGE if serious else EventKind.NOTE,
            text,
            "7.3.2.5",
            Workings(steps=steps),
        )


def _fight(
    ctx: StepContext, craft: Craft, name: str, troubles: list[int], steps: list[Step]
) -> list[int]:
    left, helpers = [], _helpers(ctx, craft) if name == "fire" else 0
    for number, severity in enumerate(troubles):
        d10 = ctx.d10("damage control", craft.id, name, number) - helpers * (severity > 2)
        d10 += name == "fire" and craft.harm.cargo_alight
        now = damage.after_damage_control(ctx.book, severity, d10)
        label = f"{SEVERITY[severity].capitalize()} {name}, D10 {d10}"
        steps.append(Step(label=label, value=SEVERITY.get(now, "stopped"), rule="7.3.2.5"))
        left += [now] * (now > 0)
    return left


def _helpers(ctx: StepContext, craft: Craft) -> int:
    """Optional: up to two sound ships alongside (7.3.2.5.2)."""
    if not ctx.rules.option("firefighting-help"):
        return 0
    alongside = [
        other
        for _, other in ctx.near(craft.point, ALONGSIDE_NM)
        if other is not craft
        and other.side == craft.side
        and ctx.platform(other).kind in (PlatformKind.SHIP, PlatformKind.MERCHANT)
        and not other.harm.fires
        and other.harm.points * 2 <= profile.points(ctx.rules, other)
    ]
    return min(2, len(alongside))
