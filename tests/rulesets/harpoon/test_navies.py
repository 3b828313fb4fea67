"""Every class can be put to sea and fought, and every navy can make up a force."""

import pytest

from game.core.lookup.game_data import GameData
from game.core.lookup.navies import navies, within
from game.core.lookup.real_classes import real_classes
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.setup import Placement
from tests.rulesets.harpoon.sea import BOOK, battle, own, run, unit

NAVIES = navies().navies
CLASSES = {name: one for name, one in BOOK.classes.items() if one.kind != "site" and not one.decoy}
NOT_AIMED = ("buoy", "tank", "decoy", "chaff", "dazzler")
DOMAINS = ("surface", "submarine", "air", "missile", "land")


def test_the_catalogue_is_broad_and_every_class_has_a_card():
    assert sum(one.floats for one in CLASSES.values()) >= 130
    assert sum(one.flies for one in CLASSES.values()) >= 60
    assert set(CLASSES) <= {listed.card.name for listed in GameData().cards("harpoon")}


def test_a_baltic_battle_of_1985_finds_its_classes():
    assert {"Type 143A", "Type 206", "Tornado IDS"} <= set(NAVIES["Germany"].classes_in(1985))
    assert {"Ropucha", "Krivak II", "Tarantul"} <= set(NAVIES["USSR"].classes_in(1985))
    assert "Kormoran" in CLASSES["Tornado IDS"].loadouts["kormoran"]
    assert [NAVIES["USSR"].flag(year).country for year in (1985, 2005)] == [
        "Soviet Union",
        "Russia",
    ]
    assert navies().too_new("RAM", 1985) and not navies().too_new("Exocet MM38", 1985)


def test_navies_name_only_what_exists_and_within_its_years():
    assert set(navies().introduced) <= set(BOOK.weapons)
    for navy in NAVIES.values():
        for name, service in navy.classes.items():
            if CLASSES[name].nation != "any":
                assert all(within(real_classes()[name].years, year) for year in service.years)
            for ship in [*service.names, *navy.names]:
                Placement.model_validate({"name": ship, "class": name})


def test_every_navy_has_a_warship_and_an_aircraft_in_each_of_its_years():
    gaps = {}
    for key, navy in NAVIES.items():
        for year in (year for year in range(1960, 2011) if within(navy.years, year)):
            had = [CLASSES[name] for name in navy.classes_in(year)]
            armed = any(one.kind == "ship" and one.mounts for one in had)
            if not (armed and any(one.flies for one in had)):
                gaps.setdefault(key, []).append(year)
    assert gaps == {}


@pytest.mark.slow
def test_every_class_deploys_in_every_loadout_and_gets_under_way():
    fits = [(name, load) for name, one in CLASSES.items() for load in one.loadouts or [""]]
    for start in range(0, len(fits), 60):
        batch = dict(enumerate(fits[start : start + 60]))
        units = [
            unit(f"Unit {n}", name, n * 6, 100, speed=CLASSES[name].usual_kt, loadout=load)
            for n, (name, load) in batch.items()
        ]
        table = run(battle(units, [], war=False), 3)
        for n, (name, load) in batch.items():
            stores = CLASSES[name].loadouts.get(load, CLASSES[name].full_stores())
            sailing = own(table, f"Unit {n}")
            assert sailing.point != pytest.approx(tuple(units[n]["at"]), abs=1e-4), name
            assert set(sailing.stores) == set(stores) - {"tank"}, name


