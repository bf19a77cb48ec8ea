"""`skeleton`: imports, signatures and nesting of a file, a folder or the repository."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypedDict

from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError
from ...indexer.languages import KINDS
from ..arguments.paths import index_path, is_folder, why_not_indexed
from ..index.snapshot import File, Snapshot
from ..render.skeleton import Detail, skeleton
from .base import Call, Draft, Page, PagedRequest, PageFields, about

LEFT_OUT = {
    Detail.SIGNATURES: "imports, annotations and fields",
    Detail.TOP_LEVEL: "members and constants",
}


class FileSkeleton(TypedDict):
    path: str
    skeleton: str


class SkeletonData(PageFields):
    files: list[FileSkeleton]


@dataclass(frozen=True, kw_only=True)
class Skeleton(PagedRequest[SkeletonData]):
    """Imports and signatures with line numbers. Use it instead of reading a whole file."""

    tool = "skeleton"
    answers_early = True

    path: str | None = about("file or folder")

    def run(self, call: Call) -> Draft[SkeletonData]:
        path = index_path(call.snapshot, self.path) if self.path else ""
        if file := call.snapshot.file(path):
            return self._file(call, file)
        if path and not is_folder(call.snapshot, path):
            raise ScroogeError(why_not_indexed(call.snapshot, path, call.rev))
        return self._folder(call, path)

    def _file(self, call: Call, file: File) -> Draft[SkeletonData]:
        """Pages through the lines of one skeleton."""
        lines = skeleton(file.chunks, file.imports)
        if not lines:
            why = file.skipped or count_of(file.line_count, "line")
            return _nothing(f"{show_path(file.path)} has no definitions ({why}).")

        def build(page: Page[str]) -> Draft[SkeletonData]:
            return _draft(page, "line", [(file, page.items)], len(page.items) == page.total)

        return call.page(lines, self.offset, build)

    def _folder(self, call: Call, path: str) -> Draft[SkeletonData]:
        """Pages through files. One that does not fit a page of its own loses detail."""
        snapshot, prefix = call.snapshot, f"{path}/" if path else ""
        files = [file for file in _files_with_definitions(snapshot) if file.path.startswith(prefix)]
        if not files:
            return _nothing(f"{show_path(path) or 'The repository'} has no definitions. Try tree.")
        files.sort(key=_order)
        lines_of = cache(lambda file: skeleton(file.chunks, file.imports, Detail.BRIEF))

        def build(page: Page[File]) -> Draft[SkeletonData]:
            return _draft(page, "file", [(file, lines_of(file)) for file in page.items])

        draft = call.page_by_rank(files, self.offset, build)
        if call.fits(draft) or self.offset >= len(files):
            return draft
        file = files[self.offset]
        page = Page([file], self.offset, len(files))
        return _shrunk(call, file, lambda lines: _draft(page, "file", [(file, lines)], False))


def _files_with_definitions(snapshot: Snapshot) -> list[File]:
    """Found from the posting lists, so that only the files on the page are read."""
    kinds = (kind for kind in KINDS if kind not in ("generic_block", "generic_file"))
    lists = [snapshot.postings("kind", kind)[0] for kind in kinds]
    numbers = {number for chunks in lists for number in snapshot.chunk_files[chunks].tolist()}
    return list(map(snapshot.file_at, numbers))


def _order(file: File) -> tuple[bool, bool, float, str]:
    """Code before tests, those before documents, and what is relied on before the rest."""
    is_document = file.language in ("markdown", "xml", "other")
    return is_document, file.is_test_or_generated, -file.rank, file.path


def _shrunk(
    call: Call, file: File, build: Callable[[Sequence[str]], Draft[SkeletonData]]
) -> Draft[SkeletonData]:
    lines: list[str] = []
    for detail, left_out in LEFT_OUT.items():
        if not (fewer := skeleton(file.chunks, file.imports, detail)):
            break  # a file of constants has nothing else
        lines = fewer
        if call.fits(draft := build([*lines, f"[{left_out} left out: give this file's path]"])):
            return draft
    marker = "[cut: give this file's path]"
    return call.fit(len(lines), lambda size: build([*lines[:size], marker]), 0)


def _draft(
    page: Page[File] | Page[str],
    noun: str,
    shown: Sequence[tuple[File, Sequence[str]]],
    is_whole: bool = True,
) -> Draft[SkeletonData]:
    files: list[FileSkeleton] = [
        {"path": file.path, "skeleton": "\n".join(lines)} for file, lines in shown
    ]
    blocks = ["\n".join([show_path(file.path), *lines]) for file, lines in shown]
    text, footer = "\n\n".join(blocks), page.footer(noun)
    # Usage records count a file's source as saved only if its whole skeleton is shown.
    spans = [(file.path, 1, file.line_count) for file, lines in shown if lines and is_whole]
    paths = [file.path for file, _ in shown]
    data: SkeletonData = {"files": files, **page.fields()}
    return Draft(data, text, found=bool(page.items), footer=footer, spans=spans, paths=paths)


def _nothing(text: str) -> Draft[SkeletonData]:
    return Draft({"files": [], **Page([], 0, 0).fields()}, text, found=False)
