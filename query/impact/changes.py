"""Which definitions differ between two snapshots, and how."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ...indexer.extract import regions
from ...indexer.extract.model import DEFINITION
from ...indexer.languages import CALLABLE_KINDS, is_code
from ..deadline import check_deadline
from ..index.fields import Field, fields_in
from ..index.snapshot import File, Snapshot, Symbol
from ..resolver.outline import dotted, grouped, owner_of
from ..structure.resources import resources_in

Kind = Literal["added", "removed", "signature", "body"]
KINDS: tuple[Kind, ...] = ("removed", "signature", "body", "added")  # the riskiest first
LEAST_LIKENESS = 0.7  # the share of its words and signs that a renamed definition has kept
MAX_CANDIDATES = 50  # among more new definitions than this, only an exact copy is a rename
LONGEST_FIELD = 200  # characters that are read on each side of a field's name

_REST_OF_FIELD = re.compile(r"(?:<[^=;]*?>|\([^()]*\)|\[[^\[\]]*\]|(?!\s+(?://|#))[^,;(){}])*")
_Key = tuple[str, str]  # a path and a qualified name
_Definitions = dict[_Key, list[Symbol]]


@dataclass(eq=False)
class DefinitionChange:
    kind: Kind
    before: list[Symbol]  # the overloads of one name
    after: list[Symbol]
    counterpart: Symbol | None = None  # the other side of a rename or a move
    members: int = 0  # added or removed along with it
    is_cosmetic: bool = False  # only comments differ

    @property
    def symbol(self) -> Symbol:
        return (self.after or self.before)[0]


def changed_paths(old: Snapshot, new: Snapshot) -> list[str]:
    before = {file.path: file.blob for file in old.files}
    after = {file.path: file.blob for file in new.files}
    return sorted(path for path in before | after if before.get(path) != after.get(path))


def changes_in(paths: Sequence[str], old: Snapshot, new: Snapshot) -> Iterator[DefinitionChange]:
    """Owners come before their members, which are compared wherever the owner has gone."""
    before, after = _definitions(paths, old), _definitions(paths, new)
    became: dict[_Key, _Key] = {}
    gone: dict[_Key, DefinitionChange] = {}  # for a member, the change of its owner
    come: dict[_Key, DefinitionChange] = {}
    old_levels, new_levels = grouped(before, _level), grouped(after, _level)
    for level in sorted(old_levels | new_levels):
        homes = {key: _home(key, before, became) for key in old_levels.get(level, ())}
        kept = {key: home for key, home in homes.items() if home in after}
        taken = set(kept.values())
        removed = _unfolded([key for key in homes if key not in kept], before, gone)
        added = _unfolded(
            [key for key in new_levels.get(level, ()) if key not in taken], after, come
        )
        pairs = _pairs({key: homes[key] for key in removed}, added, before, after)
        sources = {target: key for key, target in pairs.items()}
        became |= kept | pairs
        for key in removed:
            other = after[pairs[key]][0] if key in pairs else None
            yield (change := DefinitionChange("removed", before[key], [], other))
            gone |= {} if other else {key: change}
        for key in added:
            other = before[sources[key]][0] if key in sources else None
            yield (change := DefinitionChange("added", [], after[key], other))
            come |= {} if other else {key: change}
        for key, home in (kept | pairs).items():
            check_deadline()
            if change := _edit(before[key], after[home]):
                yield change


def headers(symbols: Sequence[Symbol], other_name: str = "") -> dict[str, str]:
    """What a user sees of each overload, under a key that ignores its name and its layout."""
    texts = ((each.chunk.name, _header(each)) for each in symbols)
    keyed = ((_nameless(text, name, other_name), text) for name, text in texts)
    return {"".join(key.split()).replace(",)", ")"): text for key, text in keyed}


def _header(symbol: Symbol) -> str:
    chunk = symbol.chunk
    if chunk.kind == "constant":
        return ""  # its signature is its value
    if isinstance(symbol, Field):
        return _declaration(symbol).partition("=")[0].strip()
    return " ".join((*chunk.annotations, chunk.signature))


def _declaration(field: Field) -> str:
    """Its part of its line, which other fields or the header of its class may share."""
    line = field.file.lines[field.chunk.line - 1]
    found = re.search(rf"(?<!\w){re.escape(field.name)}(?!\w)", line)
    if found is None:
        return field.chunk.signature
    start = max(0, found.start() - LONGEST_FIELD)
    before = re.split(r"[;({]|,(?![^<]*>)|//", line[start : found.start()])[-1]
    after = _REST_OF_FIELD.match(line[found.start() : found.end() + LONGEST_FIELD])
    return (before + (after[0] if after else "")).strip()


def _edit(was: list[Symbol], now: list[Symbol]) -> DefinitionChange | None:
    # Neither name counts on either side: a property may be, or have been, named after its type.
    names = was[0].chunk.name, now[0].chunk.name

    def text(symbol: Symbol) -> tuple[str, ...]:
        return tuple(_nameless(line, *names) for line in _own_text(symbol))

    old_texts = {text(each) for each in was}
    edited = [each for each in now if text(each) not in old_texts]
    if headers(was, names[1]).keys() != headers(now, names[0]).keys():
        return DefinitionChange("signature", was, edited or now)
    if not edited and len(was) == len(now):
        return None
    old_code, new_code = _without_comments(was), _without_comments(now)
    return DefinitionChange("body", was, edited or now, is_cosmetic=old_code == new_code)


def _level(key: _Key) -> int:
    return key[1].count(".")


def _home(key: _Key, before: _Definitions, became: dict[_Key, _Key]) -> _Key:
    """Where a definition would be now, had it only followed its owner."""
    symbol = before[key][0]
    owner = became.get((key[0], owner_of(symbol)))
    return (owner[0], dotted(owner[1], symbol.chunk.name)) if owner else key


def _unfolded(
    keys: Iterable[_Key], definitions: _Definitions, whole: dict[_Key, DefinitionChange]
) -> list[_Key]:
    """Those whose owner did not come or go with them. The others are counted in its change."""
    left = []
    for key in keys:
        if owner := whole.get((key[0], owner_of(definitions[key][0]))):
            whole[key] = owner
            owner.members += 1
        else:
            left.append(key)
    return left


def _pairs(
    removed: dict[_Key, _Key], added: list[_Key], before: _Definitions, after: _Definitions
) -> dict[_Key, _Key]:
    """The new definitions that are old ones in another file, or under another name.

    `removed` also gives the place at which each was looked for.
    """
    pairs: dict[_Key, _Key] = {}
    by_name = grouped(added, lambda key: key[1])
    for name, keys in grouped(removed, lambda key: key[1]).items():
        if len(keys) == len(by_name.get(name, ())) == 1:
            pairs[keys[0]] = by_name[name][0]
    taken = set(pairs.values())
    # A file that is renamed along with its class leaves nothing behind, and starts from nothing.
    staying = {path for path, _ in before.keys() & after.keys()}

    def place(key: _Key, symbol: Symbol) -> tuple[str, str, bool]:
        is_callable = symbol.chunk.kind in CALLABLE_KINDS
        owner = key[1].removesuffix(symbol.chunk.name)
        return key[0] if owner or key[0] in staying else "", owner, is_callable

    rivals = grouped((k for k in added if k not in taken), lambda k: place(k, after[k][0]))
    left = grouped(
        (k for k in removed if k not in pairs), lambda k: place(removed[k], before[k][0])
    )
    for at, keys in left.items():
        old = {key: _words(before[key]) for key in keys if at in rivals}
        new = {key: _words(after[key]) for key in rivals.get(at, ())}
        for key, other in _most_alike(old, new):
            if key not in pairs and other not in taken:
                pairs[key] = other
                taken.add(other)
    return pairs


def _most_alike(
    old: dict[_Key, Counter[str]], new: dict[_Key, Counter[str]]
) -> list[tuple[_Key, _Key]]:
    if len(new) > MAX_CANDIDATES:
        copies = {frozenset(words.items()): key for key, words in new.items()}
        found = ((key, copies.get(frozenset(words.items()))) for key, words in old.items())
        return [(key, other) for key, other in found if other]
    scored = []
    for key, was in old.items():
        check_deadline()
        for other, now in new.items():
            shared = (_blanked(was, other) & _blanked(now, key)).total()
            likeness = 2 * shared / max(1, was.total() + now.total())
            # Short definitions look alike by chance, so they must be the same.
            if likeness >= (LEAST_LIKENESS if was.total() > 20 else 1):
                scored.append((-likeness, key, other))
    return [(key, other) for _, key, other in sorted(scored)]


def _blanked(words: Counter[str], key: _Key) -> Counter[str]:
    """Without the name of the other side either, which may be that of a property's type."""
    name = key[1].rpartition(".")[2]
    if name not in words:
        return words
    return words - Counter({name: words[name]}) + Counter(_=words[name])


