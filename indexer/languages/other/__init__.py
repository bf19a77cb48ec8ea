"""Plain text, and the programming languages that have a grammar but no folder of their own."""

from typing import Any

from ..spec import HIDE_DIRECTIVES, Repair, Spec, deferred

SPEC = Spec(is_code=False)
_NAMED_AFTER_EXTENSION = "d elm gleam nim odin r thrift"
_FILES_BY_GRAMMAR = {
    **{name: f".{name}" for name in _NAMED_AFTER_EXTENSION.split()},
    "ada": ".adb .ads",
    "clojure": ".clj .cljs .cljc",
    "cmake": ".cmake cmakelists.txt",
    "commonlisp": ".lisp",
    "elisp": ".el",
    "erlang": ".erl .hrl",
    "gdscript": ".gd",
    "groovy": ".groovy jenkinsfile",
    "hcl": ".hcl",
    "julia": ".jl",
    "ocaml": ".ml",
    "pascal": ".pas",
    "perl": ".pl .pm",
    "powershell": ".ps1 .psm1",
    "purescript": ".purs",
    "racket": ".rkt",
    "solidity": ".sol",
    "starlark": ".bzl .star",
}
_HAXE_DIRECTIVES = Repair(rb"(#(?:(?:else)?if\b *+!?(?:\([^\n]*\)|[\w.]++)|else\b|end\b))")


def _generic(
    grammar: str, files: str, conditionals: Any = "", repair: Repair = HIDE_DIRECTIVES
) -> Spec:
    return SPEC._replace(
        files=files,
        grammar=grammar,
        conditionals=conditionals,
        repairs=(repair,) if conditionals else (),
        find_matches=deferred("other.generic", "generic_matches"),
        join_chunks=deferred("other.generic", "join_clauses"),
    )


DIALECTS = {
    "text": SPEC,
    **{grammar: _generic(grammar, files) for grammar, files in _FILES_BY_GRAMMAR.items()},
    "fortran": _generic("fortran", ".f90 .f95 .f03", "lines"),
    "fsharp": _generic("fsharp", ".fs .fsx", "lines"),
    "haskell": _generic("haskell", ".hs", "lines"),
    "haxe": _generic("haxe", ".hx", "lines", _HAXE_DIRECTIVES),
}
# GitHub's names for languages, where they are neither a dialect's name nor an extension.
ALIASES = {
    "c#": "csharp",
    "f#": "fsharp",
    "shell": "bash",
    "jupyter-notebook": "notebook",
    "objective-c": "objc",
    "objective-c++": "objc",
    "common-lisp": "commonlisp",
    "emacs-lisp": "elisp",
    "protocol-buffer": "proto",
    **dict.fromkeys(("plpgsql", "sqlpl"), "sql"),
    **dict.fromkeys(
        ("json", "jsonc", "json5", "json-with-comments", "yaml", "toml", "ini"), "text"
    ),
}
