"""Which enemies a view leaves unlocated: forces never found, lost contacts and bare bearings.

Tracks are matched to the briefing's forces, and new tracks to lost ones, by what could have got
there. The match is a guess, as a plotter's would be. All figures here are house values.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import get_args

import numpy as np

from game.core.belief.chart import Chart, chart_of
from game.core.belief.clouds import Cloud, Origin, Patch, samples_at
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, Identity, Sighting
from game.core.knowledge.estimates import Estimate, Strength, Whereabouts
from game.core.knowledge.shapes import Cells, Ring
from game.core.knowledge.sweeps import Afloat
from game.core.view import View

MOST_TRACKS = 16
"""Of those that are lost, the freshest."""
_USUAL_KT = {Domain.SURFACE: 30.0, Domain.SUBMARINE: 12.0}
_CONVOY_KT = 15
_DOUBTFUL = 0.5
_BEARING_NM = 60.0
_BEARING_ERROR_DEG = {"sea": 4.0, "zones": 8.0, "hex": 25.0}


@dataclass
class _Force:
    """An estimate's ships, or its submarines."""

    estimate: Estimate
    size: float
    """How many tracks it would make."""
    origin: Origin
    found: list[Contact] = field(default_factory=list)

    @cached_property
    def kinds(self) -> dict[str, bool]:
        """Its class words, the guide's first, and whether each is sure to be there.

        Empty where sightings do not tell a whole force from a part of one.
        """
        named = [one for one in self.estimate.strengths if one.word and not self.estimate.chosen]
        return {one.word: any(s.least for s in named if s.word == one.word) for one in named}

    @property
    def unseen(self) -> list[str]:
        """Kinds that it must have, and that none of its tracks shows."""
        seen = {word for one in self.found for word in (*one.last.words, *one.damage.sunk)}
        return [word for word, is_sure in self.kinds.items() if is_sure and word not in seen]

    def has_room_for(self, contact: Contact) -> bool:
        return len(self.found) < self.size or bool({*self.unseen} & {*contact.last.words})


