"""The catalogue: a card for each class, aircraft, weapon and sensor."""

from itertools import groupby

from game.core.common.text import listing
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Card, CardLine, Tables
from game.rulesets.sbg.book import Form, Mount, Weapon, WeaponKind, open_book
from game.rulesets.sbg.book.tables import Reach
from game.rulesets.sbg.formulas import bands

_TARGETS = {
    Domain.SURFACE: "ships",
    Domain.LAND: "shore batteries",
    Domain.AIR: "aircraft",
    Domain.MISSILE: "missiles",
    Domain.SUBMARINE: "submerged submarines",
}
_FEATURES = {
    "nuclear": "nuclear powered",
    "hydrofoil": "hydrofoil",
    "fast_craft": "cannot fight from sea state 7",
    "carried": "can be carried by a ship",
    "stealthy": "stealth aircraft",
    "vstol": "VSTOL",
    "supersonic": "supersonic",
}
Line = tuple[str, object, str]
"""A label, a value (left out when empty), and the field that makes it a printed one."""


def cards(tables: Tables) -> list[Card]:
    book = open_book(tables)
    return [
        *(_form_card(form) for form in book.forms.values()),
        *(_weapon_card(weapon) for weapon in book.weapons.values()),
        *(_sensor_card(f"Radar {name}", row) for name, row in book.radars.items()),
        *(_sensor_card(f"Sonar {name}", row) for name, row in book.sonars.items()),
    ]


def _lines(lines: list[Line], printed: list[str]) -> list[CardLine]:
    return [
        CardLine(label=label, value=str(value), house=field not in (*printed, "fact"))
        for label, value, field in lines
        if value
    ]


def _form_card(form: Form) -> Card:
    of = form.of
    least = f"{of.least_kt:g} to " * bool(of.least_kt)
    lines: list[Line] = [
        ("Type", f"{of.navy} {of.role}", "fact"),
        ("Speed", form.top_kt and f"{least}{form.top_kt:g} kt", "knots"),
    ]
    if form.flies:
        lines += [("Range", f"{of.range_nm:g} nm", ""), ("Radar", of.surface_radar, "")]
    else:
        lines += [
            ("Hull points", form.hull, "hull"),
            ("Submerged", of.submerged_hull, "submerged_hull"),
            ("Size class", form.top_kt and f"{form.size}, {form.change_kt:g} kt a turn", "hull"),
            ("Engine points", of.engines, ""),
            ("Damage control", str(form.dcc), "dcc"),
            ("Air radar", of.air_radar.removeprefix("air "), "air_radar"),
            ("Surface radar", of.surface_radar.removeprefix("surface "), "surface_radar"),
        ]
    lines += [
        ("Sonar", listing(of.sonars), "sonars"),
        ("ECM", -of.ecm, "ecm"),
        ("TCM", -of.tcm, "tcm"),
        ("To radar searches", -of.radar_stealth, "radar_stealth"),
        ("To sonar searches", -of.sonar_stealth, "sonar_stealth"),
        ("Carries", of.hangar and f"{of.hangar} craft, handling {of.deck} a turn", ""),
        ("Notes", ", ".join(text for key, text in _FEATURES.items() if getattr(of, key)), ""),
    ]
    for director, mounts in groupby(form.mounts, key=lambda mount: mount.director):
        lines.append((director, _group(list(mounts), form.flies), director))
    kind = "aircraft" if form.flies else "submarine" if form.dives else "ship"
    return Card(name=form.name, kind=kind, source=of.source, lines=_lines(lines, of.printed))


def _group(mounts: list[Mount], flies: bool) -> str:
    first = mounts[0]
    load = ", ".join(f"{count} {name}" for name, count in first.load.items())
    parts = [
        load + " each" * (len(mounts) > 1 and bool(load)),
        f"arcs {', '.join(mount.arc for mount in mounts)}" * bool(first.arc),
        f"{first.rof} a turn",
        ("local control" if first.control == "local" else f"director {first.control}")
        * (not flies),
    ]
    return "; ".join(part for part in parts if part)


def _weapon_card(weapon: Weapon) -> Card:
    def needs(number: int) -> str:
        return f"{number}+" * bool(number)

    at_ships = weapon.kind == WeaponKind.MISSILE and Domain.SURFACE in weapon.targets
    lines: list[Line] = [
        ("Against", listing([_TARGETS.get(domain, domain) for domain in weapon.targets]), "fact"),
        ("Range", weapon.range_nm and f"{weapon.range_nm:g} nm", "range_nm"),
        ("Thrown up to", weapon.carry_nm and f"{weapon.carry_nm:g} nm", "carry_nm"),
        ("Speed", weapon.speed_kt and f"{weapon.speed_kt:g} kt", "speed_kt"),
        ("With no target", weapon.slow_kt and f"{weapon.slow_kt:g} kt", "slow_kt"),
        ("Turns of running", weapon.turns, "turns"),
        ("Guidance", "anti-radar" if weapon.anti_radar else weapon.guidance, "guidance"),
        ("To hit", needs(weapon.needs), "needs"),
        ("Missiles and strike aircraft", needs(weapon.needs_fast), "needs_fast"),
        ("Other aircraft", needs(weapon.needs_slow), "needs_slow"),
        ("Damage", weapon.damage, "damage"),
        ("To guns firing at it", at_ships and str(weapon.gun_modifier), "gun_modifier"),
    ]
    shown = _lines(lines, weapon.printed)
    return Card(name=weapon.name, kind="weapon", source=weapon.source, lines=shown)


def _sensor_card(name: str, row: Reach) -> Card:
    lines = [
        CardLine(label=f"{mode}, to {range_nm:g} nm", value=f"{needs}+")
        for mode in ("Active", "Passive")
        for needs, range_nm in bands(row, mode == "Active")
    ]
    return Card(name=name, kind="sensor", source="book 2", lines=lines)
