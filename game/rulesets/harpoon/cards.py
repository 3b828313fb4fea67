"""Data cards of the catalogue, with the book's values told from ours."""

from game.core.common.text import counted
from game.core.lookup.entries import Card, CardLine, Tables
from game.core.lookup.navies import navies
from game.core.lookup.real_classes import say_years
from game.rulesets.harpoon.book import Book, open_book
from game.rulesets.harpoon.book.catalogue import (
    SIZES,
    Entry,
    Mount,
    Platform,
    Sensor,
    SensorKind,
    Weapon,
)
from game.rulesets.harpoon.formulas import damage, radar

_KINDS = {
    "missile": "anti-ship missile", "sam": "surface-to-air missile", "aam": "air-to-air missile",
    "guided": "guided weapon", "arm": "anti-radar missile", "cluster": "cluster bomb",
    "standoff": "anti-submarine missile", "charge": "depth charge", "buoy": "sonobuoy",
    "tank": "drop tank", "mad": "magnetic anomaly detector", "cannon": "aircraft gun",
}  # fmt: skip
_PLATFORM = {
    "nation": "Nation", "size": "Size", "signature": "Radar signature", "tons": "Tons",
    "dp": "Damage points", "speed_kt": "Speed, kt", "surfaced_kt": "Surfaced, kt",
    "cruise_kt": "Cruise, kt", "afterburner_kt": "Afterburner, kt", "range_nm": "Range, nm",
    "tank_nm": "Each drop tank, nm", "payload_kg": "Payload, kg", "ceiling": "Ceiling",
    "ata": "Agility, loaded / light", "sight": "Bombsight", "noise": "Noise", "deepest": "Deepest",
    "tubes": "Torpedo tubes", "fire_control": "Fire control generation", "battery": "Battery units",
    "aip": "Air-independent units", "anechoic": "Anechoic coating", "pumpjet": "Pumpjet",
    "double_hull": "Double hull", "armour": "Armour", "protected": "Light armour over",
    "aircraft": "Room for aircraft", "recovery": "Helicopter recovery gear",
    "foilborne_kt": "Foilborne from, kt",
    "stabilisers": "Stabilisers", "deck": "Flies aircraft from", "basing": "Needs at least",
    "cargo": "Cargo", "sensors": "Sensors", "esm": "ESM generation", "jammer": "Jammer generation",
    "decoys": "Decoy generation", "acm": "Torpedo decoy generation", "blip": "Blip enhancer",
    "noise_jammer": "Noise jammer generation", "channels": "Sonobuoy channels",
    "targets": "Targets at once", "refuels": "Refuels in flight", "tanker": "Tanker",
    "terrain_radar": "Terrain-following radar", "seaplane": "Alights on water",
}  # fmt: skip
_WEAPON = {
    "guidance": "Guidance", "generation": "Generation", "speed_kt": "Speed, kt",
    "range_nm": "Range, nm", "least_nm": "Least range, nm", "slow_kt": "Slow setting, kt",
    "slow_nm": "Slow setting, nm", "damage": "Damage", "submarine_damage": "Damage to a submarine",
    "altitude": "Flies at", "signature": "Signature", "terminal": "Final manoeuvre",
    "reattack": "Reattacks", "waypoints": "Waypoints", "ata": "Air rating", "ceiling": "Ceiling",
    "aspect": "Aspect", "dogfight": "Suits a dogfight", "calibre_mm": "Calibre, mm",
    "control": "Control", "surface_hit": "Hits a ship %, short / long",
    "surface_damage": "Damage, short / long", "air_nm": "Anti-aircraft range, nm",
    "air_hit": "Hits an aircraft %, short / long", "skimmers": "Takes sea-skimmers",
    "autonomous": "Autonomous", "retarded": "Retarded", "wire": "Wire-guided", "noise": "Noise",
    "shaped": "Shaped charge", "payload": "Carries", "hit": "Hit chance, %",
    "midcourse": "Takes mid-course corrections", "active_nm": "Active launch, nm",
    "active_ata": "Active launch, rating", "passive": "Homes on radars",
    "nuclear": "Nuclear depth bomb",
    "torpedo_killer": "Can stop torpedoes", "minutes": "Lasts, minutes", "weight_kg": "Weight, kg",
}  # fmt: skip
_SENSOR = {
    "surface": "Surface search", "air": "Air search", "height": "Finds height", "civil": "Civil",
    "look_down": "Looks down", "phased": "Phased array", "imaging": "Imaging", "band": "Band",
    "lpi": "Hard to intercept", "arc_deg": "Arc, degrees", "generation": "Generation",
    "array": "Array", "passive_nm": "Passive range, nm", "active_nm": "Active range, nm",
    "ranging": "Ranges passively",
}  # fmt: skip