def test_every_class_has_what_its_weapons_need():
    for name, one in CLASSES.items():
        carried = {mount.weapon for mount in one.mounts}.union(*one.loadouts.values())
        for weapon in (BOOK.weapons[each] for each in carried):
            if weapon.kind == "buoy":
                assert one.channels, name
            elif weapon.kind not in NOT_AIMED:
                assert any(tactics.reach_nm(weapon, domain) for domain in DOMAINS), name
            if weapon.guidance == "laser":
                assert BOOK.fitted(name, "designator"), name
            if weapon.kind in ("sam", "aam") and weapon.needs_guiding:
                assert any(radar.air for radar in BOOK.fitted(name, "radar")), name
            if weapon.kind in ("mortar", "standoff"):
                assert BOOK.fitted(name, "sonar"), name
        for mount in one.mounts:
            weapon = BOOK.weapons[mount.weapon]
            assert mount.rounds or weapon.kind in ("gun", "dazzler"), name
            assert mount.directors or not (weapon.kind == "sam" and weapon.needs_guiding), name
        for load in one.loadouts.values():
            weight_kg = sum(BOOK.weapons[store].weight_kg * count for store, count in load.items())
            assert weight_kg <= one.payload_kg, name
        if one.kind == "submarine":
            assert one.tubes and one.deepest in BOOK.keys("depth_levels"), name


def carriers():
    """One class for each weapon that is aimed, with the loadout that holds it."""
    found = {}
    for name, one in CLASSES.items():
        for load, stores in (one.loadouts or {"": [mount.weapon for mount in one.mounts]}).items():
            for weapon in (BOOK.weapons[each] for each in stores):
                needs_release = weapon.nuclear and not weapon.payload
                if weapon.kind not in NOT_AIMED and not needs_release:
                    found.setdefault(weapon.name, (name, load))
    return found


def target_for(weapon, flying):
    """Due north, and within reach."""
    if weapon.kind == "aam":
        return unit(
            "Target",
            "Ka-25",
            0,
            3 if weapon.dogfight else 15,
            altitude="medium",
            speed=0,
            radar=True,
        )
    for domain in ("air",) if weapon.kind == "sam" else ("surface", "submarine", "air"):
        if reach := tactics.reach_nm(weapon, domain, "low" if flying else None):
            nm = max(weapon.least_nm * 1.3, min(reach * 0.6, 1 if domain == "submarine" else 4))
            if domain == "air":
                return unit("Target", "Ka-25", 0, nm, altitude="low", speed=0, weapons="hold")
            if domain == "submarine":
                return unit("Target", "November", 0, nm, depth="periscope", weapons="hold")
            return unit("Target", "Freighter", 0, 4 if flying else nm, radar=True)
    raise AssertionError(f"{weapon.name} can attack nothing")


@pytest.mark.slow
@pytest.mark.parametrize("name", carriers())
def test_every_weapon_that_is_carried_can_be_fired(name):
    weapon, (unit_class, load) = BOOK.weapons[name], carriers()[name]
    platform = CLASSES[unit_class]
    target, how = target_for(weapon, platform.flies), {"depth": "periscope", "course": 270}
    if platform.flies:
        how = {"altitude": "medium" if weapon.kind == "aam" else "low", "loadout": load}
        # Or it would finish the fight with a better weapon on the way in.
        others = [one for one in platform.loadouts[load] if one not in (name, "tank")]
        how["stores"] = dict.fromkeys(others, 0)
    blue = [unit("Shooter", unit_class, radar=True, weapons="hold", **how)]
    hunting = target["class"] == "November"
    if hunting:
        blue.append(unit("Escort", "Spruance", 90, 0.5, weapons="hold"))
    table = battle(blue, [target], sea_state=1)
    if hunting:
        run(table, 9, blue="Escort: sonar active" + "\nShooter: sonar active" * platform.floats)
    order = f"attack T1 with {name}" if platform.flies else f"fire 1 {name} at T1"
    before = own(table, "Shooter").stores
    run(table, 12, blue=f"Shooter: {order}")
    truth = [event.text for result in table.history for event in result.truth.events]
    if name in before:
        assert own(table, "Shooter").stores[name] < before[name], truth[-3:]
    else:
        assert any(name in text and "cannot" not in text for text in truth), truth[-3:]


def test_a_calibre_is_not_a_number_of_exocets():
    table = battle([unit("Ship", "Type 22", radar=True)], [unit("Enemy", "Freighter", 90, 1)])
    assert [one.text for one in table.order("blue", "Ship: fire 40mm at T1").orders] == [
        "fire 40mm at T1"
    ]
