"""The model, and the FAISS files."""

import shutil

import faiss
import numpy as np
import pytest

from scrooge.indexer.artifacts.mapped import checksum
from scrooge.indexer.artifacts.vectors import Vectors, load_vectors, vectors_bytes
from scrooge.indexer.build.vectors import count_gaps, fill_vectors
from scrooge.indexer.embedding.codes import SCALE, ZERO, quantise
from scrooge.indexer.embedding.embedder import load_embedder
from scrooge.indexer.embedding.estimate import MAP_PATH, MAP_VERSION
from scrooge.indexer.embedding.model import MODEL_TAG, ModelError, fetch_model, find_model
from scrooge.indexer.embedding.text import MinorText, chunk_texts
from scrooge.indexer.errors import DamagedError
from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.model import BLOCK, Chunk
from scrooge.indexer.settings import Settings
from scrooge.query.api import Scrooge
from scrooge.query.tools.search import Search

FILES = {
    "zoo.py": "def feed_the_puppy():\n    pass\n",
    "bank.py": "def approve_mortgage():\n    pass\n",
}
SENTENCES = "open a file", "parse the request headers", "retry after a timeout", "draw a red circle"


def long_function(name):
    return f"def {name}():\n" + "    pass\n" * 10


def test_faiss_itself_reads_our_files_and_scores_are_cosines(tmp_path):
    vectors = np.random.default_rng(0).standard_normal((50, 384)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    keys, codes, path = np.arange(1, 51, dtype=np.uint64), quantise(vectors), tmp_path / "v.faiss"
    path.write_bytes(vectors_bytes(keys, codes))
    index = faiss.read_index(str(path))
    assert index.search(vectors[7:8] * SCALE, 1)[1].tolist() == [[8]]
    assert faiss.serialize_index(index).tobytes() == path.read_bytes()
    kept = Vectors(path, 50)
    for code, vector in zip(codes, vectors, strict=True):
        for each in (kept, Vectors(path, 50)):  # FAISS objects are reused, and come and go
            assert np.allclose(each.similarities(code), vectors @ vector, atol=0.01)

    for damaged in (
        path.read_bytes()[:-1],
        path.read_bytes().replace(codes[3].tobytes(), bytes(384)),
    ):
        (tmp_path / "bad").write_bytes(damaged)
        with pytest.raises(DamagedError):
            Vectors(tmp_path / "bad", 50)


@pytest.mark.parametrize("kind", [str, MinorText])
def test_a_vector_does_not_depend_on_its_batch(kind):
    fetch_model()
    embed, texts = load_embedder().embed, [kind(each) for each in (*SENTENCES, "", "many " * 500)]
    alone = np.concatenate([embed([text]) for text in texts])
    assert (alone == embed(texts)).all()
    assert (alone == embed([MinorText("first"), "second", *texts * 3])[-len(texts) :]).all()


def test_an_estimate_is_nearest_to_the_models_vector_of_the_same_text():
    fetch_model()
    embed = load_embedder().embed
    estimates, exact = ((embed(list(map(k, SENTENCES))) - 128.0) / SCALE for k in (MinorText, str))
    cosines = estimates @ exact.T
    assert cosines.argmax(axis=1).tolist() == list(range(len(SENTENCES)))
    assert 0.4 < cosines.diagonal().min() < cosines.diagonal().max() < 0.95


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("src/shop.py", [MinorText, MinorText, str]),  # imports, a short function, a long one
        ("tests/test_shop.py", [MinorText] * 3),
        ("examples/shop.py", [MinorText] * 3),
        ("src/shop_pb2.py", [MinorText] * 3),
    ],
)
def test_the_model_is_spent_on_long_definitions_in_source(path, expected):
    source = "import os\n" * 10 + "def short():\n    pass\n" + long_function("long")
    texts = chunk_texts(path, extract(source, "python").chunks, source.split("\n"))
    assert list(map(type, texts)) == expected


@pytest.mark.parametrize(
    ("path", "expected"), [("Shop.hs", str), ("shop.md", MinorText), ("shop.csv", MinorText)]
)
def test_unparsed_source_gets_the_model_too(path, expected):
    block = Chunk(1, 10, 1, "generic_file", role=BLOCK)
    assert list(map(type, chunk_texts(path, [block], ["price"] * 10))) == [expected]


