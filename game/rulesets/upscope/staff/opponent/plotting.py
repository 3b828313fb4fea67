"""The escorts' plot: the chance of each hex, heading and depth for each boat, from their log.

It follows the search rules exactly, which an attack needs and the core's belief does not try to.
How a boat is expected to steer and dive is a house guess.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Board, Hex
from game.rulesets.upscope.staff.opponent import geometry
from game.rulesets.upscope.staff.opponent.geometry import BOAT_MOVES, Flags, Floats, Ints
from game.rulesets.upscope.state import Fix, LogEntry, TorpedoTrack

_MOVE_ODDS = {
    False: {"FF": 3, "F": 0.6, "FT": 1, "TF": 1.4, "T": 0.5, "TT": 0.6},
    True: {"FF": 5, "F": 0.25, "FT": 1, "TF": 1.4, "T": 0.15, "TT": 0.3},
}
"""Of each path for a hunted boat, by whether she runs for the edge. T is a turn either way."""
_STANDS_ON = {False: 0.3, True: 0.6}
"""How much less often than that a cunning one holds her course."""
_OFF_COURSE_ODDS = np.array([1, 0.5, 0.08, 0.04])
"""For a boat that runs for the edge, by hexsides off her way out."""
_DEPTH_CHANGES = {"held": (0.33, 0.33), "lost": (0.4, 0.3), "left alone": (0.7, 0.04)}
"""A boat's chances of going up and down, if she dodges in depth."""
_NO_NEED_TO_FIRE = 0.1
"""How much likelier to go down one is that runs for the edge."""
_GOES_DEEP = {False: (0.3, 0.56), True: (0.08, 0.72)}
"""Up and down, for a cunning one that is hunted, by whether she runs for the edge."""
_STAYS_UP = {False: 0.13, True: 0.05}
"""The chance that she never does, by whether she runs for the edge."""
_HEEDLESS = 0.35
_DEEP = 4
"""Few boats go below it, where they can neither see nor soon fire."""
_WAKES_UP = 0.08
_EAGERNESS = 0.6
_FIRING_HEXES = 5
_HUNTED_TURNS = 3
_SURPRISE = 2e-5
"""The chance left for a boat being where the plot says that she cannot be."""
_FALSE_FROM_EVASION = 3


class Start(NamedTuple):
    """Where and when one boat may come into play."""

    places: tuple[Hex, ...]
    enters: int
    deepest: int


@dataclass(frozen=True)
class Waters:
    board: Board
    evasion: int
    datum: Hex
    outward: tuple[int, ...]
    """The facings that take a boat to her exit, if she has one."""
    starts: tuple[Start, ...]
    cunning: bool = False
    """A boat that has been held is expected to dodge and go deep, and not to stand on."""


@dataclass(frozen=True, eq=False)
class Plot:
    """One boat. Each index of its arrays is a hex and facing that she may have."""

    q: Ints
    r: Ints
    facing: Ints
    heedless: Floats
    """The chance that she is there, and holds her course and periscope depth whatever happens."""
    wary: Floats
    depths: Floats
    """If she is wary: the chance of each level, from the surface. The first row is for a boat that
    dodges in depth, and the second for one that stays up to fire."""
    enters: int = 0
    name: str = ""
    unseen: int = 99
    """Turns since her last fix."""
    is_firm: bool = False
    lure: tuple[Hex, ...] = ()
    """Where the ships that she would attack are going."""

    @property
    def chances(self) -> Floats:
        return self.heedless + self.wary

    @property
    def levels(self) -> Floats:
        return np.asarray(self.depths.sum(axis=0))

    def weighed(self, heedless: Floats, wary: Floats) -> "Plot":
        """With these odds in place of her chances, unless they leave her nowhere."""
        total = heedless.sum() + wary.sum()
        if total <= 0:
            return self
        kept = heedless + wary > 2e-6 * total
        places = {"q": self.q[kept], "r": self.r[kept], "facing": self.facing[kept]}
        return replace(self, heedless=heedless[kept] / total, wary=wary[kept] / total, **places)

    def times(self, likelihood: Floats) -> "Plot":
        return self.weighed(self.heedless * likelihood, self.wary * likelihood)


