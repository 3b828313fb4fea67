"""How the computer opponent fights its submarines."""

from game.core.geo.sphere import bearing_deg, distance_nm, turn_deg
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.opponent.open_sea import Step
from game.rulesets.harpoon.book.catalogue import SensorKind, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.formulas.movement import depth_levels
from game.rulesets.harpoon.staff.opponent import convoy
from game.rulesets.harpoon.staff.opponent.plan import Plan, is_escorted_kind, position
from game.rulesets.harpoon.staff.opponent.salvos import Salvo, at_most, massed, strike_weapon
from game.rulesets.harpoon.staff.opponent.sensors import ping, stream
from game.rulesets.harpoon.staff.opponent.stalking import (
    CREEPING_KT,
    QUIET_KT,
    head_off,
    in_line_abreast,
    lie_quiet,
    shots,
    torpedo_for,
)

SPRINT_KT = 20
LOOK_NM = 5
HEARING_NM = 8
TORPEDO_NM = 15
STALKING_NM = 30
CRIPPLING_SHARE = 0.5
"""Of a ship's damage points: what leaves her about half her speed."""


def submarine_orders(plan: Plan, own: Own, salvo: Salvo | None) -> list[Step]:
    enemy = _quarry(plan, own)
    range_nm = own.range_nm(enemy) if enemy else None
    steps = stream(own) + _battery(own, range_nm) + _defence(plan, own)
    steps += _weave(plan, own)
    if plan.runs(own):
        steps += shots(plan, own, enemy) if enemy and enemy.identity == Identity.HOSTILE else []
        return steps + plan.weapons_free(own) + _depth(plan, own) + _slip_through(plan, own)
    if not own.weapons(Domain.SURFACE) and not own.weapons(Domain.SUBMARINE):
        return steps + convoy.leave(plan, own, "She has nothing left to fire.")
    if enemy and _has_done_enough(plan, own, enemy):
        why = "He is too badly hit to arrive, and she must not be lost."
        steps += plan.weapons_tight(own, why) + _quietly(plan, own)
        plan.cancel(plan.standing(own.name, "fire"), why)
        return steps + convoy.draw_off(plan, own, why)
    if (part := massed(plan, own, salvo)) is not None:
        return steps + part
    steps += _weapons(plan, own, enemy) + _depth(plan, own)
    if enemy and enemy.identity == Identity.HOSTILE and own.weapons(enemy.last.domain):
        why = "She is what his escorts guard." if is_escorted_kind(enemy) else "The nearest enemy."
        steps += _look(plan, own, enemy) + shots(plan, own, enemy)
        if (ahead := head_off(plan, own, enemy)) is not None:
            return steps + ahead
        steps += _approach(plan, own, enemy) + lie_quiet(plan, own, False)
        return steps + plan.task(own.name, "attack", enemy.track, "", why)
    if enemy and enemy.held and not (plan.skilled and _may_be_neutral(plan, own, enemy)):
        steps += _quietly(plan, own) + _look(plan, own, enemy)
        return steps + plan.task(own.name, "close", enemy.track, "to 3 nm", "To learn what it is.")
    return steps + _patrol(plan, own)


def _has_done_enough(plan: Plan, own: Own, enemy: Contact) -> bool:
    torpedo = torpedo_for(own, Domain.SURFACE)
    if not (plan.skilled and torpedo and is_escorted_kind(enemy)) or plan.aims.attacks:
        return False
    crippled = enemy.damage.hits * torpedo.damage >= CRIPPLING_SHARE * plan.points(enemy)
    return crippled and any(one is own for one in plan.aims.guarded)


def _weave(plan: Plan, own: Own) -> list[Step]:
    heard = any(one.held for one in plan.hostiles(Domain.SUBMARINE))
    if not (plan.skilled and heard) or "zigzagging" in own.unit.status:
        return []
    return [Step("zigzag 30 every 6 min", "Each turn spoils the other boat's solution.")]


def _may_be_neutral(plan: Plan, own: Own, stranger: Contact) -> bool:
    """It lies away from where the enemy can be, or he must come to her anyway."""
    enemy, lines = plan.likeliest(plan.unlocated("surface", "submarine")), stranger.last.bearings
    if not any(one.neutral for one in plan.view.estimates) or enemy is None or not lines:
        return False
    off_deg = turn_deg(lines[0].bearing_deg, bearing_deg(lines[0].origin, enemy))
    return plan.bars_the_way or abs(off_deg) > 45


def _quietly(plan: Plan, own: Own) -> list[Step]:
    if own.platform.battery:
        return plan.speed(own, 5, "To spare her battery, and stay quiet.")
    return plan.speed(own, QUIET_KT, "The fastest at which she hears well and stays quiet.")


