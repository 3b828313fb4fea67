"""What a side's units and places may be called. It is worked out once for a view."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache, partial

from game.core.common.text import squash
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.lookup.entries import Tables
from game.core.orders import places
from game.core.orders.speech import leads
from game.core.orders.speech.abbreviations import first_letters, initials, name_words
from game.core.orders.speech.dialect import Dialect
from game.core.orders.speech.line import Who
from game.core.orders.tokens import name_key, tokenise
from game.core.view import Unit, View

DOMAINS = {Domain.SURFACE: "ship", Domain.AIR: "aircraft"}
COVERS = {
    "merchant": ("freighter", "tanker", "supertanker", "troopship", "transport"),
    "convoy": ("merchant", "freighter", "troopship", "transport", "tanker", "ammunitionship"),
    "transport": ("troopship", "transports"),
    "tanker": ("oiler", "supertanker"),
    "bomber": ("attackaircraft",),
    "boat": ("submarine", "speedboat", "hydrofoil"),
    "escort": ("destroyer", "frigate", "corvette"),
    "warship": ("destroyer", "frigate", "corvette", "cruiser", "battleship", "carrier"),
    "battleship": ("battlecruiser",),
    "destroyer": ("escort",),
    "scout": ("floatplane", "patrolplane", "patrolaircraft", "search", "recon", "scouts"),
    "troops": ("troopship", "transports"),
    "minesweeper": ("sweepers",),
    "torpedobomber": ("devastator", "kate", "swordfish", "withtorpedo"),
    "divebomber": ("dauntless", "val", "ju87"),
    "battery": ("coastalgun",),
    "airfield": ("airbase",),
    "torpedoboat": ("masflotilla", "speedboat"),
}
"""Descriptions that a kind covers, beside its own word."""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th"}
_FIGURES = ("Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_ROMAN = [
    "X" * (n // 10) + ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")[n % 10]
    for n in range(40)
]
_SQUADRONS = {"fighting": "vf", "bombing": "vb", "scouting": "vs", "torpedo": "vt"}


@lru_cache(maxsize=1024)
def pieces(text: str) -> frozenset[str]:
    """Every run of words and numbers in a name, squashed. `F-14A fighter` gives `f14` too."""
    words = re.findall(r"\d+|[^\W\d_]+", text)
    runs = (words[a:b] for a in range(len(words)) for b in range(a + 1, min(len(words), a + 5) + 1))
    return frozenset(squash("".join(run)) for run in runs)


@lru_cache(maxsize=1024)
def spellings(name: str) -> frozenset[str]:
    key, words = name_key(name), name.split()
    squadron = _SQUADRONS.get(words[0].lower(), "") if words else ""
    spelt = {key, squash(name), re.sub("^tf", "taskforce", key), re.sub("^taskforce", "tf", key)}
    spelt.add(name_key(name.translate(_UMLAUTS)))
    if squadron and words[-1].isdecimal():
        spelt.add(squadron + words[-1])
    for spelt_out, figure in _ORDINALS.items():
        spelt |= {key.replace(spelt_out, figure), key.replace(figure, spelt_out)}
    if len(words) > 1 and words[0] in ("Mark", "Mk"):
        number = str(_ROMAN.index(words[1])) if words[1] in _ROMAN else words[1]
        spelt |= {squash(mark + n) for mark in ("mk", "mark") for n in (words[1], number)}
    elif numbered := re.match(r"Mk(\d+)", name):
        spelt.add(f"mark{numbered[1]}")
    if len(words) > 1 and words[0] in _FIGURES:
        spelt.add(name_key(" ".join([str(_FIGURES.index(words[0]) + 2), *words[1:]])))
    if len(words) > 2:
        spelt.add(squash("".join(word[0] for word in words)))
    if len(words) == 2 and words[1].isalpha():
        spelt.add(squash(f"{words[1]} of {words[0]}"))
    return frozenset(spelt)


def singular(typed: str) -> tuple[str, ...]:
    return (typed[:-1], typed[:-2]) if typed.endswith("es") else (typed.removesuffix("s"),)


@lru_cache(maxsize=4096)
def shortens(typed: str, name: str) -> bool:
    """It begins the name, or one of its later words, and does not end inside a number."""
    return any(
        tail.startswith(typed) and not (typed[-1].isdigit() and tail[len(typed) :][:1].isdigit())
        for tail in _tails(name)
    )


@lru_cache(maxsize=1024)
def _tails(name: str) -> tuple[str, ...]:
    words = re.split(r"[\s'’-]+", name)
    return tuple(squash("".join(words[start:])) for start in range(len(words)))


def _is_plural(unit: Unit) -> bool:
    return squash(unit.name) == squash(unit.description) + "s"


def described(contact: Contact) -> frozenset[str]:
    """What the reports let a player call it."""
    seen = contact.last
    return _described(seen.description, tuple(seen.words), seen.domain)


@lru_cache(maxsize=1024)
def _described(description: str, words: tuple[str, ...], domain: Domain) -> frozenset[str]:
    # "Large aircraft with Big Bulge radar" is not a radar, but "site with coastal radar" is.
    head, _, emitter = description.partition(" with ")
    whole = domain == Domain.LAND or not emitter.endswith(("radar", "sonar"))
    found = pieces(description if whole else head)
    if domain == Domain.LAND and "battery" in found:
        found |= {"samsite", "sambattery", "missilesite"}
    elif domain == Domain.LAND and "radar" in found:
        found |= {"radarsite", "radarstation"}
    return found | {*map(squash, words), DOMAINS.get(domain, domain)}


class Roster:
    def __init__(
        self, view: View, dialect: Dialect, tables: Tables, nicknames: Mapping[str, str]
    ) -> None:
        self.view, self.nicknames = view, nicknames
        self.kinds_of = partial(dialect.kinds, tables)
        self.word_for_class = lru_cache(maxsize=256)(partial(dialect.word_for_class, tables))
        self.twilight = partial(dialect.twilight, tables, view)
        self.own, self.unshared = view.commandable, dialect.unshared
        self._kinds: dict[str, tuple[str, ...]] = {}

    def serves(self, view: View) -> bool:
        mine = self.view
        same = view.units is mine.units and places.groups(view) == places.groups(mine)
        return same and view.desk.marks == mine.desk.marks and view.contacts == mine.contacts

    @cached_property
    def any_unit(self) -> Unit | None:
        """Stands for whichever unit is meant, while that is not yet known."""
        names: dict[str, dict[str, None]] = {}
        for unit in self.own:
            for kind, own in unit.names.items():
                names.setdefault(kind, {}).update(dict.fromkeys(own))
        first = next((unit for unit in self.own if unit.point), next(iter(self.own), None))
        return first and first.model_copy(update={"names": {k: list(v) for k, v in names.items()}})

    @cached_property
    def live(self) -> list[Contact]:
        """The contacts that an order could be about."""
        return [
            contact
            for contact in self.view.contacts
            if not contact.last.destroyed and contact.identity != Identity.FRIENDLY
        ]

    @cached_property
    def reported(self) -> frozenset[str]:
        return frozenset[str]().union(*map(described, self.live))

    @cached_property
    def landmarks(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in (*self.view.space.places, *self.view.desk.marks):
            for spelling in spellings(name):
                found.setdefault(spelling, []).append(name)
        return found

    @cached_property
    def bases(self) -> dict[str, str]:
        """Where each enemy site that was known before the game is, by its name."""
        space = self.view.space
        return {
            name_key(one.label): (
                space.describe(one.areas[0].centre)
                if space.kind == "sea"
                else space.grid.number(space.cell(one.areas[0].centre))
            )
            for one in self.view.estimates
            if len(one.areas) == 1 and not one.areas[0].radius
            if space.kind != "sea" or squash(one.label) not in self.reported
            if any(strength.domain == Domain.LAND for strength in one.strengths)
        }

    @cached_property
    def briefed(self) -> frozenset[str]:
        """The proper names in the briefing that are no unit or place of this side's."""
        names = re.findall(r"(?<=[a-z,] )[A-Z][\w-]+(?: [A-Z]\w+)?", self.view.briefing)
        names += [estimate.label for estimate in self.view.estimates if not estimate.neutral]
        return frozenset(map(squash, names)).difference(self.index, self.landmarks, self.bases)

    @cached_property
    def has_one_foe(self) -> bool:
        """Whatever is found can only be she, or an aircraft of hers."""
        strengths = (one for estimate in self.view.estimates for one in estimate.strengths)
        return sum(one.most for one in strengths if one.domain != Domain.AIR) == 1

    @cached_property
    def _heads(self) -> frozenset[str]:
        view, carried = self.view, self.any_unit.names.values() if self.any_unit else ()
        names = [*(unit.name for unit in self.own), *view.space.places, *view.desk.marks]
        names += [name for own in carried for name in own]
        return frozenset(tail[:3] for name in names for tail in _tails(name))

    def may_shorten(self, typed: str) -> bool:
        """A quick test, before each name is tried."""
        return typed[:3] in self._heads

    @cached_property
    def stores(self) -> dict[str, dict[str, list[str]]]:
        """What is carried, by kind and by each spelling."""
        found: dict[str, dict[str, list[str]]] = {}
        for kind, names in self.any_unit.names.items() if self.any_unit else ():
            for name in names:
                for spelling in {*spellings(name), initials(name)}:
                    found.setdefault(kind, {}).setdefault(spelling, []).append(name)
        return found

    @cached_property
    def store_heads(self) -> dict[str, frozenset[str]]:
        """For each kind of store, the first two letters of whatever could name one."""
        heads = {}
        for kind, index in self.stores.items():
            tails = [tail for names in index.values() for name in names for tail in _tails(name)]
            nicknames = [nick for nick, name in self.nicknames.items() if name in " ".join(index)]
            heads[kind] = frozenset(one[:2].lower() for one in (*index, *tails, *nicknames))
        return heads

    @cached_property
    def store_leads(self) -> dict[str, list[str]]:
        """The same, the other way about."""
        found: dict[str, list[str]] = {}
        for kind, heads in self.store_heads.items():
            for head in heads:
                found.setdefault(head, []).append(leads.store(kind))
        return found

    @cached_property
    def landmark_heads(self) -> frozenset[str]:
        """The first two letters of whatever could name a fixed place."""
        tails = (tail for names in self.landmarks.values() for n in names for tail in _tails(n))
        return frozenset(one[:2] for one in (*self.landmarks, *self.bases, *tails))

    @cached_property
    def group_words(self) -> frozenset[str]:
        """Whatever could name a call sign, a class or a kind, in the singular or the plural."""
        words = {*self.flights, *self._every_trait, *self.nicknames}
        singulars = (word.removesuffix("s") for word in self.flights)
        return frozenset((*singulars, *(word + end for word in words for end in ("", "s", "es"))))

    @cached_property
    def first_words(self) -> frozenset[str]:
        """Of every name in the view, so that ordinary words need not be tried as names."""
        view, carried = self.view, self.any_unit.names.values() if self.any_unit else ()
        names = [*(unit.name for unit in self.own), *view.space.places, *view.desk.marks]
        names += [*places.groups(view), *(group.name for group in view.contact_groups)]
        names += [*(name for own in carried for name in own)]
        names += [text for c in view.contacts for text in (c.name, c.last.description)]
        names += [*(unit.description for unit in self.own), *(e.label for e in view.estimates)]
        words = {token.text for name in set(names) for token in tokenise(name)}
        return frozenset({*words, *(f"{word}s" for word in words), *self.index})

    @cached_property
    def index(self) -> dict[str, list[Who]]:
        index: dict[str, list[Who]] = {}
        for unit in self.own:
            for spelling in spellings(unit.name):
                index.setdefault(spelling, []).append(Who((unit.name,)))
        for name, members in places.groups(self.view).items():
            if afloat := tuple(unit.name for unit in self.own if unit.name in members):
                index[name_key(name)] = [Who(afloat, group=True)]
        for unit in self.own:
            for ship in unit.names.get("ship", ()):
                note = f"{ship} sails in {unit.name}, so all of it obeys."
                who = Who((unit.name,), note=note, ship=ship)
                for spelling in spellings(ship):
                    index.setdefault(spelling, [who])
        for nickname, name in self.nicknames.items():
            for plural in ("", "s"):
                if name + plural in index:
                    index.setdefault(nickname + plural, index[name + plural])
        return index

    @cached_property
    def worded(self) -> list[tuple[tuple[str, ...], str, Who]]:
        """Each name's words, and their first letters."""
        names = [*(unit.name for unit in self.own), *places.groups(self.view)]
        found = ((name, self.index.get(name_key(name), ())) for name in names)
        return [
            (name_words(name), first_letters(name), who) for name, whos in found for who in whos[:1]
        ]

    @cached_property
    def one_word(self) -> frozenset[str]:
        return frozenset(words[0] for words, _, _ in self.worded if len(words) == 1)

    @cached_property
    def flights(self) -> dict[str, dict[int, str]]:
        """Names that differ only in a last number, by what they share."""
        flights: dict[str, dict[int, str]] = {}
        for unit in self.own:
            if found := re.fullmatch(r"(.*\D)(\d+)", unit.name):
                flights.setdefault(squash(found[1]), {})[int(found[2])] = unit.name
        return flights

    @cached_property
    def traits(self) -> dict[str, frozenset[str]]:
        traits = {}
        for unit in self.own:
            found = {*pieces(unit.description), *map(squash, self.kinds_of(unit))}
            found |= {"sweepers", "scouts"} & pieces(unit.name)
            if {"escortcarrier", "aircraftcarrier"} & found:
                found -= {"escort", "aircraft"}
            if unit.domain == Domain.AIR:
                found -= {"tanker"} if any(self._is_oiler(other) for other in self.own) else set()
            traits[unit.name] = frozenset({*found, DOMAINS.get(unit.domain, unit.domain)})
        return traits

    @cached_property
    def _every_trait(self) -> frozenset[str]:
        return frozenset[str]().union(*self.traits.values())

    @staticmethod
    def _is_oiler(unit: Unit) -> bool:
        return unit.domain == Domain.SURFACE and "tanker" in pieces(unit.description)

    def afloat(self) -> tuple[str, ...]:
        return tuple(
            unit.name for unit in self.own if not unit.parent and unit.domain != Domain.LAND
        )

    def pair(self, names: tuple[str, ...], count: int = 2) -> tuple[str, ...]:
        """So many of these, if that is all of them, or all that are on the map or aboard."""
        for states in (("active", "aboard", "waiting"), ("active",), ("aboard",)):
            fits = tuple(u.name for u in self.own if u.name in names and u.state in states)
            if len(fits) == count:
                return fits
        # A flotilla has a plural name, and is not one of "both ships".
        fits = tuple(u.name for u in self.own if u.name in names and not _is_plural(u))
        return fits if len(fits) == count else ()

    def flagships(self) -> list[str]:
        """The ships that others sail on, or else the first."""
        guides = [*(one.guide for one in self.view.formations), *(u.guide for u in self.own)]
        ships = [name for name in self.afloat() if name in guides]
        return ships or list(self.afloat()[:1])

    def company(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """These units and those that sail with them."""
        found = {
            *names,
            *(n for f in self.view.formations if names[0] in f.members for n in f.members),
        }
        guides = {u.guide or u.name for u in self.own if u.name in found}
        found |= {u.name for u in self.own if (u.guide or u.name) in guides and not u.parent}
        return tuple(unit.name for unit in self.own if unit.name in found)

    def with_trait(self, *words: str) -> tuple[str, ...]:
        if self._every_trait.isdisjoint(words):
            return ()
        return tuple(name for name, traits in self.traits.items() if not traits.isdisjoint(words))

    def of_kind(self, kind: str) -> tuple[str, ...]:
        if kind not in self._kinds:
            self._kinds[kind] = self._find_kind(kind)
        return self._kinds[kind]

    def _find_kind(self, kind: str) -> tuple[str, ...]:
        if kind in ("missile", "torpedo"):
            return ()
        if kind == "ship":
            return self.with_trait("ship") or self.with_trait("submarine")
        wider = self.with_trait(kind, *COVERS.get(kind, ()))
        return (self.with_trait(kind) if kind in ("merchant", "destroyer") else ()) or wider
