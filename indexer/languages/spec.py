"""What a language's folder can declare. docs/internals/adding-a-language.md is the guide.

Every command loads the specs, so their patterns are plain text, which extraction compiles.
"""

import sys
from collections.abc import Callable, Container
from importlib import import_module
from typing import Any, Literal, NamedTuple


class TagRule(NamedTuple):
    """A chunk whose annotations and signature match `head` gains `tags` and becomes `kind`."""

    head: str
    tags: str = ""
    kind: str = ""
    of: str = ""  # only for chunks of these kinds
    imports: str = ""  # only in files with an import that matches this
    body: str = ""  # only if the chunk's text matches this too


class Repair(NamedTuple):
    """The parser sees the pattern's first group as blanks, or as `stand_in`, `fill`..., `end`."""

    pattern: bytes
    stand_in: bytes = b""
    fill: bytes = b" "
    end: bytes = b""


class Sniff(NamedTuple):
    """A file is read as another dialect if its first `within` characters hold the pattern."""

    dialect: str
    pattern: str
    within: int = sys.maxsize


class Runner(NamedTuple):
    """What the language's test runners collect. A block that is tagged `test` is a case too."""

    cases: str = ""  # matches a test case, from its doc comment down to its name's line
    files: str = ""  # a file with a case, its own or inherited, counts only if its path matches
    always: str = ""  # a file whose path matches needs no case


class Spec(NamedTuple):
    """One dialect of a language. A string that lists several things separates them by spaces."""

    language: str = ""  # the registry sets it to the folder's name
    files: str = ""  # extensions and whole file names, in lower case
    interpreters: str = ""  # shebang programs, without a version
    sniffs: tuple[Sniff, ...] = ()  # the first that matches wins
    by_path: tuple[tuple[str, str], ...] = ()  # a pattern of paths, and the dialect of those files
    family: str = ""  # shared by languages that see each other's names
    is_code: bool = True  # whether its definitions count for the map and for navigation
    place: int = 100  # in the lists that users see, where the most asked for come first

    grammar: str = ""  # its name in tree-sitter-language-pack
    definitions: str = ""  # the folders whose `definitions.scm` are joined, if not just its own
    references: str = ""  # the same for `references.scm`
    wrappers: str = ""  # node types that belong to the definition inside them, such as `export`
    template: str = ""  # the wrapper whose `parameters` are left out of a signature when long
    whole_names: str = ""  # node types that are a name as a whole, though they hold another
    import_prefix: str = ""  # shown before an import that is one of a group
    tag_rules: tuple[TagRule, ...] = ()
    runner: Runner = Runner()
    kinds: str = ""  # new kinds and tags, other than those that the rules give
    tags: str = ""
    typed: bool = False  # whether `references.scm` captures parameters, arguments and generics
    null_changes_types: bool = False  # a number that may be null has a type of its own
    calls_skip_variables: bool = False  # a local variable that cannot be called hides no function

    repairs: tuple[Repair, ...] = ()
    # Whether it has `#if`, and what ends a declaration: one of `;{}`, or just a line.
    conditionals: Literal["", "punctuation", "lines"] = ""
    long_quotes: bytes = b""  # matches the quotes whose strings may span lines
    comments: bytes = rb"//.*|/\*(?s:.*?)(?:\*/|\Z)"  # matches a comment, whose quotes open nothing

    # Functions, for what the fields above cannot say. See `deferred`.
    read: Callable[..., Any] | None = None  # text to chunks, in place of a grammar
    read_references: Callable[..., Any] | None = None  # text to references and bindings, likewise
    find_matches: Callable[..., Any] | None = (
        None  # root and source to matches, in place of a query
    )
    join_chunks: Callable[..., Any] | None = None  # chunks to fewer chunks
    before_parse: Callable[..., bytes] | None = None  # source to repaired source
    after_parse: Callable[..., bytes] | None = None  # root and source to a source to parse again
    # A parser, the tree and its source to the tree that references are read from.
    reparse: Callable[..., Any] | None = None
    simplify: Callable[..., bytes] | None = None  # source to one that is tried after a wide error

    # For a host: a file that holds code of another language. See `extract/embedded.py`.
    embed: Callable[..., Any] | None = None  # source and title to the programs in it
    has_title: bool = False  # whether the file defines something that is named after it
    has_cells: bool = False  # whether its text is that of `base/cells.py`

    # For file rank. `sees` tells whose top-level names a file can use without an import.
    sees: Literal["", "folder", "everything"] = ""
    standard_library: Container[str] = ()  # the first words of its import paths
    index_file: str = ""  # the stem of the file that stands for its folder
    own_roots: str = ""  # words that start a path in this repository, where paths need no import
    dotted_modules: bool = False  # whether modules are written `..a.b` rather than `../a/b`
    include_path: bool = False  # whether an imported file may lie in any folder


def deferred(module: str, function: str) -> Callable[..., Any]:
    """A function in a language's folder, imported at its first call: queries never need it."""
    return lambda *args: getattr(import_module(f".{module}", __package__), function)(*args)


FUNCTIONS = "function method"
# Android's values for a locale, such as `values-de` or `values-pt-rBR`, but not `values-night`.
TRANSLATIONS = (
    r"(?:^|/)values(?:-m[cn]c\d+)*-(?!(?:car|hdr)\b)"
    r"(?:[a-z]{2,3}|b\+[\w+]+)(?:-[^/]+)?/[^/]+\.xml$"
)
ASYNC = TagRule(r"\basync\b(?![(=:.])", "async", of=FUNCTIONS)
HASH_COMMENTS = rb"(?<![^\s])#.*"
# Without its directives, a grammar reads every branch of a conditional as plain code.
HIDE_DIRECTIVES = Repair(
    rb"^[ \t]*+(#[ \t]*+(?:(?:el|else)?if(?:n?def)?|else|end(?:if)?)\b(?:\\\n|[^\n])*+)"
)
