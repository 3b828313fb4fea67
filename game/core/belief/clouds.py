"""One enemy's possible voyages: sampled, sailed round the land, and thinned by every search.

Each stage is a pure function of the one before and is remembered, so a later view costs only the
looks that it adds. All figures here are house values.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from math import ceil
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from game.core.belief.chart import Chart, Figures, Places
from game.core.geo.sphere import Point
from game.core.knowledge.sweeps import Afloat, Look

SAMPLES = 500
_SUREST_LOOK = 0.85
"""Misses are not independent: what hid him once may hide him again."""
_MOMENTS = 3
_BLIND_LEGS = 8
_TURNS_A_GAME = 3.0
_TURNS_AFTER_CONTACT = 8.0
_PURPOSEFUL = 0.65
_BOUND_PURPOSEFUL = 0.95
_SLOW_KT = 10
_DAWDLING = 0.3
"""How often a force that steams at a known speed is making much less."""
_SHEERS = np.exp(1j * np.radians([35, -35, 75, -75, 120, -120, 180]))


class Patch(NamedTuple):
    """Where he may have started: a disc, an outline in it, or a bearing from its centre."""

    centre: Point
    radius: float
    chance: float = 1
    outline: tuple[Point, ...] = ()
    bearing_deg: float | None = None
    error_deg: float = 0


class Origin(NamedTuple):
    """The last that was known of an enemy, and what he may do from there."""

    chart: Chart
    domain: Afloat
    patches: tuple[Patch, ...]
    time_s: int
    fastest_kt: float
    aims: tuple[Point, ...]
    """Places for which he may be making."""
    step_s: int
    limit_s: int
    course_deg: float | None = None
    speed_kt: float | None = None
    latest_s: int = 0
    """If he may come into play later than `time_s`, the latest."""
    flat_out: bool = False
    """`fastest_kt` is this very force's speed, which it mostly makes."""
    is_bound: bool = False
    """It has a port or an exit to make, and does not wander."""


@dataclass(frozen=True)
class Samples:
    time_s: int
    places: Places
    velocities: Places
    """In the map's unit an hour."""
    weights: Figures
    """They add up to 1."""
    begin_s: Figures


@dataclass(frozen=True)
class Cloud:
    """Where one unlocated enemy, or one force of them, could be."""

    label: str
    """The estimate's label, or the track's."""
    track: str
    """Empty for a force that has never been seen."""
    count: float
    """How many separate enemies it stands for. Less than 1 if there may be none."""
    origin: Origin
    samples: Samples

    @property
    def domain(self) -> Afloat:
        return self.origin.domain

    def after(self, seconds: int) -> "Cloud":
        """As it will be later, if nobody looks."""
        if seconds not in self._later:
            self._later[seconds] = replace(self, samples=_blind(self.origin, self.samples, seconds))
        return self._later[seconds]

    @cached_property
    def _later(self) -> dict[int, "Cloud"]:
        """Every unit of a side asks about the same hours."""
        return {}


def samples_at(origin: Origin, looks: tuple[Look, ...], time_s: int) -> Samples:
    since = tuple(look for look in looks if origin.time_s < look.time_s <= time_s)
    samples = _searched(origin, since)
    return _blind(origin, samples, time_s - samples.time_s)


@lru_cache(maxsize=512)
def _searched(origin: Origin, looks: tuple[Look, ...]) -> Samples:
    if not looks:
        return _start(origin)
    before, look = _searched(origin, looks[:-1]), looks[-1]
    after = _blind(origin, before, look.time_s - before.time_s, _BLIND_LEGS if not looks[1:] else 1)
    missed = _missed(origin, before, after, looks[-2] if looks[1:] else look, look)
    weights = after.weights * np.where(after.begin_s < look.time_s, missed, 1)
    return _refreshed(origin, replace(after, weights=weights / weights.sum()))


def _generator(origin: Origin, *key: object) -> np.random.Generator:
    text = repr((origin.patches, origin.time_s, key))
    return np.random.default_rng(int.from_bytes(blake2b(text.encode(), digest_size=8).digest()))


def _start(origin: Origin) -> Samples:
    chart, random = origin.chart, _generator(origin, "start")
    tries = 4 * SAMPLES
    parts = [_spread(origin, patch, tries, random) for patch in origin.patches]
    odds = np.concatenate(
        [
            np.full(len(one), p.chance / len(one))
            for p, one in zip(origin.patches, parts, strict=True)
        ]
    )
    places = random.choice(np.concatenate(parts), SAMPLES, p=odds / odds.sum())
    velocities = _new_courses(origin, places, random, np.arange(SAMPLES))
    if origin.course_deg is not None:
        ahead = chart.heading(origin.patches[0].centre, origin.course_deg)
        held = ahead * np.exp(1j * random.normal(0, 0.25, SAMPLES)) * np.abs(velocities)
        if origin.speed_kt is not None:
            speeds = origin.speed_kt / chart.unit_nm * random.uniform(0.85, 1.1, SAMPLES)
            held *= speeds / np.abs(held)
        velocities = np.where(random.random(SAMPLES) < 0.7, held, velocities)
    begin_s = random.uniform(origin.time_s, max(origin.time_s, origin.latest_s), SAMPLES)
    return Samples(origin.time_s, places, velocities, np.full(SAMPLES, 1 / SAMPLES), begin_s)


