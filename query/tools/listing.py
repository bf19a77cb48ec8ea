"""Text that the navigation tools share."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ...indexer.base.tokens import count_tokens
from ...indexer.base.wording import around, count_of, show_path
from ...indexer.errors import ScroogeError

TOP_LEVEL = "(top level)"  # stands for code outside every definition
MAX_LINE = 120  # characters of a source line
MOST_CONTEXT = 200  # lines


def check_context(name: str, lines: int) -> None:
    if not 0 <= lines <= MOST_CONTEXT:
        raise ScroogeError(f"{name} is {lines}; give 0 to {MOST_CONTEXT} lines")


def excerpt(line: str, name: str) -> str:
    """A source line without its indentation; of a long one, the part around the name."""
    line = line.strip()
    return around(line, line.find(name), MAX_LINE)


def listing_tokens(lines: Iterable[str]) -> int:
    """The size of these paths from `rg --files` or `find`: each whole, on a line of its own."""
    return count_tokens("".join(f"{line}\n" for line in lines))


def hedged(heading: str, certainty: str) -> str:
    return f"possibly {heading}" if certainty == "possible" else heading


def more_definitions(count: int) -> str:
    return f"[{count_of(count, 'more definition')}: narrow with Class.name or path:name]"


def by_file(rows: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    """Lines for rows of heading, path and text, with each heading and path said once."""
    for heading, section in groupby(rows, lambda row: row[0]):
        if heading:
            yield f"{heading}:"
        for path, group in groupby(section, lambda row: row[1]):
            texts = [row[2] for row in group]
            if len(texts) == 1:
                yield f"{show_path(path)}:{texts[0]}" if texts[0] else show_path(path)
            else:
                yield show_path(path)
                yield from (f" {text}" for text in texts)
