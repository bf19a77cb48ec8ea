"""The facts about a language that decide how it finds a name. A family overrides the defaults."""

import re
from functools import lru_cache
from math import inf
from typing import Literal

from ...indexer.languages.display import is_private_to_file
from ..index.snapshot import Symbol

Arity = tuple[int, float]  # the fewest and the most arguments
_BRACKETED = re.compile(r"""<[^<>()]*>|\{[^{}]*\}|\[[^\[\]]*\]|"[^"]*"|'[^']*'|\([^()]*\)""")
_GETTER = re.compile(r"(^|\s)get [\w$#]+(\(|$| )")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INTERFACE_KINDS = words("interface trait api_interface dao type_alias")
TYPE_KINDS = INTERFACE_KINDS | words(
    "class dataclass object struct enum mixin extension viewmodel entity"
)


class Rules:
    """The half of a `Family` that needs no repository, so that the lowest parts can use it."""

    # Files and packages.
    packages = False  # Names live in packages that span files, and not in their own file.
    nested_packages = False  # A package sees the names of the packages around it.
    dotted_names = False  # Code may spell out a package's name without importing it.
    # Where a path with no specifier starts: at the root package, the current one, or in scope.
    paths_start: Literal["root", "package", "scope"] = "root"
    reexports_wildcards = False  # What a file imports with a wildcard, it also exports.
    default_exports = False  # A module that is used as a value stands for its default export.
    export_objects: tuple[str, ...] = ()  # A file exports by assigning to their members.
    objects_are_modules = False  # A definition of kind `object` is a module, with no `self`.
    headers = False  # One file may declare what another defines, and macros may hide syntax.

    # Types and their members.
    implicit_self = False  # Inside a type, a bare name may be a member.
    open_types = False  # Other files may add members to a type, as extensions do.
    detached_bases = False  # A type's bases may be declared outside its body.
    partial_types = False  # Types of one name in one package are the parts of one type.
    counts_type_parameters = False  # Even so, `Cell` and `Cell<T>` are two types.
    nominal = False  # A value has only the members of its declared type, and of its subtypes.
    structural = False  # A type may implement an interface without saying so.
    cooperative_super = False  # `super` may lead to a mixin that is no base of the caller.
    objects_are_types = False  # Plain objects and functions have members, as classes do.
    separate_fields = False  # A call never means a field.
    fields_override = True  # A field takes the place of an inherited member of its name.
    field_prefix = ""  # A field that is stored with it may be read without it.
    holders: tuple[str, ...] = ()  # They may stand between a type and a member that it defines.
    singletons: tuple[str, ...] = ()  # As members of a type, they stand for the type itself.
    static = re.compile(r"^[^(]*\bstatic\s")  # It finds a static member by its signature.

    # Calls.
    overloads = False  # The number of arguments tells functions of one name apart.
    variants = True  # Without overloads, functions of one name in one scope are one function.
    functions_as_members = False  # `x.f()` may call a free function, as when `x` is a module.
    bare_calls = False  # Naming a method calls it.
    calls_construct = False  # Calling a name that is not found makes an instance of it.
    primary_constructors = False  # A class's header may declare one, as in `class A(x: Int)`.
    constructor = ""  # This is its name, unless it is named after its type.
    invoke = ""  # This method runs when an instance is called.
    copiers: tuple[str, ...] = ()  # These copy a value, and take its fields as named arguments.
    catch_all: tuple[str, ...] = ()  # These methods supply any member that an object lacks.
    enter: tuple[str, ...] = ()  # These methods give the value that a `with` statement binds.
    implicit_calls: tuple[str, ...] = ()  # The language itself calls these, and any `__name`.
    variadic: tuple[str, ...] = ()  # Like `...`, these mark a parameter that repeats.
    optional: tuple[str, ...] = ()  # Like `=`, these mark a parameter that may be left out.
    trailing_blocks = False  # A `{ }` after a call's brackets may be its last argument.

    # Typed languages.
    extensions = False  # A function with a receiver is no member, and must be in scope.
    static_extensions = False  # An extension is also a static method, with no `self`.
    ranks_each_argument = False  # Overloads are compared as `betterness.py` says.
    separate_types = False  # No field or method hides a type of its name.
    statics_override = False  # A static method may implement one that an interface declares.
    repeats_last = False  # A call spreads over a repeated parameter only if nothing else fits.
    infers_later = False  # A type argument that a value lacks may follow from a method's arguments.
    raw_types = False  # A generic type without arguments takes the top type for each.
    boxes = False  # A primitive type is the same as the type that it converts to.
    enum_type = ""  # In the library, the supertype of enums, which takes the enum as its argument.
    iterates: tuple[
        str, ...
    ] = ()  # Called in turn, these give an element of what a loop runs over.

    # The standard library.
    external_packages: tuple[str, ...] = ()  # A name that starts so is never the repository's.
    globals = words("")  # These built-in names do not start with a capital.
    # Methods of built-in containers: those that give an element, and those that give a container.
    takes_element = words("get at pop shift first last front back find next")
    keeps_elements = words("filter where slice reversed sorted copy clone take iterator toList")

    @classmethod
    def package_name(cls, path: str, namespaces: list[str]) -> str:
        """The package of a line, given the namespaces that are open there, the outermost first."""
        return ".".join(namespaces)

    @classmethod
    def is_static(cls, member: Symbol) -> bool:
        """Whether it is called on its type, and not on an instance."""
        return bool(cls.static.search(member.chunk.signature))

    @classmethod
    def is_bound_to_type(cls, member: Symbol) -> bool:
        """Whether it is static in a language where that can only override in an interface."""
        return cls.overloads and cls.is_static(member)

    @classmethod
    def never_overrides(cls, member: Symbol) -> bool:
        """Whether its modifiers or its kind rule out both overriding and being overridden."""
        if cls.is_bound_to_type(member) and not cls.statics_override:
            return True
        is_fixed_field = member.chunk.kind == "field" and not cls.fields_override
        return is_fixed_field or (cls.overloads and is_file_private(member))

    @classmethod
    def keeps_self(cls, function: Symbol) -> bool:
        """Whether its `self` is that of the code around it, whatever it is assigned to."""
        return False

    @classmethod
    def tells_fields_apart(cls) -> bool:
        """Whether a field and a method of one name are two things."""
        return cls.separate_fields or cls.overloads

    @classmethod
    def inherits_defaults(cls, symbol: Symbol) -> bool:
        """Whether another declaration may give its parameters defaults that it does not repeat."""
        return False

    @classmethod
    def is_private_to_parts(cls, member: Symbol) -> bool:
        """Whether only the files that declare a part of its type may use it."""
        return False

    @classmethod
    def is_called_by_name(cls, method: Symbol) -> bool:
        """False for one that only runs in place of another, or that only the runtime calls."""
        return True

    @classmethod
    def implicit_base(cls, type: Symbol) -> str:
        """The library's type that a type extends without saying so. It may take it as argument."""
        return cls.enum_type if type.chunk.kind == "enum" else ""

    @classmethod
    def has_twins(cls, symbol: Symbol) -> bool:
        """Whether the definitions of its name in other files of the package are the same thing."""
        return False

    @classmethod
    def is_holder(cls, symbol: Symbol) -> bool:
        """Whether the members of this nested type are also reached through the type around it."""
        return False

    @classmethod
    def arity(cls, symbol: Symbol, name: str) -> Arity | None:
        """Of the parameters that follow `name` in a signature, for a language that stores none."""
        return _arity(symbol.chunk.signature, name, cls.variadic, cls.optional)


