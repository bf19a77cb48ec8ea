"""A bundle is untrusted: each fault is refused by name, and the store stays as it was."""

import contextlib
import gzip
import io
import json
import os
import pickle
import tarfile
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from bundle_support import FILES, Forgery, build, clone, pack, store_files, unpack
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import Repo

from scrooge.indexer.artifacts.postings import Postings, dump_arrays, load_arrays
from scrooge.indexer.artifacts.vectors import vectors_bytes
from scrooge.indexer.base.checksummed import with_checksum
from scrooge.indexer.bundle.archive import BundleError
from scrooge.indexer.bundle.check_postings import check_postings
from scrooge.indexer.bundle.check_tables import check_segment
from scrooge.indexer.bundle.contents import SegmentInfo, parse_contents
from scrooge.indexer.bundle.reader import Bundle
from scrooge.indexer.embedding.codes import blank_codes
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.settings import Settings

PICKLE, BUFFERS, VECTORS = "segments/0/bm25.pkl", "segments/0/bm25.bin", "vectors/0.faiss"
fuzz = settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(scope="module")
def shared():
    return SimpleNamespace()


@pytest.fixture
def packed(shared, tmp_path_factory):
    """A repository with an index, and its bundle. Made once, as no test here may change them."""
    if not vars(shared):
        folder = tmp_path_factory.mktemp("packed")
        shared.repo = Repo.create(folder / "repo")
        shared.earlier = shared.repo.commit(FILES | {"shop/tax.py": "rate = 5\n"})
        shared.repo.commit(FILES)
        shared.data = pack(shared.repo, folder / "bundle").path.read_bytes()
    return shared


def assert_refused(repo, path, reason):
    before = store_files(repo)
    with pytest.raises(ScroogeError, match=reason) as raised:
        unpack(repo, path)
    assert str(raised.value).isprintable()
    assert store_files(repo) == before


def special(name, kind):
    info = tarfile.TarInfo(name)
    info.type, info.linkname = kind, "elsewhere"
    return lambda forgery: forgery.unlisted.update({name: info})


def unlisted(name, change):
    return lambda f: f.unlisted.update({name: change(f.members.get(name))})


def listed(name, change):
    return lambda f: f.members.update({name: change(f.members.get(name))})


def cell(table, column, value, row=-1):
    return lambda forgery: forgery.set_cell(table, column, row, value)


def declared(**values):
    return lambda forgery: forgery.manifest["segments"][0].update(values)


def arrays_of(forgery):
    return load_arrays(forgery.members[PICKLE], memoryview(forgery.members[BUFFERS]), PICKLE)


def array(name, change):
    def alter(forgery):
        arrays = arrays_of(forgery)
        altered = arrays | {name: change(arrays[name])}
        forgery.members[PICKLE], forgery.members[BUFFERS] = dump_arrays(altered)

    return alter


def repeated_text(forgery):
    """One long text in a dictionary, which every row then names."""
    table = forgery.table("chunks")
    texts = pa.DictionaryArray.from_arrays([0] * len(table), ["x" * 20_000_000])
    forgery.set_table("chunks", table.set_column(table.column_names.index("doc"), "doc", texts))
    assert len(forgery.members["segments/0/chunks.parquet"]) < 20_000


