"""Where a force of warships goes: covering a convoy, flying strikes or hunting."""

from game.core.knowledge.contacts import Domain
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import CARRIERS, MERCHANTS, SMALL, Aircraft
from game.rulesets.swwas.formulas.tally import d6_chance
from game.rulesets.swwas.setup import Mission, Weather
from game.rulesets.swwas.staff.opponent import raider
from game.rulesets.swwas.staff.opponent.enemies import Enemy
from game.rulesets.swwas.staff.opponent.helm import DANGER_ZONES, Helm
from game.rulesets.swwas.staff.opponent.situation import HEAVY, Situation

_BEATEN_PCT = 45
_LAME_PCT = 30
_CHASE_ZONES = 26
_LEAST_PREY = 2
"""The gun power below which a force with no transports is not worth a chase."""


def orders(situation: Situation, unit: Unit) -> list[Advice]:
    helm, own = Helm(situation, unit), situation.own[unit.name]
    types = [ship.type for ship in own.ships]
    if own.mission == Mission.ABORT or not own.best_speed or "AO" in types:
        return []
    if own.escorts:
        _stay_with_the_convoy(helm)
    elif _must_go_home(helm):
        pass
    elif own.mission == Mission.RAID:
        raider.raid(helm)
    elif convoy := _convoy_to_cover(helm):
        helm.escort(convoy, "No raider can then reach it without fighting her.")
    elif all(kind in SMALL for kind in types):
        _make_a_dash(helm)
    elif situation.is_striking_force(unit):
        _fly_strikes(helm)
    else:
        _hunt(helm)
    return helm.advice


def _must_go_home(helm: Helm) -> bool:
    own, spare = helm.own, helm.fuel_to_spare()
    is_beaten = helm.unit.damage_pct >= (_BEATEN_PCT if len(own.ships) > 1 else _LAME_PCT)
    is_dry = spare is not None and spare < 0
    home = helm.zones_home(own.cell)
    if not (home and (is_dry or is_beaten) and helm.theatre.nearest_port(own.cell, helm.unit.side)):
        return is_beaten
    reason = "She has just the fuel to get home." if is_dry else "She is too badly hurt to fight."
    if is_dry and own.speed > 1:
        helm.say("speed 1", reason)
    elif not is_dry:
        helm.speed(3, reason, home)
    helm.stance("avoid", reason)
    helm.say("abort", reason)
    return True


def _stay_with_the_convoy(helm: Helm) -> None:
    """A scenario may turn the heavy ships back early. A bolder plan keeps them on."""
    situation, name = helm.situation, helm.unit.name
    plans = {"as ordered": (1, 1, 0)[situation.skill], "all the way": 1.5 * situation.skill}
    if situation.view.time_s or helm.mind.choose("heavy escort", plans) == "as ordered":
        return
    for standing in situation.view.desk.standing:
        order = standing.order
        if order.unit == name and order.stages[0].at_s and order.stages[0].task:
            reason = f"{helm.own.escorts} needs {name} to the end."
            helm.advice.append(Advice("", f"cancel {order.number}", reason))


def _make_a_dash(helm: Helm) -> None:
    """Small craft wait for the convoy to come near."""
    near = [one for one in helm.situation.enemies if one.transports and helm.zones_to(one) <= 4]
    if helm.situation.skill and near and helm.own.torpedoes and near[0].contact:
        helm.speed(2, "They must be in its path when it passes.", 4)
        helm.chase("intercept", near[0], "It is close enough for a torpedo attack.")


