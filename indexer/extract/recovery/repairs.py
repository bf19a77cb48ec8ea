"""Rewrites what a grammar cannot parse into something of the same length that it can.

Only the parser sees the result. Names and signatures are read from the source as it was written.
"""

import re
from collections.abc import Callable

from tree_sitter import Node

from ...languages import SPECS, Spec
from .blanking import blank
from .preprocessor import hide_macros

Repair = tuple[re.Pattern[bytes], Callable[[bytes], bytes]]


def _rule(pattern: bytes, stand_in: bytes = b"", fill: bytes = b" ", end: bytes = b"") -> Repair:
    """Replaces the pattern's group with `stand_in`, padded out, or else with blanks."""

    def rewrite(text: bytes) -> bytes:
        return stand_in.ljust(len(text) - len(end), fill) + end if stand_in else blank(text)

    return re.compile(pattern, re.MULTILINE), rewrite


def _open_first(text: bytes) -> bytes:
    return b"(" + blank(text[:-1])


# Without its directives, a grammar reads every branch of a conditional as plain code.
_CONDITIONAL = _rule(
    rb"^[ \t]*+(#[ \t]*+(?:(?:el|else)?if(?:n?def)?|else|end(?:if)?)\b(?:\\\n|[^\n])*+)"
)
_TYPESCRIPT = (
    _rule(rb"^export (type )\*"),
    _rule(rb"[<,]\s{0,40}((?:in out|in|out) )[A-Z]\w*+ ?(?:[,>=]|extends)"),
)
_FLOW = (
    _rule(rb"\{(\|)"),
    _rule(rb"(\|)\}"),
    _rule(rb"(?:^|[{<,]|static) *+([+-])(?:[\w$]++\??[:,>]|\[)"),  # variance
    _rule(rb"(\.\.\.),?\s{0,40}\|?\}"),  # an inexact object
    _rule(rb"\w(<>)"),
    _rule(rb"<(\*)>", b"_"),
    _rule(rb"^(?:export )?(opaque )type "),
    _rule(rb"^(declare )export "),
    _rule(rb"^import (typeof) ", b"type"),
    _rule(rb"^(?:export (?:default )?)?(component) [A-Z]", b"function"),
    _rule(rb"[(,] ?(\?)[A-Za-z]"),  # an unnamed parameter that may be null
    _rule(rb": (\?)\("),
)
_C = (
    _rule(rb"\((_*+[A-Z][A-Z_]{2,}+|__\w+call|__cdecl) ?\* ?\w++\)\s*+\("),  # (WINAPI *name)(
    _rule(rb"\b(_Nullable|_Nonnull|__nullable|__nonnull|__unused)\b"),
    # With a blank after its name, an empty macro takes the next line for its value.
    _rule(rb"^([ \t]*+#[ \t]*+define[ \t]++\w++[ \t]++)$"),
    _rule(rb"^(@class [^\n]*+)"),
)
_CPP = (
    *_C,
    _rule(rb"^[ \t]*+(signals:|Q_SIGNALS:)"),
    _rule(rb"^[ \t]*+p\w++ (slots|Q_SLOTS):"),
    _rule(rb"\b(typename )\w++::"),
    _rule(rb"\w( = \{\})[,)]"),
    _rule(rb"^\w[\w<>]*+::[^\n;]{1,200}?(= default;)", b"{}"),
)
_RULES: dict[Spec, tuple[Repair, ...]] = {
    SPECS["c"]: _C,
    SPECS["cpp"]: _CPP,
    SPECS["typescript"]: _TYPESCRIPT,
    SPECS["tsx"]: _TYPESCRIPT,
    SPECS["flow"]: _FLOW,
    SPECS["kotlin"]: (
        # A primary constructor on a line of its own: its parenthesis moves up to the class's name.
        (
            re.compile(
                rb"\bclass \w++(?:<[^\n(){}]{1,200}>)?( *+\n(?:\s++|@[\w:.]++(?:\([^()]*+\))?"
                rb"|public|internal|protected|private|/\*\*(?:[^*]|\*(?!/))*+\*/)*+constructor\()"
            ),
            _open_first,
        ),
        _rule(rb"\.\.(<)"),
        _rule(rb'(\$\$+)"(?=""|[^\s),])'),
        _rule(rb"^[ \t]*+(where \w++ ?: [^{=\n]*+(?:(?<=,)\n[^{=\n]*+)*+)"),
        _rule(rb"^[ \t]*+(context\([^()\n]*+\))"),
    ),
    SPECS["swift"]: (
        _CONDITIONAL,
        _rule(rb"\bnonisolated(\(\w++\))"),
        _rule(rb"(?::|->) ((?:sending|copy) )\w"),
        _rule(rb"\bfunc (`[^`\n]++`)", b"_", b"_"),
    ),
    **{SPECS[name]: (_CONDITIONAL,) for name in ("csharp", "objc", "haskell", "fsharp", "fortran")},
    SPECS["haxe"]: (_rule(rb"(#(?:(?:else)?if\b *+!?(?:\([^\n]*\)|[\w.]++)|else\b|end\b))"),),
    SPECS["dart"]: (_rule(rb"^(library;)"),),
    SPECS["rust"]: (
        # A macro that wraps items, such as `cfg_net! { ... }`, reads as an `extern` block.
        _rule(
            rb"^[ \t]*+(?!(?:parse_)?quote)([\w:]{5,}+!) ?\{"
            rb"(?=(?:\s*+(?://|#!?\[)[^\n]*+){0,400}+\s*+"
            rb"(?:(?:pub|fn|impl|struct|enum|use|mod|trait|type|const|static|unsafe|async)\b"
            rb"|\w++! \{))",
            b"extern",
        ),
        _rule(rb"\bstatic (ref) "),
    ),
    SPECS["bash"]: (_rule(rb"^[ \t]*+(@test [^\n]{3,}? )\{[ \t]*+$", b"_bats", b"_", b"()"),),
}

_ANNOTATION = re.compile(rb'\s*+(@[\w.]++(?:\((?:[^()"]|"[^"\n]*+"|\([^()]*+\))*+\))?)')


def repaired(source: bytes, spec: Spec) -> bytes:
    if spec.grammar in ("c", "cpp"):
        source = hide_macros(source)
    shown = bytearray(source)
    for pattern, rewrite in _RULES.get(spec, ()):
        for match in pattern.finditer(source):
            shown[match.start(1) : match.end(1)] = rewrite(match[1])
    return bytes(shown)


def without_misread_annotations(root: Node, source: bytes) -> bytes:
    """Kotlin's grammar may take `@A(x) private fun f() {}` for an expression, with no error.

    The annotations of such a declaration are turned into comments.
    """
    shown = bytearray(source)
    for node in root.named_children:
        end = node.start_byte
        while node.type == "prefix_expression" and (found := _ANNOTATION.match(source, end)):
            start, end = found.span(1)
            if end - start >= len(b"/**/"):
                breaks = b"\n" * found[1].count(b"\n")
                shown[start:end] = (b"/*" + breaks).ljust(end - start - 2) + b"*/"
            elif source[end : end + 1] == b"\n":
                shown[start : start + 2] = b"//"
    return bytes(shown)