FAULTS = {
    "checksum": (unlisted(VECTORS, lambda data: data[::-1]), "0.faiss has a bad checksum"),
    "missing": (unlisted(PICKLE, lambda _: None), "bm25.pkl is missing"),
    "no table": (lambda f: f.members.pop(BUFFERS), "bm25.bin is missing"),
    "no manifest": (unlisted("bundle.json", lambda _: None), "no bundle.json"),
    "undeclared": (unlisted("run\x1b.sh", lambda _: b""), "does not declare 'run"),
    "parent path": (listed("../../outside", lambda _: b"x"), "'../../outside' escapes"),
    "absolute path": (listed("/outside", lambda _: b"x"), "'/outside' escapes"),
    "windows path": (listed("..\\outside", lambda _: b"x"), "escapes"),
    "odd path": (listed("hooks/post-commit", lambda _: b"x"), "which no bundle has"),
    "symlink": (special(PICKLE, tarfile.SYMTYPE), "is a link"),
    "hard link": (special("other", tarfile.LNKTYPE), "is a link"),
    "pipe": (special("other", tarfile.FIFOTYPE), "not a regular file"),
    "oversize": (unlisted(BUFFERS, lambda data: data * 2), "bm25.bin is oversize"),
    "over the limit": (declared(decoded=10**11), "over max_bundle_bytes"),
    "huge segment": (declared(decoded=10**10), "oversize"),
    "format": (lambda f: f.manifest.update(format=2), "has format 2"),
    "commit": (lambda f: f.manifest.update(commit="../../x"), "no valid `commit`"),
    "globals": (listed(PICKLE, lambda _: pickle.dumps(os.getcwd)), "pickle with globals"),
    "memo bomb": (listed(PICKLE, lambda _: b"}r\xff\xff\xff\x7f."), "more than plain arrays"),
    "array size": (array("body.lengths", lambda each: each[1:]), "body.lengths disagrees"),
    "array bounds": (array("body.rows", lambda each: each + 99), "body postings disagree"),
    "array values": (array("chunk.last", lambda each: each + 1), "chunk.last disagrees"),
    "faiss length": (listed(VECTORS, lambda data: data + b"\0"), "FAISS file .* length"),
    "faiss header": (listed(VECTORS, lambda data: b"IxFI" + data[4:]), "FAISS header"),
    "faiss rows": (
        listed(VECTORS, lambda _: vectors_bytes(np.ones(1), blank_codes(1))),
        "FAISS file .* disagrees with the manifest",
    ),
    "source": (cell("sources", "content", b"evil()"), "'web/parcel.ts' does not hash to its blob"),
    "blob id": (cell("files", "blob", "HEAD\n"), "no valid blob id"),
    "file path": (cell("files", "path", "web/../../x.ts"), "escapes the repository"),
    "line count": (cell("files", "line_count", 99), "disagrees with the source"),
    "encoding": (cell("files", "encoding", "zlib"), "disagrees with the source"),
    "row count": (cell("files", "refs", 10**9), "rows of refs.parquet disagree"),
    "own parent": (cell("chunks", "parent", 0, row=0), "does not follow its parent"),
    "kind": (cell("chunks", "kind", "other"), "kind postings disagree"),
    "null": (cell("chunks", "name", None), "lacks some values"),
    "stray name": (cell("names", "file", 99), "file that is not there"),
    "columns": (lambda f: f.set_table("refs", f.table("chunks")), "wrong columns"),
    "not parquet": (listed("segments/0/refs.parquet", lambda _: b"PAR1" * 9), "not valid Parquet"),
    "small bomb": (cell("chunks", "doc", "x" * 1_000_000), "decompresses to more"),
    "dictionary bomb": (repeated_text, "decompresses to more"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_by_name(packed, tmp_path, fault):
    alter, reason = FAULTS[fault]
    forgery = Forgery(packed.data)
    alter(forgery)
    assert_refused(packed.repo, forgery.write(tmp_path / "forged"), reason)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda data: b"", "truncated"),
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data + data, "stray bytes"),
        (lambda data: data.replace(b'"format":1', b'"format":2'), "json has a bad checksum"),
        (gzip.compress, "gzip file"),
    ],
)
def test_a_damaged_file_does_not_even_make_a_store(packed, tmp_path, change, reason):
    (tmp_path / "damaged").write_bytes(change(packed.data))
    other = clone(packed.repo, tmp_path / "other")
    assert_refused(other, tmp_path / "damaged", reason)
    assert not (other.root / ".scrooge").exists()


