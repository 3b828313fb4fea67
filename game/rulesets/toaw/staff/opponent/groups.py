"""Orders for one group of ships, by what it is: a convoy, carriers, a runner or a gun line."""

from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.toaw.book import Flag
from game.rulesets.toaw.setup import Edge
from game.rulesets.toaw.staff.opponent import carriers, invasion
from game.rulesets.toaw.staff.opponent.gunfight import Exchange
from game.rulesets.toaw.staff.opponent.helm import LOSS_WEIGHT, SEA_ROOM_KM, Helm
from game.rulesets.toaw.staff.opponent.situation import Situation
from game.rulesets.toaw.tactics import edge_hexes

_CRIPPLED_PCT = 50
_WARSHIP_KT, _CONVOY_KT = 28, 12
_BIG_GUN_KM = 35
_CUT_OFF_ROUNDS = 18


def orders(situation: Situation, leader: Unit, here: Point) -> list[Advice]:
    helm = Helm(situation, leader, here)
    if any(one.ready_s > situation.view.time_s + situation.view.step_s for one in helm.own):
        return []
    if any(one.weight for one in helm.own):
        invasion.land(helm)
    elif any(one.exit_points for one in helm.own) and helm.known.exit:
        _break_out(helm, helm.known.exit)
    elif leader in _shed_cripples(helm):
        pass
    elif any(one.icon == Flag.CARRIER for one in helm.own):
        carriers.operate(helm)
    elif situation.convoys:
        invasion.cover(helm)
    elif situation.is_outmatched:
        helm.withdraw("She can do nothing against so many carriers.")
    elif not invasion.stop_the_landing(helm):
        _hunt(helm)
    return helm.advice


def _shed_cripples(helm: Helm) -> list[Unit]:
    situation = helm.situation
    hurt = [one for one in helm.members if one.damage_pct >= _CRIPPLED_PCT]
    home = "".join(f" to {port}" for port in helm.known.homes[:1])
    engaged = any(helm.away(one) <= helm.gun_hexes for one in situation.enemies)
    if not (helm.known.exit or home) or engaged or len(hurt) == len(helm.members):
        return []
    hurt = [u for u in hurt if u in helm.mind.units and situation.own[u.name].lines[0][1] == 1]
    for unit in hurt:
        reason = "A group is as slow as its worst-damaged ship."
        helm.advice.append(Advice(unit.name, "detach", reason))
        helm.advice.append(Advice(unit.name, f"retire at {_CRIPPLED_PCT}%{home}", reason))
    return hurt