def cards(tables: Tables) -> list[Card]:
    book = open_book(tables)
    return [
        *(_platform(book, one) for one in book.classes.values() if not one.decoy),
        *(_card(one, one.kind, _lines(one, _WEAPON)) for one in book.weapons.values()),
        *(_sensor(one) for one in book.sensors.values()),
    ]


def _card(entry: Platform | Sensor | Weapon, kind: str, lines: list[CardLine]) -> Card:
    kind = _KINDS.get(kind, kind)
    lines = lines or [_line(entry, "kind", "Kind", kind)]
    return Card(name=entry.name, kind=kind, source=entry.source, lines=lines)


def _line(entry: Entry, field: str, label: str, value: str) -> CardLine:
    cited = f" ({entry.book[field]})" if field in entry.book else ""
    return CardLine(
        label=label, value=value + cited, house=not (cited or entry.source.startswith("book"))
    )


def _lines(entry: Entry, labels: dict[str, str]) -> list[CardLine]:
    """Only what the data give, and what the book vouches for."""
    shown = [field for field in labels if field in entry.model_fields_set or field in entry.book]
    return [
        _line(entry, field, labels[field], text)
        for field in shown
        if (text := _said(getattr(entry, field)))
    ]


def _said(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return " / ".join(f"{part:g}" for part in value) if any(value) else ""
    if isinstance(value, list):
        return ", ".join(value)
    return (f"{value:,g}" if value else "") if isinstance(value, int | float) else str(value or "")


def _platform(book: Book, platform: Platform) -> Card:
    if not platform.flies:
        platform = platform.model_copy(update={"dp": damage.damage_points(book, platform)})
    lines = _lines(platform, _PLATFORM)
    lines += [
        CardLine(label=mount.weapon, value=_mount(mount), house=True) for mount in platform.mounts
    ]
    for name, stores in platform.loadouts.items():
        carried = ", ".join(f"{store} × {count}" for store, count in stores.items())
        lines.append(CardLine(label=f"Loadout: {name}", value=carried or "nothing", house=True))
    if operators := navies().operators(platform.name):
        served = ", ".join(f"{navy} {say_years(years)}" for navy, years in operators.items())
        lines.append(CardLine(label="Operators", value=served, house=True))
    return _card(platform, platform.role, lines)


def _mount(mount: Mount) -> str:
    parts = {
        counted(mount.count, "mount"): True,
        f"{mount.rounds} rounds, {mount.rate} in 30 s": mount.rounds,
        counted(mount.directors, "director"): mount.directors,
        f"arc {mount.arc}": mount.arc != "all",
    }
    return ", ".join(part for part, applies in parts.items() if applies)


def _sensor(sensor: Sensor) -> Card:
    lines = _lines(sensor, _SENSOR)
    if sensor.kind == SensorKind.RADAR:
        ranges = ", ".join(f"{size} {radar.rated_nm(sensor, size):.0f}" for size in SIZES)
        note = (
            f" (the book quotes some in {sensor.book['ranges_nm']})"
            if "ranges_nm" in sensor.book
            else ""
        )
        lines.insert(0, CardLine(label="Range by size, nm", value=ranges + note, house=True))
    return _card(sensor, sensor.kind, lines)