def _words(symbols: Sequence[Symbol]) -> Counter[str]:
    texts = (_nameless(_text(each), each.chunk.name) for each in symbols)
    return Counter(re.findall(r"\w+|[^\w\s(),;]", "\n".join(texts)))


def _text(symbol: Symbol) -> str:
    return _declaration(symbol) if isinstance(symbol, Field) else "\n".join(symbol.source)


def _nameless(text: str, *names: str) -> str:
    for name in names:
        if name and name in text:
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "_", text)
    return text


def _definitions(paths: Sequence[str], snapshot: Snapshot) -> _Definitions:
    """What is local to a function counts as part of its body."""
    symbols: list[Symbol] = []
    for file in map(snapshot.file, paths):
        check_deadline()
        if file and is_code(file.language):
            chunks = (Symbol(file, index) for index in range(len(file.chunks)))
            defined = [each for each in chunks if each.chunk.role == DEFINITION]
            names = {each.chunk.qualified for each in defined}
            fields = grouped(_fields(file), lambda field: field.chunk.qualified)
            # Of the assignments to a field, the first stands for its declaration.
            defined += (each[0] for name, each in fields.items() if name not in names)
            symbols += (each for each in defined if not _is_local(each))
        elif file:
            symbols += resources_in(file)
    return grouped(symbols, lambda symbol: (symbol.file.path, symbol.chunk.qualified))