def _convoy_to_cover(helm: Helm) -> Unit | None:
    """All cover a cargo that is the stake. Otherwise big ships do, if they have no better work."""
    situation, theatre, own = helm.situation, helm.theatre, helm.situation.own
    convoys = [one for one in situation.convoys if not theatre.port_at(own[one.name].cell)]
    if not (convoys and situation.skill and situation.expects(HEAVY)):
        return None
    name, need = helm.unit.name, situation.worst_threat
    if situation.must_land_cargo:
        plans = {
            "cover": 2,
            "seek": (situation.skill == 1) * situation.is_striking_force(helm.unit),
        }
        if helm.mind.choose(f"duty {name}", plans) == "seek" and _carriers_afloat(helm):
            return None
    else:
        has_seen_him = any(one.last.domain == Domain.SURFACE for one in situation.view.contacts)
        plans = {"cover": situation.skill**2, "hunt": 2}
        is_hunter = helm.own.best_speed >= 3 and helm.mind.choose(f"duty {name}", plans) == "hunt"
        if helm.power < 0.8 * need or _prey(helm) or (is_hunter and not has_seen_him):
            return None
        covered = [to for by, to in situation.escorts.items() if by != name]
        convoys = [one for one in convoys if one.name not in covered]
    return min(convoys, key=lambda c: theatre.distance(helm.start, own[c.name].cell), default=None)


def _carriers_afloat(helm: Helm) -> bool:
    situation = helm.situation
    expected = sum(one.usual.get("CV", 0) for one in situation.briefed)
    sunk = sum(kind == "carrier" for one in situation.view.contacts for kind in one.damage.sunk)
    return sunk < max(1, expected)


def _fly_strikes(helm: Helm) -> None:
    situation = helm.situation
    carriers = [one for one in situation.enemies if one.ships.get("CV") and one.is_fresh]
    convoys = [one for one in situation.enemies if one.transports > 2]
    helm.stance("avoid", "Her aircraft do her fighting.")
    nearest = min(carriers, key=helm.zones_to, default=None)
    if convoys and situation.skill and not (nearest and helm.zones_to(nearest) <= 2 * DANGER_ZONES):
        convoy = max(convoys, key=lambda one: one.transports)
        has_arrived = convoy.unloads_over_a_beach and len(convoy.lurking_places) <= 3
        if has_arrived and helm.can_beat(convoy) and not convoy.ships.get("CV"):
            helm.advice.clear()
            helm.attack(convoy, "Her cruisers can destroy it, and his carriers are not near.")
        else:
            _stand_off(helm, convoy)
    elif nearest:
        _stand_off(helm, nearest)
    elif not helm.task or helm.is_chasing:
        helm.look_for(CARRIERS, "Her searches are likeliest to find him from there.", short=5)


def _stand_off(helm: Helm, enemy: Enemy) -> None:
    """At the range that favours her aircraft, opening it if he comes nearer."""
    situation, theatre = helm.situation, helm.theatre
    is_wary = situation.skill > 1 and situation.expects(CARRIERS) and _carriers_afloat(helm)
    zones = _striking_range(helm, is_wary or bool(enemy.ships.get("CV")))
    there = enemy.at(helm.delay + 1)
    away = theatre.distance(helm.start, there)
    helm.speed(3, "She must keep the range that suits her aircraft.", abs(away - zones) + 6)
    if enemy.is_fresh and (away >= zones or not situation.skill):
        helm.chase("intercept", enemy, "Her aircraft do best against him from there.", zones)
        return
    bearing = theatre.space.bearing(theatre.point(there), theatre.point(helm.start))
    post = theatre.space.offset(theatre.point(there), bearing, zones)
    reason = f"Her aircraft do best against {enemy.name} from there."
    helm.goto(situation.water_near(post, helm.start), reason, slack=1)


def _striking_range(helm: Helm, duel: bool) -> int:
    situation, book = helm.situation, helm.theatre.book
    weather = formulas.Environment(book, Weather.CLOUDY, False, helm.theatre.start.year)

    def blow(planes: list[tuple[Aircraft, float]], zones: int) -> float:
        needed = formulas.range_needed(book, zones, True, True)
        finding = d6_chance(formulas.strike(weather, zones, True, False, False).needs)
        return finding * sum(p.naval * steps for p, steps in planes if p.range_zones >= needed)

    ours, theirs = situation.bombers(helm.unit), situation.enemy_carrier_planes * duel
    # He moves too, so she allows a zone either way.
    ranges = range(2, 10) if situation.skill else [4]
    return max(ranges, key=lambda n: (blow(ours, n + 1) - 0.7 * blow(theirs, n - 1), n))