def _break_out(helm: Helm, edge: Edge) -> None:
    """She scores by leaving. Under fire she cannot outrun him, and may fight at long range."""
    situation, sea = helm.situation, helm.situation.sea
    reach = situation.hexes(_BIG_GUN_KM)
    near = [one for one in situation.enemies if helm.away(one) <= reach + 1]
    exits = [cell for cell in edge_hexes(sea.grid, edge) if sea.sea_share(cell) == 1]
    if not situation.skill or not exits:
        helm.deploy()
        return helm.start("leave", "leave", "She scores by leaving the map.")
    if near:
        target = min(near, key=helm.away)
        best = helm.best_range(target, least=helm.away(target))
        to_go = min(sea.grid.distance(helm.cell, cell) for cell in exits)
        rounds_left = (situation.view.limit_s - situation.view.time_s) / situation.view.step_s
        in_time = rounds_left * situation.hexes_a_round(helm.knots) > 1.3 * to_go
        bars_the_way = min(situation.away(sea.space.point(cell), target) for cell in exits) < to_go
        if best.gained > best.lost and in_time and bars_the_way:
            helm.keep("shadow", target, best.hexes, "At that range she has the better of him.")
        else:
            helm.start("leave", "leave", "She scores by leaving the map.")
        return
    if helm.doing == "leave" or (helm.doing == "goto" and not situation.enemies):
        return
    ways = [sea.space.point(exits[n]) for n in (len(exits) // 12, -1 - len(exits) // 12)]
    dangers = [one.point for one in situation.enemies if one.point]
    spot = situation.unlocated.search(reach) if situation.skill > 1 else None
    goal = ways[helm.mind.choose("flank", {"first": 1, "last": 1}) == "last"]
    if threat := (dangers[0] if dangers else spot and spot.point):
        distance = helm.space.distance
        goal = max(ways, key=lambda one: distance(one, threat) - distance(one, helm.here))
    helm.deploy(lambda cell: sea.grid.distance(cell, sea.space.cell(goal)), "It gains on him.")
    way = situation.unlocated.safest_way(helm.here, goal, helm.knots, reach, dangers=dangers)
    helm.goto(way, "That way out is least likely to meet him.", then=" then leave")


def _hunt(helm: Helm) -> None:
    situation = helm.situation
    helm.deploy()

    def appeal(contact: Contact) -> float:
        best = helm.best_range(contact)
        prize = 200 * ("transport" in contact.last.words) + best.gained - best.lost
        return prize + 2000 * _threatens_our_carriers(situation, contact) - helm.away(contact)

    target = max(situation.enemies, key=appeal, default=None)
    is_beaten = all(one.damage_pct >= _CRIPPLED_PCT for one in helm.members)
    if situation.skill and is_beaten and not (target and helm.away(target) <= helm.gun_hexes):
        return helm.withdraw("She is too badly hurt to fight.")
    if target is None:
        if not _head_off_the_runner(helm):
            helm.scout(situation.hexes(situation.book.spotting.day_km) + 1)
        return
    best, transports = helm.best_range(target), "transport" in target.last.words
    hopeless = best.gained < 0.4 * best.lost * LOSS_WEIGHT[helm.mind.temperament]
    if _threatens_our_carriers(situation, target):
        helm.keep("close", target, best.hexes, "Under fire he cannot catch our carriers.")
    elif _can_afford_to_wait(situation, target, best):
        reason = "We lead, and need not run under his guns while he lies still."
        helm.keep("shadow", target, helm.reach_of(target) + 3, reason)
    elif hopeless and not transports and situation.skill:
        if is_beaten:
            helm.withdraw(f"She is no match for {target.track}.")
        else:
            reason = "She is outgunned, but can keep him in view."
            helm.keep("shadow", target, helm.reach_of(target) + 3, reason)
    elif ahead := _interception(helm, target, best.hexes):
        helm.goto([ahead], f"It cuts off {target.track} if he holds his course.")
    elif transports:
        helm.keep("close", target, 1, "Most shells will fall on the transports.")
    else:
        helm.keep("close", target, best.hexes, "Her guns do best against him at that range.")


def _head_off_the_runner(helm: Helm) -> bool:
    """To steer for where he is now would end in a stern chase."""
    situation, step_s = helm.situation, helm.situation.view.step_s
    runners = situation.unlocated.where(lambda cloud: cloud.origin.is_bound)
    if not (situation.skill and runners):
        return False
    meeting = runners.cut_off(helm.here, helm.knots, helm.gun_hexes, _CUT_OFF_ROUNDS * step_s)
    if meeting:
        helm.goto([meeting.point], "He is likeliest to be cut off there.", helm.gun_hexes / 3)
    return bool(meeting)


def _can_afford_to_wait(situation: Situation, target: Contact, best: Exchange) -> bool:
    is_ahead = situation.lead > situation.mind.victory.get("draw_margin", 0)
    is_stopped = target.last.course_deg is None and "transport" not in target.last.words
    return bool(situation.skill) and is_ahead and is_stopped and best.gained < 3 * best.lost


def _threatens_our_carriers(situation: Situation, contact: Contact) -> bool:
    decks = [u for u in situation.view.commandable if situation.own[u.name].icon == Flag.CARRIER]
    room = situation.hexes(SEA_ROOM_KM)
    is_near = any(one.point and situation.away(one.point, contact) <= room for one in decks)
    return situation.skill > 1 and is_near and "carrier" not in contact.last.words


def _interception(helm: Helm, contact: Contact, hexes: int) -> Point | None:
    """Where to meet one that is under way and still far off."""
    situation, course_deg, reach = helm.situation, contact.last.course_deg, helm.gun_hexes
    if not (situation.skill and contact.point) or course_deg is None:
        return None
    # A carrier turns as she pleases, and is best steered straight for.
    if helm.away(contact) <= reach + 2 or "carrier" in contact.last.words:
        return None
    knots = _CONVOY_KT if "transport" in contact.last.words else _WARSHIP_KT
    ours, theirs = situation.hexes_a_round(helm.knots), situation.hexes_a_round(knots)
    places = [helm.space.offset(contact.point, course_deg, theirs * n) for n in range(1, 16)]
    short = [helm.space.distance(helm.here, one) - ours * n for n, one in enumerate(places, 1)]
    soonest = min(range(len(places)), key=lambda n: max(short[n], min(hexes, reach / 2)))
    return places[soonest] if short[soonest] <= reach else None
