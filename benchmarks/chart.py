"""Draws the speed and scale tables of docs/benchmarks.md, as docs/benchmarks.svg.

python benchmarks/chart.py
"""

from html import escape
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
COLOURS = {"met": "#2a7f62", "MISSED": "#c2410c"}
LEFT, TOP, ROW = 290, 44, 22
TARGET_WIDTH = 180  # of a bar that just meets its target


def main() -> None:
    cells = ([cell.strip() for cell in line.split("|")] for line in PAGE.read_text().splitlines())
    rows = [
        (row[1].replace("`", ""), float(row[4]) / float(row[5]), row[6])
        for row in cells
        if len(row) == 8 and row[6] in COLOURS
    ]
    width = LEFT + round(TARGET_WIDTH * max(1, *(share for _, share, _ in rows))) + 110
    height, limit = TOP + ROW * len(rows) + 12, LEFT + TARGET_WIDTH
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">Cost as a share of its target</text>',
        f'<path d="M{limit} {TOP - 8}V{height - 8}" stroke="#888" stroke-dasharray="4"/>',
        f'<text x="{limit}" y="{TOP - 14}" text-anchor="middle">target</text>',
    ]
    for place, (name, share, verdict) in enumerate(rows):
        y, length = TOP + ROW * place, round(TARGET_WIDTH * share)
        label = f"{share:.0%}" + ("" if verdict == "met" else " missed")
        parts += (
            f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length}" height="15" fill="{COLOURS[verdict]}"/>',
            f'<text x="{max(LEFT + length, limit) + 6}" y="{y + 12}">{label}</text>',
        )
    PAGE.with_suffix(".svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
