"""The entries of an `impact` answer, each as JSON and as text, in the order in which they page."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, NotRequired, TypedDict

from ...indexer.base.wording import around, count_of, show_path
from ..impact.breakage import Breakage, Problem
from ..impact.changes import DefinitionChange, Kind, headers
from ..impact.review import Review
from ..impact.suite import is_test_code
from ..resolver.graph import Edge
from ..resolver.mentions import MentionKind, Occurrence
from ..resolver.usages import Certainty, listing_order
from .listing import TOP_LEVEL, hedged

TESTS, CHANGED_TESTS = "tests, nearest first", "changed tests"
FIRST_SYMBOLS = 30  # of each kind, ahead of the first tests
FIRST_TESTS = 10
FIRST_MENTIONS = 8
# Of the budget, for each user that is listed unasked: a direct one of a diff, and any other.
TOKENS_PER_NEAR = 100
TOKENS_PER_REMOTE = 200
SHARED_CONTEXT = 30  # characters that are kept of what two signatures have in common, at each end
LONGEST_SIGNATURE = 240  # characters


class Place(TypedDict):
    symbol: str
    path: str
    line: int


class Changed(Place):
    change: Kind
    old: NotRequired[list[str]]  # the signatures that went, and those that came
    new: NotRequired[list[str]]
    counterpart: NotRequired[Place]  # the other side of a rename or a move
    members: NotRequired[int]  # added or removed with it


class Broken(Place):
    problem: Problem
    cause: str  # the changed symbol
    certainty: Certainty


class Affected(Place):
    distance: int
    certainty: Certainty


class Mention(TypedDict):
    name: str
    path: str
    line: int
    kind: MentionKind


Field = Literal["broken", "changed", "otherFiles", "affected", "mentions", "tests"]


class Row(NamedTuple):
    field: Field  # of the JSON
    value: Broken | Changed | Affected | Mention | str
    heading: str  # empty for an entry that the text already gives in another way
    path: str
    line: int = 0
    name: str = ""
    remark: str = ""


def rows_of(review: Review, budget: int) -> tuple[list[Row], int]:
    """All entries, and how many of them are worth their tokens unasked."""
    tests = test_rows(review)
    listed = {row.path for row in tests}
    broken = sorted(review.broken, key=lambda each: each.edge.certainty != "resolved")
    changed = [_changed(each, review, listed) for each in review.changes]
    changed += [
        Row("otherFiles", path, "" if path in listed else "changed outside definitions", path)
        for path in review.other_files
    ]
    near, remote = _affected_rows(review)
    mentioned = [_mention(*each) for each in review.mentions]
    near, more_near = _split(near, budget // TOKENS_PER_NEAR if review.changes else len(near))
    # A long list must not push the others off the first page.
    shares = [
        (list(map(_broken, broken)), FIRST_SYMBOLS),
        (changed, FIRST_SYMBOLS),
        (near, FIRST_SYMBOLS),
        (tests, FIRST_TESTS),
    ]
    parts = [_split(rows, count) for rows, count in shares]
    first_mentions, more_mentions = _split(mentioned, FIRST_MENTIONS)
    first_remote = [] if more_near else _split(remote, budget // TOKENS_PER_REMOTE)[0]
    rows = [row for first, _ in parts for row in first] + first_mentions
    rows += [row for _, rest in parts for row in rest]
    return [*rows, *more_near, *remote, *more_mentions], len(rows) + len(first_remote)


def test_rows(review: Review) -> list[Row]:
    return [
        Row("tests", file.path, CHANGED_TESTS if file in review.tests.edited else TESTS, file.path)
        for file in review.tests.ranked()
    ]


def _split(rows: Sequence[Row], count: int) -> tuple[list[Row], list[Row]]:
    """After so many of those that the text shows."""
    shown = [place for place, row in enumerate(rows) if row.heading]
    end = shown[count] if count < len(shown) else len(rows)
    return list(rows[:end]), list(rows[end:])


def _broken(breakage: Breakage) -> Row:
    problem, cause, edge = breakage
    value: Broken = {
        **_user(edge),
        "problem": problem,
        "cause": cause.symbol.chunk.qualified,
        "certainty": edge.certainty,
    }
    what = {
        "use": "is still used",
        "call": "these calls no longer fit",
        "override": "these overrides have no base",
        "unimplemented": "these types lack the method that their base requires",
    }[problem]
    heading = f"{hedged('broken', edge.certainty)}: {value['cause']} {_fate(cause)}, and {what}"
    name = "import" if edge.relation == "import" else edge.name
    return Row("broken", value, heading, edge.file.path, edge.line, name)


def _fate(change: DefinitionChange) -> str:
    other = change.counterpart
    if change.kind == "signature":
        return "has a new signature"
    if other is None:
        return f"was {change.kind}"
    if other.chunk.name != change.symbol.chunk.name:
        return f"was renamed to {other.chunk.name}"
    return f"was moved to {show_path(other.file.path)}"


def _changed(change: DefinitionChange, review: Review, tests: set[str]) -> Row:
    file, chunk, other = change.symbol.file, change.symbol.chunk, change.counterpart
    value: Changed = {
        "symbol": chunk.qualified,
        "path": file.path,
        "change": change.kind,
        "line": chunk.line,
    }
    heading = change.kind if change.kind in ("added", "removed") else f"{change.kind} changed"
    remark = ""
    if change.is_cosmetic:
        heading = "comments changed"
    elif change.members:
        value["members"] = change.members
        remark = f" ({count_of(change.members, 'member')})"
    elif change.kind == "signature":
        was, now = headers(change.before), headers(review.overloads_of(change.symbol))
        value["old"] = old = [text for key, text in was.items() if key not in now]
        value["new"] = new = [text for key, text in now.items() if key not in was]
        remark = "".join(f"\n{line}" for line in _compared(old, new))
    elif other:
        path, name = other.file.path, other.chunk.qualified
        value["counterpart"] = {"symbol": name, "path": path, "line": other.chunk.line}
        if change.kind == "removed":
            heading = ""  # it is shown where it is now
        elif other.chunk.name == chunk.name:
            heading = f"moved from {show_path(path)}"
        else:
            heading, remark = "renamed", f" (was {other.chunk.name})"
    if file.path in tests and is_test_code(file, change.symbol):
        heading = ""  # the list of tests marks the file as changed
    return Row("changed", value, heading, file.path, chunk.line, chunk.qualified, remark)


def _compared(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """Lines as in a diff, without most of what all of them share."""
    texts = [*old, *new]
    start = end = 0
    if old and new:
        start = _shared(texts)
        end = _shared([text[start:][::-1] for text in texts])
    start, end = (n - SHARED_CONTEXT if n > 1.5 * SHARED_CONTEXT else 0 for n in (start, end))
    for place, text in enumerate(texts):
        shown = around(text[start : len(text) - end], 0, LONGEST_SIGNATURE)
        yield f"{'-' if place < len(old) else '+'} {'…' * bool(start)}{shown}{'…' * bool(end)}"


def _shared(texts: Sequence[str]) -> int:
    """The number of characters with which they all start."""
    columns = enumerate(zip(*texts, strict=False))
    return next((at for at, column in columns if len(set(column)) > 1), min(map(len, texts)))


def _affected_rows(review: Review) -> tuple[list[Row], list[Row]]:
    """The direct and certain users, and the others."""

    def order(reached: tuple[int, Edge]) -> tuple:
        distance, edge = reached
        is_possible, *place = listing_order(edge.certainty, edge.file, edge.line)
        return is_possible, distance, *place

    broken = {(each.edge.file.path, each.edge.name) for each in review.broken}
    # What has changed itself is being reviewed anyway.
    edits = (each for each in review.changes if each.after and not each.is_cosmetic)
    shown = broken | {(each.symbol.file.path, each.symbol.chunk.qualified) for each in edits}
    near, remote = [], []
    for distance, edge in sorted(review.spread.reached.values(), key=order):
        value: Affected = {**_user(edge), "distance": distance, "certainty": edge.certainty}
        heading = hedged(f"affected, distance {distance}", edge.certainty)
        if (edge.file.path, edge.name) in shown or review.is_in_a_test(edge):
            heading = ""
        is_plain = edge.relation not in ("import", "override", "subtype")
        remark = "" if is_plain else f" ({edge.relation})"
        row = Row("affected", value, heading, edge.file.path, edge.line, edge.name, remark)
        (near if distance == 1 and edge.certainty == "resolved" else remote).append(row)
    return near, remote


def _user(edge: Edge) -> Place:
    return {"symbol": edge.name or TOP_LEVEL, "path": edge.file.path, "line": edge.line}


def _mention(name: str, mention: Occurrence) -> Row:
    path, line = mention.file.path, mention.line
    value: Mention = {"name": name, "path": path, "line": line, "kind": mention.kind}
    return Row("mentions", value, f"{name} in strings or unparsed text", path, line)