@cache
def move_odds(outward: tuple[int, ...], hunted: bool, cunning: bool) -> Floats:
    """By facing and move, for a wary boat."""
    paths = [move.path.replace("P", "T").replace("S", "T") for move in BOAT_MOVES]
    odds = np.array([[_MOVE_ODDS[bool(outward)][path] for path in paths]] * 6)
    odds[:, 0] *= 3 if not hunted else _STANDS_ON[bool(outward)] if cunning else 1
    odds *= _course_odds(outward)[geometry.NEW_FACING]
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _course_odds(outward: tuple[int, ...]) -> Floats:
    off = [min((min((f - o) % 6, (o - f) % 6) for o in outward), default=0) for f in range(6)]
    return np.asarray(_OFF_COURSE_ODDS[off])


@dataclass(frozen=True)
class Moves:
    """A boat's coming turn. Its arrays have a row for each place on her plot, a column a move."""

    first: Ints
    """The hex of the turn's first half, by `geometry.index_of`."""
    second: Ints
    facing: Ints
    heedless: Floats
    wary: Floats


@lru_cache(maxsize=8)
def moves_of(waters: Waters, plot: Plot) -> Moves:
    odds = move_odds(waters.outward, plot.unseen <= _HUNTED_TURNS, waters.cunning)[plot.facing]
    states = 6 * geometry.index_of(waters.board, plot.q, plot.r) + plot.facing
    first, second = (half.take(states, axis=0) for half in geometry.halves(waters.board))
    facing = geometry.NEW_FACING[plot.facing]
    if plot.lure:
        odds = odds * _appeal(waters.board, plot.lure).take(6 * second + facing)
        odds /= odds.sum(axis=1, keepdims=True)
    wary = (plot.wary + _WAKES_UP * plot.heedless)[:, None] * odds
    # One that has been held may well go deep, though she holds her course.
    dives = 0 if plot.unseen > 1 else 0.8 if waters.cunning else 0.35
    stands_on = (1 - _WAKES_UP) * plot.heedless
    heedless = np.zeros_like(wary)
    heedless[:, 0] = (1 - dives) * stands_on
    wary[:, 0] += dives * stands_on
    return Moves(first, second, facing, heedless, wary)


@lru_cache(maxsize=4)
def _appeal(board: Board, lure: tuple[Hex, ...]) -> Floats:
    """Of each hex and facing to a boat that closes the nearest ship until she is in range."""
    q, r = (axis[:, None] for axis in geometry.every_hex(board))
    q, r = q + geometry.STEPS[:, 0], r + geometry.STEPS[:, 1]
    away = np.min([geometry.distance(q, r, place) for place in lure], axis=0)
    appeal = np.exp(-_EAGERNESS * away.clip(min=_FIRING_HEXES))
    return np.append(appeal, np.full(6, appeal.min()))