def _slip_through(plan: Plan, own: Own) -> list[Step]:
    assert plan.objective
    goal, radius_nm = plan.objective
    needed_kt = (distance_nm(position(own), goal) - radius_nm) * 3600 / max(plan.left_s - 360, 180)
    if plan.skilled and plan.hostiles(Domain.TORPEDO) and not own.platform.battery:
        steps = plan.speed(
            own, SPRINT_KT, "She has been found, so speed is worth more than silence."
        )
    elif needed_kt > 0.95 * QUIET_KT:
        steps = plan.speed(own, 1.15 * needed_kt + 1, "Any slower and she will be late.", 1)
    elif own.platform.battery and needed_kt > 4:
        steps = plan.speed(own, needed_kt + 1, "Any slower and she will be late.", 1)
    else:
        steps = _quietly(plan, own)
    return steps + convoy.passage(plan, own, 5 if own.platform.battery else QUIET_KT)


def _patrol(plan: Plan, own: Own) -> list[Step]:
    here, speed_kt = position(own), 5 if own.platform.battery else QUIET_KT
    steps = _quietly(plan, own) + lie_quiet(plan, own, False)
    if plan.skilled and plan.expects(Domain.SUBMARINE) and not plan.tactics(own.name).baffles_s:
        towed = any(one.towed for one in own.sensors(SensorKind.SONAR))
        steps += [Step("clear baffles", "She cannot hear a boat astern of her.")] * (not towed)
    if post := plan.way_to_bar(own, speed_kt):
        post = in_line_abreast(plan, post)
        why = "He must come this way to reach his objective."
        return steps + plan.send(own.name, "search", post, 5, why, "radius 2 nm")
    belief = plan.unlocated("surface", "submarine")
    meeting = belief.cut_off(here, speed_kt, HEARING_NM) if plan.expert and belief else None
    point = meeting.point if meeting else plan.search_point(here, belief, HEARING_NM, speed_kt)
    if point is None or not plan.is_open(point):
        return steps
    why = "She is likeliest to meet him there."
    return steps + plan.send(own.name, "search", point, HEARING_NM, why, "radius 3 nm")


def _weapons(plan: Plan, own: Own, enemy: Contact | None) -> list[Step]:
    range_nm = own.range_nm(enemy) if enemy else None
    if plan.skilled and enemy and is_escorted_kind(enemy):
        return plan.weapons_tight(own, "A shot at an escort would give her away too soon.")
    far = plan.nearest(own, Domain.SURFACE) and (range_nm or 99) > TORPEDO_NM
    if plan.skilled and far and strike_weapon(own):
        return plan.weapons_tight(own, "Her missiles are kept for one large salvo.")
    return plan.weapons_free(own)


def _quarry(plan: Plan, own: Own) -> Contact | None:
    """What the escorts guard comes first; or, of submarines making a passage, the largest."""
    here, duel = position(own), plan.bars_the_way and not plan.expects(Domain.SURFACE)
    prizes = [
        (-plan.points(one) * duel, distance_nm(here, place), number)
        for number, one in enumerate(plan.contacts)
        if one.identity == Identity.HOSTILE and plan.recent(one) and own.weapons(one.last.domain)
        if is_escorted_kind(one) or (duel and one.last.domain == Domain.SUBMARINE)
        if (place := plan.guess(one) if plan.skilled else plan.place(one))
        if plan.bars_the_way or distance_nm(here, place) <= STALKING_NM
    ]
    if prizes:
        return plan.contacts[min(prizes)[-1]]
    domains: tuple[Domain, ...] = (Domain.SUBMARINE, Domain.SURFACE, Domain.UNKNOWN)
    found = (
        plan.nearest(own, *domains, fixed=True),
        plan.nearest(own, *domains),
        plan.nearest(own, *domains, hostile=False),
    )
    # One who must pass is better waited for than chased on a stale report.
    stale = plan.skilled and plan.bars_the_way
    return next((one for one in found if one and (plan.recent(one) or not stale)), None)


def _battery(own: Own, range_nm: float | None) -> list[Step]:
    charge_pct, snorkelling = own.unit.fuel_pct, own.facts.snorkel
    if charge_pct is None:
        return []
    snorkel = charge_pct < (60 if snorkelling else 15) and (range_nm or 99) > HEARING_NM
    if snorkel == snorkelling:
        return []
    if snorkel:
        return [Step("snorkel on", "Her battery is nearly flat.")]
    why = "She has charge enough." if charge_pct >= 60 else "An enemy is near enough to hear it."
    return [Step("snorkel off", why), Step(f"depth {at_most(own, 'shallow')}", why)]


