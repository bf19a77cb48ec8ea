"""The lines that use a file as a whole: those that import it, and those that spell its name."""

import re
from collections.abc import Iterator
from itertools import takewhile
from operator import eq, itemgetter
from posixpath import basename, dirname, join, normpath, splitext

from ...indexer.extract.references import model
from ...indexer.languages import is_navigable
from ...indexer.source.roles import INDEX_FILES, title_path
from ..deadline import check_deadline
from ..index.snapshot import File, Snapshot
from .mentions import Occurrence, occurrences
from .outline import Outline, grouped
from .resolver import Resolver
from .usages import Certainty, Usage
from .values import Module, Value, symbols_of

_IMPORTS = model.IMPORT, model.IMPORT_ALL, model.EXPORT_ALL
_LONGEST_LINE = 1000  # that is searched for paths; longer ones are generated
_PATH = re.compile(r"[\w./-]+", re.ASCII)
# A relative path in quotes may hold any character, as `./pages/[id]` does.
_SPECIFIER = re.compile(r"""["'`](\.\.?/[^"'`]*)["'`]|(["'`]?)([\w@~$#./:\\-]+)(["'`]?)""")
# An index file can be imported by dots alone, as in `"../"` and `require("..")`.
_NAMELESS = re.compile(r"""["'`]\.\.?/|\b(?:import|require)\W+\.""")
_ROOT_ALIASES = "@", "~", "$", "#"  # as in `@/db`
_WORD = re.compile(r"[\w-]+")
_LAST = itemgetter(slice(-1, None))


def spellings(snapshot: Snapshot, path: str) -> list[Occurrence]:
    """The lines with a file's name, unless what stands around it makes it another file's."""
    name = basename(path)

    def may_mean_it(line: str) -> bool:
        check_deadline()
        written = [each for each in _PATH.findall(line[:_LONGEST_LINE]) if name in each]
        is_plain = written and len(line) <= _LONGEST_LINE
        return not (is_plain and all(_is_another(snapshot, each, path) for each in written))

    check_deadline()
    return [each for each in occurrences(snapshot, name) if may_mean_it(each.text)]


def _is_another(snapshot: Snapshot, written: str, path: str) -> bool:
    """Whether it is the ending of some file's path, but not of this one."""
    ending = f"/{written.lstrip('./').rstrip('.')}"
    by_name = snapshot.memo(_is_another, lambda: grouped(snapshot.paths, basename))
    namesakes = by_name.get(basename(ending), ())
    return not f"/{path}".endswith(ending) and any(f"/{p}".endswith(ending) for p in namesakes)


def module_name(path: str) -> str:
    """The shortest name that code has for a file. Sass imports `_vars.scss` as `vars`."""
    return title_path(path)[-1].lstrip("_")


def imports_of(resolver: Resolver, file: File) -> Iterator[Usage]:
    """Those that hold the file's name: `from lib.keys import make`, not `from lib import make`."""
    snapshot, title = resolver.snapshot, title_path(file.path)[-1]
    titles = {title, module_name(file.path)}
    users = {each.file for name in titles for each in occurrences(snapshot, name)}
    if _is_index(file):  # its neighbours call it `.` or `..`
        folder = join(dirname(file.path), "")
        users.update(each for each in snapshot.files if each.path.startswith(folder))
    for user in sorted(users - {file}, key=lambda each: each.path):
        check_deadline()
        outline = resolver.outline(user)
        meanings = list(_imported(resolver, outline))
        traced = {line for line, value in meanings if _is_elsewhere(value, file)}
        by_text = _by_text(resolver, outline, file, traced)
        lines: dict[int, Certainty] = dict.fromkeys(by_text, "possible")
        lines.update((line, "resolved") for line, value in meanings if _is_of(value, file))
        yield from (Usage(outline, n, title, "import", lines[n]) for n in sorted(lines))


def _is_index(file: File) -> bool:
    return splitext(basename(file.path))[0] in INDEX_FILES


