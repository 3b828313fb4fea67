"""How long a plot of 60 symbols takes: python -m benchmarks.plot

The yardstick is the same picture through a matplotlib figure and `savefig`. Its shapes and label
positions are recorded from the real plot beforehand, so it is timed on drawing and saving alone.

Then 150 views from games that the computer plays are each drawn once, with no background cached.
"""

import argparse
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import mean, median
from time import process_time
from unittest.mock import patch

from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D

from benchmarks._games import LAST_TURN, scenarios
from bot.garbage import keep_what_is_loaded
from game.core import registry
from game.core.match import Match, Setup
from game.core.simulation import play
from game.core.view import View
from renders.plot import draw_plot, lettering, warm_up
from renders.plot.background import kept_backgrounds
from renders.plot.canvas import Canvas, path_of
from renders.plot.theme import HEIGHT, WIDTH
from tests.renders.samples import atlantic, convoy, fleet_action, strait

RUNS = 15
GAMES = 75


def record(view: View) -> list[Callable]:
    """A plot, as a list of calls that each add one artist to matplotlib axes."""
    calls = []

    def rgb(colour):
        return [part / 255 for part in colour]

    def add(path, at, **style):
        moved = path.transformed(Affine2D().translate(*at)) if at else path
        calls.append(lambda axes: axes.add_artist(PathPatch(moved, **style)))

    def stroke(self, path, pen, at=None):
        dashes = (0, [dash / pen.width for dash in pen.dashes]) if pen.dashes else "-"
        style = {"ec": rgb(pen.colour), "lw": pen.width, "alpha": pen.alpha, "ls": dashes}
        add(path, at, fill=False, capstyle="round", **style)

    def fill(self, path, colour, alpha=1.0, at=None):
        add(path, at, fc=rgb(colour), alpha=alpha, lw=0)

    def write(self, text, *place, real=Canvas.write, **options):
        box = real(self, text, *place, **options)
        halo = (
            [withStroke(linewidth=text.size / 4.5, foreground=rgb(text.halo))] if text.halo else []
        )
        weight = "bold" if text.bold else "normal"
        style = {"size": text.size, "c": rgb(text.colour), "weight": weight, "path_effects": halo}
        baseline = box.top + 0.94 * text.size
        calls.append(lambda axes: axes.text(box.left, baseline, text.words, **style))
        return box

    def paint(self, box, colour):
        fill(self, path_of([box.corners], closed=True), colour)

    def stamp(self, drawing, at):
        drawing(self, at)

    kept_backgrounds.cache_clear()
    with patch.multiple(Canvas, stroke=stroke, fill=fill, write=write, paint=paint, stamp=stamp):
        draw_plot(view)
    kept_backgrounds.cache_clear()
    return calls


def savefig(calls: list[Callable]) -> bytes:
    figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72), dpi=72)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
    axes.set_axis_off()
    for call in calls:
        call(axes)
    file = BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


def timed_ms(jobs: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The jobs take turns, so that a busy spell on the machine slows them all alike."""
    times = {name: [] for name in jobs}
    for _ in range(RUNS + 1):
        for name, job in jobs.items():
            start = process_time()
            job()
            times[name].append(process_time() - start)
    return {name: 1000 * median(taken[1:]) for name, taken in times.items()}


def draw_afresh(view: View) -> None:
    kept_backgrounds.cache_clear()
    lettering.picture_of.cache_clear()
    draw_plot(view)


def real_views() -> list[View]:
    """Both sides of each game. Scenarios alternate as in the benchmark of a thousand games."""
    ids, positions = scenarios(GAMES), {}
    for scenario, wanted in Counter(ids).items():
        setup = Setup.of(registry.scenario(scenario), f"{scenario} 0")
        results = list(play(Match(setup), LAST_TURN + 1))[1:]
        spread = (results[int((n + 0.5) * len(results) / wanted)] for n in range(wanted))
        positions[scenario] = [[r.views[side] for side in setup.scenario.playable] for r in spread]
    return [view for scenario in ids for view in positions[scenario].pop()]


def time_real_views(views: list[View]) -> None:
    warm_up()
    keep_what_is_loaded()  # As the bot does. Or one plot, by chance, pays to search every view.
    rows = defaultdict(list)
    for view in views:
        row = []
        for small in (False, True):
            kept_backgrounds.cache_clear()
            start = process_time()
            png = draw_plot(view, small=small).png
            row += [1000 * (process_time() - start), len(png) / 1000]
        rows[view.ruleset].append(row)
    rows["all"] = [row for some in rows.values() for row in some]
    print(f"Mean CPU time of {len(views)} real views, each drawn once")
    for name, some in rows.items():
        ms, kb, small_ms, small_kb = map(mean, zip(*some, strict=True))
        full = f"{ms:3.0f} ms  {kb:3.0f} kB, slowest {max(some)[0]:3.0f} ms"
        print(f"{name:8} {full}; small {small_ms:3.0f} ms  {small_kb:3.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", type=Path, help="save the yardstick's picture here")
    parser.add_argument("--keep", type=Path, help="save the real views here, or reuse them")
    options = parser.parse_args()
    view = fleet_action(60)
    calls = record(view)
    if options.picture:
        options.picture.write_bytes(savefig(calls))  # To see that it is the same picture.
    crowd = timed_ms(
        {
            "matplotlib savefig": partial(savefig, calls),
            "background not cached": partial(draw_afresh, view),
            "background being kept": partial(draw_plot, view),
            "background cached": partial(draw_plot, view),
        }
    )
    print(f"Median CPU time of {RUNS} runs")
    for name, ms in crowd.items():
        print(f"60 symbols, {name:23} {ms:5.0f} ms  {crowd['matplotlib savefig'] / ms:4.1f}×")
    jobs = {sample.__name__: partial(draw_plot, sample()) for sample in (strait, convoy, atlantic)}
    jobs["strait, small"] = partial(draw_plot, strait(), small=True)
    for name, ms in timed_ms(jobs).items():
        print(f"{name:35} {ms:5.0f} ms  {len(jobs[name]().png) // 1000} kB")
    kept = options.keep and options.keep.exists()
    views = pickle.loads(options.keep.read_bytes()) if kept else real_views()
    if options.keep and not kept:
        options.keep.write_bytes(pickle.dumps(views))
    time_real_views(views)


if __name__ == "__main__":
    main()
