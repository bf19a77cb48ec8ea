"""The text of `impact`: each heading once, and under it each file once.

broken: Cart.add was renamed to put, and is still used
shop/till.py:14,30 ring_up, 41 Till.undo, 52 .redo
signature changed:
shop/cart.py:20 Cart.total
- def total(self)
+ def total(self, tax)
tests, nearest first:
tests/test_till.py
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ...indexer.base.wording import count_of, show_path
from ...indexer.source.roles import title_path
from ..render.folders import under_folders
from ..resolver.outline import grouped
from .base import Page
from .impact_rows import TESTS, Field, Row

IN_STRICT_ORDER = 3  # test files
_NOUNS: dict[Field, str] = {  # in the order of the sections
    "broken": "broken line",
    "changed": "change",
    "otherFiles": "changed file",
    "affected": "affected symbol",
    "mentions": "mention",
    "tests": "test file",
}


def sections(rows: Sequence[Row]) -> Iterator[str]:
    shown = sorted((row for row in rows if row.heading), key=lambda r: list(_NOUNS).index(r.field))
    for heading, section in grouped(shown, lambda row: row.heading).items():
        yield f"{heading}:"
        by_path = grouped(section, lambda row: row.path)
        texts = {path: _of_file(each) for path, each in by_path.items()}
        yield from _ranked(texts) if heading == TESTS else under_folders(texts)


def footer(page: Page[Row], rows: Sequence[Row]) -> list[str]:
    """What follows the page, by kind, and the offset at which it starts."""
    start = page.next_offset
    if start is None:
        return page.footer("entry")
    left = Counter(row.field for row in rows[start:] if row.heading)
    parts = [count_of(left[field], f"more {noun}") for field, noun in _NOUNS.items() if left[field]]
    return [f"[{', '.join(parts)}: offset {start}]"] if parts else []


def _ranked(texts: Mapping[str, str]) -> list[str]:
    """Files that share a folder stand together, but never ahead of the first few."""
    paths, lines = list(texts), list(under_folders(texts))
    names = [line.strip() for line in lines if not line.endswith("/")]
    if all(map(str.endswith, paths[:IN_STRICT_ORDER], names)):
        return lines
    rest = dict.fromkeys(paths[IN_STRICT_ORDER:], "")
    return [*map(show_path, paths[:IN_STRICT_ORDER]), *(under_folders(rest) if rest else ())]


def _of_file(rows: Sequence[Row]) -> str:
    """It follows the file's name. An owner is left out where the file or the last entry has it."""
    if not rows[0].line:
        return ""
    text, title, last_owner = ":", title_path(rows[0].path)[-1], ""
    in_order = sorted(rows, key=lambda row: row.line)
    for (name, remark), same in groupby(in_order, lambda row: (row.name, row.remark)):
        name = name.removeprefix(f"{title}.")
        owner, _, own = name.rpartition(".")
        name = f".{own}" if owner and owner == last_owner else name
        last_owner = owner
        numbers = ",".join(dict.fromkeys(str(row.line) for row in same))
        text += f"{numbers} {name}".rstrip() + remark + ("\n" if "\n" in remark else ", ")
    return text.rstrip("\n").removesuffix(", ")
