"""How each language finds a name. The resolver knows no other difference between them."""

from typing import NamedTuple

from ..index.snapshot import File


class Rules(NamedTuple):
    family: str  # languages of one family see each other's names
    # Names live in packages that span files, and not in the file that defines them.
    packages: bool = False
    # A package sees the names of the packages around it.
    nested_packages: bool = False
    # Inside a type, a bare name may be a member.
    implicit_self: bool = False
    # Other files may add members to a type: extensions, `impl` blocks, out-of-line methods.
    open_types: bool = False
    # Types of one name in one package are the parts of one type.
    partial_types: bool = False
    # Functions of one name are distinct, and not the variants of one function.
    overloads: bool = False
    # A type may implement an interface without saying so where it is defined.
    structural: bool = False
    # `x.f()` may call a free function, when `x` is a module or an object made of functions.
    functions_as_members: bool = False
    # A bare name that the file neither defines nor imports is built in.
    closed_files: bool = False
    constructor: str = ""  # its name, if not that of the type
    invoke: str = ""  # the method that runs when an instance is called


_PYTHON = Rules("python", functions_as_members=True, closed_files=True)
_DART = Rules("dart", implicit_self=True, open_types=True, functions_as_members=True)
_SCRIPT = Rules("javascript", structural=True, functions_as_members=True, constructor="constructor")
_JVM = Rules("jvm", packages=True, implicit_self=True, open_types=True, overloads=True)
_NAMESPACES = _JVM._replace(nested_packages=True, partial_types=True)
_GO = Rules("go", packages=True, open_types=True, partial_types=True, structural=True)

RULES = {
    "python": _PYTHON._replace(constructor="__init__", invoke="__call__"),
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "java": _JVM,
    "kotlin": _JVM._replace(constructor="constructor", invoke="invoke"),
    "csharp": _NAMESPACES._replace(family="csharp"),
    "c": Rules("c", packages=True, nested_packages=True, partial_types=True),
    "cpp": _NAMESPACES._replace(family="c", functions_as_members=True),
    "swift": _JVM._replace(
        family="swift", structural=True, constructor="init", invoke="callAsFunction"
    ),
    "dart": _DART._replace(invoke="call"),
    "go": _GO,
    "rust": Rules("rust", open_types=True, structural=True, functions_as_members=True),
    "ruby": _NAMESPACES._replace(family="ruby", overloads=False, constructor="initialize"),
    "php": Rules("php", packages=True, nested_packages=True, constructor="__construct"),
    "bash": Rules("bash", packages=True),
}
_NONE = Rules("")


def rules_of(file: File) -> Rules:
    return RULES.get(file.language, _NONE)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INTERFACE_KINDS = _words("interface trait api_interface dao type_alias")
TYPE_KINDS = INTERFACE_KINDS | _words(
    "class dataclass object struct enum mixin extension viewmodel entity"
)

BUILTIN_TYPES = _words("str bytes bytearray int float bool dict list set frozenset tuple")  # Python

ATTRIBUTE = "Attribute"  # the ending that C# lets the name of an attribute go without
RUBY_CORE = _words("Object String Symbol Array Hash Integer")
GLOBALS = _words("console document navigator process")  # the others start with a capital

# Types from outside whose values may well be instances of the repository's classes.
VAGUE_TYPES = _words(
    "Any Object TypeVar Union Optional Self Type Callable Annotated Protocol Generic Mock MagicMock"
    " NewType Exception Error Omit Pick Record ReturnType InstanceType Awaited Extract Exclude"
    " Parameters Proxy AnyObject Box Arc Rc Pin Ref RefMut MutexGuard Cow"
)

# Methods of built-in containers and options: those that give an element, and those that give a
# container of the same elements.
TAKES_ELEMENT = _words(
    "get at pop popleft shift first last front back find next unwrap expect firstOrNull"
    " lastOrNull First Last FirstOrDefault orElseThrow"
)
KEEPS_ELEMENTS = _words(
    "iter iter_mut into_iter iterator as_ref as_mut clone copy take filter where Where slice"
    " reversed sorted toList ToList map_err"
)