def test_the_claim_to_be_a_commit_is_checked_against_its_tree(packed, tmp_path):
    forgery = Forgery(packed.data)
    forgery.manifest["commit"] = packed.earlier
    assert_refused(packed.repo, forgery.write(tmp_path / "a"), "'shop/tax.py' is not that of")
    other = clone(packed.repo, tmp_path / "other")
    forgery.manifest["commit"] = other.commit({"audit.py": "checks = 1\n"})
    assert_refused(other, forgery.write(tmp_path / "b"), "lacks 'audit.py'")


@pytest.mark.parametrize("step", ["write_vectors", "write_manifest"])
def test_an_install_that_fails_midway_leaves_the_index_as_it_was(
    packed, tmp_path, monkeypatch, step
):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "bundle").write_bytes(packed.data)
    other = clone(packed.repo, tmp_path / "other")
    other.git("checkout", "-q", packed.earlier)
    build(other)
    before = store_files(other)
    monkeypatch.setattr(f"scrooge.indexer.bundle.install.{step}", full_disk)
    with pytest.raises(OSError, match="No space"):
        unpack(other, tmp_path / "bundle")
    assert build(other).stats["filesProcessed"] == 0  # which also collects what was left
    assert store_files(other) == before


@st.composite
def mutations(draw, data):
    changed = bytearray(data)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        new = draw(st.binary(max_size=4))
        changed[at : at + draw(st.sampled_from([len(new), len(new), 0, len(data)]))] = new
    return bytes(changed)


@fuzz
@given(st.data())
def test_no_change_to_a_bundle_goes_unnoticed(packed, tmp_path_factory, data):
    changed = data.draw(mutations(packed.data).filter(packed.data.__ne__))
    with contextlib.suppress(BundleError):
        Bundle(io.BytesIO(changed), Settings()).copy_to(tmp_path_factory.mktemp("copy"))
        # Tar reads a few spellings of a header's own checksum.
        assert vars(Forgery(changed)) == vars(Forgery(packed.data))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@fuzz
@given(st.data())
def test_the_manifest_reader_refuses_or_gives_what_it_promises(packed, data):
    holder = manifest = Forgery(packed.data).manifest
    while True:
        key = data.draw(
            st.sampled_from(list(holder if type(holder) is dict else range(len(holder))))
        )
        if not isinstance(holder[key], dict | list) or data.draw(st.booleans()):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    with contextlib.suppress(BundleError):
        contents = parse_contents(with_checksum(manifest))
        assert contents.commit.isalnum()
        assert all(
            type(count) is int and count >= 0 for part in contents.segments for count in part
        )
        assert json.dumps(contents).isascii()


@fuzz
@given(st.data())
def test_postings_that_pass_can_be_read_safely(packed, data):
    forgery = Forgery(packed.data)
    name, part = (
        data.draw(st.sampled_from([PICKLE, BUFFERS])),
        SegmentInfo(**forgery.manifest["segments"][0]),
    )
    forgery.members[name] = data.draw(mutations(forgery.members[name]))
    with contextlib.suppress(BundleError):
        arrays = check_postings(forgery.members[PICKLE], forgery.members[BUFFERS], part)
        for field in (each.removesuffix(".terms") for each in arrays if each.endswith(".terms")):
            postings = Postings(arrays, field)
            for term in (*postings.terms(), *postings.containing("a")):
                rows, counts = postings.get(term)
                assert len(postings.lengths[rows]) == len(counts)


@settings(fuzz, max_examples=100)
@given(st.data())
def test_the_table_checks_refuse_or_pass_whatever_the_bytes(packed, tmp_path, data):
    forgery = Forgery(packed.data)
    name = data.draw(st.sampled_from([each for each in forgery.members if "parquet" in each]))
    forgery.members[name] = data.draw(mutations(forgery.members[name]))
    for each, content in forgery.members.items():
        (tmp_path / each.rpartition("/")[2]).write_bytes(content)
    part = SegmentInfo(**forgery.manifest["segments"][0])
    with contextlib.suppress(BundleError):
        assert set(check_segment(tmp_path, part, "sha1")) <= set(range(part.files))
