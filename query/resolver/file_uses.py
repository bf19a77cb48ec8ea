"""The lines that use a file as a whole: those that import it, and those that spell its name."""

import re
from collections.abc import Iterator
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
_SPECIFIER = re.compile(r"""(["'`]?)([\w@~$#./:\\-]+)(\1?)""")  # with the quotes around it, if any
# The start of a specifier that may hold no name, as `"../"` and `require("..")` do not.
_NAMELESS = re.compile(r"""["'`]\.\.?/|\b(?:import|require)\W+\.""")
_ROOT_ALIAS = re.compile(r"^[@~$#]/?")
_WORD = re.compile(r"[\w-]+")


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


def imports_of(resolver: Resolver, file: File) -> Iterator[Usage]:
    """Those that hold the file's name: `from lib.keys import make`, not `from lib import make`."""
    snapshot, title = resolver.snapshot, title_path(file.path)[-1]
    titles = {title, title.lstrip("_")}  # Sass imports `_vars.scss` as `vars`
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
    user, title = outline.file, title_path(file.path)[-1].lstrip("_")
    snapshot, evaluate = resolver.snapshot, resolver.reaches.of(user).evaluate
    statements = [each for each in user.imports if title in each]
    # Where no import is traced, as in a style sheet, a bare word in quotes may be one.
    takes_words = user.language == file.language and not is_navigable(user.language)

    def may_mean_it(written: str, is_import: bool, line: int) -> bool:
        if title not in written and written.strip("./") not in ("", *INDEX_FILES):
            return False
        if _is_another(snapshot, written, file.path):
            return False
        value = evaluate(f"{model.MODULE}{written}", outline, line)
        if isinstance(value, Module) and value.outline:
            return value.outline.file is file
        if line in traced:
            return False
        if is_import and title in _WORD.findall(written):
            return True
        is_word = _WORD.fullmatch(written)
        return (takes_words or not is_word) and _leads_to(snapshot, written, user.path, file.path)

    is_index = _is_index(file)
    for number, line in enumerate(user.lines, 1):
        is_candidate = title in line or (is_index and _NAMELESS.search(line))
        if not is_candidate or len(line) > _LONGEST_LINE:
            continue
        is_import = any(line.lstrip().startswith(each) for each in statements)
        for opening, written, closing in _SPECIFIER.findall(line):
            if (is_import or (opening and closing)) and may_mean_it(written, is_import, number):
                yield number


def _leads_to(snapshot: Snapshot, written: str, user: str, path: str) -> bool:
    """Whether a specifier's folders and name are the last ones of `path`."""
    *folders, title = title_path(path)
    titles = title, title.lstrip("_")
    if written.startswith(("./", "../")):
        *above, name = title_path(normpath(join(dirname(user), written)))
        return above == folders and name in titles
    if _ROOT_ALIAS.sub("", written) in titles:
        return True
    # With its folder before it, a name may be followed by a member, as in `lib.keys.make`.
    # If that is a file of its own, the name stands for a folder.
    words = _WORD.findall(written)
    modules = snapshot.memo(_leads_to, lambda: {(*title_path(each),) for each in snapshot.paths})
    for n in range(1, len(words)):
        if words[n] in titles and words[:n] == folders[-n:]:
            return len(words) == n + 1 or (*folders, title, words[n + 1]) not in modules
    return False


def _is_elsewhere(value: Value, file: File) -> bool:
    """Not for a package that holds the file, since `import a.b` binds only `a`."""
    if isinstance(value, Module):
        return not file.path.startswith(f"{value.stem}/")
    return value is not None


def _is_of(value: Value, file: File) -> bool:
    if isinstance(value, Module):
        return value.outline is not None and value.outline.file is file
    return any(each.file is file for each in symbols_of(value))
