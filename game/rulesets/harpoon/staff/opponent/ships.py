"""How the computer opponent fights its ships."""

from math import inf

from game.core.geo.sphere import bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.opponent.mind import Temperament
from game.core.opponent.open_sea import Approach, Step, written
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import PlatformKind, Weapon, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.staff.opponent import convoy
from game.rulesets.harpoon.staff.opponent.plan import Plan, is_escorted_kind, position
from game.rulesets.harpoon.staff.opponent.salvos import (
    BOAT_POINTS,
    SEEKER_NM,
    Salvo,
    already_sent,
    clear_shot,
    massed,
    strike_weapon,
)
from game.rulesets.harpoon.staff.opponent.sensors import HORIZON_NM, ship_sensors

THREAT_NM = 12
POUNCE_NM = 12
"""How far an escort will leave its charge to attack a submarine."""
POUNCERS = 2
LISTENING_KT = 14
MISSILE_NM = 90
SHADOW_NM = 10
SCOUTED_NM = 40
"""Beyond a ship's or a shore radar's horizon, in most weather."""
ABREAST_NM = 12
"""Between searching ships, so that their bearings cross."""


def ship_orders(plan: Plan, own: Own, salvo: Salvo | None) -> list[Step]:
    if own.facts.ablaze and own.unit.names["weapon"]:
        return [Step("flood magazines", "The fire will otherwise reach them.")]
    if plan.doing(own.name) == "withdraw":
        return []
    steps = _countermeasures(plan, own) + ship_sensors(plan, own) + _rockets(plan, own)
    is_tied = plan.runs(own) or own is plan.charge
    part = massed(plan, own, salvo, 0 if is_tied else THREAT_NM if plan.charge else inf)
    steps += _weapons(plan, own) if part is None else part
    if plan.runs(own):
        return steps + convoy.runner_orders(plan, own)
    if own is plan.charge:
        return steps + convoy.keep_clear(plan, own)
    if part is not None:
        return steps
    hunt = _pounce(plan, own)
    return steps + (_fight(plan, own) if hunt is None else hunt)


def _weapons(plan: Plan, own: Own) -> list[Step]:
    enemy = plan.nearest(own, Domain.SURFACE, fixed=True)
    cornered = enemy and (own.range_nm(enemy) or 0) <= THREAT_NM
    if plan.hunts_merchants and strike_weapon(own) and not cornered:
        return plan.weapons_tight(own, "Her missiles are kept for the ships that he escorts.")
    ships = list(filter(plan.recent, plan.hostiles(Domain.SURFACE)))
    boats = [one for one in ships if plan.is_speedboat(one)]
    if strike_weapon(own) and boats and (boats == ships or not plan.charge):
        return plan.weapons_tight(own, "A missile sent after a speedboat may find a neutral.")
    return plan.weapons_free(own)


def _countermeasures(plan: Plan, own: Own) -> list[Step]:
    """Chaff waits for the missile. A decoy that lasts is laid once before the shooting starts."""
    name = next((one for one in own.unit.names["decoy"] if own.unit.stores.get(one)), None)
    if name is None:
        plan.cancel(plan.standing(own.name, "deploy"), "She has none left.")
    if name is None or not plan.skilled:
        return []
    full = sum(mount.rounds for mount in own.platform.mounts if mount.weapon == name)
    early = plan.book.weapons[name].minutes >= 60 and own.unit.stores[name] == full
    ships = (one for one in plan.hostiles(Domain.SURFACE) if one.held)
    if early and any((own.range_nm(one) or 999) <= MISSILE_NM for one in ships):
        return [Step(f"deploy {name}", "An enemy ship may be within missile range.")]
    order, charge = f"each missile detected then deploy {name}", plan.charge
    if plan.book.weapons[name].range_nm and charge and charge is not own:
        # A rocket throws its chaff too far to help the ship that fires it, but not her charge.
        order += f" bearing {bearing_deg(position(own), position(charge)):03.0f}"
    return plan.later(own.name, "deploy", order, "Each decoy draws some of the seekers away.")