@lru_cache(maxsize=16)
def moved(waters: Waters, plot: Plot, swept: tuple[tuple[Hex, int, int], ...]) -> Plot:
    """A turn later, given that these sweeps snagged nothing."""
    board, moves = waters.board, moves_of(waters, plot)
    size = board.rows * board.columns
    clear = np.ones((2, size + 1))
    for place, start_s, end_s in swept:
        halves = np.array([start_s <= geometry.HALF_TURN_S, end_s >= geometry.HALF_TURN_S])
        clear[halves, geometry.index_of(board, *np.array(place))] = 0.1
    missed = np.minimum(clear[0, moves.first], clear[1, moves.second]) if swept else 1
    states = (6 * moves.second + moves.facing).ravel()
    heedless, wary = (
        np.bincount(states, (odds * missed).ravel(), 6 * size + 6)[: 6 * size].astype(float)
        for odds in (moves.heedless, moves.wary)
    )
    possible = np.flatnonzero(heedless + wary)
    if not len(possible):
        return plot
    q, r = (axis[possible // 6] for axis in geometry.every_hex(board))
    later = replace(plot, q=q, r=r, facing=possible % 6, depths=_dived(waters, plot))
    return replace(later, unseen=plot.unseen + 1, is_firm=False).weighed(
        heedless[possible], wary[possible]
    )


def _dived(waters: Waters, plot: Plot) -> Floats:
    """A boat that is hunted wanders in depth. One that is left alone comes up."""
    state = "left alone" if plot.unseen > _HUNTED_TURNS else "lost" if plot.unseen else "held"
    up, down = _DEPTH_CHANGES[state]
    if waters.cunning and plot.unseen <= _HUNTED_TURNS:
        up, down = _GOES_DEEP[bool(waters.outward)]
    elif waters.outward and plot.unseen <= _HUNTED_TURNS:
        up, down = up - _NO_NEED_TO_FIRE, down + _NO_NEED_TO_FIRE
    depths, deepest = np.zeros_like(plot.depths), len(plot.levels) - 1
    depths[:, 1] = plot.depths[0, 0], plot.depths[1].sum()
    for level in range(1, deepest + 1):
        # With only one way to go, she takes it more often.
        rises = 0 if level == 1 else min(0.9, up * (1.5 if level == deepest else 1))
        dives = 0 if level == deepest else max(down, 0.56 * (level == 1 and not plot.unseen))
        dives *= 0.2 if level >= _DEEP else 1
        for change, chance in ((-1, rises), (0, 1 - rises - dives), (1, dives)):
            depths[0, min(level + change, deepest)] += chance * plot.depths[0, level]
    return depths


def occupancy(waters: Waters, plot: Plot) -> Floats:
    """Her chance of being in each hex in the coming turn, by `geometry.part_of_turn`."""
    moves = moves_of(waters, plot)
    odds, size = moves.heedless + moves.wary, waters.board.rows * waters.board.columns + 1
    halves = (moves.first, odds), (moves.second, odds)
    first, second, both = (
        np.bincount(where.ravel(), chances.ravel(), size)
        for where, chances in (*halves, (moves.first, odds * (moves.first == moves.second)))
    )
    chances = np.array([first, second, first + second - both])
    chances[:, -1] = 0
    return chances


def depth_odds(plot: Plot) -> Floats:
    odds = plot.levels * plot.wary.sum()
    odds[1] += plot.heedless.sum()
    return np.asarray(odds)


def _first(waters: Waters, start: Start) -> Plot:
    q, r = np.repeat(np.array(start.places), 6, axis=0).T
    facing = np.tile(np.arange(6), len(start.places))
    # A boat is likelier to wait where the briefings expect a meeting.
    odds = 0.15 + np.exp(-((geometry.distance(q, r, waters.datum) / 9) ** 2))
    odds *= _course_odds(waters.outward)[facing] ** 2
    heedless = _HEEDLESS * bool(waters.outward) or _HEEDLESS / 7
    stays_up = _STAYS_UP[bool(waters.outward)] * (0.3 if waters.cunning else 1)
    depths = np.outer([1 - stays_up, stays_up], np.eye(start.deepest + 1)[1])
    plot = Plot(q, r, facing, odds, odds, depths, start.enters)
    return plot.weighed(heedless * odds, (1 - heedless) * odds)


@lru_cache(maxsize=16)
def plots(waters: Waters, log: tuple[LogEntry, ...]) -> tuple[Plot, ...]:
    """`log` has an entry for every game-turn from 0. The answer is for the end of the last."""
    if not log:
        return tuple(_first(waters, start) for start in waters.starts)
    entry, found = log[-1], list(plots(waters, log[:-1]))
    waiting = [plot for plot in found if plot.enters > entry.turn]
    found = [plot for plot in found if plot.enters <= entry.turn]
    found = [moved(waters, plot, entry.swept) if entry.turn else plot for plot in found]
    echoes = [fix for fix in entry.fixes if not (fix.name or fix.within)]
    for track in dict.fromkeys(entry.torpedoes):
        _explain(found, [_could_fire(plot, track) for plot in found], shallow=True)
    for fix in (fix for fix in entry.fixes if fix.within):
        _give_away(waters, found, fix)
    firm = [_identify(waters, found, fix) for fix in entry.fixes if fix.name]
    false_odds = {echo: _false_odds(waters, log, echo) for echo in echoes}
    rest = [number for number in range(len(found)) if number not in firm]
    rest.sort(key=lambda n: -sum(found[n].chances[_at(found[n], one)].sum() for one in echoes))
    for number in rest:
        listened = _listened(found[number], entry, alone=len(found) == 1)
        found[number] = _pinged(listened, entry, false_odds)
    for number in firm:
        found[number] = _pinged_firm(found[number], entry)
    lure = () if waters.outward else entry.convoy
    return tuple(replace(plot, lure=lure) for plot in (*found, *waiting))


def _at(plot: Plot, fix: Fix) -> Flags:
    there = geometry.distance(plot.q, plot.r, fix.hex) <= fix.within
    return there if fix.facing is None else there & (plot.facing == fix.facing)


def _including(plot: Plot, fix: Fix) -> Plot:
    """With some chance of her being at a fix, however surprising."""
    places = hexes.around(fix.hex) if fix.within else [fix.hex]
    facings = range(6) if fix.facing is None else [fix.facing]
    q, r, facing = np.array([(*place, one) for place in places for one in facings]).T
    return replace(
        plot,
        q=np.append(plot.q, q),
        r=np.append(plot.r, r),
        facing=np.append(plot.facing, facing),
        heedless=np.append(plot.heedless, np.zeros(len(q))),
        wary=np.append(plot.wary, np.full(len(q), _SURPRISE / len(q))),
    )


def _explain(found: list[Plot], likelihoods: list[Floats], shallow: bool) -> None:
    """Evidence of one boat is put down to the one that fits it best."""
    fits = [float(plot.chances @ one) for plot, one in zip(found, likelihoods, strict=True)]
    if fits:
        best = fits.index(max(fits))
        plot = replace(found[best].times(likelihoods[best]), unseen=min(found[best].unseen, 1))
        levels = np.arange(len(plot.levels))
        found[best] = (
            replace(plot, depths=_only(plot, (levels <= 1) + 0.4 * (levels == 2)))
            if shallow
            else plot
        )


def _only(plot: Plot, levels: Flags | Floats) -> Floats:
    depths = (plot.depths + 1e-4 * np.outer([1, 0], np.arange(len(levels)) > 0)) * levels
    return np.asarray(depths / depths.sum()) if depths.sum() else plot.depths


def _could_fire(plot: Plot, track: TorpedoTrack) -> Floats:
    a, b = geometry.turned(plot.q - track.hex[0], plot.r - track.hex[1], track.heading + 3)
    back = a + b / 2
    return np.asarray(1e-4 + (back >= 1) * np.exp(-back / 10 - (b / (1.5 + back.clip(0) / 8)) ** 2))


def _give_away(waters: Waters, found: list[Plot], fix: Fix) -> None:
    found[:] = [_including(plot, fix) for plot in found or [_unexpected(waters, fix)]]
    _explain(found, [_at(plot, fix).astype(float) for plot in found], shallow=fix.within > 1)


def _unexpected(waters: Waters, fix: Fix) -> Plot:
    deepest = max((start.deepest for start in waters.starts), default=3)
    return _first(waters, Start((fix.hex,), 0, deepest))


def _identify(waters: Waters, found: list[Plot], fix: Fix) -> int:
    """Puts a firm contact on the plot of that name, or else on the nameless one that fits."""
    free = [number for number, plot in enumerate(found) if plot.name in ("", fix.name)]
    if not free:
        free.append(len(found))
        found.append(_unexpected(waters, fix))
    best = max(free, key=lambda n: (found[n].name, found[n].chances[_at(found[n], fix)].sum()))
    plot = _including(found[best], fix)
    found[best] = _at_depth(
        replace(plot.times(_at(plot, fix).astype(float)), name=fix.name, unseen=0, is_firm=True),
        fix,
    )
    return best


def _at_depth(plot: Plot, fix: Fix) -> Plot:
    if fix.depth is None:
        return plot
    level = np.eye(len(plot.levels))[min(fix.depth, len(plot.levels) - 1)]
    kinds = plot.depths.sum(axis=1) * [1, fix.depth <= 1] + [1e-4, 0]
    plot = replace(plot, depths=np.outer(kinds / kinds.sum(), level))
    return plot.weighed(plot.heedless * (fix.depth <= 1), plot.wary)


def _false_odds(waters: Waters, log: tuple[LogEntry, ...], echo: Fix) -> float:
    """That a false contact would be shown just there: a new one, or last turn's moved on."""
    entry = log[-1]
    if waters.evasion < _FALSE_FROM_EVASION:
        return 0.003 if entry.disturbed else 1e-6
    earlier = [fix for before in log[-2:-1] for fix in before.fixes if fix.facing is not None]
    return len(entry.pings) / 300 + 0.003 + sum(_steps_to(one, echo) for one in earlier)


def _steps_to(earlier: Fix, echo: Fix) -> float:
    assert earlier.facing is not None
    offset = np.subtract(echo.hex, earlier.hex)
    ends = (geometry.SECOND_HALF[earlier.facing] == offset).all(axis=1)
    leads = ends & (geometry.NEW_FACING[earlier.facing] == echo.facing)
    return float(0.5 * leads[0] + 0.05 * leads.sum())


def _listened(plot: Plot, entry: LogEntry, alone: bool) -> Plot:
    for listen in entry.listens:
        a, b = geometry.turned(plot.q - listen.hex[0], plot.r - listen.hex[1], listen.facing)
        away = geometry.length(a, b)
        bands = np.minimum((away - 1).clip(0) // 5, 2)
        elsewhere = 1 if not listen.heard else 0.01 if alone else 0.2
        odds = np.where(away <= listen.reach, 0.01, elsewhere)
        for sector, band in listen.heard:
            there = geometry.in_sector(a, b, sector) & (bands == hexes.BANDS.index(band))
            odds[there & (away <= listen.reach)] = 1
        plot = plot.times(odds)
    near = any(band == "short" for listen in entry.listens for _, band in listen.heard)
    return replace(plot, unseen=min(plot.unseen, 1)) if near else plot


def _heard_down_to(plot: Plot, entry: LogEntry) -> Ints:
    """The deepest level at which sonar would have found her in each place (8.24)."""
    deepest = np.zeros_like(plot.q)
    for ping in entry.pings:
        a, b = geometry.turned(plot.q - ping.hex[0], plot.r - ping.hex[1], ping.facing)
        levels = geometry.in_zone(a, b, ping.side, ping.reach) * (2 * geometry.length(a, b) - 1)
        deepest = np.maximum(deepest, levels)
    for place in entry.disturbed:
        deepest[geometry.distance(plot.q, plot.r, place) <= 1] = 0
    return deepest


def _pinged_firm(plot: Plot, entry: LogEntry) -> Plot:
    """A boat that is held from close by cannot be deep."""
    deepest = _heard_down_to(plot, entry).max()
    if not deepest or plot.levels.max() > 0.999:
        return plot
    levels = np.arange(len(plot.levels)) <= deepest
    weighed = plot.weighed(plot.heedless, plot.wary * (plot.levels[levels].sum() + 1e-3))
    return replace(weighed, depths=_only(plot, levels))


def _pinged(plot: Plot, entry: LogEntry, false_odds: dict[Fix, float]) -> Plot:
    """She is one of the echoes, or where sonar could not find her. Takes the echo that she is."""
    if not entry.pings:
        return plot
    for echo in false_odds:
        plot = _including(plot, echo)
    heard = _heard_down_to(plot, entry)[:, None] >= np.arange(len(plot.levels))
    odds = np.where(heard, 0.01, 1.0)
    for echo, false in false_odds.items():
        there = _at(plot, echo)
        odds[there] += np.where(heard[there], 1, 0.01) / false
    depths = _only(plot, plot.wary @ odds)
    plot = plot.weighed(plot.heedless * odds[:, 1], plot.wary * (odds @ plot.levels))
    plot = replace(plot, depths=depths)
    for echo in _likely(plot, list(false_odds)):
        del false_odds[echo]
        plot = _at_depth(replace(plot, unseen=0), echo)
    return plot


def _likely(plot: Plot, echoes: list[Fix]) -> Iterator[Fix]:
    return (echo for echo in echoes if plot.chances[_at(plot, echo)].sum() > 0.5)
