"""What the index holds, and how it stands. Never builds."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, TypedDict, cast

from ...githooks.builder.client import is_running
from ...githooks.builder.queue import Queue
from ...indexer.artifacts.load import Index, load_index
from ...indexer.artifacts.location import IGNORE_FILE
from ...indexer.artifacts.view import View
from ...indexer.base.checksummed import read_checksummed
from ...indexer.base.decode import CELLS, UTF_8
from ...indexer.base.wording import count_of, megabytes, show_path
from ...indexer.build.vectors import share_done
from ...indexer.embedding.model import ModelError, find_model
from ...indexer.fingerprint import fingerprint
from ...indexer.git.revisions import resolve_commit
from ...indexer.source.dialects import Dialects, holds_attributes
from .base import Call, Draft, Page, PagedRequest, PageFields

FILES_IN_TEXT = 10


class Skipped(TypedDict):
    path: str
    reason: str


class Encoded(TypedDict):
    path: str
    encoding: str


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
    vectors: float
    building: str | None
    model_error: str | None
    last_build_error: str | None
    disk_bytes: int


class StatusData(Totals, PageFields):
    skipped: list[Skipped]
    encodings: list[Encoded]  # of the files that are not UTF-8


@dataclass(frozen=True, kw_only=True)
class Status(PagedRequest[StatusData]):
    """Index size, freshness and skipped files."""

    tool = "status"

    def run(self, call: Call) -> Draft[StatusData]:
        store = call.session.store
        index, is_fresh = self._find(call)
        view = View(index.layers if index else [])
        totals = _totals(call, index, view, is_fresh)
        reasons = zip(view.live_column("path"), view.live_column("skipped"), strict=True)
        skipped = [Skipped(path=path, reason=why) for path, why in sorted(reasons) if why]
        # The tables of an index that another release left behind may have other columns.
        content = fingerprint(call.settings).content
        encoded = _encoded(view) if index and index.manifest.fingerprint.startswith(content) else []
        files = [*encoded, *skipped]

        def build(page: Page[Encoded | Skipped]) -> Draft[StatusData]:
            data: StatusData = {**totals, "skipped": [], "encodings": [], **page.fields()}
            data["skipped"] = [cast(Skipped, each) for each in page.items if "reason" in each]
            data["encodings"] = [cast(Encoded, each) for each in page.items if "encoding" in each]
            lines = _summary(totals, call.settings.vectors)
            if encoded:
                lines.append(f"not UTF-8: {count_of(len(encoded), 'file')}")
            lines += [f"  {show_path(e['path'])}: {e['encoding']}" for e in data["encodings"]]
            lines += _attribute_faults(view)
            if skipped:
                lines.append(f"not parsed: {count_of(len(skipped), 'file')}")
            lines += [f"  {show_path(each['path'])}: {each['reason']}" for each in data["skipped"]]
            notes = [store.notice] if store.notice else []
            return Draft(data, "\n".join(lines), footer=page.footer("file"), notes=notes)

        limit = FILES_IN_TEXT if call.format == "text" and not self.offset else None
        return call.page(files, self.offset, build, limit)

    def _find(self, call: Call) -> tuple[Index | None, bool]:
        """The current index, or else the one last used."""
        store = call.session.store
        if self.rev is not None:
            index = call.session.check(call.settings, resolve_commit(call.repo, self.rev)).current
            return index, index is not None
        if not (store.path / IGNORE_FILE).exists():  # checking the files would write to the store
            return None, False
        found = call.session.check(call.settings)
        if index := found.current or found.base:
            return index, found.current is not None
        paths = [*store.manifest_paths(f"{fingerprint(call.settings).content}-*"), store.overlay]
        return next(filter(None, (load_index(store, path) for path in paths)), None), False


def _encoded(view: View) -> list[Encoded]:
    encodings = (each.removesuffix(CELLS) for each in view.live_column("encoding"))
    pairs = zip(view.live_column("path"), encodings, strict=True)
    others = sorted(pair for pair in pairs if pair[1] not in (UTF_8, ""))
    return [Encoded(path=path, encoding=encoding) for path, encoding in others]


def _totals(call: Call, index: Index | None, view: View, is_fresh: bool) -> Totals:
    store = call.session.store
    queue = Queue(store)
    model_error = None
    try:
        if call.settings.vectors:
            find_model()
    except ModelError as error:
        model_error = read_checksummed(queue.model_failure_path) or str(error)
    building = None
    if is_running(queue):
        progress = read_checksummed(queue.progress_path)
        building = "{}, {:,} of {:,}".format(*progress).lower() if progress else "starting"
    made = index and datetime.fromtimestamp(index.manifest.created, UTC)
    languages = Counter(sorted(view.live_column("language")))
    return {
        "status": "indexed" if index else "not_indexed",
        "repo": str(call.repo.root),
        "last_commit_sha": index.manifest.commit if index else None,
        "last_indexed_at": made.strftime("%Y-%m-%dT%H:%M:%SZ") if made else None,
        "total_files": languages.total(),
        "total_chunks": int(view.live_chunks.sum()),
        "total_symbols": int(view.array("symbol.lengths")[view.live_chunks].sum()),
        "total_references": sum(view.live_column("refs")),
        "languages": dict(languages.most_common()),
        "freshness": "up_to_date" if is_fresh else "stale",
        "vectors": int(1000 * share_done(view)) / 1000 if index else 0.0,
        "building": building,
        "model_error": model_error,
        "last_build_error": queue.last_failure(),
        "disk_bytes": store.disk_bytes(),
    }


def _attribute_faults(view: View) -> list[str]:
    files = filter(None, map(view.file, filter(holds_attributes, view.paths)))
    return Dialects((), {file.path: file.text for file in files}).faults()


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
            count_of(totals["total_references"], "reference"),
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
