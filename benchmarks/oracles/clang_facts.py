"""Facts from libclang. Started by run.py, with compiler flags. Files with errors are left out."""

import ctypes
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from clang.cindex import (
    Cursor,
    CursorKind,
    Diagnostic,
    File,
    Index,
    SourceRange,
    TranslationUnit,
    conf,
)


class RangeList(ctypes.Structure):
    _fields_ = (("size", ctypes.c_uint), ("items", ctypes.POINTER(SourceRange)))


def inactive_ranges(unit: TranslationUnit, path: str) -> list[SourceRange]:
    """What `#if` turned off. The Python bindings do not wrap this function."""
    signature = ctypes.CFUNCTYPE(ctypes.POINTER(RangeList), TranslationUnit, File)
    found = signature(("clang_getSkippedRanges", conf.lib))(unit, unit.get_file(path)).contents
    return found.items[: found.size]


def has_kind(cursor: Cursor, kind: CursorKind) -> bool:
    try:
        return cursor.kind == kind
    except ValueError:  # the bindings do not know every kind of their library
        return False


def calls_in(cursor: Cursor) -> Iterator[tuple[int, Cursor]]:
    """The line of each direct call, and its function. In a macro, the line is that of its use."""
    for each in cursor.walk_preorder():
        function = each.referenced if has_kind(each, CursorKind.CALL_EXPR) else None
        if function is not None and has_kind(function, CursorKind.FUNCTION_DECL):
            yield each.location.line, function


def main(flags: list[str]) -> None:
    print("oracle", f"libclang {version('libclang')}", sep="\t")
    places = defaultdict(list)  # by clang's name for a function; each platform may define it
    calls = []
    for path in sys.stdin.read().splitlines():
        options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = Index.create().parse(path, flags, options=options)
        if any(each.severity >= Diagnostic.Error for each in unit.diagnostics):
            continue
        print("read", path, sep="\t")
        lines = Path(path).read_text(encoding="utf-8", errors="replace").split("\n")
        own = [each for each in unit.cursor.get_children() if str(each.location.file) == path]
        macros = [each.extent for each in own if has_kind(each, CursorKind.MACRO_DEFINITION)]
        for extent in [*inactive_ranges(unit, path), *macros]:
            print("skipped", path, extent.start.line, extent.end.line, sep="\t")
        uses = (each.extent for each in own if has_kind(each, CursorKind.MACRO_INSTANTIATION))
        last_lines = {each.start.line: each.end.line for each in uses}
        for cursor in own:
            if not (has_kind(cursor, CursorKind.FUNCTION_DECL) and cursor.is_definition()):
                continue
            if cursor.spelling in lines[cursor.location.line - 1]:  # or else a macro made it
                places[cursor.get_usr()].append(place := f"{path}:{cursor.location.line}")
                print("function", place, cursor.spelling, sep="\t")
            for first, function in calls_in(cursor):
                name, key = function.spelling, function.get_usr()
                span = range(first, last_lines.get(first, first) + 1)  # a macro's arguments
                written = [n for n in span if re.search(rf"\b{name}\b", lines[n - 1])]
                calls += [(("call", f"{path}:{n}", name), key) for n in written]
                if not written:
                    calls.append((("hidden", f"{path}:{first}"), key))
    for fact, key in calls:
        if len(places[key]) > 1:  # only the linker knows which
            print(*fact, sep="\t")
        else:
            print(*fact, *places[key] or [key], sep="\t")


if __name__ == "__main__":
    main(sys.argv[1:])
