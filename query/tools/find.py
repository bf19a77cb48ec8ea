"""`find`: indexed files and folders by name."""

from dataclasses import dataclass
from typing import Literal

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ..arguments.globs import PathPattern, from_root
from ..arguments.limits import check_length
from ..browse.order import by_rank
from ..render.folders import under_folders
from .base import Call, Draft, Page, PagedRequest, PageFields
from .listing import listing_tokens


class FindData(PageFields):
    paths: list[str]


@dataclass(frozen=True, kw_only=True)
class Find(PagedRequest[FindData]):
    """Indexed files (f) and folders (d) by path substring or glob, most important first."""

    tool = "find"
    answers_early = True

    pattern: str
    type: Literal["f", "d"] | None = None

    def run(self, call: Call) -> Draft[FindData]:
        check_length("pattern", self.pattern, call.settings)
        if not self.pattern:
            raise ScroogeError("the pattern is empty; give part of a path, or `*` for every file")
        pattern, snapshot = PathPattern(from_root(call.repo.root, self.pattern)), call.snapshot
        paths = [snapshot.column("path")[each] for each in by_rank(snapshot, snapshot.file_numbers)]
        files = list(filter(pattern.matches, paths))
        folders = [each for each in _folders(paths) if pattern.matches(each, is_folder=True)]
        found = {"f": files, "d": folders, None: files + folders}[self.type]
        if not found:
            reason = (
                f"No path of type {self.type} matches; {len(files + folders)} of the other do."
                if files or folders
                else f"No match among {len(paths)} indexed files. Ignored files are not indexed."
            )
            data: FindData = {"paths": [], **Page([], 0, 0).fields()}
            notes = [reason] if call.format == "json" else []
            return Draft(data, reason, found=False, notes=notes, baseline=0)

        def build(page: Page[str]) -> Draft[FindData]:
            lines = list(under_folders({path: "" for path in page.items if snapshot.file(path)}))
            lines += [f"{show_path(path)}/" for path in page.items if not snapshot.file(path)]
            return Draft(
                {"paths": list(page.items), **page.fields()},
                "\n".join(lines),
                footer=page.footer("path"),
                paths=page.items,
                baseline=listing_tokens(page.items),
            )

        return call.page_by_rank(found, self.offset, build)


def _folders(paths: list[str]) -> list[str]:
    """Every folder, in the order of its first file, and ahead of the folders in it."""
    folders: dict[str, None] = {}
    for path in paths:
        new = []
        while (path := path.rpartition("/")[0]) and path not in folders:
            new.append(path)
        folders |= dict.fromkeys(reversed(new))
    return list(folders)
