#!/usr/bin/env python3
"""Draws docs/speedups.svg from the summary table of docs/performance.md. With --check, fails if it is stale."""

import math
import re
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
MACHINES = (("H100", "#2a6fb0"), ("CPU", "#e08a1e"))
WIDTH, ROW_HEIGHT, TOP = 760, 34, 34
BASELINE_X, PIXELS_PER_DOUBLING = 400, 92  # BASELINE_X is the x coordinate of a speedup of 1.


def read_summary() -> list[tuple[str, list[float]]]:
    """Returns the name and the two speedups of each row of the summary table."""
    section = (DOCS / "performance.md").read_text().split("## Summary")[1].split("\n#")[0]
    rows = re.findall(r"^\| (.+?) \| ([\d.]+) \| ([\d.]+) \|", section, re.MULTILINE)
    return [(name, [float(speedup) for speedup in speedups]) for name, *speedups in rows]


def to_x_coordinate(speedup: float) -> int:
    return round(BASELINE_X + PIXELS_PER_DOUBLING * math.log2(speedup))


def format_text(x: int, y: int, anchor: str, content: str, color: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}">{content}</text>'


def draw_chart() -> str:
    rows = read_summary()
    bottom = TOP + ROW_HEIGHT * len(rows)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 24}" font-family="sans-serif" '
             'font-size="13">', '<rect width="100%" height="100%" fill="white"/>',
             format_text(BASELINE_X, 20, "end", "Speedup over the other library, on the")]
    parts += [format_text(BASELINE_X + 8 + 44 * i, 20, "start", *machine) for i, machine in enumerate(MACHINES)]
    for tick in (0.5, 1, 2, 4, 8):
        parts += [f'<path d="M{to_x_coordinate(tick)} {TOP}V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>',
                  format_text(to_x_coordinate(tick), bottom + 16, "middle", f"{tick}x")]
    for row, (name, speedups) in enumerate(rows):
        parts.append(format_text(8, TOP + ROW_HEIGHT * row + 21, "start", name))
        for i, (speedup, (_, color)) in enumerate(zip(speedups, MACHINES)):
            y, end = TOP + ROW_HEIGHT * row + 10 + 14 * i, to_x_coordinate(speedup)
            parts += [f'<path d="M{BASELINE_X} {y}H{end}" stroke="{color}" stroke-width="12"/>',
                      format_text(max(end, BASELINE_X) + 5, y + 5, "start", f"{speedup:g}")]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    svg_path = DOCS / "speedups.svg"
    if sys.argv[1:] != ["--check"]:
        svg_path.write_text(draw_chart())
    elif svg_path.read_text() != draw_chart():
        sys.exit("docs/speedups.svg is out of date: run scripts/draw_speedups.py")


if __name__ == "__main__":
    main()