def _defence(plan: Plan, own: Own) -> list[Step]:
    """She answers a torpedo with a jammer, and with her own if a submarine may have fired it."""
    name, steps, weapons = own.name, [], own.weapons(Domain.SUBMARINE)
    if not plan.skilled:
        return []
    if own.unit.stores.get("sonar jammers"):
        order = "when torpedo detected then deploy sonar jammers"
        steps += plan.later(name, "deploy", order, "To hide her while she turns away.")
    rocket = next((one for one in weapons if one.kind == WeaponKind.STANDOFF), None)
    if rocket and plan.expects(Domain.SUBMARINE):
        order = f"when hostile submarine beyond {rocket.least_nm:g} nm then fire 1 {rocket.name}"
        waiting = plan.will_fire(name, rocket.name)
        steps += [Step(order, "It arrives in seconds, so a poor fix will do.")] * (not waiting)
    torpedo = torpedo_for(own, Domain.SUBMARINE)
    threat, duel = (
        plan.nearest(own, Domain.TORPEDO),
        not (plan.expects(Domain.SURFACE) or plan.expects(Domain.AIR)),
    )
    why = "To make him turn away, and break his wires."
    if duel and torpedo and plan.expects(Domain.SUBMARINE):
        steps += plan.later(name, "counterfire", "when torpedo detected then snapshot 2", why)
    hunted = bool(duel and threat and threat.held and threat.last.observer == name)
    if hunted and torpedo and threat and threat.last.bearings and not plan.in_flight(own):
        count, line = min(2, own.unit.stores[torpedo.name]), threat.last.bearings[0]
        steps.append(Step(f"fire {count} {torpedo.name} bearing {line.bearing_deg:03.0f}", why))
    why = "He has found her, and a ping may fix him." if hunted else "Pinging gives her away."
    return steps + ping(own, hunted, why)


def _hiding_depth(plan: Plan, own: Own) -> tuple[str, str]:
    if strike_weapon(own) and plan.nearest(own, Domain.SURFACE):
        return at_most(own, "shallow"), "She can fire her missiles only from there."
    # A towed array trails under the layer whatever its boat's depth, as an admiral knows.
    over = plan.expert or plan.mind.choose("layer", {"over": 1, "under": 1}) == "over"
    if (
        over
        and plan.skilled
        and plan.expects(Domain.SUBMARINE)
        and not plan.expects(Domain.SURFACE)
    ):
        return at_most(own, "shallow"), "Over any layer, in case he is listening under it."
    depth = at_most(own, "intermediate 1")
    deep = depth_levels(own.book).index(depth) > depth_levels(own.book).index("shallow")
    return depth, "Under any layer she is harder to hear." if deep else "The water is no deeper."


def _depth(plan: Plan, own: Own) -> list[Step]:
    depth, why = _hiding_depth(plan, own)
    busy = own.facts.snorkel or own.facts.depth in (depth, "periscope")
    if own.facts.depth == "surface" and own.facts.damage:
        return []
    looking = any(one.running for one in plan.standing(own.name, "depth"))
    stuck = own.facts.depth == "periscope" != depth and not (looking or own.facts.snorkel)
    return [Step(f"depth {depth}", why)] if stuck or not busy else []


def _approach(plan: Plan, own: Own, enemy: Contact) -> list[Step]:
    """She waits for a ship that is coming, and hurries only after one that is not."""
    course_deg, place = enemy.last.course_deg, plan.place(enemy)
    if enemy.last.domain != Domain.SURFACE:
        return _quietly(plan, own)
    if course_deg is not None and place and (own.range_nm(enemy) or 0) > 6:
        passing = abs(turn_deg(course_deg, bearing_deg(place, position(own)))) > 60
        if passing:
            speed_kt = QUIET_KT if own.platform.battery else 18
            return plan.speed(own, speed_kt, "He is drawing away from her.")
    if own.platform.battery:
        return plan.speed(own, CREEPING_KT, "Creeping, she is hardest to hear.")
    return _quietly(plan, own)


def _look(plan: Plan, own: Own, enemy: Contact) -> list[Step]:
    """A periscope names a ship and fixes her, but an aircraft's radar may see it."""
    overhead = any(
        one.held
        and one.last.domain == Domain.AIR
        and (one.last.observer == own.name or (own.range_nm(one) or 99) <= 2 * LOOK_NM)
        for one in plan.contacts
    )
    on_top = own.facts.deepest in ("surface", "periscope")
    solved = plan.skilled and own.facts.solutions.get(enemy.track) in ("fair", "good")
    torpedo = torpedo_for(own, Domain.SURFACE)
    homes = torpedo is not None and torpedo.guidance != "none"
    if plan.skilled and homes and enemy.identity == Identity.HOSTILE:
        return []  # She knows what she needs to, and his radars are watching for a mast.
    if enemy.last.domain != Domain.SURFACE or own.facts.snorkel or overhead or on_top or solved:
        return []
    look = f"depth periscope for 6 min then depth {_hiding_depth(plan, own)[0]}"
    order = f"when ship within {LOOK_NM} nm then {look}"
    return plan.later(own.name, "depth", order, "A look names her and helps the solution.")