def _fields(file: File) -> Iterator[Field]:
    return (each for named in fields_in(file).values() for each in named)


def _is_local(symbol: Symbol) -> bool:
    chunk = symbol.chunk
    while chunk.parent >= 0:
        chunk = symbol.file.chunks[chunk.parent]
        if chunk.kind in CALLABLE_KINDS:
            return True
    return False


def _own_text(symbol: Symbol, lines: Sequence[str] = ()) -> tuple[str, ...]:
    """The lines of a definition that are not blank, without its name or its members."""
    file, chunk = symbol.file, symbol.chunk
    if isinstance(symbol, Field) and _shares_its_line(symbol):
        return (_nameless(_declaration(symbol), chunk.name),)
    numbers = set(range(chunk.first, chunk.last + 1))
    for member in _members(symbol):
        numbers.difference_update(range(member.chunk.first, member.chunk.last + 1))
    own = ((lines or file.lines)[number - 1].rstrip() for number in sorted(numbers))
    return tuple(_nameless(line, chunk.name).removesuffix(",") for line in own if line)


def _members(symbol: Symbol) -> Iterator[Symbol]:
    file, chunk = symbol.file, symbol.chunk
    if chunk.kind in CALLABLE_KINDS:
        return
    for index in range(symbol.index + 1, len(file.chunks)):
        if file.chunks[index].first > chunk.last:
            break
        if file.chunks[index].role == DEFINITION:
            yield Symbol(file, index)
    if chunk.kind != "enum":  # a new member of an enum matters to all that switch on it
        by_parent = file.memo(
            "fields by parent", lambda: grouped(_fields(file), lambda f: f.parent)
        )
        yield from by_parent.get(symbol.index, ())


def _shares_its_line(field: Field) -> bool:
    def count() -> Counter[int]:
        lines = [each.line for each in field.file.chunks if each.role == DEFINITION]
        return Counter([*lines, *(each.binding.line for each in _fields(field.file))])

    return field.file.memo("names by line", count)[field.chunk.line] > 1


def _without_comments(symbols: Sequence[Symbol]) -> list[tuple[str, ...]]:
    file = symbols[0].file
    lines = file.memo("code lines", lambda: _code_lines(file))
    return [_own_text(each, lines) for each in symbols]


def _code_lines(file: File) -> list[str]:
    source = bytearray(file.text.encode())
    kinds = regions.kinds_by_offset(file.regions, len(source))
    for comment in re.finditer(b"%c+" % regions.COMMENT, kinds):
        span = slice(*comment.span())
        source[span] = re.sub(rb"[^\n]", b" ", source[span])
    return source.decode(errors="replace").split("\n")
