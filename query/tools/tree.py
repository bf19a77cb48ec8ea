"""`tree`: the indexed files, by folder."""

from dataclasses import dataclass
from typing import TypedDict

from ...indexer.base.wording import count_of, show_path
from ...indexer.errors import ScroogeError
from ..arguments.limits import check_count
from ..arguments.paths import index_path, why_not_indexed
from ..browse.folders import FolderListing, root_folder
from .base import Call, Draft, Request
from .listing import listing_tokens


class TreeData(TypedDict):
    content: str
    truncated: bool


@dataclass(frozen=True, kw_only=True)
class Tree(Request[TreeData]):
    """Folder tree with file counts."""

    tool = "tree"

    path: str | None = None
    depth: int | None = None

    def run(self, call: Call) -> Draft[TreeData]:
        check_count("depth", self.depth)
        path = index_path(call.snapshot, self.path) if self.path else ""
        if call.snapshot.file(path):
            return _draft([show_path(path)], [path])
        top = root_folder(call.snapshot).at(path)
        if top is None:
            raise ScroogeError(why_not_indexed(call.snapshot, path, call.rev))
        if not top.file_count:
            return Draft({"content": "", "truncated": False}, "No files are indexed.", found=False)
        listing = FolderListing(top, depth=self.depth)
        return call.fit(len(listing), lambda size: _draft(*listing.show(size), len(listing) - size))


def _draft(lines: list[str], paths: list[str], left_out: int = 0) -> Draft[TreeData]:
    if left_out:
        lines.append(f"[{count_of(left_out, 'more entry')}: give a path or a larger budget]")
    content = "\n".join(lines)
    return Draft(
        {"content": content, "truncated": left_out > 0},
        content,
        paths=[path for path in paths if not path.endswith("/")],
        baseline=listing_tokens(paths),
    )
