"""`r#open` and `open` are one name. A keyword has no other spelling, and keeps its prefix."""

import re

_KEYWORDS = (
    rb"abstract|as|async|await|become|box|break|const|continue|do|dyn|else|enum|extern|false|final"
    rb"|fn|for|gen|if|impl|in|let|loop|macro|match|mod|move|mut|override|priv|pub|ref|return|static"
    rb"|struct|trait|true|try|type|typeof|unsafe|unsized|use|virtual|where|while|yield"
)
_NEEDLESS = re.compile(rb"\br#(?=[A-Za-z_])(?!(?:%s)\b)" % _KEYWORDS)


def without_needless_prefixes(source: bytes) -> bytes:
    return _NEEDLESS.sub(b"  ", source)
