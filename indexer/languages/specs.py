"""The dialects that we tell apart, and how a path and a file's content select one."""

import re
from typing import NamedTuple


class Spec(NamedTuple):
    language: str
    files: str  # extensions and whole file names, in lower case
    grammar: str = ""  # its name in tree-sitter-language-pack
    queries: str = ""  # the `.scm` files that find its definitions, joined in this order
    wrappers: str = ""  # node types that belong to the definition inside them, such as `export`
    interpreters: str = ""  # shebang programs, without a version
    import_prefix: str = ""  # shown before an import that is one of a group


TEXT = "text"
_SCRIPT = "script"  # no extension: the shebang decides
_HEADER = "header"  # `.h`: C or C++

_JS_WRAPPERS = (
    "export_statement lexical_declaration variable_declaration expression_statement"
    " ambient_declaration"
)
_C_WRAPPERS = (
    "pointer_declarator attributed_declarator init_declarator parenthesized_declarator"
    " function_declarator function_definition declaration field_declaration"
)
_JS = "ecmascript javascript"
_TS = "ecmascript typescript"

# Programming languages that have no query: they are cut at their top-level syntax nodes.
_GENERIC = {
    "ada": ".adb .ads",
    "clojure": ".clj .cljs .cljc",
    "cmake": ".cmake cmakelists.txt",
    "commonlisp": ".lisp",
    "d": ".d",
    "elisp": ".el",
    "elixir": ".ex .exs",
    "elm": ".elm",
    "erlang": ".erl .hrl",
    "fortran": ".f90 .f95 .f03",
    "fsharp": ".fs .fsx",
    "gdscript": ".gd",
    "gleam": ".gleam",
    "graphql": ".graphql .gql",
    "groovy": ".groovy jenkinsfile",
    "haskell": ".hs",
    "haxe": ".hx",
    "hcl": ".tf .hcl",
    "julia": ".jl",
    "lua": ".lua",
    "nim": ".nim",
    "objc": ".m .mm",
    "ocaml": ".ml",
    "odin": ".odin",
    "pascal": ".pas",
    "perl": ".pl .pm",
    "powershell": ".ps1 .psm1",
    "proto": ".proto",
    "purescript": ".purs",
    "r": ".r",
    "racket": ".rkt",
    "scala": ".scala .sc",
    "solidity": ".sol",
    "starlark": ".bzl .star",
    "thrift": ".thrift",
    "zig": ".zig",
}

SPECS: dict[str, Spec] = {
    "python": Spec(
        "python", ".py .pyi .pyw", "python", "python", "decorated_definition", "python pypy uv"
    ),
    "typescript": Spec(
        "typescript", ".ts .mts .cts", "typescript", _TS, _JS_WRAPPERS, "ts-node tsx deno"
    ),
    "tsx": Spec("typescript", ".tsx", "tsx", _TS, _JS_WRAPPERS),
    "javascript": Spec(
        "javascript", ".js .jsx .mjs .cjs", "javascript", _JS, _JS_WRAPPERS, "node nodejs bun"
    ),
    "flow": Spec("javascript", ".flow", "tsx", _TS, _JS_WRAPPERS),
    "kotlin": Spec("kotlin", ".kt .kts", "kotlin", "kotlin", interpreters="kotlin"),
    "dart": Spec("dart", ".dart", "dart", "dart", interpreters="dart"),
    "go": Spec(
        "go",
        ".go",
        "go",
        "go",
        "type_declaration const_declaration var_declaration",
        import_prefix="import ",
    ),
    "rust": Spec("rust", ".rs", "rust", "rust"),
    "java": Spec("java", ".java", "java", "java"),
    "c": Spec("c", ".c", "c", "c", _C_WRAPPERS),
    "cpp": Spec(
        "cpp",
        ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .cppm .ixx .ino .cu .cuh",
        "cpp",
        "cpp c",
        f"{_C_WRAPPERS} reference_declarator template_declaration friend_declaration",
    ),
    "ruby": Spec(
        "ruby",
        ".rb .rake .gemspec .ru .podspec rakefile gemfile podfile fastfile vagrantfile",
        "ruby",
        "ruby",
        interpreters="ruby",
    ),
    "csharp": Spec("csharp", ".cs .csx", "csharp", "csharp"),
    "swift": Spec("swift", ".swift", "swift", "swift", interpreters="swift"),
    "php": Spec("php", ".php .phtml", "php", "php", interpreters="php"),
    "bash": Spec(
        "bash",
        ".sh .bash .zsh .ksh .bats .bashrc .bash_profile .zshrc",
        "bash",
        "bash",
        "declaration_command",
        "sh bash zsh dash ksh bats",
    ),
    "xml": Spec("xml", ".xml"),
    "gradle": Spec("gradle", ".gradle .gradle.kts"),
    "gradle_settings": Spec("gradle", "settings.gradle settings.gradle.kts"),
    "markdown": Spec("markdown", ".md .markdown .mdx"),
    TEXT: Spec("other", ""),
    **{grammar: Spec("other", files, grammar) for grammar, files in _GENERIC.items()},
}

_BY_FILE = {name: dialect for dialect, spec in SPECS.items() for name in spec.files.split()}
_BY_FILE[".h"] = _HEADER
_BY_INTERPRETER = {name: spec for spec in SPECS.values() for name in spec.interpreters.split()}

_SHEBANG = re.compile(r"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([a-z-]+)")
_FLOW = re.compile(r"@(?:no)?flow\b|^(?:import|export) type(?:of)? ", re.MULTILINE)
_OBJECTIVE_C = re.compile(r"^@(?:interface|protocol)\b", re.MULTILINE)
_CPP = re.compile(
    r"^[ \t]*(?:(?:namespace|class|using|enum class) +\w|namespace *\{|template *<"
    r"|(?:public|private|protected):|#include <[a-z_]+>|(?:static |inline )?constexpr "
    r"|struct \w+ *: *\w)|\bstd::\w",
    re.MULTILINE,
)


def dialect_for(path: str) -> str:
    """All that extraction needs to know of a path. Its result is cached by blob and dialect."""
    name = path.rpartition("/")[2].lower()
    if name in _BY_FILE:
        return _BY_FILE[name]
    stem, dot, extension = name.rpartition(".")
    if not dot:
        return _SCRIPT
    double = f".{stem.rpartition('.')[2]}.{extension}"
    return _BY_FILE.get(double) or _BY_FILE.get(dot + extension, TEXT)


def spec_for(dialect: str, text: str) -> Spec:
    """The spec that fits, once the content has settled what the path left open."""
    if dialect == _SCRIPT:
        shebang = _SHEBANG.match(text, 0, 200)
        return _BY_INTERPRETER.get(shebang[1] if shebang else "", SPECS[TEXT])
    if dialect == _HEADER:
        if _OBJECTIVE_C.search(text):
            return SPECS["objc"]
        return SPECS["cpp" if _CPP.search(text) else "c"]
    if dialect == "javascript" and _FLOW.search(text, 0, 4000):
        return SPECS["flow"]
    return SPECS[dialect]
