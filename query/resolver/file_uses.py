"""The lines that use a file as a whole: those that import it, and those that spell its name."""

import re
from collections.abc import Iterator
from functools import cache
from posixpath import basename

from ...indexer.extract.references import model
from ...indexer.source.roles import title_path
from ..deadline import check_deadline
from ..index.snapshot import File, Snapshot
from .mentions import Occurrence, occurrences
from .outline import Outline
from .references import resolve
from .resolver import Resolver
from .usages import Certainty, Usage
from .values import Module, Value, symbols_of

_WILDCARDS = model.IMPORT_ALL, model.EXPORT_ALL
_LONGEST_LINE = 1000  # in which the folders before a name are looked at


def spellings(snapshot: Snapshot, path: str) -> list[Occurrence]:
    """The lines with a file's name, unless the folders before it make it another file's."""
    name = basename(path)
    namesakes = [f"/{each}" for each in snapshot.paths if basename(each) == name]
    written = re.compile(rf"(?<![\w.-])(?:[\w-][\w.-]*/)*{re.escape(name)}")

    @cache
    def is_another(ending: str) -> bool:
        is_own = f"/{path}".endswith(ending) or ending.endswith(f"/{path}")
        return not is_own and any(each.endswith(ending) for each in namesakes)

    def may_mean_it(line: str) -> bool:
        endings = written.findall(line) if len(line) <= _LONGEST_LINE else []
        return not endings or not all(is_another(f"/{each}") for each in endings)

    return [each for each in occurrences(snapshot, name) if may_mean_it(each.text)]


def imports_of(resolver: Resolver, file: File) -> Iterator[Usage]:
    """Only those that name the file, so not an import of its package or through another file."""
    title, family = title_path(file.path)[-1], resolver.outline(file).family
    for other in dict.fromkeys(each.file for each in occurrences(resolver.snapshot, title)):
        check_deadline()
        outline = resolver.outline(other)
        if other is not file and outline.family == family:
            lines = _importing_lines(resolver, outline, file, title)
            yield from (Usage(outline, n, title, "import", lines[n]) for n in sorted(lines))


def _importing_lines(
    resolver: Resolver, outline: Outline, file: File, title: str
) -> dict[int, Certainty]:
    def is_of_file(value: Value) -> bool:
        if isinstance(value, Module):
            return value.outline is not None and value.outline.file is file
        return any(each.file is file for each in symbols_of(value))

    def evaluate(expression: str, line: int) -> Value:
        return resolver.reaches.of(outline.file).evaluate(expression, outline, line)

    meant: list[tuple[int, Value]] = []
    # Some imports bind no name to the file, as `import "./setup"`, and are known by their text.
    statements = {each for each in outline.file.imports if title in each}
    numbered = enumerate(outline.file.lines if statements else (), 1)
    unknown = {n for n, line in numbered if line.strip().rstrip(";") in statements}
    for ref in outline.file.refs:
        if ref.role != "import" or title not in f"{ref.receiver} {ref.name}":
            continue
        if ref.receiver == model.WHOLE_MODULE:
            unknown.add(ref.line)
        else:
            meant.append((ref.line, resolve(resolver, ref, outline)))
            meant.append((ref.line, evaluate(ref.receiver, ref.line)))
    for each in outline.file.bindings:
        if each.kind in (model.IMPORT, *_WILDCARDS) and title in each.value:
            meant.append((each.line, evaluate(each.value, each.line)))
    found: dict[int, Certainty] = dict.fromkeys(unknown - {n for n, v in meant if v}, "possible")
    found.update((line, "resolved") for line, value in meant if is_of_file(value))
    return found
