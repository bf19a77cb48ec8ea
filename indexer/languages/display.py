"""What a language's definitions look like to a reader. None of this is stored in an index.

A language's own `display.py` may define `COMMENT_MARK`, `CONSTRUCTOR`, `is_private`,
`is_private_to_file` and `is_member_private_to_file`. What it leaves out has the default given here.
"""

import re
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from . import LANGUAGES, is_code

_ANNOTATION = r"@[\w.:]+\([^()]*\)"  # may stand before a field's modifiers


def comment_mark(language: str) -> str:
    return _overrides(language).get("COMMENT_MARK", "// " if is_code(language) else "")


def constructor_name(language: str) -> str:
    return _overrides(language).get("CONSTRUCTOR", "constructor")


def is_private(language: str, name: str, signature: str, owner_kind: str = "") -> bool:
    """Whether it is no part of the public interface. A field has a signature but no name."""
    words = re.sub(_ANNOTATION, "", signature).partition("(")[0].split()
    if rule := _overrides(language).get("is_private"):
        return rule(name, words, owner_kind)
    is_marked = (name or signature).startswith(("_", "#", "~"))
    has_keyword = "private" in words or "fileprivate" in words
    return has_keyword or (is_marked and name != constructor_name(language))


def is_private_to_file(language: str, path: str, signature: str, owner: str = "") -> bool:
    """Whether the compiler hides a definition from all other files. `owner` is a signature too."""
    if owner and (rule := _overrides(language).get("is_member_private_to_file")):
        return rule(signature, owner)
    if rule := _overrides(language).get("is_private_to_file"):
        return rule(path, signature)
    return signature.startswith(("private ", "fileprivate "))


@cache
def _overrides(language: str) -> dict[str, Any]:
    module = f"{__package__}.{language}.display"
    return vars(import_module(module)) if language in LANGUAGES and find_spec(module) else {}
