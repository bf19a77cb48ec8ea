"""One small spec and one query file per language. Nothing here imports tree-sitter."""

from .specs import SPECS, Spec, dialect_for, spec_for

__all__ = [
    "CALLABLE_KINDS",
    "KINDS",
    "LANGUAGES",
    "SPECS",
    "TAGS",
    "Spec",
    "dialect_for",
    "family_of",
    "is_code",
    "spec_for",
]


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


LANGUAGES = _words("""
    python typescript javascript kotlin dart go rust java c cpp ruby csharp swift php bash
    xml gradle markdown other
""")
KINDS = _words("""
    class dataclass object interface struct trait enum mixin extension type_alias
    function method constant
    viewmodel composable di_provider api_interface dao entity
    manifest_component nav_destination layout values
    gradle_plugins gradle_android gradle_dependencies gradle_settings
    section generic_block generic_file
""")
TAGS = _words("""
    test async export generated declaration
    hilt di compose viewmodel state coroutine room retrofit
    react django fastapi flask pydantic abc dataclass property
    flutter widget riverpod bloc provider freezed json_serializable
    manifest navigation layout gradle
""")

# What is defined inside one of these is local to it.
CALLABLE_KINDS = frozenset({"function", "method", "composable", "di_provider"})
_FAMILIES = {"typescript": "javascript", "java": "jvm", "kotlin": "jvm", "cpp": "c"}


def is_code(language: str) -> bool:
    """Whether its files have definitions and references."""
    return language not in ("markdown", "xml", "gradle", "other")


def family_of(language: str) -> str:
    """Languages of one family see each other's names. Empty for what is not code."""
    return _FAMILIES.get(language, language) if is_code(language) else ""