def _rockets(plan: Plan, own: Own) -> list[Step]:
    """A captain left to himself holds these while a helicopter's torpedo is in the water."""
    weapons = (
        one
        for one in own.weapons(Domain.SUBMARINE)
        if one.kind in (WeaponKind.STANDOFF, WeaponKind.MORTAR)
    )
    weapon = next(weapons, None)
    if not (weapon and plan.hostiles(Domain.SUBMARINE)):
        return []
    order = f"when hostile submarine within {weapon.range_nm:g} nm then fire 1 {weapon.name}"
    return plan.later(own.name, "fire", order, "To fire the moment that she is in reach.")


def _pounce(plan: Plan, own: Own) -> list[Step] | None:
    """Sprint to a submarine and slow to listen. Weapons free fires whatever comes in reach."""
    boat, weapons = plan.nearest(own, Domain.SUBMARINE), own.weapons(Domain.SUBMARINE)
    if not (boat and weapons and (boat.held or plan.fresh(boat))):
        return None
    range_nm = own.range_nm(boat)
    if range_nm is None and boat.last.observer != own.name:
        return None
    if plan.charge and plan.skilled:
        # The rest stay with their charge, in case there is a second boat.
        if (range_nm or 0) > POUNCE_NM or plan.jobs[f"pounce {boat.track}"] >= POUNCERS:
            return None
        plan.jobs[f"pounce {boat.track}"] += 1
    if (range_nm or 0) > 8:
        steps = plan.speed(own, 25, "To reach the contact before it fades.")
    else:
        steps = plan.speed(own, LISTENING_KT, "Any faster and her sonar is deaf.")
    # A mortar is brought into range, since torpedoes can be fired on the way in.
    mortar = next((f"with {one.name}" for one in weapons if one.kind == WeaponKind.MORTAR), "")
    return steps + plan.task(
        own.name, "attack", boat.track, mortar, "To sink her or keep her down."
    )


def _fight(plan: Plan, own: Own) -> list[Step]:
    missiles = [
        one
        for one in own.weapons(Domain.SURFACE)
        if one.kind in (WeaponKind.MISSILE, WeaponKind.GUIDED)
    ]
    enemy, steps = _opponent(plan, own), []
    if plan.hunts_merchants and missiles:
        enemy = plan.prize
    if not plan.charge and (why := _why_withdraw(plan, own, missiles, enemy)):
        return convoy.leave(plan, own, why)
    if missiles and missiles[0].kind == WeaponKind.MISSILE and not (enemy and own.range_nm(enemy)):
        steps += _blind_shot(plan, own, missiles[0], enemy)
    else:
        why = "A salvo down a guessed bearing would now be wasted."
        plan.cancel(plan.standing(own.name, "snapshot"), why)
    may_leave = enemy and (not plan.charge or (own.range_nm(enemy) or 999) <= THREAT_NM)
    if enemy and own.range_nm(enemy) is None and missiles and plan.skilled and plan.has_scout:
        may_leave = False  # Running down a bearing is how a ship is seen first.
    if enemy and not plan.charge and (away := _open_the_range(plan, own, enemy)) is not None:
        return steps + away
    there = plan.guess(enemy) if enemy else None
    if enemy and there and plan.under_batteries(there) and not plan.charge:
        # She does not follow him in under his batteries.
        reach_nm = max([THREAT_NM, *(one.range_nm for one in missiles)])
        may_leave = (own.range_nm(enemy) or 999) <= reach_nm
    if enemy and may_leave and own.weapons(Domain.SURFACE):
        why = "To bring the nearest enemy under fire."
        how = "with guns" * (plan.is_speedboat(enemy) and bool(missiles))
        return steps + plan.task(own.name, "attack", enemy.track, how, why)
    if plan.charge:
        return steps + convoy.escort_orders(plan, own, plan.charge)
    if (look := _look_at_stranger(plan, own)) is not None:
        return steps + look
    if site := _shore_target(plan, own):
        steps += plan.speed(own, 30, "To bring her guns into range.")
        return steps + plan.task(own.name, "attack", site.track, "", "It is what she was sent for.")
    blind = own.platform.role == "missile boat" and missiles and not plan.has_scout
    if blind and len(plan.view.sides) == 2 and (helicopter := _his_helicopter(plan)):
        why = "It will find her wherever she goes, and its ship lies beyond it."
        steps += plan.speed(own, own.facts.top_kt, "To get within range before she is sunk.")
        return steps + plan.task(own.name, "close", helicopter.track, "", why)
    return steps + _search(plan, own)


