"""What every tool is made of: a request, the call that it runs in, and its answer."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, TypedDict, TypeVar

from ...indexer.base.wording import count_of
from ...indexer.errors import EarlyIndexError, ScroogeError
from ...indexer.git.repository import Repository
from ...indexer.settings import Settings
from ..deadline import check_deadline, unfinished, untimed
from ..index.session import Session
from ..index.snapshot import Snapshot
from ..render.budget import cut_to_budget, tokens_needed

Format = Literal["text", "json"]
D = TypeVar("D", bound=Mapping[str, Any])
T = TypeVar("T")


def about(description: str, default: Any = None) -> Any:
    """A request field with a description for the MCP schema. Agents pay for every word."""
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True)
class Draft(Generic[D]):
    """A tool's answer in both formats, before notices are added."""

    data: D
    text: str
    found: bool = True  # False makes the command exit 1
    notes: Sequence[str] = ()
    footer: Sequence[str] = ()  # lines after the text that say how to go on, and survive a cut
    spans: Sequence[tuple[str, int, int]] = ()  # path, first, last: the source that it stands for
    paths: Sequence[str] = ()  # other files that it names
    # The tokens of the `rg` output that would have done its job. None: `usage.baseline` estimates.
    baseline: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)  # for the usage record


@dataclass(frozen=True)
class Answer(Generic[D]):
    """`content` is what is sent, in the requested format. `data` holds the JSON fields."""

    content: str
    data: D
    found: bool
    notes: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Request(ABC, Generic[D]):
    """A tool's arguments. The subclass's docstring is its MCP description."""

    tool: ClassVar[str]
    default_budget: ClassVar[int | None] = None  # None: the `token_budget` setting
    # Whether it mostly does without references, and so need not wait for them after a large build.
    # If it reads one after all, it starts again on the complete index.
    answers_early: ClassVar[bool] = False
    # Whether it may also try a preview, in which test files have no definitions yet.
    tries_preview: ClassVar[bool] = False

    token_budget: int | None = None
    format: Format | None = None
    rev: str | None = None

    def budget(self, settings: Settings) -> int:
        """The budget when the request names none."""
        return self.default_budget or settings.token_budget

    @abstractmethod
    def run(self, call: "Call") -> Draft[D]: ...


@dataclass(frozen=True, kw_only=True)
class PagedRequest(Request[D]):
    offset: int = 0


class PageFields(TypedDict):
    total: int
    truncated: bool
    nextOffset: int | None


@dataclass(frozen=True)
class Page(Generic[T]):
    """The slice of a list that one answer shows."""

    items: Sequence[T]
    offset: int
    total: int

    @property
    def next_offset(self) -> int | None:
        end = self.offset + len(self.items)
        return end if end < self.total else None

    def fields(self) -> PageFields:
        following = self.next_offset
        return {"total": self.total, "truncated": following is not None, "nextOffset": following}

    def footer(self, noun: str) -> list[str]:
        """The line that says what was left out and how to get it; none on the last page.

        `noun` is what one item is called.
        """
        if self.total and self.offset >= self.total:
            return [f"[offset {self.offset} is past the end: {count_of(self.total, noun)}]"]
        if self.next_offset is None:
            return []
        left = count_of(self.total - self.next_offset, f"more {noun}")
        return [f"[{left}: offset {self.next_offset}]"]


@dataclass(eq=False)
class Call:
    """One request in progress: the index that it sees, and the budget that it must fit."""

    session: Session
    settings: Settings
    budget: int
    format: Format
    rev: str | None
    notes: list[str] = field(default_factory=list)
    opened: Snapshot | None = None  # `snapshot`, once it has been asked for
    early: bool = False  # whether an index that still lacks its references will do
    preview: bool = False  # and one that lacks the definitions in its tests

    @property
    def repo(self) -> Repository:
        return self.session.repo

    @property
    def snapshot(self) -> Snapshot:
        """The index of the requested revision, or else of the work tree. Built if need be."""
        if self.opened is None:
            self.opened = self.snapshot_at(self.rev)
        return self.opened

    def snapshot_at(self, rev: str | None) -> Snapshot:
        with untimed():
            return self.session.snapshot(
                self.settings, rev, self.notes, self.opened, self.early, self.preview
            )

    @contextmanager
    def wrapping_up(self) -> Iterator[bool]:
        """Lets a tool lay out what it has found, even past the time limit.

        Yields whether the tool found everything. If it did not, the answer gets a notice.
        """
        if notice := unfinished():
            self.notes.append(notice)
        with untimed():
            yield not notice

    def all_notes(self, draft: Draft[Any]) -> list[str]:
        return list(dict.fromkeys([*self.notes, *draft.notes]))

    def render(self, draft: Draft[Any]) -> str:
        """Exactly what would be sent, if it fits."""
        note = "; ".join(self.all_notes(draft))
        if self.format == "json":
            data = {**draft.data, "_note": note} if note else draft.data
            return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return "\n".join(filter(None, [note and f"[{note}]", draft.text, *draft.footer]))

    def content(self, draft: Draft[Any]) -> str:
        """What `render` gives, cut if even the smallest form of the answer is too large."""
        content = self.render(draft)
        needed = tokens_needed(content)
        if needed <= self.budget:
            return content
        if self.format == "json":
            raise ScroogeError(
                f"this JSON answer needs a token budget of {needed}, not {self.budget}; "
                "raise the budget, or ask for text"
            )
        note = "; ".join(self.all_notes(draft))
        return cut_to_budget(note, draft.text, draft.footer, self.budget, needed)

    def fits(self, draft: Draft[Any]) -> bool:
        return tokens_needed(self.render(draft)) <= self.budget

    def fit(self, most: int, build: Callable[[int], Draft[D]], least: int = 1) -> Draft[D]:
        """`build(n)` for the largest `n` up to `most` that fits, or else for `least`.

        `n` grows fourfold until a draft is too large, and is then bisected. So the work is
        bounded by the budget, not by `most`.
        """
        low = min(least, most)
        check_deadline()
        best = build(low)
        high = most + 1  # the smallest size known not to fit
        while low + 1 < high:
            size = (low + high) // 2 if high <= most else min(most, max(16, low * 4))
            check_deadline()
            draft = build(size)
            if self.fits(draft):
                low, best = size, draft
            else:
                high = size
        return best

    def page(
        self,
        items: Sequence[T],
        offset: int,
        build: Callable[[Page[T]], Draft[D]],
        limit: int | None = None,
    ) -> Draft[D]:
        """The fullest page from `offset` on. It holds at least one item, so paging always ends."""
        if offset < 0:
            raise ScroogeError(f"offset is {offset}; give 0 or more")
        left = max(0, len(items) - offset)
        return self.fit(
            left if limit is None else min(left, limit),
            lambda size: build(Page(items[offset : offset + size], offset, len(items))),
        )

    def page_by_rank(
        self,
        items: Sequence[T],
        offset: int,
        build: Callable[[Page[T]], Draft[D]],
        limit: int | None = None,
    ) -> Draft[D]:
        """As `page`, for items in the order of file rank.

        That order changes when an early index is completed, and the next page would then skip some
        items. So only a whole answer may come from an early index.
        """
        draft = self.page(items, offset, build, limit)
        if self.snapshot.index.is_early and (offset or draft.data["truncated"]):
            raise EarlyIndexError
        return draft
