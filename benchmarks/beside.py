"""Speed beside another checkout: python -m benchmarks.beside OTHER_CHECKOUT --keep FOLDER

Each runs its own `thousand_games` and `plot`, on games that it made itself. They take turns, so
that a machine whose speed drifts treats them alike, and each figure is the best of the runs. Both
are copied and compiled first, as an installation is.
"""

import argparse
import compileall
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

Figures = dict[str, float]

PACKAGES = "benchmarks", "bot", "game", "renders", "storage", "tests"


def installed(checkout: Path, folder: Path) -> Path:
    for name in PACKAGES:
        shutil.copytree(checkout / name, folder / name)
    compileall.compile_dir(folder, quiet=1)
    return folder


def run(folder: Path, benchmark: str, *arguments: object) -> str:
    command = [sys.executable, "-m", f"benchmarks.{benchmark}", *map(str, arguments)]
    settings = os.environ | {"PYTHONPATH": str(folder)}
    said = subprocess.check_output(command, cwd=folder, env=settings, text=True)
    print(f"{folder.name}:\n{said}", flush=True)
    return said


def numbers(pattern: str, said: str) -> list[float]:
    return [float(one) for one in re.findall(r"[\d.]+", re.search(pattern, said, re.M)[0])]


def deadline(folder: Path, games: int, kept: Path) -> Figures:
    said = run(folder, "thousand_games", games, "--keep", kept / f"{folder.name}-{games}.db")
    return {
        "seconds for the deadline": numbers(r"sent in \S+", said)[0],
        "CPU seconds of the bot": sum(numbers(r"CPU seconds: .* in its processes", said)),
        "requests a game": numbers(r"\d+ requests", said)[0] / games,
        "MB at the peak": numbers(r"memory: \S+", said)[0],
    }


def plots(folder: Path, _games: int, kept: Path) -> Figures:
    said = run(folder, "plot", "--keep", kept / f"{folder.name}.views")
    mean_ms, _, slowest_ms, *_ = numbers(r"^all .*", said)
    return {"ms for a plot, on average": mean_ms, "ms for the slowest plot": slowest_ms}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout to compare with")
    parser.add_argument("--keep", type=Path, help="make the games once, and keep them here")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--only", choices=["deadline", "plots"])
    options = parser.parse_args()
    lines = [f"{'':26}{'this':>8}{'other':>8}{'ratio':>7}"]
    with TemporaryDirectory() as scratch:
        kept = (options.keep or Path(scratch)).resolve()
        kept.mkdir(parents=True, exist_ok=True)
        checkouts = {"this": Path(__file__).parents[1], "other": options.other}
        both = [installed(checkout, Path(scratch, name)) for name, checkout in checkouts.items()]
        for measure in (one for one in (deadline, plots) if options.only in (None, one.__name__)):
            runs = [
                [measure(one, options.games, kept) for one in both] for _ in range(options.runs)
            ]
            for name in runs[0][0]:
                own, other = (min(one[name] for one in its) for its in zip(*runs, strict=True))
                lines.append(f"{name:26}{own:8.5g}{other:8.5g}{own / other:7.2f}")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