def test_drafts_serve_searches_until_the_model_replaces_them(
    repo, inline_builder, warm_executor, monkeypatch, tmp_path
):
    fetch_model()
    names = "feed_the_puppy", "approve_mortgage", "bake_bread"
    repo.commit({**{f"{name}.py": long_function(name) for name in names}, "NOTES.md": "Hello\n"})
    repo.git("clone", "-q", ".", str(tmp_path / "direct"))
    Scrooge(tmp_path / "direct").ask(Search(query="dog food"))
    (direct,) = (tmp_path / "direct").glob(".scrooge/vectors/*")

    monkeypatch.setattr("scrooge.indexer.build.vectors.FEWEST_FOR_DRAFTS", 1)
    monkeypatch.setattr("scrooge.query.index.vectors.MOST_EMBEDDED", 1)
    monkeypatch.setattr("scrooge.githooks.builder.client.request_vectors", lambda *_: None)
    scrooge = Scrooge(repo.root)
    assert "vectors 0% built: lexical ranking" in scrooge.ask(Search(query="bread")).notes
    store, view = scrooge.session.store, scrooge.session.snapshot(Settings(), None, [])
    assert not fill_vectors(store, view, warm_executor, should_stop=lambda: True)
    assert count_gaps(view.layers) == (3, 0)
    answer = scrooge.ask(Search(query="dog food"))
    assert "vectors 25% built" in answer.notes
    assert answer.data["results"][0]["symbolName"] == "feed_the_puppy"

    # An edit does not wait for the builder.
    repo.write({"car.py": long_function("repair_the_engine")})
    answer = scrooge.ask(Search(query="fix a motor"))
    assert answer.data["results"][0]["symbolName"] == "repair_the_engine"

    assert fill_vectors(store, view, warm_executor)
    assert (store.path / "vectors" / direct.name).read_bytes() == direct.read_bytes()


def test_a_text_that_becomes_minor_does_not_keep_the_models_vector(repo, inline_builder):
    fetch_model()
    scrooge, codes = Scrooge(repo.root), []
    for source in (long_function("levy"), "def levy():\n    pass\n"):  # the same words
        repo.commit({"tax.py": source})
        scrooge.ask(Search(query="levy"))
        view = scrooge.session.snapshot(Settings(), None, [])
        file = view.file("tax.py")
        assert chunk_texts(file.path, file.chunks, file.lines) == ["tax. levy. pass"]
        codes.append(load_vectors(file.segment).codes[0].copy())
    assert (codes == load_embedder().embed(["tax. levy. pass", MinorText("tax. levy. pass")])).all()


def test_vectors_find_what_shares_no_word(repo):
    repo.commit(FILES)
    assert repo.run("build").returncode == 0
    assert repo.json("status")["vectors"] == 1
    assert repo.json("query", "dog food", "--mode", "vector")["results"][0]["path"] == "zoo.py"


def test_a_model_folder_is_read_and_checked(tmp_path, monkeypatch):
    for path in fetch_model():
        shutil.copy(path, tmp_path)
    monkeypatch.setenv("SCROOGE_MODEL_DIR", str(tmp_path))
    assert find_model().tokenizer == tmp_path / "tokenizer.json"
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match="wrong checksum"):
        fetch_model()


def test_without_a_model_everything_else_works_and_says_so(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("SCROOGE_MODEL_DIR", str(tmp_path / "nowhere"))
    repo.commit(FILES)
    built = repo.run("build")
    assert (built.returncode, built.stderr.count("\n")) == (0, 1)
    assert "no embedding model" in built.stderr
    answer = repo.json("query", "mortgage")
    assert answer["results"][0]["path"] == "bank.py"
    assert "no embedding model" in answer["_note"]
    failed = repo.run("query", "mortgage", "--mode", "vector")
    assert (failed.returncode, failed.stderr.count("\n")) == (2, 1)


def test_the_model_tag_changes_with_the_scale_of_the_codes():
    """Stored vectors are found by the tag alone, so another scale needs another tag."""
    assert (MODEL_TAG, SCALE, ZERO) == ("minilm751bff37", 127 / 0.3, 128)


def test_the_maps_version_changes_with_the_map():
    assert (MAP_VERSION, checksum(MAP_PATH.read_bytes())) == (1, "f8244c169d7bbbce")
