"""The animated replay: what each side believed, beside what was true."""

import io
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from game.core.debrief import Debrief
from renders.debrief.text import say_moment
from renders.markup import one_line
from renders.plot import Plot, frame_for

LARGEST_BYTES = 8_000_000
"""Discord takes 10 MiB a file; mail grows by a third in encoding."""
MOST_FRAMES = 20
PANEL = (800, 600)
FRAME_MS, MOMENT_MS, LAST_MS = 1200, 3500, 6000

Draw = Callable[..., Plot]


def chosen_turns(debrief: Debrief, most: int) -> list[int]:
    """The ends, the turning points, and then others spread evenly."""
    last = len(debrief.turns) - 1
    chosen = list(dict.fromkeys([0, last, *(moment.turn for moment in debrief.moments)]))[:most]
    while len(chosen) < min(most, last + 1):
        chosen.append(max(range(last), key=lambda turn: min(abs(turn - one) for one in chosen)))
    return sorted(chosen)


def draw_turns(debrief: Debrief, turns: Sequence[int], draw: Draw) -> dict[int, list[Plot]]:
    """One frame for all, so that a belief can be laid over the truth by eye."""
    frame = frame_for(debrief.turns[turn][-1] for turn in turns)
    return {
        turn: [draw(view, frame=frame, small=True) for view in debrief.turns[turn]]
        for turn in turns
    }


def animate(debrief: Debrief, draw: Draw, largest_bytes: int = LARGEST_BYTES) -> bytes:
    turns = chosen_turns(debrief, MOST_FRAMES)
    drawn = draw_turns(debrief, turns, draw)
    while True:
        frames = [_frame(debrief, turn, drawn[turn]) for turn in turns]
        marked = {moment.turn for moment in debrief.moments}
        pauses = [MOMENT_MS if turn in marked else FRAME_MS for turn in turns[:-1]] + [LAST_MS]
        gif = io.BytesIO()
        frames[0].save(
            gif,
            "GIF",
            save_all=True,
            append_images=frames[1:],
            duration=pauses,
            loop=0,
            optimize=False,
        )
        if gif.tell() <= largest_bytes or len(turns) == 1:
            return gif.getvalue()
        turns = turns[::-2][::-1]


def _font(size: int) -> ImageFont.FreeTypeFont:
    import matplotlib  # slow to load, and most processes draw no replay

    return ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf", size)


def _frame(debrief: Debrief, turn: int, plots: Sequence[Plot]) -> Image.Image:
    """Two panels to a row. The words take a spare panel, or else a strip below."""
    (width, height), rows = PANEL, (len(plots) + 1) // 2
    spare = len(plots) % 2
    frame = Image.new("RGB", (2 * width, rows * height + (0 if spare else 240)), "#0a101e")
    for place, plot in enumerate(plots):
        frame.paste(Image.open(io.BytesIO(plot.png)), (place % 2 * width, place // 2 * height))
    said = [say_moment(debrief, moment) for moment in debrief.moments if moment.turn == turn]
    if turn == len(debrief.turns) - 1 and debrief.end.outcome:
        said.append(debrief.end.outcome.summary)
    columns, most = (40, 12) if spare else (84, 4)
    lines = [f"Turn {turn} of {len(debrief.turns) - 1}"]
    lines += [line for text in said for line in ("", *textwrap.wrap(one_line(text), columns))]
    lines[most:] = ["…"] * (len(lines) > most)
    corner = (width + 36, (rows - 1) * height + 28) if spare else (36, rows * height + 14)
    font = _font(32)
    ImageDraw.Draw(frame).multiline_text(corner, "\n".join(lines), "#e8eef5", font, spacing=10)
    return frame.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
