"""The text that stands for a chunk, or a query, in the vector index."""

import re
from collections.abc import Sequence

from ..extract.model import Chunk
from ..extract.own_lines import own_lines
from ..source.roles import is_prose, path_tags, title_path

MAX_TOKENS = 96
# The time to embed a text grows with its length, so what is seldom wanted gets a short one.
_MINOR_WORDS = 24
_MAX_CHARACTERS = 3000  # of a chunk, in which to find its words
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\x00-\x7f]+")
_EMPTY_WORDS = """
    a an and as async await class code const def else end false final fn for from fun func function
    if import in int is let link mut new nil none not null of or override p param private protected
    pub public return returns self since static str string the this throws to true try val var void
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())


def chunk_texts(path: str, chunks: Sequence[Chunk], lines: Sequence[str]) -> list[str]:
    """For each chunk of a file: its place, its name, its doc summary, then its other words once.

    The model was trained on prose, so identifiers become plain words and punctuation goes.
    """
    place = _plain_words(" ".join(title_path(path)[-2:]))
    is_minor = is_prose(path) or not {"test", "generated"}.isdisjoint(path_tags(path))
    texts = []
    for chunk, own in zip(chunks, own_lines(chunks, lines), strict=True):
        name, doc = _plain_words(chunk.qualified), _plain_words(chunk.doc)
        said = {*place, *name, *doc}
        body = dict.fromkeys(_plain_words("\n".join(own)[:_MAX_CHARACTERS]))
        rest = [word for word in body if len(word) > 1 and word not in said and word not in _EMPTY]
        room = max(0, _MINOR_WORDS - len(said)) if is_minor else MAX_TOKENS
        texts.append(". ".join(" ".join(part) for part in (place, name, doc, rest[:room]) if part))
    return texts


def query_text(query: str) -> str:
    return " ".join(_plain_words(query)) or query


def _plain_words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]
