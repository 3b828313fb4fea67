"""Nuclear depth bombs, with the nuclear-release option (4.4.5.1.6, 6.3.6.1, 6.4.3.2)."""

from math import ceil

from game.core.geo.sphere import Point, bearing_deg, distance_nm
from game.rulesets.harpoon.battle import profile
from game.rulesets.harpoon.battle.context import Battle, Hit
from game.rulesets.harpoon.battle.engagement import note_attack
from game.rulesets.harpoon.battle.launching import next_id, spend
from game.rulesets.harpoon.catalogue import Weapon
from game.rulesets.harpoon.state import Craft

WARHEADS = 2
"""House: for one ship's standoff weapons."""
KILL_NM = 1
DAMAGE_NM = 2
DEAFENS_NM = 75
DEAFENED_SHARE = 0.25


def drop(battle: Battle, craft: Craft, weapon: Weapon, point: Point, track: str) -> None:
    spend(battle, craft, weapon, 1)
    text = f"{craft.name} drops a {weapon.name} on {track}."
    battle.tell(craft, "fire", text, "4.4.5.1.6", track=track)
    burst(battle, craft, point, next_id(craft))


def burst(battle: Battle, owner: Craft, point: Point, key: str) -> None:
    """It spares nobody, and everyone whose sonar it deafens knows of it."""
    battle.turn.used("nuclear depth bomb")
    battle.record(f"{owner.name}'s nuclear depth bomb explodes.", "4.4.5.1.6", point)
    bursts = [one for one in battle.world.bursts if one[1] > battle.now]
    battle.world.bursts = [*bursts, (point, battle.now + 3600 * (6 + battle.d6("din", key)))]
    told: list[str] = []
    for range_nm, craft in battle.near(point, DEAFENS_NM):
        viewpoint = battle.viewpoint(craft)
        if craft.fighting and craft.expires_s is None and viewpoint not in told:
            told.append(viewpoint)
            text = (
                f"{craft.name} reports a nuclear explosion bearing"
                f" {round(bearing_deg(craft.point, point)) % 360:03}."
                f" Sonar within {DEAFENS_NM} nm of it will have a quarter of its range for hours."
            )
            battle.tell(craft, "attack", text, "4.4.5.1.6")
        halves = (range_nm <= KILL_NM) + (range_nm <= DAMAGE_NM and craft.submerged)
        if halves and battle.platform(craft).floats:
            points = ceil(profile.points(battle.rules, craft) * halves / 2)
            note_attack(battle, owner, craft)
            battle.hits.append(Hit(craft, owner, "a nuclear depth bomb", points, "torpedo"))


def deafened(battle: Battle, point: Point) -> bool:
    return any(
        battle.now < until_s and distance_nm(point, where) <= DEAFENS_NM
        for where, until_s in battle.world.bursts
    )
