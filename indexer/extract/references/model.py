"""The names that a file uses and binds. The resolver joins them across files at query time.

An *expression* is a list of steps joined by spaces and read from left to right: `self.db.open()`
is `@ db open ()`. A step is a name or one of the symbols below. Extraction has already replaced
local variables by what they hold, so every name in an expression is visible outside the function.
In a typed language, steps may hold other expressions: see `compounds.py`.
"""

from typing import NamedTuple

# Symbols that start an expression.
UNKNOWN = "?"
SELF = "@"
SELF_TYPE = "@@"
SUPER = "^"
LITERAL = "#"  # a value of a built-in type
NOTHING = "-"  # null and its like, which say nothing about a variable's type
FIXTURE = "&"  # the pytest fixtures; the next step names one
MACRO = "%"  # the receiver of a Rust macro, whose name is in a space of its own
MODULE = '"'  # followed by the specifier as written; alone, the root of all packages

# Symbols that continue one.
CALL = "()"
INSTANCE = "!"  # a value of the type so far
CLASS = "<"  # the type so far or a subtype, and not a value of it
MANY = "*"  # a list, or another built-in container, of the value so far
ELEMENT = "[]"
NULLABLE = "??"  # the type so far, or null
UNLESS_NULL = "?>"  # the steps that follow give null if the value so far is null
UNLESS_CALLABLE = "~"  # a local variable that hides the next name only if it can be called
ENTERED = "->"  # what Python's `with` makes of the value so far

# Symbols that end the receiver of a label.
ARGUMENT = "="  # the name is that of an argument of the call so far, as in `User(name = x)`
KEY = ":"  # the name is a key in a literal or a pattern of the value so far
LABEL_ENDINGS = (f" {ARGUMENT}", f" {KEY}")

WHOLE_MODULE = "/"  # the receiver of a ref that names an imported module, not a symbol
IMPLICIT_PARAMETER = "it"  # of a lambda that declares none
DEFAULT = "default"  # the name under which a JavaScript module exports itself

LAST_LINE = 2**31 - 1  # where a package statement ends

# Kinds of binding.
IMPORT = "import"  # `name` stands for `value` in this file
IMPORT_ALL = "import_all"  # every member of `value` is visible in this file
EXPORT = "export"  # other files see `value` as this file's `name`
EXPORT_ALL = "export_all"
NAMESPACE = "namespace"  # the lines up to `last` lie in the package or namespace `name`
VARIABLE = "variable"  # a field of `owner`, or without one a variable or type alias of the file
RETURNS = "returns"  # calling the function `name` gives `value`
BASE = "base"  # `owner` extends or implements `value`
# Those of typed languages. A lambda and an anonymous class have an id for a name, and as `owner`
# the frame around them. Where several share a line, `last` orders them.
SIGNATURE = "signature"  # `name` takes (receiver; types; names); `owner` is an anonymous class
GENERIC = "generic"  # the definition `owner` has the type parameter `name`, with (bounds)
LAMBDA = "lambda"  # `value` is the type that is expected of it
LAMBDA_RESULT = "lambda_result"
ANONYMOUS = "anonymous"
SHARED = "shared"  # `value` is a long expression, and `name` its id

ROLES = ("call", "inherit", "import", "type", "other")  # of several on a line, the first is kept


class Ref(NamedTuple):
    line: int
    name: str
    role: str  # one of ROLES
    receiver: str = ""  # the expression that `name` is a member of; empty for a bare name
    arguments: int = -1  # how many a call passes, where that tells overloads apart
    passed: str = ""  # in a typed language, the step that holds a call's arguments
    frame: str = ""  # the lambda or anonymous class around it, which may have the name as a member


class Binding(NamedTuple):
    line: int
    name: str
    kind: str
    value: str = ""  # an expression
    owner: str = ""  # the simple name of the enclosing type
    last: int = 0  # of a base: its place in the order of bases


def renamed(binding: Binding) -> str:
    """The name that an import, an export or an assignment may give another name to, or ""."""
    original = binding.value.rpartition(" ")[2]
    return (
        original if binding.kind in (IMPORT, EXPORT, VARIABLE) and binding.name != original else ""
    )


def field_name(written: str) -> str:
    """Ruby's `@size` is the field `size`."""
    return written.lstrip("@")


def module_stem(specifier: str) -> str:
    """The word by which a specifier or a path names its module: `b` for `../a/b/index.js`."""
    words = [part.partition(".")[0] for part in specifier.split("/")]
    return next((word for word in reversed(words) if word and word != "index"), "index")
