"""Draws the comparison with semble and ripgrep in docs/benchmarks.md, as docs/benchmarks.svg.

python benchmarks/chart.py
"""

from html import escape
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
HEADER = "| Measure | Scrooge | Peer | Ratio | Target | codegraph |"
CHEAPER, COSTLIER = "#2a7f62", "#c2410c"
LEFT, TOP, ROW = 390, 60, 22
PEER_WIDTH = 220  # of a bar whose ratio is 1


def ratios(page: str) -> list[tuple[str, float]]:
    """Each measure in the table under HEADER, with Scrooge's cost divided by its peer's."""
    table = page[page.index(HEADER) :].split("\n\n")[0]
    rows = (line.strip("|").split("|") for line in table.splitlines()[2:])
    cells = ([each.strip().replace("`", "") for each in row] for row in rows)
    return [(f"{row[0]} ({row[2].split()[0]})", float(row[3])) for row in cells if row[3]]


def main() -> None:
    rows = ratios(PAGE.read_text(encoding="utf-8"))
    width = LEFT + round(PEER_WIDTH * max(1, *(ratio for _, ratio in rows))) + 60
    height, peer = TOP + ROW * len(rows) + 12, LEFT + PEER_WIDTH
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">'
        "Scrooge's cost on Django, as a multiple of a peer's (shorter is better)</text>",
        f'<text x="{peer}" y="{TOP - 14}" text-anchor="middle">peer = 1</text>',
    ]
    for place, (name, ratio) in enumerate(rows):
        y, length = TOP + ROW * place, round(PEER_WIDTH * ratio)
        colour = CHEAPER if ratio <= 1 else COSTLIER
        parts += (
            f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length}" height="15" fill="{colour}"/>',
            f'<text x="{max(LEFT + length, peer) + 6}" y="{y + 12}">{ratio:.2f}</text>',
        )
    parts.append(f'<path d="M{peer} {TOP - 8}V{height - 8}" stroke="#555" stroke-dasharray="4"/>')
    PAGE.with_suffix(".svg").write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