def _prey(helm: Helm) -> Enemy | None:
    situation = helm.situation
    beatable = [
        one
        for one in situation.enemies
        if helm.zones_to(one) <= _CHASE_ZONES
        and (one.power >= _LEAST_PREY or one.transports or not situation.skill)
        and helm.can_beat(one, _help_at_hand(helm))
        and helm.can_catch(one)
    ]

    def appeal(enemy: Enemy) -> float:
        return (
            (3 + 2 * enemy.is_sure) * enemy.transports + min(15, enemy.power) - helm.zones_to(enemy)
        )

    return max(beatable, key=appeal, default=None)


def _help_at_hand(helm: Helm) -> float:
    situation = helm.situation
    return sum(
        situation.guns_of(one)
        for one in situation.forces
        if one is not helm.unit
        and (other := situation.own[one.name]).mission == Mission.INTERCEPT
        and (other.cell, other.start) == (helm.own.cell, helm.start)
    )


def _hunt(helm: Helm) -> None:
    situation = helm.situation
    prey = _prey(helm)
    convoy = max(situation.enemies, key=lambda one: one.transports, default=None)
    if convoy and convoy.transports > 2 and not helm.can_beat(convoy) and _rallies(helm, convoy):
        return
    if prey:
        return helm.attack(prey, "It is the best prize that she can beat.")
    stronger = [one for one in situation.enemies if one.is_fresh and not helm.can_beat(one)]
    threat = min(stronger, key=helm.zones_to, default=None)
    if threat and situation.skill and _keeps_touch(helm, threat):
        return
    if situation.skill and situation.must_stop_cargo and situation.briefed:
        helm.make_for_port("She can reach no convoy that she could beat.")
    elif helm.doing != "patrol" and (situation.skill or helm.doing != "goto"):
        quarry = MERCHANTS if situation.must_stop_cargo else HEAVY
        helm.look_for(quarry, "He is likeliest to be cut off there.")


def _rallies(helm: Helm, convoy: Enemy) -> bool:
    """She joins a stronger force, if together they could beat the convoy's escort."""
    situation = helm.situation
    seniors = [
        one
        for one in situation.forces
        if situation.own[one.name].mission == Mission.INTERCEPT
        and situation.guns_of(one) > helm.power
        and helm.can_beat(convoy, situation.power(one))
    ]
    if not (seniors and situation.skill and helm.power >= _LEAST_PREY):
        return False
    helm.escort(seniors[0], f"Only together are they a match for {convoy.name}.")
    return True


def _keeps_touch(helm: Helm, threat: Enemy) -> bool:
    """She cannot fight him, but her aircraft or her reports may bring him to grief."""
    situation = helm.situation
    helm.stance("avoid", "She is no match for him.")
    others = [one for one in situation.forces if one is not helm.unit]
    is_helpful = any(situation.guns_of(one) >= 0.8 * threat.power for one in others)
    is_safe = not threat.has_carriers and helm.own.best_speed >= 3
    if situation.bombers(helm.unit):
        _stand_off(helm, threat)
    elif is_helpful and is_safe and helm.can_catch(threat):
        helm.speed(3.5, "She must keep up with him.")
        helm.chase("shadow", threat, "Her reports will guide stronger forces.")
    elif helm.zones_to(threat) <= DANGER_ZONES:
        helm.run_from(threat.at(helm.delay))
    elif threat.transports:
        helm.wait("She waits until his covering force has gone.")
    return bool(helm.advice or threat.transports or helm.is_chasing or situation.bombers(helm.unit))
