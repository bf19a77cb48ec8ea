"""Text to search terms, the same way for code and for queries."""

import re
import threading
from functools import lru_cache

import Stemmer

LONGEST_WORD = 64  # longer runs are hashes and encoded data

# Splitting bytes is several times faster than a regular expression over text.
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256)
)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # kana, Chinese characters and hangul
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W{_UNSPACED}]+)")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_local = threading.local()  # a stemmer must not be shared between threads


def spaced(text: str) -> bytes:
    """The text with a space in place of everything that lies between words."""
    return text.encode(errors="replace").translate(_SEPARATORS)


def words(text: str) -> list[bytes]:
    """Identifiers and words as written."""
    return spaced(text).split()


def split_identifier(word: str) -> list[str]:
    """`parseHTTPHeader` and `parse_http_header` both give parse, http and header."""
    parts = _PART.findall(word) if word.isascii() else filter(None, word.split("_"))
    return list(map(str.lower, parts))


def stem(word: str) -> str:
    try:
        stemmer = _local.stemmer
    except AttributeError:
        stemmer = _local.stemmer = Stemmer.Stemmer("english", 0)
    return stemmer.stemWord(word)


_stem_of_part = lru_cache(20_000)(stem)  # identifiers are many, and their parts few


def word_terms(word: bytes) -> list[str]:
    """The stemmed parts of a word and, if it has several, the whole of it."""
    if word.isascii():
        return _identifier_terms(word.decode())
    text = word.decode(errors="ignore")
    if text.isalpha() and max(text) < _UNSPACED[0] and not text.isascii():  # most of a translation
        return [stem(text.lower())] if len(text) <= LONGEST_WORD else []
    found: list[str] = []
    for unspaced, spaced in _RUN.findall(text):
        if spaced:
            found += _identifier_terms(spaced)
        else:  # with no spaces to go by, any character or pair of them may be a word
            found += unspaced
            found += (unspaced[at : at + 2] for at in range(len(unspaced) - 1))
    return found


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in word_terms(word)]


def _identifier_terms(word: str) -> list[str]:
    if len(word) > LONGEST_WORD:
        return []
    if word.isalpha() and word.islower():
        return [stem(word)]
    parts = split_identifier(word)
    found = list(map(_stem_of_part, parts))
    if len(parts) > 1:
        found.append(stem("".join(parts)))
    return found
