"""The text that stands for a chunk or a query, and which texts are worth a run of the model."""

import re
from collections.abc import Sequence

from ..extract.model import BLOCK, Chunk
from ..extract.own_lines import own_lines
from ..source.path_tags import path_tags
from ..source.roles import is_auxiliary, is_data, is_prose, title_path

MAX_TOKENS = 96
FEWEST_LINES = 8  # of a chunk that is worth a run of the model
_MAX_CHARACTERS = 3000  # of a chunk, in which to find its words
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\x00-\x7f]+")
_EMPTY_WORDS = """
    a an and as async await class code const def else end false final fn for from fun func function
    if import in int is let link mut new nil none not null of or override p param private protected
    pub public return returns self since static str string the this throws to true try val var void
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())


class MinorText(str):
    """A text whose vector is estimated from its tokens, which is far cheaper than the model."""

    __slots__ = ()


def chunk_texts(path: str, chunks: Sequence[Chunk], lines: Sequence[str]) -> list[str]:
    """For each chunk of a file: its place, its name, its doc summary, then its other words once.

    The model was trained on prose, so identifiers become plain words and punctuation goes.
    All are minor but the longer definitions in source, or its longer blocks if it defines nothing.
    """
    place = _plain_words(" ".join(title_path(path)[-2:]))
    is_source = not (is_prose(path) or is_data(path) or is_auxiliary(path, path_tags(path)))
    has_definitions = any(chunk.role != BLOCK for chunk in chunks)
    texts = []
    for chunk, own in zip(chunks, own_lines(chunks, lines), strict=True):
        name, doc = _plain_words(chunk.qualified), _plain_words(chunk.doc)
        said = {*place, *name, *doc}
        body = dict.fromkeys(_plain_words("\n".join(own)[:_MAX_CHARACTERS]))
        rest = [word for word in body if len(word) > 1 and word not in said and word not in _EMPTY]
        text = ". ".join(" ".join(part) for part in (place, name, doc, rest[:MAX_TOKENS]) if part)
        is_long = chunk.last - chunk.first + 1 >= FEWEST_LINES
        is_major = is_source and is_long and (chunk.role != BLOCK or not has_definitions)
        texts.append(text if is_major else MinorText(text))
    return texts


def query_text(query: str) -> str:
    return " ".join(_plain_words(query)) or query


def _plain_words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]
