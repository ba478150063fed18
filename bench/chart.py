"""Draws the ratios in a file that `weft-bench --json` wrote. `./dev bench --chart` runs it."""
import argparse
import json
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib  # type: ignore
from matplotlib.figure import Figure  # type: ignore

# The chart brings its own background, so that it reads the same on a light page and a dark one.
PAPER, STRIPE, INK, FAINT = "#ffffff", "#f1f3f5", "#1f2328", "#c9ced4"
# For each size: a marker, a colour that colour-blind readers can tell apart, and a shift that keeps it in sight.
STYLES = {100_000: ("o", "#0072b2", -0.15), 1_000_000: ("D", "#d55e00", 0.15), 10_000_000: ("^", "#009e73", -0.1)}
OTHER_STYLE = ("s", "#6e7781", 0.0)
WIDTH_INCHES, ROW_INCHES, TOP_INCHES, BOTTOM_INCHES = 9.0, 0.22, 0.95, 0.6


@dataclass(frozen=True)
class Point:
    workload: str
    entities: int
    ratio: float
    target: float | None

    @property
    def is_short(self) -> bool:
        return self.target is not None and self.ratio < self.target


def read_points(path: Path) -> list[Point]:
    """Returns the ratios at the sizes where a target holds, or all of a workload's if it ran at no such size."""
    try:
        points = [Point(str(line["workload"]), int(line["entities"]), float(line["ratio"]),
                        None if line["target"] is None else float(line["target"]))
                  for line in json.loads(path.read_text(encoding="utf-8")) if line["ratio"] is not None]
    except OSError as error:
        sys.exit(f'chart: cannot read "{path}": {error.strerror}')
    except (ValueError, KeyError, TypeError):
        sys.exit(f'chart: "{path}" is not the result of a finished run (./dev bench --json FILE writes one)')
    if not points:
        sys.exit(f'chart: "{path}" has no ratio to draw (run Weft beside a rival)')
    with_target = {point.workload for point in points if point.target is not None}
    return [point for point in points if point.target is not None or point.workload not in with_target]


def draw_points(axes: Any, points: list[Point], rows: dict[str, int]) -> None:
    series: dict[str, list[Point]] = {}
    for point in sorted(points, key=lambda point: (point.entities not in STYLES, point.entities)):
        series.setdefault(f"{point.entities:,}" if point.entities in STYLES else "other sizes", []).append(point)
    for label, members in series.items():
        marker, colour, shift = STYLES.get(members[0].entities, OTHER_STYLE)
        axes.scatter([], [], marker=marker, s=28, color=colour, label=label)
        axes.scatter([point.ratio for point in members], [rows[point.workload] + shift for point in members],
                     facecolors=["none" if point.is_short else colour for point in members], edgecolors=colour,
                     marker=marker, s=24, linewidths=1.2, zorder=4)
    targets = {point.workload: point.target for point in points if point.target is not None}
    axes.scatter(list(targets.values()), [rows[name] for name in targets], marker="|", s=170, color=INK,
                 linewidths=1.8, zorder=3, label="target")
    axes.scatter([], [], marker="o", s=28, edgecolors=INK, facecolors="none", label="hollow: below its target")


def draw_axes(axes: Any, points: list[Point], rows: dict[str, int]) -> None:
    figures = [1.0] + [figure for point in points for figure in (point.ratio, point.target) if figure]
    low, high = min(figures) / 1.3, max(figures) * 1.3
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    ticks = [step * 10.0 ** power for power in powers for step in (1, 2, 5)]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.set_xlim(low, high)
    axes.set_xlabel("the rival's cost, or the budget, divided by Weft's: further right is better")
    axes.set_yticks(list(rows.values()), list(rows))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(length=0, labeltop=True)
    axes.spines[:].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis="x", color=FAINT, linewidth=0.6)
    axes.axvline(1, color=INK, linewidth=0.8, zorder=2)
    for name, row in rows.items():
        if row % 2 == 0:
            axes.axhspan(row - 0.5, row + 0.5, color=STRIPE, linewidth=0, zorder=0)
        ratios = " / ".join(f"{point.ratio:.{2 if point.ratio < 10 else 0}f}" for point in points
                            if point.workload == name)
        axes.text(1.01, row, ratios, transform=axes.get_yaxis_transform(), va="center")


def draw(points: list[Point], path: Path) -> None:
    # With a fixed salt and no date, the same figures give the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "weft", "font.size": 9, "text.color": INK})
    rows = {name: row for row, name in enumerate(dict.fromkeys(point.workload for point in points))}
    height = TOP_INCHES + ROW_INCHES * len(rows) + BOTTOM_INCHES
    figure = Figure(figsize=(WIDTH_INCHES, height), facecolor=PAPER)
    figure.subplots_adjust(left=0.145, right=0.87, top=1 - TOP_INCHES / height, bottom=BOTTOM_INCHES / height)
    axes = figure.add_subplot()
    draw_points(axes, points, rows)
    draw_axes(axes, points, rows)
    figure.legend(loc="upper center", ncols=6, frameon=False, handletextpad=0.2, columnspacing=1.2,
                  title="Weft's ratios, by the number of entities", title_fontsize=12)
    try:
        figure.savefig(path, metadata={"Date": None, "Creator": None})
    except OSError as error:
        sys.exit(f'chart: cannot write "{path}": {error.strerror}')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("chart", type=Path, help="a name that ends in .svg or .png")
    arguments = parser.parse_args()
    draw(read_points(arguments.results), arguments.chart)


if __name__ == "__main__":
    main()
