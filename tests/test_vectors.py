"""The model, and the FAISS files."""

import shutil

import faiss
import numpy as np
import pytest

from scrooge.indexer.artifacts.vectors import Vectors, vectors_bytes
from scrooge.indexer.embedding.codes import SCALE, ZERO, quantise
from scrooge.indexer.embedding.embedder import load_embedder
from scrooge.indexer.embedding.model import MODEL_TAG, ModelError, fetch_model, find_model
from scrooge.indexer.errors import DamagedError

FILES = {
    "zoo.py": "def feed_the_puppy():\n    pass\n",
    "bank.py": "def approve_mortgage():\n    pass\n",
}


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


def test_a_vector_does_not_depend_on_its_batch():
    fetch_model()
    embed = load_embedder().embed
    assert (embed(["open a file"])[0] == embed(["a much longer text " * 9, "open a file"])[1]).all()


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