def _spread(origin: Origin, patch: Patch, count: int, random: np.random.Generator) -> Places:
    """Evenly over it, and afloat if any of it is. A berth may be ashore on so coarse a coast."""
    chart, ranges = origin.chart, patch.radius * np.sqrt(random.random(count))
    if patch.bearing_deg is None:
        ways = np.exp(2j * np.pi * random.random(count))
    else:
        errors = np.radians(random.normal(0, patch.error_deg, count))
        ways = chart.heading(patch.centre, patch.bearing_deg) * np.exp(1j * errors)
    places: Places = chart.place(patch.centre) + ranges * ways
    fits = chart.is_water(places) | (not origin.fastest_kt)
    if patch.outline:
        corners = [(one.real, one.imag) for one in map(chart.place, patch.outline)]
        zone = shapely.MultiPoint(corners).convex_hull.buffer(0.5)
        fits &= shapely.intersects_xy(zone, places.real, places.imag)
    return places[fits] if fits.any() else places


@lru_cache(maxsize=64)
def _placed(chart: Chart, points: tuple[Point, ...]) -> Places:
    return np.array([chart.place(point) for point in points])


def _new_courses(
    origin: Origin, places: Places, random: np.random.Generator, which: NDArray[np.intp]
) -> Places:
    """For the samples of those indices."""
    count = len(places)
    angles = 2 * np.pi * random.random(count)[which]
    if origin.aims:
        aims = _placed(origin.chart, origin.aims)[random.integers(len(origin.aims), size=count)]
        toward = np.angle((aims - places)[which]) + random.normal(0, 0.5, count)[which]
        purposeful = _BOUND_PURPOSEFUL if origin.is_bound else _PURPOSEFUL
        angles = np.where(random.random(count)[which] < purposeful, toward, angles)
    # What is slow mostly uses all its speed, and a fast submarine seldom does.
    skew = 0.5 if origin.fastest_kt <= _SLOW_KT else 1.5 if origin.domain == "submarine" else 1
    draws = random.uniform(0.02, 1, count)[which]
    dawdling = _DAWDLING / (1 + 2 * origin.is_bound)
    shares = np.interp(draws, (0, dawdling, 1), (0, 0.8, 1)) if origin.flat_out else draws**skew
    speeds = origin.fastest_kt / origin.chart.unit_nm * shares
    return np.asarray(np.exp(1j * angles) * speeds, dtype=complex)


def _blind(origin: Origin, samples: Samples, seconds: int, most_legs: int = _BLIND_LEGS) -> Samples:
    legs = min(most_legs, ceil(seconds / origin.step_s))
    start_s = samples.time_s
    for leg in range(1, legs + 1):
        samples = _sailed(origin, samples, start_s + seconds * leg // legs)
    return samples


def _sailed(origin: Origin, samples: Samples, time_s: int) -> Samples:
    chart, random, places = origin.chart, _generator(origin, time_s), samples.places
    rate = _TURNS_A_GAME if origin.course_deg is None else _TURNS_AFTER_CONTACT
    chance = rate * (time_s - samples.time_s) / origin.limit_s
    turning, velocities = np.flatnonzero(random.random(SAMPLES) < chance), samples.velocities.copy()
    velocities[turning] = _new_courses(origin, places, random, turning)
    hours = np.maximum(time_s - np.maximum(samples.time_s, samples.begin_s), 0) / 3600
    steps = velocities * hours
    if len(stuck := np.flatnonzero(~chart.can_sail(places, steps))):
        # Each takes the least turn that clears the land, and waits if there is none.
        tried = steps[stuck] * _SHEERS[:, None]
        starts = np.tile(places[stuck], len(_SHEERS))
        clear = chart.can_sail(starts, tried.ravel()).reshape(tried.shape)
        sheers = _SHEERS[clear.argmax(axis=0)]
        steps[stuck] *= sheers * clear.any(axis=0)
        velocities[stuck] *= sheers
    return replace(samples, time_s=time_s, places=places + steps, velocities=velocities)


def _missed(origin: Origin, before: Samples, after: Samples, last: Look, look: Look) -> Figures:
    """Each sample's chance of going unseen between two looks, through which a sensor moves."""
    chart, missed = origin.chart, np.ones(SAMPLES)
    steps = max(1, (look.time_s - last.time_s) // origin.step_s)
    moments = min(steps, _MOMENTS)
    shares = (np.arange(moments)[:, None] + 1) / moments
    places = before.places + (after.places - before.places) * shares
    earlier = {one.by: one.centre for one in last.sweeps if one.moves}
    for sweep in look.sweeps:
        if sweep.finds != origin.domain:
            continue
        start = chart.place(earlier.get(sweep.by, sweep.centre) if sweep.moves else sweep.centre)
        end = chart.place(sweep.centre)
        offsets = places - (start + (end - start) * shares)
        within = np.abs(offsets) <= sweep.radius
        if sweep.arc:
            left, right = sweep.arc
            clockwise = -np.angle(offsets / chart.heading(sweep.centre, left), deg=True) % 360
            within &= clockwise <= ((right - left) % 360 or 360)
        missed *= (1 - sweep.chance) ** (steps * within.mean(axis=0))
    return np.maximum(missed, 1 - _SUREST_LOOK)


def _refreshed(origin: Origin, samples: Samples) -> Samples:
    """When a few samples hold most of the weight, they are copied and the copies part company."""
    if 1 / (samples.weights**2).sum() > SAMPLES / 2:
        return samples
    random = _generator(origin, "copy", samples.time_s)
    marks = (np.arange(SAMPLES) + random.random()) / SAMPLES
    kept = np.searchsorted(samples.weights.cumsum(), marks).clip(max=SAMPLES - 1)
    velocities = samples.velocities[kept] * np.exp(1j * random.normal(0, 0.25, SAMPLES))
    even = np.full(SAMPLES, 1 / SAMPLES)
    return Samples(samples.time_s, samples.places[kept], velocities, even, samples.begin_s[kept])
