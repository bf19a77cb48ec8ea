"""What a `@Binds` method of Dagger or Hilt binds, which its name and annotation leave unsaid."""

import re

from ..extract.model import Chunk

_BINDS = re.compile(r"@(?:dagger\.)?Binds\b")
_ANNOTATION = re.compile(r"@[\w.:]+(?:\([^()]*\))? ?")
_TYPE = r"[\w.]+(?:<[^()]*>)?\??"
_FORMS = (
    rf"\bfun (?:<.*?> )?\w+\( ?\w+ ?: (?P<bound>{_TYPE}),? ?\) ?: (?P<to>{_TYPE})",
    rf"\b(?:fun|val) (?P<bound>{_TYPE})\.\w+(?:\(\))? ?: (?P<to>{_TYPE})",
    rf"(?P<to>{_TYPE}) \w+\( ?(?:final )?(?P<bound>{_TYPE}) \w+ ?\)",
)
_COLLECTED = re.compile(r"@(?:IntoSet|IntoMap|ElementsIntoSet)\b")


def what_it_binds(chunk: Chunk) -> str:
    """Such as `binds RoomStore as Store`. Empty for any other chunk."""
    if chunk.kind != "di_provider" or not any(map(_BINDS.match, chunk.annotations)):
        return ""
    signature = _ANNOTATION.sub("", chunk.signature)
    found = next(filter(None, (re.search(form, signature) for form in _FORMS)), None)
    if found is None:
        return ""
    among = "one " if any(map(_COLLECTED.match, chunk.annotations)) else ""
    return f"binds {found['bound']} as {among}{found['to']}"
