"""The text that stands for a chunk in the vector index."""

import re
from collections.abc import Sequence

from ..artifacts.record import own_lines
from ..extract.model import Chunk

MAX_TOKENS = 48  # the time to embed a text grows with its length
_MAX_CHARACTERS = 2000  # of a chunk, in which to find that many words
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\x00-\x7f]+")


def chunk_texts(path: str, chunks: Sequence[Chunk], lines: Sequence[str]) -> list[str]:
    """For each chunk of a file: the file's name, the symbol, its doc summary, then its own lines.

    The model was trained on prose, so identifiers become plain words and punctuation goes.
    """
    file_name = path.rpartition("/")[2].partition(".")[0]
    texts = []
    for chunk, own in zip(chunks, own_lines(chunks, lines), strict=True):
        body = "\n".join(own)[:_MAX_CHARACTERS]
        found = plain_words(f"{file_name} {chunk.qualified} {chunk.doc} {body}")
        texts.append(" ".join(list(dict.fromkeys(found))[:MAX_TOKENS]))
    return texts


def plain_words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]
