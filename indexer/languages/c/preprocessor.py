"""Hides from the C and C++ grammars what only a preprocessor could make sense of."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from ...extract.recovery.blanking import DIRECTIVE, blank, blank_all, without_literals
from ...extract.recovery.conditionals import Branch, conditionals

Span = tuple[int, int]

_PUNCTUATION = re.compile(rb"[{};]")
_CONTINUATION = re.compile(rb"\s*+(?:else|\}|case)")
_MAX_HEAD = 2000

_ARGUMENTS = rb"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_EXTENSION = rb"__(?:declspec|attribute__|\w+call|cdecl|deprecated\w*|\w*inline\w*)"
_NAME = rb"\b(?:_*[A-Z][A-Z0-9_]{2,}+|%s)\b" % _EXTENSION
_MACRO = rb"%s(?:[ \t]*%s)?+" % (_NAME, _ARGUMENTS)
_HAS_MACRO = re.compile(_NAME + rb"|\b(?:signals|slots)\s*:")
_QUALIFIER = rb"(?:static|inline|extern|virtual|explicit|friend|constexpr|typedef)\b"
_START = rb"(?:\A|(?<=[^:]:)(?!:)|(?<=>\n))\s*+(?:%s\s*+)*+" % _QUALIFIER
# Group 1 of each is a macro that stands where the grammar expects none.
_MISPLACED = tuple(
    re.compile(pattern)
    for pattern in (
        # class API Name
        rb"\b(?:class|struct|union|enum)\s++((?:%s\s++)+)(?!final\b)\w[\w:]*+\s*+(?:final\b|[:<]|\Z)"
        % _MACRO,
        # On a line of its own, unless it is the result type of a function.
        rb"%s((?:%s[ \t]*+)+)\n(?=\s*+\S)(?!\s*+(?:[:*&(]|(?!%s)[\w:]++\s*+\())"
        % (_START, _MACRO, _NAME),
        rb"%s(%s[ \t]*+%s)[ \t]*+\n(?=\s*+[\w~])" % (_START, _NAME, _ARGUMENTS),
        # API int name
        rb"%s(%s)\s++(?=~|operator \w|%s|(?!operator\b)[\w:]++(?:\s*+<|[\s*&]++[\w(~]))"
        % (_START, _MACRO, _QUALIFIER),
        # int WINAPI name(
        rb"(?:\b(?!%s|const\b)\w++|[*&>])\s++(%s)\s++[\w:]++\s*+\(" % (_QUALIFIER, _NAME),
        # void name() const NOEXCEPT
        rb"(?:\)|\)\s*+(?:const|override|noexcept))\s++((?:%s\s*+)+)(?:\Z|[=:]|override\b)"
        % _MACRO,
        # int name GUARDED_BY(lock)
        rb"[\w>*&]\s++[a-z]\w*+\s++([A-Z_]*GUARDED_BY%s)\s*+(?:\Z|=)" % _ARGUMENTS,
        # class [[deprecated]] Name
        rb"\b(?:class|struct)\s++(?:%s\s++)?(\[\[.*?\]\])" % _NAME,
        # Sections that a macro opens, such as Qt's.
        rb"\A\s*+(%s:)(?!:)" % _NAME,
        rb"\b(?:public|protected|private)\s++(slots|Q_SLOTS)\s*+:",
        rb"\b(signals\s*+:)(?!:)",
    )
)
# A macro around a whole declaration: UNUSED(static int name(void))
_WRAPPED = re.compile(rb"(%s\s*+\()\s*+\w++[\s*]++[\w\s*]++%s\s*+(\))\s*+" % (_NAME, _ARGUMENTS))
_ONLY_MACROS = re.compile(rb"\s*+((?:%s\s*+)+)\Z" % _MACRO)
_SCOPE = re.compile(rb"\b(?:namespace|class|struct|union|extern)\b[^()]*+\Z")
_ATTRIBUTE = re.compile(rb"\[\[.*?\]\]|(?<=class )%s(?= \w)" % _MACRO)
_ENUM = re.compile(rb"\benum\b[^;{}()]*+\Z")
_TEMPLATE_ARGUMENTS = re.compile(rb"<[^<>]*+>")


def hide_bodies(source: bytes) -> bytes:
    """The source with every function's body blanked, and with it the macros that stand there."""
    shown = bytearray(source)
    code = blank_all(DIRECTIVE, without_literals(source))
    for (_, end, closer), (following, _, _) in pairwise(_declarations(code)):
        if closer == b"{" and not _ENUM.search(code, max(0, end - 200), end):
            shown[end + 1 : following - 1] = blank(source[end + 1 : following - 1])
    return bytes(shown)


