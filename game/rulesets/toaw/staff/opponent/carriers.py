"""A carrier group: where it strikes from, when it withdraws, and what its cruisers do."""

from game.core.knowledge.contacts import Contact
from game.core.opponent.mind import Advice, Temperament
from game.core.view import Unit
from game.rulesets.toaw.book import Flag, Light
from game.rulesets.toaw.staff.opponent import air, gunfight
from game.rulesets.toaw.staff.opponent.helm import SEA_ROOM_KM, Helm
from game.rulesets.toaw.staff.opponent.situation import is_ship_killer
from game.rulesets.toaw.state import PieceKind

_GUNSHIPS = (Flag.HEAVY, Flag.MEDIUM, "task force")
_VANGUARD_HEXES = 4
_CADET_KM = 200
_SAFE_LEAD = {Temperament.CAUTIOUS: 0.15, Temperament.STEADY: 0.25, Temperament.BOLD: 0.4}
"""The lead at which carriers withdraw, as a share of what they are worth."""


def operate(helm: Helm) -> None:
    situation, known = helm.situation, helm.known
    names = [one.name for one in helm.members]
    aloft = [
        one
        for one in situation.view.commandable
        if one.parent in names and situation.own[one.name].kind == PieceKind.AIR
    ]
    bombers = [one for one in aloft if is_ship_killer(situation.book.planes[one.description])]
    nearest = min(situation.enemies, key=helm.away, default=None)
    carriers = [one for one in situation.enemies if "carrier" in one.last.words]
    target, room = min(carriers, key=helm.away, default=nearest), situation.hexes(SEA_ROOM_KM)
    if situation.is_outmatched:
        row_or_column = int(known.exit in ("north", "south"))
        sign = 1 if known.exit in ("north", "west") else -1
        helm.deploy(lambda cell: sign * cell[row_or_column], "It is nearer the way out.")
        return helm.withdraw("She is outmatched, and worth too much to risk.")
    helm.deploy()
    if target and not known.raid:
        _send_in_the_cruisers(helm, target)
    if reason := _why_withdraw(helm, bombers):
        helm.withdraw(reason)
    elif situation.skill and nearest and helm.away(nearest) < room:
        helm.keep("evade", nearest, room + 1, "Guns would soon sink a carrier.")
    elif known.raid and air.port_has_ships(situation) and not (carriers and situation.skill):
        _stand_off_port(helm, min(situation.own[one.name].air_hexes for one in bombers))
    elif carriers and target and _can_lie_still(helm, target, bombers):
        if helm.doing:
            helm.say("hold", "He is within reach, and his searchers attack only what moves.")
    elif target and (carriers or not situation.enemy_carriers or not situation.skill):
        _take_up_range(helm, target, aloft, bombers)
    elif not _follow_the_vanguard(helm):
        dark = known.light == Light.NIGHT and situation.skill
        helm.scout(air.search_hexes(situation, aloft), standoff=room * (2 if dark else 1))


def _can_lie_still(helm: Helm, target: Contact, bombers: list[Unit]) -> bool:
    """One that is stopped can be struck unseen."""
    situation = helm.situation
    if not any(air.can_strike_blind(situation, target, one) for one in bombers):
        return False
    reach = max(situation.own[one.name].air_hexes for one in bombers)
    return helm.away(target) <= reach and helm.known.light != Light.NIGHT


def _take_up_range(helm: Helm, target: Contact, aloft: list[Unit], bombers: list[Unit]) -> None:
    situation, is_stopped = helm.situation, target.last.course_deg is None
    hexes, reason = _striking_range(helm, aloft, bombers), "That range suits her planes best."
    if not situation.skill or (target.held and not is_stopped and helm.known.light != Light.NIGHT):
        return helm.keep("shadow", target, hexes, reason)
    # A chase would take her to the very hex in which he was last seen.
    if is_stopped and (helm.known.light == Light.NIGHT or situation.is_fresh(target)):
        hexes = max(situation.own[one.name].air_hexes for one in bombers) - 1
        reason = "He is stopped, and from there she can strike him unseen."
    assert target.point
    post = helm.space.offset(target.point, helm.space.bearing(target.point, helm.here), hexes)
    helm.goto([post], reason, slack=1)