class Evidence:
    def __init__(self, view: View) -> None:
        self.view, self.space = view, view.space
        self.looks = tuple(view.looks)
        self.estimates = [one for one in view.estimates if one.areas and not one.neutral]
        self.estimates = self.estimates or self._expected()
        self.grain = 0.2 if self.space.kind == "sea" else 0.6
        """How far off a position that is called exact may be."""

    @cached_property
    def home(self) -> list[Point]:
        """Where our ships were at first, as near as the view can still tell."""
        first = [sweep.centre for look in self.looks[:1] for sweep in look.sweeps]
        own = [unit for unit in self.view.units if unit.takes_orders]
        own = [unit for unit in own if unit.domain in _USUAL_KT] or own
        return first or [point for unit in own for point in (*unit.trail, unit.point)[:1] if point]

    @cached_property
    def chart(self) -> Chart:
        areas = [area for estimate in self.estimates for area in estimate.areas]
        edges = [
            self.space.offset(area.centre, bearing, area.radius)
            for area in areas
            for bearing in (0, 90, 180, 270)
        ]
        return chart_of(self.space, [*edges, *self.home] or [(0, 0)])

    @cached_property
    def aims(self) -> tuple[Point, ...]:
        """He has come for us, or for what we have come for."""
        return (*list(dict.fromkeys(self.home))[:4], *self.objectives)

    @cached_property
    def objectives(self) -> tuple[Point, ...]:
        aims: list[Point] = []
        for shape in self.view.picture.shapes:
            if shape.style == "objective" and isinstance(shape, Ring | Cells):
                aims += [shape.centre] if isinstance(shape, Ring) else shape.points[:2]
        return tuple(aims)

    @cached_property
    def _tells_kinds(self) -> bool:
        return any(one.word for estimate in self.estimates for one in estimate.strengths)

    def clouds(self) -> list[Cloud]:
        forces, enemies = list(self._forces()), self._enemies()
        for contact in enemies:
            self._match(contact, forces)
        lost = [one for one in enemies if not (one.last.destroyed or self._is_located(one))]
        lost.sort(key=lambda contact: -contact.last.time_s)
        clouds = [self._of_contact(contact, forces) for contact in lost[:MOST_TRACKS]]
        return [*clouds, *(cloud for force in forces if (cloud := self._of_the_rest(force)))]

    def _expected(self) -> list[Estimate]:
        """With no estimates, as in a scenario with no variety: the rings that the plot shows."""
        shapes = (one for one in self.view.picture.shapes if isinstance(one, Ring))
        areas = [
            Whereabouts(centre=ring.centre, radius=ring.radius)
            for ring in shapes
            if ring.style == "uncertain" and not (ring.track or ring.arc)
        ]
        one = Strength(unit_class="", domain=Domain.SURFACE, least=1, most=1)
        return [Estimate(side="", label="The enemy", strengths=[one], areas=areas)] * bool(areas)

    def _forces(self) -> Iterator[_Force]:
        for estimate in self.estimates:
            leeway = self.view.picture.leeway * (estimate.steams_kt != 0)
            patches = tuple(
                Patch(a.centre, max(a.radius + leeway, self.grain), a.chance, tuple(a.outline))
                for a in estimate.areas
            )
            for domain in get_args(Afloat):
                strengths = [one for one in estimate.strengths if one.domain == domain]
                size = sum(one.least + one.most for one in strengths) / 2
                size *= 2 * estimate.share if estimate.points else 1
                size = size or float(estimate.chosen and domain == Domain.SURFACE)
                if self.space.kind == "zones" and domain == Domain.SURFACE:
                    size = min(size, 1)  # A track there is a whole force.
                origin = self._origin(domain, patches, estimate.earliest_s)
                if estimate.steams_kt is not None:
                    origin = self._steaming(origin, estimate.steams_kt)
                origin = _making_for(origin, estimate)
                if size:
                    yield _Force(estimate, size, origin._replace(latest_s=estimate.latest_s))

    def _steaming(self, origin: Origin, knots: float) -> Origin:
        origin = origin._replace(fastest_kt=knots, flat_out=True, is_bound=knots <= _CONVOY_KT)
        return origin._replace(aims=self.objectives or self.aims) if origin.is_bound else origin

    def _origin(
        self, domain: Afloat, patches: tuple[Patch, ...], time_s: int, words: tuple[str, ...] = ()
    ) -> Origin:
        view, speeds = self.view, _USUAL_KT | self.view.picture.fastest_kt
        fastest_kt = next(speeds[word] for word in (*words, domain) if word in speeds)
        return Origin(
            self.chart, domain, patches, time_s, fastest_kt, self.aims, view.step_s, view.limit_s
        )

    def _enemies(self) -> list[Contact]:
        """One contact for each: a lost track gives way to a later one that it could have become."""
        enemies: list[Contact] = []
        for contact in sorted(self.view.contacts, key=lambda one: one.first_s):
            seen = contact.last
            afloat = seen.domain in _USUAL_KT or (seen.domain == Domain.UNKNOWN and seen.bearings)
            if (
                afloat
                and contact.identity in (Identity.HOSTILE, Identity.UNKNOWN)
                and _anchor(contact)
            ):
                former = (one for one in reversed(enemies) if self._could_become(one, contact))
                if (same := next(former, None)) is not None:
                    enemies.remove(same)
                enemies.append(contact)
        return enemies

    def _could_become(self, old: Contact, new: Contact) -> bool:
        then, now = old.last, new.last
        if old.held or then.destroyed or then.time_s > new.first_s:
            return False
        if "unknown" not in (then.domain, now.domain) and then.domain != now.domain:
            return False
        if then.identified and now.identified and not {*then.words} & {*now.words}:
            return False
        if self._tells_kinds and not {*then.words[:1]} <= {*now.words}:
            return False  # Its escorts have turned up without it.
        if then.point is None or now.point is None:
            return then.point is None
        speed_kt = self._origin(_domain(then), (), 0).fastest_kt
        run = speed_kt / self.space.unit_nm * (now.time_s - then.time_s) / 3600
        return self.space.distance(then.point, now.point) <= run + then.radius + now.radius + 1

    def _match(self, contact: Contact, forces: list[_Force]) -> None:
        """To the force that started nearest, among those with such ships and room for more."""
        if contact.identity != Identity.HOSTILE and any(one.neutral for one in self.view.estimates):
            return
        point = _anchor(contact)
        assert point

        def misfit(force: _Force) -> tuple[bool, bool, float]:
            gap = min(self.space.distance(p.centre, point) - p.radius for p in force.origin.patches)
            is_foreign = bool(force.kinds) and not {*contact.last.words} <= {*force.kinds}
            return is_foreign, not force.has_room_for(contact), gap

        possible = [
            force
            for force in forces
            if contact.last.domain in (force.origin.domain, Domain.UNKNOWN)
            and force.origin.time_s <= contact.last.time_s
        ]
        if possible:
            min(possible, key=misfit).found.append(contact)

    def _is_located(self, contact: Contact) -> bool:
        seen = contact.last
        fresh = self.view.time_s - seen.time_s < self.view.step_s
        return contact.held and fresh and seen.point is not None and seen.radius <= self.grain

    def _of_contact(self, contact: Contact, forces: list[_Force]) -> Cloud:
        seen, time_s = contact.last, self.view.time_s
        force = next((one for one in forces if any(c is contact for c in one.found)), None)
        origin = self._from(seen, force.origin.domain if force else _domain(seen))
        if force and force.origin.flat_out:
            is_moored = not force.origin.fastest_kt and force.found[0] is contact
            origin = origin._replace(flat_out=True, fastest_kt=origin.fastest_kt * (not is_moored))
            if not force.origin.is_bound:
                # Once met, he is as likely to turn for home as to come on.
                home = max(force.origin.patches, key=lambda patch: patch.chance).centre
                origin = origin._replace(aims=(*origin.aims, *[home] * len(origin.aims)))
        origin = _making_for(origin, force.estimate) if force else origin
        # The sensors that hold him have not missed him.
        samples = samples_at(origin, () if contact.held else self.looks, time_s)
        earlier = force.origin if force else None
        if contact.datum:
            earlier = self._from(contact.datum, origin.domain)
        if seen.point is None and earlier:
            # A bearing gives no range, but only some of its length could have been reached.
            others = samples_at(earlier, (), time_s).places[::4]
            width = 0.4 * float(others.std()) + self.grain
            near = np.exp(-((np.abs(samples.places[:, None] - others) / width) ** 2)).mean(axis=1)
            weights = samples.weights * (near + 0.1 * near.mean() + 1e-9)
            samples = replace(samples, weights=weights / weights.sum())
        count = 1.0 if contact.identity == Identity.HOSTILE or seen.identified else _DOUBTFUL
        return Cloud(contact.label, contact.track, count, origin, samples)

    def _from(self, seen: Sighting, domain: Afloat, company: float = 0) -> Origin:
        if seen.point is not None:
            patch = Patch(seen.point, max(seen.radius, self.grain) + company)
        else:
            line, error_deg = seen.bearings[0], _BEARING_ERROR_DEG[self.space.kind]
            reach = line.reach or _BEARING_NM / self.space.unit_nm
            patch = Patch(line.origin, reach, bearing_deg=line.bearing_deg, error_deg=error_deg)
        origin = self._origin(domain, (patch,), seen.time_s, tuple(seen.words))
        return origin._replace(course_deg=seen.course_deg, speed_kt=seen.speed_kt)

    def _of_the_rest(self, force: _Force) -> Cloud | None:
        """Those of a force with no track. If they sail together, they are near one with."""
        estimate, origin = force.estimate, force.origin
        if force.found and (unseen := force.unseen):
            # It has split, and the tracks say little of where the other part has gone.
            has_guide = unseen[0] == next(iter(force.kinds))
            label = estimate.label if has_guide else f"The rest of {estimate.label}"
            return Cloud(label, "", 1, origin, samples_at(origin, self.looks, self.view.time_s))
        # Doubtful contacts may be false, and however many there are they never account for all.
        sure = [
            one for one in force.found if one.identity == Identity.HOSTILE or one.last.identified
        ]
        left = force.size - len(sure) - _DOUBTFUL * (len(force.found) > len(sure))
        if left <= 0:
            return None
        label, count = estimate.label, left if estimate.apart else min(left, 1)
        fixed = [one.last for one in sure if one.last.point is not None]
        if fixed and not estimate.apart:
            latest = max(fixed, key=lambda seen: seen.time_s)
            company = max(2 * estimate.spread, 5 * self.grain)
            origin, label = self._from(latest, origin.domain, company), f"The rest of {label}"
        return Cloud(label, "", count, origin, samples_at(origin, self.looks, self.view.time_s))


def _making_for(origin: Origin, estimate: Estimate) -> Origin:
    goals = tuple(estimate.bound_for)
    return origin._replace(aims=goals, is_bound=True) if goals else origin


def _domain(seen: Sighting) -> Afloat:
    below = seen.domain == Domain.SUBMARINE or (
        seen.domain == Domain.UNKNOWN and "sonar" in seen.sensor
    )
    return "submarine" if below else "surface"


def _anchor(contact: Contact) -> Point | None:
    """Where it was first placed, or else where it was heard from."""
    if contact.last.point is None and not contact.last.bearings:
        return None
    return contact.trail[0] if contact.trail else contact.point or contact.last.bearings[0].origin