def hide_macros(source: bytes) -> bytes:
    """The source with awkward conditionals and macros blanked. Every offset stays as it is."""
    shown = bytearray(source)
    bare = without_literals(source)
    directives = list(DIRECTIVE.finditer(bare))
    code = bytearray(blank_all(DIRECTIVE, bare))
    # The search for macros is lazy, and sees what has been blanked so far.
    for start, end in chain(_awkward_directives(bare, code), _misplaced_macros(code)):
        shown[start:end] = code[start:end] = blank(source[start:end])
    for directive in directives:
        # The grammar ends a macro's body at the first comment in it.
        start, end = directive.span(2)
        if directive[1] == b"define" and b"/*" in shown[start:end]:
            shown[start:end] = bare[start:end]
    return bytes(shown)


def _awkward_directives(bare: bytes, code: bytearray) -> Iterator[Span]:
    """The grammar takes a conditional only where its branches are whole statements."""
    for directives, branches, _ in conditionals(bare):
        is_plain = not any(b"__has_" in each[2] for each in directives)
        if not (is_plain and all(_is_whole(code, branch) for branch in branches)):
            yield from (each.span() for each in directives)


def _is_whole(code: bytearray, branch: Branch) -> bool:
    return branch.is_whole and not (
        branch.last and _CONTINUATION.match(code, branch.start, branch.end)
    )


def _misplaced_macros(code: bytearray) -> Iterator[Span]:
    for start, end, closer in _declarations(bytes(code)):
        yield from _macros_in(code, start, end, closer)


def _declarations(code: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The spans between any two of `{};` outside function bodies, each with what closes it."""
    start = depth = 0  # depth counts the braces of the function body that we are in
    for found in _PUNCTUATION.finditer(code):
        end = found.start()
        if depth:
            depth += (found[0] == b"{") - (found[0] == b"}")
        else:
            yield start, end, found[0]
            if found[0] == b"{" and not _opens_scope(code[start:end]):
                depth = 1
        start = end + 1
    yield start, len(code), b"}"


def _macros_in(code: bytearray, start: int, end: int, closer: bytes) -> Iterator[Span]:
    start = end - len(code[start:end].lstrip())
    if not _HAS_MACRO.search(code, start, end):
        return
    if closer == b"}" and _ONLY_MACROS.match(code, start, end):
        yield start, end
    if wrapped := _WRAPPED.fullmatch(code, start, min(end, start + _MAX_HEAD)):
        yield from (wrapped.span(1), wrapped.span(2))
    for _ in range(8):
        before = head = bytes(code[start:end])
        for pattern in _MISPLACED if len(b"".join(head.split())) <= _MAX_HEAD else ():
            for macro in pattern.finditer(head):
                yield start + macro.start(1), start + macro.end(1)
            head = bytes(code[start:end])
        if head == before:
            return


def _opens_scope(head: bytes) -> bool:
    head = blank_all(_ATTRIBUTE, b" ".join(head.split())[-_MAX_HEAD:])
    while (bare := _TEMPLATE_ARGUMENTS.sub(b"", head)) != head:
        head = bare
    return b"=" not in head and bool(_SCOPE.search(head))
