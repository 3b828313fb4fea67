"""A command changes a unit's orders. The Bridge step turns those into markers."""

from game.core.knowledge.contacts import UnitState
from game.core.navigation.steering import STEERED
from game.core.orders.model import HELM, Command
from game.core.view import unit_id
from game.rulesets.sbg.engine import hindrances
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Orders, Shot
from game.rulesets.sbg.tactics import usual_rounds

_UNDER_WAY = (*STEERED, "course", "attack", "ram", "board", "dip")


def obey(ctx: StepContext, fit: Fit, command: Command) -> None:
    orders, flag = fit.craft.orders, ctx.world.flags[fit.side]
    hindrances.check_order(ctx, fit, command)
    if command.subject == HELM:
        orders.halted, orders.homeward = command.verb == "stop", False
        orders.launch = fit.craft.state == UnitState.ABOARD and command.verb in _UNDER_WAY
    match command.verb:
        case "course":
            orders.course_deg = round(command.number("course")) % 360
        case "speed":
            orders.speed_kt = fit.ordered_kt(command)
            orders.halted = orders.speed_kt == 0 or (orders.halted and fit.form.flies)
        case "fire":
            weapon, track = fit.form.weapons[command.word("weapon")], command.word("target")
            contact = ctx.turn.contact(fit.id, track)
            rounds = command.whole("count") or max(1, usual_rounds(fit, weapon, contact))
            orders.shots.append(Shot(track=track, weapon=weapon.name, rounds=rounds))
        case "hold":
            orders.shots = []
            for task in ctx.turn.tasks(fit.id):
                if task.command.verb in ("engage", "attack", "ram"):
                    ctx.turn.cancel_task(fit.id, subject=task.command.subject)
        case "directors":
            fit.set_directors(command)
        case "launch":
            craft = ctx.fits[unit_id(fit.side, command.word("craft", fit.name))].craft
            craft.orders.launch = craft.state == UnitState.ABOARD
            if not craft.orders.launch:
                ctx.fail(fit, f"{craft.name} cannot be launched: it is not aboard.", "5.1")
        case "refusal":
            policy, flag.refusal_covers = command.word("policy"), command.word("guide")
            flag.refusal = "first" if policy == "first" else "never" if policy else "cover"
        case "strike":
            flag.strike_first = command.word("place") == "first"
        case _:
            _set(orders, command)


def _set(orders: Orders, command: Command) -> None:
    on = command.word("state") in ("on", "active", "normal")
    match command.verb:
        case "radar" | "sonar" | "share" | "dash":
            setattr(orders, command.verb, on)
        case "automatic":
            setattr(orders, command.word("arm"), on)
        case "emcon":
            orders.share = orders.radiate = on
            orders.radar, orders.sonar = orders.radar and on, orders.sonar and on
        case "depth":
            orders.submerged = command.word("depth") == "dive"
        case "turn":
            orders.turn_pct = command.number("share")
        case "priority":
            orders.priority = command.whole("place")
        case "defend":
            orders.per_missile = command.whole("count")
        case "reserve":
            orders.reserve = command.whole("count")
        case "cover":
            orders.cover = None if command.word("whom") == "all" else command.words("units")
        case "flak":
            orders.flak_rounds = 0 if command.word("state") == "off" else command.whole("count", 1)
            orders.flak_nm = command.number("range") if command.has("range") else None
        case "repair":
            orders.repair_first = list(dict.fromkeys([command.word("part"), *orders.repair_first]))
        case "jam":
            orders.jam_track = command.word("target")
            orders.jam_deg = command.number("bearing") if command.has("bearing") else None
