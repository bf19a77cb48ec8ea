"""From a symbol argument, in any of its forms, to chunks."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.extract.model import DEFINITION, PART
from ..index.fields import fields_in
from ..index.snapshot import File, Snapshot, Symbol
from ..structure.resources import file_resource, resources_written
from .limits import check_length
from .paths import composed, files_ending, index_path, why_not_indexed
from .resources import with_resources
from .selectors import Selector, parse_selector, selector_in
from .syntax import CHUNK_ID, COLON_METHOD, PATH_AND_LINES, PATH_AND_NAME, name_parts, split_member

Definitions = Callable[[str], Sequence[Symbol]]  # those that have a simple name
_FILE_PATH = re.compile(r"(?:[A-Za-z]:)?[^:]*(\.\w+)")


def find_symbols(
    snapshot: Snapshot, argument: str, notes: list[str], rev: str | None
) -> list[Symbol]:
    """What a name, `Class.method`, `path:name`, `path:line` or chunk id stands for.

    Source comes before tests, and files that are relied on before others. Notices are added
    to `notes`. `rev` is the revision that was asked for, if any.
    """
    argument = argument.strip()
    if not argument:
        raise ScroogeError("the symbol is empty; give a name, Class.method, path:name or path:line")
    check_length("symbol", argument, snapshot.settings)
    if CHUNK_ID.fullmatch(argument):
        return [by_chunk_id(snapshot, argument, notes)]
    if match := PATH_AND_LINES.fullmatch(argument):
        first, last = int(match[2]), int(match[3] or match[2])
        return [
            _at_lines(file, first, last, notes) for file in files_named(snapshot, match[1], rev)
        ]
    if resources := resources_written(snapshot, argument):
        return resources
    found = named_symbols(snapshot, argument, rev, snapshot.definitions)
    return with_resources(snapshot, argument, found, notes)


def named_symbols(
    snapshot: Snapshot, argument: str, rev: str | None, definitions: Definitions
) -> list[Symbol]:
    """Those that a name, `Class.method` or `path:name` stands for."""
    found = _by_name(definitions, argument)
    if not found and (match := PATH_AND_NAME.fullmatch(argument)):
        is_path = "/" in match[1] and " " not in argument  # otherwise it may be a mistyped name
        for file in files_named(snapshot, match[1], rev, must_exist=is_path):
            found += _by_name(definitions, match[2], file) or _by_colons(
                definitions, match[2], file
            )
    found = found or _by_colons(definitions, argument)
    # Documents head their sections with the names of the code that they describe.
    return sorted([each for each in found if each.chunk.kind != "section"] or found, key=prominence)


def prominence(symbol: Symbol) -> tuple[bool, float, str, int]:
    """A sort key that puts first what a reader most likely means."""
    file = symbol.file
    is_minor = file.is_test_or_generated or file.language == "markdown"
    return is_minor, -file.rank, file.path, symbol.index


def by_chunk_id(snapshot: Snapshot, chunk_id: str, notes: list[str]) -> Symbol:
    """The chunk that an id named. If its file has changed, the same symbol, and never another."""
    match = CHUNK_ID.fullmatch(chunk_id.strip())
    if match is None:
        raise ScroogeError("that is no chunk id (path:first-last:hash); take one from an answer")
    file = snapshot.file(index_path(snapshot, match[1]))
    if file is None:
        raise ScroogeError(f"{show_path(match[1])} is no longer in the index; search again")
    lines, hashes = f"{match[2]}-{match[3]}", match[4]
    symbols = [Symbol(file, index) for index in range(len(file.chunks))]
    symbols += filter(None, [file_resource(file)])
    fields = (each for named in fields_in(file).values() for each in named)
    named = [each for each in symbols if hashes.startswith(each.name_hash)]
    named = named or [each for each in fields if hashes.startswith(each.name_hash)]
    unchanged = [each for each in named if hashes == each.name_hash + each.text_hash]
    for each in unchanged:
        if each.lines == lines:
            return each
    # A chunk that only moved is known by its text. An edited one is known by its name alone,
    # so it must be the only definition of that name.
    same = unchanged or [each for each in named if each.chunk.role == DEFINITION]
    # As with a test's plain lines in a preview, which have been parsed since.
    if not same and hashes[-4:] == file.hash_of_lines(int(match[2]), int(match[3]))[:4]:
        place = f"{show_path(file.path)}:{lines}"
        raise ScroogeError(f"that chunk is gone, but its lines are the same; ask for {place}")
    if len(same) != 1:
        raise ScroogeError(
            f"{show_path(file.path)} has changed and that chunk is gone; search again"
        )
    notes.append(f"the file has changed: now at lines {same[0].lines}")
    return same[0]


def whole(symbol: Symbol) -> Symbol:
    """The definition that a part belongs to."""
    chunk = symbol.chunk
    return Symbol(symbol.file, chunk.parent) if chunk.role == PART and chunk.parent >= 0 else symbol


def without_constructors(symbols: list[Symbol]) -> list[Symbol]:
    """Drop each symbol that lies directly in another of them, as a constructor in its class."""
    found = set(symbols)
    return [each for each in symbols if Symbol(each.file, each.chunk.parent) not in found]


def similar_names(snapshot: Snapshot, argument: str, most: int = 5) -> list[str]:
    """Names to suggest when nothing is called `argument`."""
    name = split_member(argument)[1]
    if owned := sorted(snapshot.definitions(name), key=prominence):
        return list(dict.fromkeys(each.chunk.qualified for each in owned[: 4 * most]))[:most]
    near = sorted(snapshot.names_containing(name), key=len) if len(name) > 2 else []
    live = (each for each in near if len(snapshot.postings("symbol", each)[0]))
    return list(islice(live, most))


def file_at_path(snapshot: Snapshot, argument: str) -> File | None:
    """The file, if what was given for a symbol is exactly its path."""
    with suppress(ScroogeError):  # it need not be a path at all
        return snapshot.file(index_path(snapshot, argument.strip()))


def path_meant(snapshot: Snapshot, argument: str) -> str | None:
    """The path that a symbol argument looks like. It may be an ending, or of a deleted file."""
    argument = argument.strip()
    if file := file_at_path(snapshot, argument):
        return file.path if re.search(r"[./]", argument) else None  # `build` is likelier a name
    if not (match := _FILE_PATH.fullmatch(argument)):
        return None
    with suppress(ScroogeError):  # it may lie outside the repository
        path = index_path(snapshot, argument)
        if files := files_ending(snapshot, path):
            return files[0].path if len(files) == 1 else path
        if "/" not in argument:
            return None
        # Go's `net/http.Get` is a name: code uses `Get`, and no file has that extension.
        is_extension = any(each.endswith(match[1]) for each in snapshot.paths)
        if is_extension or not snapshot.users(match[1][1:]):
            return path
    return None


def files_named(
    snapshot: Snapshot, text: str, rev: str | None, must_exist: bool = True
) -> list[File]:
    """The file at a path, or else those whose path ends so."""
    path = index_path(snapshot, text)
    file = snapshot.file(path)
    files = [file] if file else files_ending(snapshot, path)
    if not files and must_exist:
        raise ScroogeError(why_not_indexed(snapshot, path, rev))
    return files


def _at_lines(file: File, first: int, last: int, notes: list[str]) -> Symbol:
    """The innermost chunk that holds the lines, or else the first of them."""
    where = show_path(file.path)
    if not file.chunks:
        raise ScroogeError(f"{where} has no text in the index ({file.skipped or 'it is empty'})")
    if not 1 <= first <= file.line_count:
        raise ScroogeError(f"{where} has lines 1 to {file.line_count}, not {first}")
    for end in (last, first):
        around = [
            i for i, each in enumerate(file.chunks) if each.first <= first <= end <= each.last
        ]
        if around:
            return whole(Symbol(file, around[-1]))
    notes.append(f"line {first} is blank or only punctuation, so a chunk beside it is taken")
    following = (i for i, each in enumerate(file.chunks) if each.first > first)
    return Symbol(file, next(following, len(file.chunks) - 1))


def _by_name(definitions: Definitions, text: str, within: File | None = None) -> list[Symbol]:
    def named(name: str) -> list[Symbol]:
        return [each for each in definitions(name) if within in (None, each.file)]

    if found := named(text):  # some names hold a separator, such as a heading's
        return found
    *owners, name = name_parts(text)
    found = named(name)
    if not owners:
        return found
    wanted = ".".join([*owners, name])
    if owned := [each for each in found if f".{each.chunk.qualified}".endswith(f".{wanted}")]:
        return _spelled(owned, text) or owned
    return [each for each in found if _lies_in(each, owners)]


def _by_colons(definitions: Definitions, text: str, within: File | None = None) -> list[Symbol]:
    """Lua's `Cart:add` or an Objective-C selector. A colon ends a path first, if it can."""
    if method := COLON_METHOD.fullmatch(text):
        named = _by_name(definitions, f"{method[1]}.{method[2]}", within)
        if found := [each for each in named if each.file.language == "lua"]:
            return found
    selector = parse_selector(text)
    if selector is None:
        return []
    named = _by_name(definitions, selector.name, within)
    return [each for each in named if each.file.language == "objc" and _has(each, selector)]


def _has(method: Symbol, selector: Selector) -> bool:
    chunk = method.chunk  # its signature may have been shortened
    header = "\n".join(method.file.lines[chunk.line - 1 : min(chunk.last, chunk.line + 50)])
    is_same_sort = (selector.sign == "+") == chunk.signature.startswith("+")
    return (is_same_sort or not selector.sign) and selector_in(header, chunk.name) == selector.words


def _spelled(symbols: list[Symbol], text: str) -> list[Symbol]:
    """Type arguments tell apart extensions such as `List<Row>.save` and `List<Cell>.save`."""
    written = "".join(text.strip("`").removesuffix("()").split())
    if "<" not in written:
        return []
    return [each for each in symbols if f"{written}(" in "".join(each.chunk.signature.split())]


def _lies_in(symbol: Symbol, owners: list[str]) -> bool:
    """Whether `owners` names a folder or file on the symbol's path, and then its own owners."""
    own = symbol.chunk.qualified.split(".")[:-1]
    package = owners[: len(owners) - len(own)]
    folders = composed(symbol.file.path).rpartition(".")[0].split("/")
    return bool(package) and owners[len(package) :] == own and composed(package[-1]) in folders