def _imported(resolver: Resolver, outline: Outline) -> Iterator[tuple[int, Value]]:
    """For each import: what it brings in, and where that comes from."""
    file, evaluate = outline.file, resolver.reaches.of(outline.file).evaluate
    written = {(each.line, each.value) for each in file.bindings if each.kind in _IMPORTS}
    for ref in file.refs:
        if ref.role == "import" and ref.receiver not in ("", model.WHOLE_MODULE):
            written.add((ref.line, f"{ref.receiver} {ref.name}"))
    for line, expression in written:
        for each in filter(None, (expression, expression.rpartition(" ")[0])):
            if each != model.MODULE:  # the root of all packages tells nothing
                yield line, evaluate(each, outline, line)


def _by_text(resolver: Resolver, outline: Outline, file: File, traced: set[int]) -> Iterator[int]:
    """Some imports bind no name to the file, as `import "./setup"` and `mock("./db")` do not.

    `traced` are the lines on which an import is known to lead to something else.
    """
    user, title = outline.file, module_name(file.path)
    snapshot, evaluate = resolver.snapshot, resolver.reaches.of(user).evaluate
    statements = [each for each in user.imports if title in each]
    # Where no import is traced, as in a style sheet, a bare word in quotes may be one.
    takes_words = user.language == file.language and not is_navigable(user.language)

    def may_mean_it(written: str, is_specifier: bool, is_import: bool, line: int) -> bool:
        if title not in written and written.strip("./") not in ("", *INDEX_FILES):
            return False
        value = evaluate(f"{model.MODULE}{written}", outline, line) if is_specifier else None
        if isinstance(value, Module) and value.outline:
            return value.outline.file is file
        if line in traced:
            return False
        if is_import and title in _WORD.findall(written):
            return True
        if written.startswith(("./", "../")):
            return _leads_to(snapshot, normpath(join("/", dirname(user.path), written)), file.path)
        if basename(file.path) in written:  # `spellings` judges it
            return False
        is_bare = takes_words and _WORD.fullmatch(written)
        needs_folder = not (is_specifier and (is_bare or written.startswith(_ROOT_ALIASES)))
        return _leads_to(snapshot, written, file.path, needs_folder)

    is_index = _is_index(file)
    for number, line in enumerate(user.lines, 1):
        is_candidate = title in line or (is_index and _NAMELESS.search(line))
        if not is_candidate or len(line) > _LONGEST_LINE:
            continue
        is_import = any(line.lstrip().startswith(each) for each in statements)
        for relative, opening, written, closing in _SPECIFIER.findall(line):
            is_specifier = bool(is_import or relative or (opening and closing))
            if may_mean_it(relative or written, is_specifier, is_import, number):
                yield number


def _leads_to(snapshot: Snapshot, written: str, path: str, needs_folder: bool = True) -> bool:
    """Whether it holds the last words of `path`, and no other file's path explains more of it.

    For `lib/keys.py`, `app.lib.keys.make` does. A leading slash asks for all the words.
    """
    words, own = _words(written), _module_words(path)
    modules = snapshot.memo(_leads_to, lambda: grouped(map(_module_words, snapshot.paths), _LAST))
    stem = len(_module_words(basename(path)))
    least = len(own) if written.startswith("/") else stem + needs_folder
    for end in (n for n, each in enumerate(words, 1) if (each,) == _LAST(own)):
        shared = _shared_ending(words[:end], own)
        others = modules[_LAST(own)]
        if shared < least or any(_shared_ending(words[:end], each) > shared for each in others):
            continue
        # What follows is a member or an extension, unless it makes the name of another file.
        following = words[end : end + 1]
        if not following or (*own, *following) not in modules.get(following, ()):
            return True
    return False


def _words(text: str) -> tuple[str, ...]:
    return tuple(each.lstrip("_") for each in _WORD.findall(text))


def _module_words(path: str) -> tuple[str, ...]:
    """Without the extension. An index file stands for its folder."""
    stem = splitext(path)[0]
    return _words(dirname(stem) if "/" in stem and basename(stem) in INDEX_FILES else stem)


def _shared_ending(words: tuple[str, ...], others: tuple[str, ...]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, reversed(words), reversed(others))))


def _is_elsewhere(value: Value, file: File) -> bool:
    """Not for a package that holds the file, since `import a.b` binds only `a`."""
    if isinstance(value, Module):
        return not file.path.startswith(f"{value.stem}/")
    return value is not None


def _is_of(value: Value, file: File) -> bool:
    if isinstance(value, Module):
        return value.outline is not None and value.outline.file is file
    return any(each.file is file for each in symbols_of(value))