def _open_the_range(plan: Plan, own: Own, enemy: Contact) -> list[Step] | None:
    """From a ship that she outranges, and that another unit is holding for her."""
    missile, his_nm = strike_weapon(own), max(map(plan.missile_nm, plan.could_be(enemy)), default=0)
    if not (plan.skilled and plan.has_scout and missile and his_nm and plan.fresh(enemy)):
        return None
    off_nm, aim = 0.88 * missile.range_nm, plan.place(enemy)
    if plan.hunts_merchants or off_nm <= his_nm or not aim or (own.range_nm(enemy) or 0) > off_nm:
        return None
    steps = plan.speed(own, own.facts.top_kt, "To open the range.")
    spare = plan.tactics(own.name).spare(missile.name, own.unit.stores[missile.name])
    # One that misses flies on, so with a neutral beyond him they go one at a time.
    beyond = offset(aim, bearing_deg(position(own), aim), SEEKER_NM)
    wanted = tactics.salvo_for(missile, enemy) if clear_shot(plan, own, beyond) else 1
    count = min(spare, wanted - already_sent(plan, enemy.track))
    if count > 0 and enemy.held and enemy.last.point and clear_shot(plan, own, aim):
        plan.jobs[f"salvo {enemy.track}"] += count
        steps.append(Step(f"fire {count} {missile.name} at {enemy.track}", "To fire first."))
    why = "Her missiles reach him from there, and his cannot reach her."
    return steps + plan.task(own.name, "shadow", enemy.track, f"at {off_nm:.0f} nm", why)


def _opponent(plan: Plan, own: Own) -> Contact | None:
    """One that has long been lost is a matter for the search, and a far speedboat can wait."""
    enemy = plan.nearest(own, Domain.SURFACE)
    if not (enemy and plan.skilled):
        return enemy
    ships = [
        (plan.is_speedboat(one), not one.held, one is not enemy, range_nm, number)
        for number, one in enumerate(plan.contacts)
        if one.identity == Identity.HOSTILE and one.last.domain == Domain.SURFACE
        if (range_nm := own.range_nm(one) or 999) <= THREAT_NM or not plan.is_speedboat(one)
        if plan.recent(one)
    ]
    return plan.contacts[min(ships)[-1]] if ships else None


def _why_withdraw(plan: Plan, own: Own, missiles: list[Weapon], enemy: Contact | None) -> str:
    if missiles or plan.in_flight(own):
        return ""
    if own.platform.role == "missile boat":
        return "Her missiles are gone, and she can only be sunk."
    reach_nm = max(
        (tactics.reach_nm(one, Domain.SURFACE) for one in own.weapons(Domain.SURFACE)), default=0
    )
    warship = enemy and not is_escorted_kind(enemy) and plan.points(enemy) > BOAT_POINTS
    afloat = [one for one in plan.enemy_platforms if one.floats]
    if afloat and plan.temperament is not Temperament.BOLD:
        warship = warship or all(one.kind == PlatformKind.SHIP and one.mounts for one in afloat)
    outgunned = plan.skilled and warship and reach_nm < 3 and not plan.bars_the_way
    outgunned = outgunned and plan.at_war and not own.weapons(Domain.SUBMARINE)
    outgunned = outgunned and not any(map(strike_weapon, plan.force))  # She can scout for those.
    return "She would be sunk long before her guns could reach." if outgunned else ""


