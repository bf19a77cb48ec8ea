import re

_SEEN_OUTSIDE = frozenset(("public", "protected", "internal"))
_CLASS = re.compile(r"(?:\w+ )*(?:class|struct|record) ")
_EXPLICIT = re.compile(r"[^(={]*\.(?:\w+(?:<[^()]*>)? ?(?:[({]|=>|$)|this ?\[)")


def is_private_to_file(path: str, signature: str) -> bool:
    return signature.startswith("file ")


def is_member_private_to_file(signature: str, owner: str) -> bool:
    """A member is private unless it says otherwise, but the parts of a type share theirs."""
    header = _CLASS.match(owner)
    if header is None or "partial " in header[0] or is_explicit(signature):
        return False
    return _SEEN_OUTSIDE.isdisjoint(signature.split())


def is_explicit(signature: str) -> bool:
    """Whether a member names its interface, as in `void IDisposable.Dispose()`."""
    return bool(_EXPLICIT.match(signature))
