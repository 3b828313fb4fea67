"""The ruleset's tables and catalogue, checked and ready for look-up."""

from functools import cached_property

from game.core.errors import Refusal
from game.core.lookup.entries import Tables
from game.core.rules.names import look_up
from game.core.rules.tables import Cell, cached, read_entries, read_tables
from game.rulesets.harpoon.book.catalogue import Platform, Sensor, SensorKind, Weapon

TABLE_FILES = ("movement", "detection", "combat", "damage")
PLATFORM_FILES = ("ships", "submarines", "aircraft", "sites")


class Book:
    """One game's data, with any house values that its players have overridden."""

    def __init__(self, tables: Tables) -> None:
        self._rows = {
            name: {row[0]: dict(zip(table.columns, row, strict=True)) for row in table.rows}
            for name, table in read_tables(tables, *TABLE_FILES).items()
        }
        self.sensors = read_entries(Sensor, tables["sensors"])
        self.weapons = read_entries(Weapon, tables["weapons"])
        self.classes: dict[str, Platform] = {}
        for file in PLATFORM_FILES:
            self.classes |= read_entries(Platform, tables[file])
        self._check_names()
        self._fitted: dict[tuple[str, str], list[Sensor]] = {}

    def fitted(self, unit_class: str, kind: SensorKind) -> list[Sensor]:
        """A class's sensors of one kind."""
        if (unit_class, kind) not in self._fitted:
            sensors = (self.sensors[name] for name in self.classes[unit_class].sensors)
            self._fitted[unit_class, kind] = [sensor for sensor in sensors if sensor.kind == kind]
        return self._fitted[unit_class, kind]

    def cell(self, table: str, row: Cell, column: str) -> float:
        return float(self._rows[table][row][column])

    def word(self, table: str, row: Cell, column: str) -> str:
        return str(self._rows[table][row][column])

    def band(self, table: str, value: float, column: str) -> float:
        """From the first row whose limit the value does not pass, or else the last."""
        for limit, row in self._rows[table].items():  # noqa: B007
            if value <= float(limit):
                break
        return float(row[column])

    def keys(self, table: str) -> list[Cell]:
        return list(self._rows[table])

    def platform(self, name: str) -> Platform:
        """A class by the name or description that someone typed."""
        return self._platforms.get(name.casefold()) or look_up(self.classes, name, "class")

    @cached_property
    def _platforms(self) -> dict[str, Platform]:
        """Where two classes share a description, the first has it."""
        return {
            name.casefold(): platform
            for known, platform in reversed(self.classes.items())
            for name in (known, platform.description)
        }

    def _check_names(self) -> None:
        for platform in self.classes.values():
            weapons = [mount.weapon for mount in platform.mounts]
            weapons += [name for stores in platform.loadouts.values() for name in stores]
            missing = [name for name in weapons if name not in self.weapons]
            missing += [name for name in platform.sensors if name not in self.sensors]
            missing += [
                arc
                for mount in platform.mounts
                for arc in mount.arc.split("&")
                if arc not in self._rows["arcs"]
            ]
            if missing:
                raise Refusal(f"{platform.name} names “{missing[0]}”, which is not in the data.")


open_book = cached(Book)
