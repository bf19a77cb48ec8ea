"""From the symbol argument of a navigation tool to what the resolver can follow."""

from collections.abc import Iterable
from posixpath import basename
from typing import NamedTuple

from ...indexer.base.wording import show_path
from ...indexer.errors import ScroogeError
from ...indexer.extract.model import DEFINITION
from ..arguments.fields import find_with_fields
from ..arguments.symbols import file_at_path, files_named, find_symbols, path_meant, similar_names
from ..arguments.syntax import PATH_AND_NAME, split_member
from ..index.snapshot import File, Snapshot, Symbol
from ..resolver.mentions import occurrences
from ..resolver.references import resolve
from ..resolver.resolver import Resolver
from ..resolver.rules import TYPE_KINDS
from ..resolver.values import Instance, Named, symbols_of
from .base import Call

MOST_TRIED_USERS = 3  # files in which to see what a name without a definition stands for


class Subject(NamedTuple):
    name: str
    symbols: list[Symbol]
    path: str = ""  # if the argument is a file as a whole


def find_subject(call: Call, resolver: Resolver, argument: str) -> Subject:
    """Beyond the usual forms, `Class.name` may be an inherited member, and `path:name` may
    be a name that the file only uses.
    """
    found = find_with_fields(call.snapshot, argument, call.notes, call.rev)
    symbols = [each for each in found if each.chunk.role == DEFINITION]
    if found and not symbols:
        place = f"{show_path(found[0].file.path)}:{found[0].lines}"
        raise ScroogeError(f"{place} lies in no definition; give a name, or a line of one")
    path = None if symbols else path_meant(call.snapshot, argument)
    if path and not _stands_in_code(call.snapshot, argument.strip()):
        return _whole_file(call.snapshot.file(path), path)
    _note_namesake_file(call, argument.strip())
    owner, name = split_member(argument)
    if not symbols and not owner.strip():
        users = call.snapshot.users(name)[:MOST_TRIED_USERS]
        for each in _used_in(resolver, users, name)[:1]:
            if each.chunk.name != name:
                meant = f"{show_path(each.file.path)}:{each.chunk.qualified}"
                call.notes.append(f"{name} is another name for {meant}")
    if symbols or not owner.strip():
        return Subject(name, symbols)
    owners = find_symbols(call.snapshot, owner, call.notes, call.rev)
    types = (each for each in owners if each.chunk.kind in TYPE_KINDS)
    members = (resolver.member(Instance(resolver.types.of(each)), name) for each in types)
    member = next((each for each in members if isinstance(each, Named)), Named())
    symbols = [*member.symbols, *resolver.fields_of(member.variable)]
    if symbols:
        call.notes.append(f"{owner} inherits {symbols[0].chunk.qualified}")
    elif written := PATH_AND_NAME.fullmatch(argument):
        files = files_named(call.snapshot, written[1], call.rev, must_exist=False)
        symbols = _used_in(resolver, files, name) if name == written[2] else []
    return Subject(name, symbols)


def _note_namesake_file(call: Call, argument: str) -> None:
    ending = f"/{argument}"
    paths = (each for each in call.snapshot.paths if each == argument or each.endswith(ending))
    if "." in argument and (path := next(paths, None)):
        shown = show_path(f"./{path}")
        call.notes.append(f"{argument} is taken for a name in code; for the file, give {shown}")


def _stands_in_code(snapshot: Snapshot, text: str) -> bool:
    """`response.json` means the method, if code spells it so, whatever files there are."""
    return "/" not in text and any(each.kind == "other" for each in occurrences(snapshot, text))


def _whole_file(file: File | None, path: str) -> Subject:
    """The component that the file is, if it is one."""
    if file and file.chunks:
        chunk = file.chunks[0]
        if chunk.kind == "component" and chunk.last >= file.line_count:
            return Subject(chunk.name, [Symbol(file, 0)])
    return Subject(basename(path), [], path)


def _used_in(resolver: Resolver, files: Iterable[File], name: str) -> list[Symbol]:
    """What a name means in these files."""
    outlines = map(resolver.outline, files)
    meant = (resolve(resolver, ref, each) for each in outlines for ref in each.refs(name))
    return list(dict.fromkeys(symbol for value in meant for symbol in symbols_of(value)))


def no_definition(call: Call, argument: str) -> str:
    if file := file_at_path(call.snapshot, argument):
        shown = show_path(file.path)
        return f"{shown} is a file: give path:name or path:line, or ask refs who uses ./{shown}."
    similar = ", ".join(similar_names(call.snapshot, argument, most=3))
    return f"No definition of {argument} is indexed." + (f" Similar: {similar}." if similar else "")