def is_property(symbol: Symbol) -> bool:
    """Whether a method is declared to be read like a field."""
    chunk = symbol.chunk
    is_decorated = any(each.endswith("property") for each in chunk.annotations)
    return "property" in chunk.tags or is_decorated or bool(_GETTER.search(chunk.signature))


def is_file_private(symbol: Symbol) -> bool:
    file, chunk = symbol.file, symbol.chunk
    owner = file.chunks[chunk.parent].signature if chunk.parent >= 0 else ""
    return is_private_to_file(file.language, file.path, chunk.signature, owner)


def fits(arity: Arity | None, count: int) -> bool:
    """Whether a call may pass this many arguments. True where either is not known."""
    return arity is None or count < 0 or arity[0] <= count <= arity[1]


@lru_cache(maxsize=4096)
def _arity(
    signature: str, name: str, variadic: tuple[str, ...], optional: tuple[str, ...]
) -> Arity | None:
    opening = re.search(rf"\b{re.escape(name)}(<[^()]*>)? ?\(", signature)
    if opening is None:
        return None
    rest = signature[opening.end() :].replace("->", "")
    while (flat := _BRACKETED.sub("", rest)) != rest:
        rest = flat
    inside, closed, _ = rest.partition(")")
    parameters = [each for each in map(str.strip, inside.split(",")) if each not in ("", "void")]
    repeated = sum("..." in each or each.startswith(variadic) for each in parameters)
    omitted = sum("=" in each or each.startswith(optional) for each in parameters)
    most = inf if repeated else len(parameters)
    return (len(parameters) - omitted - repeated, most) if closed else None
