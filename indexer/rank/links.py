"""What one file offers to others and what it asks of them: its rows of the `names` table.

A name always comes with a scope, a word such as the module that it is imported from. A file offers
its definitions under each word of its path, so `from shop.cart import total` meets `total` in
`shop/cart.py` and `from math import total` meets nothing. That is far cheaper than resolving
references, and near enough for ranking. Members are left out: `x.get()` says little of any file.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import isqrt
from typing import Any, NamedTuple
from zlib import crc32

from ..extract.model import DEFINITION, Chunk
from ..extract.references import model
from ..languages import CALLABLE_KINDS, SPECS, Spec, family_of, is_code
from ..source.roles import INDEX_FILES

OFFERED = 0  # the weight of a row that offers its name
ANYWHERE = "*"  # the scope of a name that may be defined in any file
SCOPES_OFFERED = 5  # a file offers its names under this many of the last words of its path
MOST_MENTIONS = 100
INHERITING = 16  # extending a type counts as this many mentions

_WORD = re.compile(r"[\w$-]+")
_DOTTED_NAMES = re.compile(r"[\w$ ]+")


class Link(NamedTuple):
    name: int  # hashes
    scope: int
    weight: int


def name_hash(name: str) -> int:
    return crc32(name.encode(errors="replace"))


def is_offered(chunk: Chunk) -> bool:
    """Whether other files can name it without going through a value."""
    is_member = chunk.kind == "constant" or chunk.kind in CALLABLE_KINDS
    return chunk.role == DEFINITION and (
        not is_member or (chunk.parent < 0 and chunk.kind != "method")
    )


def file_links(
    path: str,
    language: str,
    tags: Sequence[str],
    chunks: Sequence[Chunk],
    refs: Mapping[str, Sequence[Any]],
    bindings: Sequence[model.Binding],
) -> list[Link]:
    """A name that is asked for in several scopes is meant in only one. The likelier come first."""
    if not is_code(language):
        return []
    family = family_of(language)
    defined = {chunk.name for chunk in chunks if is_offered(chunk)}
    asked = _Asked(path, SPECS[language], defined, bindings).count(refs)
    weights = {key: isqrt(min(times, MOST_MENTIONS)) for key, times in asked.items()}
    rows = list(weights.items())
    if "test" not in tags:  # a test's fake would otherwise take rank from the real definition
        rows += [(key, OFFERED) for key in _offers(path, defined)]
    rows.sort(key=lambda row: (row[0][1], row[0][0] == ANYWHERE, row))
    return [
        Link(name_hash(name), name_hash(f"{family} {scope}"), weight)
        for (scope, name), weight in rows
    ]


def _module_words(path: str) -> list[str]:
    """`a/b` for `a/b.py` and `a/b/index.js`, after an empty word for the root."""
    *folders, name = path.replace("-", "_").split("/")
    stem = name.partition(".")[0]
    return ["", *folders] if stem in INDEX_FILES else ["", *folders, stem]


def _offers(path: str, defined: set[str]) -> set[tuple[str, str]]:
    words = _module_words(path)
    scopes = [*words[-SCOPES_OFFERED:], ANYWHERE]
    offers = {(scope, name) for name in defined for scope in scopes}
    if len(words) > 1:
        offers |= {(words[-2], words[-1]), (ANYWHERE, f"/{words[-1]}")}
    return offers


class _Asked:
    """The (scope, name) pairs that a file mentions."""

    def __init__(
        self, path: str, spec: Spec, defined: set[str], bindings: Sequence[model.Binding]
    ) -> None:
        self._spec = spec
        self._own_roots = set(spec.own_roots.split())
        self._defined = defined
        self._folders = ["", *path.replace("-", "_").split("/")[:-1]]
        self._statements = [
            (binding, *self._target(binding.value))
            for binding in bindings
            if binding.kind in (model.IMPORT, model.IMPORT_ALL, model.EXPORT, model.EXPORT_ALL)
            and binding.value.startswith(model.MODULE)
        ]
        self._imported = {each.name: (words, inside) for each, words, inside in self._statements}
        # The scopes in which a bare name is looked for.
        self._visible = {
            words[-1]
            for each, words, _ in self._statements
            if words and each.kind == model.IMPORT_ALL
        }
        if spec.sees == "everything":
            self._visible = {ANYWHERE}
        if spec.sees:
            self._visible.add(self._folders[-1])

    def count(self, refs: Mapping[str, Sequence[Any]]) -> Counter[tuple[str, str]]:
        asked: Counter[tuple[str, str]] = Counter()
        for binding, words, is_inside in self._statements:
            asked.update(_keys(words, is_inside))
            if binding.kind == model.IMPORT_ALL and len(words) == 1 and self._spec.include_path:
                asked[ANYWHERE, f"/{words[0]}"] += 1
        columns = (refs.get(column, ()) for column in ("receiver", "name", "role"))
        for (receiver, name, role), times in Counter(zip(*columns, strict=True)).items():
            for key in self._member(receiver, name) if receiver else self._bare(name):
                asked[key] += times * (INHERITING if role == "inherit" else 1)
        return asked

    def _bare(self, name: str) -> Iterator[tuple[str, str]]:
        if name in self._imported:
            yield from _keys(*self._imported[name])
        elif name not in self._defined:
            yield from ((scope, name) for scope in self._visible)

    def _member(self, receiver: str, name: str) -> Iterator[tuple[str, str]]:
        """What is asked for if the receiver is a module or a namespace."""
        if not _DOTTED_NAMES.fullmatch(receiver):
            return
        head, *rest = receiver.split()
        if head in self._imported:
            if words := self._imported[head][0]:
                yield from _keys([*words, *rest, name], is_inside=False)
        elif head in self._spec.standard_library:
            return
        elif self._own_roots or (ANYWHERE in self._visible and name[0].isupper()):
            yield from _keys([head, *rest, name], head in self._own_roots or not self._own_roots)

    def _target(self, expression: str) -> tuple[list[str], bool]:
        """The words of an imported path, and whether it surely lies in this repository."""
        specifier, *steps = expression.removeprefix(model.MODULE).split(" ")
        steps = [step for step in steps if step != model.DEFAULT and _WORD.fullmatch(step)]
        if self._spec.dotted_modules:
            dots = len(specifier) - len(specifier.lstrip("."))
            parts = [".", *[".."] * (dots - 1)] if dots else []
            parts += specifier.split(".")
        else:
            parts = specifier.split("/")
        is_relative = parts[0] in (".", "..")
        words = list(self._folders) if is_relative else []
        for part in parts:
            if part == "..":
                words = words[:-1] or [""]
            elif (word := _WORD.match(part.lstrip("@"))) and word[0] not in INDEX_FILES:
                words.append(word[0].replace("-", "_"))
        words += steps
        if words and words[0] in self._spec.standard_library:
            return [], False
        return words, is_relative or parts[0] in ("@", "~") or bool(self._own_roots & set(words))


def _keys(words: Sequence[str], is_inside: bool) -> Iterator[tuple[str, str]]:
    if len(words) > 1:
        yield words[-2], words[-1]
        if is_inside:  # re-exported from a file with another name, perhaps
            yield ANYWHERE, words[-1]
