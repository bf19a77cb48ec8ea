"""What holds for any input: decoding, the spans of chunks, and the size of sketches."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrooge.indexer.base.decode import decode, unreadable
from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.display.sketch import sketch
from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.lines import extract_lines
from scrooge.indexer.extract.recovery.reparse import repaired
from scrooge.indexer.languages import KINDS, dialect_for, spec_for

SAMPLES = sorted((Path(__file__).parent / "data" / "languages").iterdir())
SOURCE = 'class Café:\n    """Über."""\n\n    def größe(self):\n        pass\n'
NOISE = [*"{}()[]<>\"'`#@\\\n\t ;:é漢\u2028\f", "/*", "*/", '"""', "#if A\n", "#else\n", "\n\n"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]
)
def test_a_file_reads_the_same_however_it_was_saved(encoding, ending):
    data = SOURCE.replace("\n", ending).encode(encoding)
    assert (unreadable(data), decode(data)) == ("", SOURCE)


def test_a_final_newline_changes_nothing():
    assert extract(SOURCE, "python") == extract(SOURCE.rstrip(), "python")


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_trailing_spaces_change_no_definition(sample):
    def spans(text):
        return [chunk[:7] for chunk in extract(text, dialect_for(sample.name)).chunks]

    text = sample.read_text("utf-8")
    assert spans(text.replace("\n", "  \n")) == spans(text)


def test_a_stray_byte_costs_no_code():
    assert "\ndef size():\n" in decode("# 漢 ".encode() + b"caf\xe9\ndef size():\n    pass\n")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", ""),
        (b"\x1b[1mbold\x1b[0m\f\n", ""),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (bytes(range(1, 256)), "binary"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1\n", "Git LFS pointer"),
    ],
)
def test_unreadable(data, reason):
    assert unreadable(data) == reason


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"]), st.binary())
def test_any_bytes_are_refused_or_decode_to_clean_text(mark, data):
    assert unreadable(mark + data) or b"\r" not in decode(mark + data).encode()


def check(extraction, text):
    chunks, lines = extraction.chunks, text.split("\n")
    assert [chunk.first for chunk in chunks] == sorted(chunk.first for chunk in chunks)
    for index, chunk in enumerate(chunks):
        assert 1 <= chunk.first <= chunk.line <= chunk.last <= text.rstrip("\n").count("\n") + 1
        assert chunk.kind in KINDS and chunk.parent < index
        assert "\n" not in "".join([chunk.qualified, chunk.signature, chunk.doc, *chunk.fields])
        if chunk.parent >= 0:
            assert chunks[chunk.parent].first <= chunk.first
            assert chunk.last <= chunks[chunk.parent].last
    covered = {line for chunk in chunks for line in range(chunk.first, chunk.last + 1)}
    assert covered >= {at for at, line in enumerate(lines, 1) if re.search(r"[^\W_]", line)}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
@settings(max_examples=25)
@given(
    edits=st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 60), st.sampled_from(NOISE)), max_size=5
    ),
    tokens=st.integers(1, 200),
)
def test_damaged_source_gives_sound_chunks_and_sketches(sample, edits, tokens):
    text, dialect = sample.read_text("utf-8"), dialect_for(sample.name)
    for where, removed, added in edits:
        at = len(text) * where // 1000
        text = text[:at] + added + text[at + removed :]
    source = text.encode()
    shown = repaired(source, spec_for(dialect, text))
    assert (len(shown), shown.count(b"\n")) == (len(source), source.count(b"\n"))

    found = extract(text, dialect)
    check(found, text)
    for index in range(len(found.chunks)):
        assert count_tokens(sketch(found.chunks, index, found.language, tokens).text) <= tokens


@given(st.lists(st.tuples(st.sampled_from(["", " ", "}", "a", "a" * 4000]), st.integers(1, 150))))
def test_line_chunks_cover_every_word_once(runs):
    text = "\n".join(line for line, count in runs[:8] for _ in range(count))
    found = extract_lines(text, dialect_for("a.txt"))
    check(found, text)
    assert all(a.last < b.first for a, b in zip(found.chunks, found.chunks[1:], strict=False))