def _look_at_stranger(plan: Plan, own: Own) -> list[Step] | None:
    stranger = plan.nearest(own, Domain.SURFACE, hostile=False)
    if not (stranger and stranger.held) or plan.jobs[stranger.track]:
        return None
    if plan.at_war and plan.skilled:
        return None  # A call by radio tells as much.
    plan.jobs[stranger.track] += 1
    if stranger.last.identified:
        why = "To keep her in sight without giving cause."
        return plan.task(own.name, "shadow", stranger.track, f"at {SHADOW_NM} nm", why)
    why = "Nobody may fire on her until she is known."
    look = plan.task(own.name, "close", stranger.track, "until identified", why)
    return plan.speed(own, 30, "To get there soon.") + look


def _shore_target(plan: Plan, own: Own) -> Contact | None:
    """A charted site in the area that the side was sent to, once no ship is left to fear."""
    if not (plan.expected and own.weapons(Domain.LAND) and plan.aims.attacks):
        return None
    if plan.view.estimates and plan.unlocated("surface") and plan.view.time_s < plan.left_s / 2:
        return None
    centre, radius_nm = plan.expected
    return next(
        (
            one
            for one in plan.hostiles(Domain.LAND)
            if plan.points(one) >= tactics.CHARTED_POINTS
            and one.point
            and distance_nm(one.point, centre) <= radius_nm
            and not plan.under_batteries(one.point)
        ),
        None,
    )


