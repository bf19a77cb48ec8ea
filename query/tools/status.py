"""What the index holds, and how it stands. Never builds."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NotRequired, TypedDict, cast

from ...githooks.builder.client import is_running
from ...githooks.builder.queue import Queue
from ...indexer.artifacts.view import View
from ...indexer.base.checksummed import read_checksummed
from ...indexer.base.decode import CELLS, UTF_8
from ...indexer.base.wording import count_of, megabytes, show_path
from ...indexer.build.vectors import share_done
from ...indexer.embedding.model import ModelError, find_model
from ...indexer.fingerprint import fingerprint
from ...indexer.source.dialects import Dialects, holds_attributes
from ..index.snapshot import Snapshot
from ..index.stored import Stored, is_indexed, stored
from .base import Call, Draft, Page, PagedRequest, PageFields

FILES_IN_TEXT = 10


class Skipped(TypedDict):
    path: str
    reason: str


class Encoded(TypedDict):
    path: str
    encoding: str


class Nested(TypedDict):
    path: str
    status: Literal["indexed", "not_indexed"]
    freshness: Literal["up_to_date", "stale"]
    last_commit_sha: str | None
    total_files: int


class Totals(TypedDict):
    status: Literal["indexed", "not_indexed"]
    repo: str
    last_commit_sha: str | None
    last_indexed_at: str | None
    total_files: int
    total_chunks: int
    total_symbols: int
    total_references: int
    languages: dict[str, int]
    freshness: Literal["up_to_date", "stale"]
    references: float  # the share of files whose references are indexed
    vectors: float
    building: str | None
    model_error: str | None
    last_build_error: str | None
    disk_bytes: int


class StatusData(Totals, PageFields):
    skipped: list[Skipped]
    encodings: list[Encoded]  # of the files that are not UTF-8
    repositories: NotRequired[list[Nested]]  # those inside this one, which the totals take in


@dataclass(frozen=True, kw_only=True)
class Status(PagedRequest[StatusData]):
    """Index size, freshness and skipped files."""

    tool = "status"

    def run(self, call: Call) -> Draft[StatusData]:
        store = call.session.store
        found = stored(call.session, call.settings, self.rev)
        view = found.snapshot
        totals = _totals(call, found)
        inner = [_nested(prefix, part, found) for prefix, part in view.parts.items() if prefix]
        reasons = zip(view.live_column("path"), view.live_column("skipped"), strict=True)
        skipped = [Skipped(path=path, reason=why) for path, why in sorted(reasons) if why]
        # The tables of an index that another release left behind may have other columns.
        encoded = _encoded(view) if all(map(_is_of_this_release, view.parts.values())) else []
        files = [*inner, *encoded, *skipped]

        def build(page: Page[Nested | Encoded | Skipped]) -> Draft[StatusData]:
            data: StatusData = {**totals, "skipped": [], "encodings": [], **page.fields()}
            data["skipped"] = [cast(Skipped, each) for each in page.items if "reason" in each]
            data["encodings"] = [cast(Encoded, each) for each in page.items if "encoding" in each]
            lines = _summary(totals, call.settings.vectors)
            if inner:
                data["repositories"] = [cast(Nested, e) for e in page.items if "freshness" in e]
                lines.append(f"repositories inside it: {len(inner)}")
                lines += map(_nested_line, data["repositories"])
            if encoded:
                lines.append(f"not UTF-8: {count_of(len(encoded), 'file')}")
            lines += [f"  {show_path(e['path'])}: {e['encoding']}" for e in data["encodings"]]
            lines += _attribute_faults(view)
            if skipped:
                lines.append(f"not parsed: {count_of(len(skipped), 'file')}")
            lines += [f"  {show_path(each['path'])}: {each['reason']}" for each in data["skipped"]]
            notes = [*filter(None, [store.notice]), *found.notes]
            return Draft(data, "\n".join(lines), footer=page.footer("file"), notes=notes)

        limit = FILES_IN_TEXT + len(inner) if call.format == "text" and not self.offset else None
        return call.page(files, self.offset, build, limit)


def _is_of_this_release(part: Snapshot) -> bool:
    content = fingerprint(part.settings).content
    return not is_indexed(part) or part.index.manifest.fingerprint.startswith(content)


def _encoded(view: View) -> list[Encoded]:
    encodings = (each.removesuffix(CELLS) for each in view.live_column("encoding"))
    pairs = zip(view.live_column("path"), encodings, strict=True)
    others = sorted(pair for pair in pairs if pair[1] not in (UTF_8, ""))
    return [Encoded(path=path, encoding=encoding) for path, encoding in others]


def _nested(prefix: str, part: Snapshot, found: Stored) -> Nested:
    return {
        "path": prefix[:-1],
        "status": "indexed" if is_indexed(part) else "not_indexed",
        "freshness": "stale" if part.repo in found.stale else "up_to_date",
        "last_commit_sha": part.commit,
        "total_files": len(part.paths) - len(part.nested),
    }


def _nested_line(each: Nested) -> str:
    commit = f" at {each['last_commit_sha'][:10]}" if each["last_commit_sha"] else ""
    state = f"{count_of(each['total_files'], 'file')}{commit}"
    state += ", stale" if each["freshness"] == "stale" else ""
    return f"  {show_path(each['path'])}: {state if each['status'] == 'indexed' else 'not indexed'}"


def _totals(call: Call, found: Stored) -> Totals:
    view, is_fresh = found.snapshot, not found.stale
    index = view.index if is_indexed(view) else None
    stores = {prefix: call.session.inner(part.repo).store for prefix, part in view.parts.items()}

    def first(find: Callable[[Queue], str | None]) -> str | None:
        """What the first repository that has something to report says."""
        reports = ((prefix, find(Queue(store))) for prefix, store in stores.items())
        return next(
            (f"{at and f'in {show_path(at)}, '}{text}" for at, text in reports if text), None
        )

    model_error = None
    try:
        if call.settings.vectors:
            find_model()
    except ModelError as error:
        model_error = read_checksummed(Queue(stores[""]).model_failure_path) or str(error)
    made = index and datetime.fromtimestamp(index.manifest.created, UTC)
    languages = Counter(sorted(view.live_column("language")))
    complete = View([layer for layer in view.layers if not layer.segment.is_early])
    with_references = len(complete.live_column("path")) / max(1, languages.total())
    return {
        "status": "indexed" if index else "not_indexed",
        "repo": str(call.repo.root),
        "last_commit_sha": index.manifest.commit if index else None,
        "last_indexed_at": made.strftime("%Y-%m-%dT%H:%M:%SZ") if made else None,
        "total_files": languages.total(),
        "total_chunks": int(view.live_chunks.sum()),
        "total_symbols": int(view.array("symbol.lengths")[view.live_chunks].sum()),
        "total_references": sum(complete.live_column("refs")),
        "languages": dict(languages.most_common()),
        "freshness": "up_to_date" if is_fresh else "stale",
        "references": int(1000 * with_references) / 1000
        if view.index.is_early
        else float(bool(index)),
        "vectors": int(1000 * share_done(view)) / 1000 if index else 0.0,
        "building": first(_building),
        "model_error": model_error,
        "last_build_error": first(Queue.last_failure),
        "disk_bytes": sum(store.disk_bytes() for store in stores.values()),
    }


def _attribute_faults(view: View) -> list[str]:
    files = filter(None, map(view.file, filter(holds_attributes, view.paths)))
    return Dialects((), {file.path: file.text for file in files}).faults()


def _building(queue: Queue) -> str | None:
    if not is_running(queue):
        return None
    progress = read_checksummed(queue.progress_path)
    return "{}, {:,} of {:,}".format(*progress).lower() if progress else "starting"


def _summary(totals: Totals, wants_vectors: bool) -> list[str]:
    repo = show_path(totals["repo"])
    if totals["status"] == "not_indexed":
        lines = [f"{repo}: not indexed; the first query or `scrooge build` does it"]
    else:
        commit = totals["last_commit_sha"]
        is_fresh = totals["freshness"] == "up_to_date"
        counts = (
            count_of(totals["total_files"], "file"),
            count_of(totals["total_chunks"], "chunk"),
            count_of(totals["total_symbols"], "symbol"),
            count_of(totals["total_references"], "reference")
            if totals["references"] == 1
            else f"references {int(100 * totals['references'])}% built",
        )
        vectors = f"{int(100 * totals['vectors'])}%" if wants_vectors else "off"
        lines = [
            f"{repo}: {'up to date' if is_fresh else 'stale; the next request catches up'}",
            f"indexed {f'{commit[:10]} ' if commit else ''}at {totals['last_indexed_at']}",
            ", ".join(counts),
            f"vectors {vectors}, {megabytes(totals['disk_bytes'])} on disk",
            ", ".join(f"{name} {count:,}" for name, count in totals["languages"].items()),
        ]
    labelled = {
        "building": totals["building"],
        "model": totals["model_error"],
        "last build failed": totals["last_build_error"],
    }
    problems = [f"{label}: {value}" for label, value in labelled.items() if value]
    return [lines[0], *problems, *filter(None, lines[1:])]
