"""One page of matching lines, with their context, as `grep` shows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os.path import commonprefix
from typing import NamedTuple

from ...indexer.base.tokens import count_tokens
from ..render.folders import under_folders


class Hit(NamedTuple):
    line: int
    text: str
    is_match: bool = True  # or else it is context

    def written(self, text: str) -> str:
        return f"\n{self.line}{':' if self.is_match else '-'}{text}"


def with_context(shown: Sequence[int], every: Sequence[int], context: int, end: int) -> list[int]:
    """The lines to print for `shown`, which is a run of the file's matching lines, `every`.

    Context stops short of the matches of other pages. `end` is the file's last line.
    """
    start = every.index(shown[0])
    following = start + len(shown)
    done = every[start - 1] if start else 0
    end = every[following] - 1 if following < len(every) else end
    lines: list[int] = []
    for line in shown:
        last = min(line + context, end)
        lines += range(max(line - context, done + 1), last + 1)
        done = last
    return lines


def hit_lines(by_path: Mapping[str, Sequence[Hit]], keeps_nesting: bool) -> Iterable[str]:
    """With `keeps_nesting`, only the indentation that all of a file's lines share is dropped."""

    def text_of(hits: Sequence[Hit]) -> str:
        if not keeps_nesting:
            return "".join(each.written(each.text.strip()) for each in hits)
        indents = [each.text[: -len(rest)] for each in hits if (rest := each.text.lstrip())]
        shared = len(commonprefix(indents))  # noqa: RUF071  (these are not paths)
        return "".join(each.written(each.text[shared:].rstrip()) for each in hits)

    return under_folders({path: text_of(hits) for path, hits in by_path.items()})


def ripgrep_tokens(by_path: Mapping[str, Sequence[Hit]]) -> int:
    """The size of the same lines from `rg -n --heading`, but for its `--` and its uncut lines."""
    files = (
        path + "".join(each.written(each.text) for each in hits) + "\n"
        for path, hits in by_path.items()
    )
    return count_tokens("\n".join(files))