def _search(plan: Plan, own: Own) -> list[Step]:
    here, ships = position(own), plan.unlocated("surface")
    boats = plan.unlocated("submarine") if own.weapons(Domain.SUBMARINE) and not ships else None
    steps = _pace(plan, own, bool(boats))
    speed_kt = LISTENING_KT if boats else own.facts.top_kt
    if boats and (bar := plan.way_to_bar(own, speed_kt)):
        number, plan.jobs["bar"] = plan.jobs["bar"], plan.jobs["bar"] + 1
        turn = 90 * (-1) ** number
        post = offset(bar, bearing_deg(here, bar) + turn, ABREAST_NM / 2 * ((number + 1) // 2))
        post = post if plan.is_open(post) else bar
        return steps + plan.send(own.name, "search", post, 6, "He must pass here.", "radius 4 nm")
    radius_nm = 5 if boats else HORIZON_NM
    point = plan.search_point(here, boats or ships, radius_nm, speed_kt)
    if point is None:
        return []
    if not boats and (wait := _behind_the_scouts(plan, own)) is not None:
        return wait
    if plan.under_batteries(point):
        return steps + _keep_from_batteries(plan, own)
    range_nm = distance_nm(here, point)
    if range_nm <= radius_nm:
        why, rest = "He is likeliest hereabouts.", f"radius {radius_nm / 2:.0f} nm"
        return steps + plan.send(own.name, "search", point, radius_nm, why, rest)
    if plan.is_bound(own.name, "goto", point, max(radius_nm, range_nm / 2)):
        return steps
    route = [point] if plan.view.time_s else plan.flanking(here, point, range_nm / 10)
    why = "He is likeliest there" + "; she comes from a flank" * bool(route[1:])
    return [*steps, Step(f"goto {' '.join(map(written, route))}", f"{why}.")]


def _keep_from_batteries(plan: Plan, own: Own) -> list[Step]:
    here = position(own)
    site, reach_nm = min(plan.batteries, key=lambda one: distance_nm(here, one[0]) - one[1])
    post = offset(site, bearing_deg(site, here), reach_nm + 8)
    why = "He is likeliest to be under his batteries, and she waits outside their reach."
    return plan.send(own.name, "search", post, 4, why, "radius 3 nm") if plan.is_open(post) else []


def _behind_the_scouts(plan: Plan, own: Own) -> list[Step] | None:
    """Whoever is found first is sunk, so she waits where her missiles reach what others find."""
    missile, enemy = strike_weapon(own), plan.likeliest(plan.missile_ships())
    is_late = plan.view.time_s > plan.left_s * plan.by_temper(1.5, 1, 0.7)
    if not (plan.skilled and missile and enemy and plan.has_scout and plan.missile_threat):
        return None
    if is_late and not plan.under_batteries(enemy):
        return None
    back_deg = bearing_deg(enemy, position(own))
    off_nm = max(SCOUTED_NM, 0.7 * missile.range_nm)
    if missile.range_nm > plan.missile_threat:
        # Out of his reach even if he has come on faster than most would.
        lead_nm = plan.lead_nm(plan.missile_ships(), position(own))
        off_nm = max(off_nm, plan.missile_threat + lead_nm + 5)
    radars = [one.point for one in plan.hostiles(Domain.LAND) if one.point]
    posts = (offset(enemy, back_deg, off_nm + more_nm) for more_nm in range(0, 30, 5))
    unseen_nm = SCOUTED_NM if plan.expert else HORIZON_NM * 1.5
    hidden = (p for p in posts if all(distance_nm(p, one) >= unseen_nm for one in radars))
    safe = (one for one in hidden if plan.is_open(one) and not plan.under_batteries(one))
    if (post := next(safe, None)) is None:
        return None
    why = "Her missiles reach from there, and others can find him for her."
    steps = plan.speed(own, 25, "To be in range when he is found.")
    return steps + plan.send(own.name, "search", post, 5, why, "radius 3 nm")


def _pace(plan: Plan, own: Own, listening: bool) -> list[Step]:
    if listening and plan.expert:
        cycling = any(one.order.repeats for one in plan.standing(own.name, "speed"))
        return [Step("sprint and drift", "She covers water, and still hears.")] * (not cycling)
    if listening:
        return plan.speed(own, LISTENING_KT, "Any faster and her sonar is deaf.")
    early = plan.view.time_s < plan.left_s / 3
    waits = plan.approach is Approach.WAIT or (plan.skilled and plan.hostiles(Domain.SURFACE))
    if waits and early and plan.has_scout and not plan.bars_the_way:
        return plan.speed(own, 15, "To let the scouts find him first.")
    return plan.speed(own, 34, "To find him before time runs out.")


def _blind_shot(plan: Plan, own: Own, missile: Weapon, enemy: Contact | None) -> list[Step]:
    """With no fix and no neutrals about, a boat fires down a bearing sooner than die loaded."""
    left = plan.tactics(own.name).spare(missile.name, own.unit.stores[missile.name])
    if len(plan.view.sides) > 2 or plan.in_flight(own) or not left:
        return []
    heard = enemy.last.bearings if enemy and enemy.held and enemy.last.observer == own.name else []
    if enemy and heard and (heard[0].reach or 999) <= missile.range_nm:
        why = "He must be within range on that bearing, and no neutral is about."
        return [Step(f"fire {left} {missile.name} at {enemy.track}", why)]
    if own.platform.role != "missile boat" or not (aim := plan.threat(own)):
        return []
    helicopter = _his_helicopter(plan)
    if not helicopter and distance_nm(position(own), aim) > 1.3 * missile.range_nm:
        return []
    # One pair fires down one line, since a thinner salvo sinks nothing. The rest press on loaded.
    if not (helicopter or any(one is own for one in list(filter(strike_weapon, plan.ships))[:2])):
        return []
    line_deg = bearing_deg(position(own), aim)
    why = "Better a salvo at where he is likeliest than to sink loaded."
    waiting = plan.standing(own.name, "snapshot")
    if helicopter:
        line_deg = tactics.nearest_bearing(helicopter, position(own)).bearing_deg
        why = "His ship lies beyond her helicopter, and a salvo is better than to sink loaded."
        aimed = (c.number("bearing") for one in waiting for c in one.order.commands)
        if any(abs(turn_deg(one, line_deg)) > 1.5 for one in aimed):
            plan.cancel(waiting, "The bearing has changed.")
            waiting = []
    salvo = f"fire {left} {missile.name} bearing {line_deg % 360:03.0f}"
    return [] if waiting else [Step(f"when incoming then {salvo}", why)]


def _his_helicopter(plan: Plan) -> Contact | None:
    """The last to have been heard, which has had the least time to stray from its ship."""
    heard = [
        one
        for one in plan.hostiles(Domain.AIR)
        if plan.skilled and one.held and one.last.bearings
        if all(kind.kind == PlatformKind.HELICOPTER for kind in plan.could_be(one))
    ]
    return max(heard, key=lambda one: one.first_s, default=None)
