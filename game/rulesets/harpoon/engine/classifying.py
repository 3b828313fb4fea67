"""What a sonar operator makes of a contact, rightly or wrongly (4.4.8, 4.4.10)."""

from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import EventKind
from game.core.rules.modifiers import Working
from game.rulesets.harpoon.book.catalogue import Platform
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.signatures import CLASS, DOMAIN, FLAG, NOTHING, Echo
from game.rulesets.harpoon.formulas import sonar
from game.rulesets.harpoon.state import Craft, Hold

MISTAKEN_ON = 100
_LEARNED = (NOTHING, DOMAIN, FLAG, CLASS)


def classify(
    ctx: StepContext, listener: Craft, echo: Echo, hold: Hold, chance: Working, range_nm: float
) -> None:
    key, craft = (ctx.viewpoint(listener), listener.net, echo.id), echo.craft
    chance.plus(operator(ctx, listener, "classify"), "Operator")
    roll = ctx.d100("classify", *key)
    learned = _LEARNED[sonar.classified_as(chance.value, roll, range_nm)]
    if echo.domain == Domain.AIR:
        # The table names ships, submarines and torpedoes.
        hold.known = max(hold.known, min(learned, DOMAIN))
        return
    fallible = ctx.rules.option("misidentification")
    blunder = fallible and roll >= MISTAKEN_ON and range_nm <= sonar.NAMING_LIMIT_NM
    if learned and craft and craft.unit_class == "mobile decoy":
        seen_through = ctx.book.cell("simulators", 2, "seen through %")
        fooled = hold.sonar_turns < 3 or ctx.d100("simulator", *key) > seen_through
        learned = DOMAIN if fooled else CLASS
    elif blunder and craft and (likes := _likes(ctx, ctx.platform(craft))):
        learned, hold.mistaken = CLASS, ctx.dice.choice(likes, ctx.now_s, "mistake", *key)
        text = f"{listener.name} takes {craft.name} for the {hold.mistaken} class."
        ctx.record(text, "4.4.8", kind=EventKind.RESULT, point=craft.point)
    hold.known = max(hold.known, learned)
    # Set for a true class too, so that nothing which follows from it gives a false one away.
    hold.by_ear = fallible and learned == CLASS


def _likes(ctx: StepContext, real: Platform) -> list[str]:
    """From the catalogue, since a class taken from the scenario would say what else is there."""
    kin = [
        one
        for one in ctx.book.classes.values()
        if (one.kind, bool(one.battery)) == (real.kind, bool(real.battery))
        and one is not real
        and not (one.decoy or real.decoy)
    ]
    return [one.name for one in [one for one in kin if one.nation == real.nation] or kin]


def operator(ctx: StepContext, craft: Craft, column: str) -> float:
    if not ctx.rules.option("sonar-operators"):
        return {"arrays": 9, "factor": 1, "classify": 0}[column]
    return ctx.book.cell("operators", ctx.rules.setup.sides[craft.side].operators, column)