def _follow_the_vanguard(helm: Helm) -> bool:
    """Cruisers that go ahead draw strikes that were meant for the carriers."""
    situation = helm.situation
    if not situation.skill or helm.known.raid:
        return False
    ahead = [
        one.name
        for one in situation.view.commandable
        if (own := situation.own[one.name]).leader == one.name != helm.leader.name
        and own.icon in _GUNSHIPS
        and one.point
        and one.damage_pct < 50
        and helm.space.distance(helm.here, one.point) <= 4 * _VANGUARD_HEXES
    ]
    spot, gunships = situation.unlocated.search(_VANGUARD_HEXES, helm.here), _gunships(helm)
    if gunships and spot and (cell := situation.open_water(spot.point)):
        order, names = f"goto {situation.sea.grid.number(cell)}", ", ".join(gunships)
        helm.advice.append(Advice(names, order, "They go ahead, to draw his strikes."))
        return True
    if ahead:
        order = f"station {_VANGUARD_HEXES + situation.skill} hexes astern of {ahead[0]}"
        helm.start("station", order, "His searchers will find the cruisers first.")
    return bool(ahead)


def _gunships(helm: Helm) -> list[str]:
    led = (one for one in helm.members if one is not helm.leader and one in helm.mind.units)
    return [one.name for one in led if helm.situation.own[one.name].icon in _GUNSHIPS]


def _send_in_the_cruisers(helm: Helm, target: Contact) -> None:
    """Fire is shared out by value, so cruisers that reach carriers do great harm cheaply."""
    if helm.situation.skill and (gunships := _gunships(helm)) and "carrier" in target.last.words:
        reason = "Guns that reach his carriers will soon sink them."
        helm.advice.append(Advice(", ".join(gunships), f"close {target.track} to 1 hex", reason))


def _stand_off_port(helm: Helm, reach: int) -> None:
    """Within reach of it, and on the side where his carriers may be."""
    situation, raid = helm.situation, helm.known.raid
    port, quarry = helm.space.places[raid], situation.unlocated_carriers.search(reach / 2)
    if quarry and situation.skill:
        away = max(0, helm.space.distance(port, quarry.point) - 0.4 * reach)
        bearings = (helm.space.bearing(port, quarry.point) + turn for turn in (-50, 50))
        posts = (helm.space.offset(port, one, min(0.7 * reach, away + 5)) for one in bearings)
        post = min(posts, key=lambda one: helm.space.distance(helm.here, one))
        helm.goto([post], f"From there she can raid {raid}, and search for his carriers.", slack=4)
    elif helm.space.distance(helm.here, port) > reach:
        off = helm.space.offset(port, helm.space.bearing(port, helm.here), 0.8 * reach)
        helm.goto([off], f"From there her bombers reach {raid} with room to spare.")


def _why_withdraw(helm: Helm, bombers: list[Unit]) -> str:
    situation = helm.situation
    ours = gunfight.worth(situation.book, situation.ships_of(helm.members))
    theirs = [gunfight.worth(situation.book, situation.ships_in(c)) for c in situation.enemies]
    if not bombers:
        return "She has nothing left to strike with."
    if max(theirs, default=0) > 3.5 * ours:
        return "She is outmatched, and worth too much to risk."
    if situation.skill and situation.lead > _SAFE_LEAD[helm.mind.temperament] * ours:
        return "We seem well ahead, and she can only lose by staying."
    return ""


def _striking_range(helm: Helm, aloft: list[Unit], bombers: list[Unit]) -> int:
    """As far off as her search can hold him, but within reach of more planes than his."""
    situation = helm.situation
    if not situation.skill:
        return situation.hexes(_CADET_KM)
    ours = [situation.own[one.name].air_hexes for one in bombers]
    theirs = [situation.hexes(one.range_km) for one in situation.enemy_bombers] or [0]

    def edge(hexes: int) -> tuple[float, int]:
        share = [sum(one >= hexes for one in side) / len(side) for side in (ours, theirs)]
        return 1.2 * share[0] - share[1], -abs(hexes - situation.hexes(SEA_ROOM_KM) - 2)

    return max(range(2, max(3, int(air.search_hexes(situation, aloft)))), key=edge)
