"""The key under the map. It lists only what this plot shows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from game.core.knowledge.contacts import Domain
from game.core.knowledge.shapes import Style
from renders.plot.canvas import Canvas, path_of
from renders.plot.lettering import Text
from renders.plot.panel import Drawn
from renders.plot.scene import Ray, Scene, Symbol, SymbolState
from renders.plot.shapes import draw_marker, ray_pen
from renders.plot.soundings import contours_of, draw_key
from renders.plot.symbols import draw_symbol
from renders.plot.theme import GREY, GRID, HEIGHT, LEGEND_WORDS, MAP, PANEL, PENS, WIDTH, Box, Pen

Sample = Callable[[Canvas, float, float], None]
Rows = list[list[tuple[float, Text, Sample | None]]]

_SAMPLE_WIDTH = 46
_DOMAIN_WORDS = {
    "air": "aircraft",
    "submarine": "submarine",
    "missile": "missile",
    "torpedo": "torpedo",
    "land": "ashore",
}
_STATE_WORDS = {"stale": "last known", "destroyed": "destroyed"}


def draw_legend(canvas: Canvas, scene: Scene, panels: list[Drawn]) -> None:
    canvas.paint(Box(0, MAP.bottom, WIDTH, HEIGHT), PANEL)
    canvas.paint(Box(0, MAP.bottom, WIDTH, MAP.bottom + 2), GRID)
    entries = _entries(scene, panels)
    for size, most_rows in ((28, 2), (24, 2), (20, 3)):
        rows = _flow(entries, size)
        if len(rows) <= most_rows:
            break
    pitch = (HEIGHT - MAP.bottom - 10) / len(rows[:3])
    _draw_rows(canvas, rows[:3], MAP.bottom + 6, pitch)


def legend_alone(scene: Scene, panel: Drawn, width: float, scale: float) -> Canvas:
    """On a canvas of its own, as tall as it needs."""
    rows, pitch = _flow(_entries(scene, [panel]), 30, width), 56
    canvas = Canvas(width, pitch * len(rows), scale)
    canvas.paint(Box(0, 0, width, pitch * len(rows)), PANEL)
    _draw_rows(canvas, rows, 0, pitch)
    return canvas


def _draw_rows(canvas: Canvas, rows: Rows, top: float, pitch: float) -> None:
    for number, row in enumerate(rows):
        y = top + (number + 0.5) * pitch
        for x, text, sample in row:
            if sample:
                sample(canvas, x + _SAMPLE_WIDTH / 2, y)
            canvas.write(text, x + _SAMPLE_WIDTH + 8, y, down=0.5)


def _flow(entries: list[tuple[str, Sample | None]], size: int, room: float = WIDTH) -> Rows:
    rows: Rows = [[]]
    x = 20.0
    for words, sample in entries:
        text = Text(words, size, GREY, halo=None).within(420)
        width = _SAMPLE_WIDTH + 8 + text.width
        if x + width > room - 16:
            rows.append([])
            x = 20.0
        rows[-1].append((x, text, sample))
        x += width + size
    return rows


def _entries(scene: Scene, panels: list[Drawn]) -> list[tuple[str, Sample | None]]:
    drawn = [symbol for panel in panels for symbol in panel.symbols]
    symbols = sorted(drawn, key=lambda one: not one.is_unit)
    flags, domains, states = (
        {getattr(symbol, part): symbol for symbol in reversed(symbols)}
        for part in ("flag", "domain", "state")
    )
    samples = [
        (flag.name, replace(flags[flag], domain=Domain.SURFACE, state=SymbolState.HELD))
        for flag in dict.fromkeys(symbol.flag for symbol in symbols)
    ]
    for domain, words in _DOMAIN_WORDS.items():
        samples += (
            [(words, replace(domains[domain], state=SymbolState.HELD))] if domain in domains else []
        )
    for state, words in _STATE_WORDS.items():
        samples += (
            [(words, replace(states[state], domain=Domain.SURFACE))] if state in states else []
        )
    samples = [(words, replace(one, members=())) for words, one in samples]
    if groups := [
        one for one in drawn if len(one.members) > 1 and one.state != SymbolState.DESTROYED
    ]:
        samples.append(("several", groups[0]))
    entries: list[tuple[str, Sample | None]] = [
        (words, partial(_symbol, symbol)) for words, symbol in samples
    ]
    if scene.rays:
        entries.append(("bearing", partial(_ray, scene.rays[0])))
    for style, words in LEGEND_WORDS.items():
        if any(style in panel.styles for panel in panels):
            entries.append((words, partial(_style, scene, style)))
    if contours_m := contours_of(scene.space):
        entries.append((f"depth {'/'.join(map(str, contours_m))} m", partial(draw_key, contours_m)))
    if unlabelled := panels[0].unlabelled:
        entries.append((f"{unlabelled} unlabelled: zoom in", None))
    return entries


def _symbol(symbol: Symbol, canvas: Canvas, x: float, y: float) -> None:
    draw_symbol(canvas, symbol, (x, y), 13)


def _ray(ray: Ray, canvas: Canvas, x: float, y: float) -> None:
    canvas.line([(x - 18, y + 11), (x + 18, y - 11)], ray_pen(ray))


def _style(scene: Scene, style: Style, canvas: Canvas, x: float, y: float) -> None:
    overlays = [overlay for overlay in scene.overlays if overlay.shape.style == style]
    pen = PENS[style]
    if overlays:
        pen = replace(pen, colour=overlays[0].colour or pen.colour)
    elif style == "wake":  # Only the symbols' own trails.
        pen = Pen(scene.symbols[0].flag.colour, 3, alpha=0.38)
    kinds = {overlay.shape.shape for overlay in overlays}
    pen = replace(pen, dashes=tuple(0.7 * dash for dash in pen.dashes))
    if kinds == {"marker"}:
        draw_marker(canvas, style, pen, (x, y + 14 if style == "objective" else y))
    elif pen.fill and kinds != {"line"} and not all(one.hollow for one in overlays):
        box = Box(x - 19, y - 11, x + 19, y + 11)
        canvas.fill(path_of([box.corners], closed=True), pen.colour, 1.5 * pen.fill)
        canvas.outline(box, pen)
    else:
        canvas.line([(x - 21, y), (x + 21, y)], pen)
