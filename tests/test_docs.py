"""The README and docs/ have no dead links, and no paragraphs in table cells."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md"))]
LONGEST_CELL = 120


def inlines(page, *openers):
    """The page's runs of text, or only those inside the given kinds of element."""
    tokens = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [
        token
        for before, token in pairwise(tokens)
        if token.type == "inline" and (not openers or before.type in openers)
    ]


def visible_text(inline):
    return "".join(child.content for child in inline.children)


def anchors(page):
    """The anchors that GitHub gives to the page's headings."""
    headings = (visible_text(inline).lower() for inline in inlines(page, "heading_open"))
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def dead_links(page):
    dead = []
    for inline in inlines(page):
        for child in inline.children:
            link = child.attrs.get("href") or child.attrs.get("src")
            if not link or urlsplit(link).scheme:
                continue
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            to_heading = anchor and target.suffix == ".md"
            if not target.exists() or (to_heading and anchor not in anchors(target)):
                dead.append(link)
    return dead


def long_cells(page):
    cells = map(visible_text, inlines(page, "th_open", "td_open"))
    return [cell for cell in cells if len(cell) > LONGEST_CELL]


@pytest.mark.parametrize("name", PAGES)
def test_relative_links_and_their_anchors_resolve(name):
    assert dead_links(ROOT / name) == []


@pytest.mark.parametrize("name", PAGES)
def test_no_table_cell_is_a_paragraph(name):
    assert long_cells(ROOT / name) == []


def test_the_checks_find_faults(tmp_path):
    page, cell = tmp_path / "page.md", "x" * (LONGEST_CELL + 1)
    page.write_text(
        "# The `map`, in short\n\n"
        "[a](#the-map-in-short) [b](page.md#gone) ![c](gone.svg) `[d](code.md)`\n\n"
        f"| Short |\n|---|\n| {cell} |\n"
    )
    assert dead_links(page) == ["page.md#gone", "gone.svg"]
    assert long_cells(page) == [cell]
