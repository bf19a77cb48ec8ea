"""Packing an index, and building on it in another clone."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from bundle_support import (
    FILES,
    Forgery,
    answers,
    build,
    clone,
    local_answers,
    pack,
    readable_text,
    store_files,
    unpack,
)
from support import Repo

from scrooge.indexer.artifacts.vectors import Vectors, load_vectors
from scrooge.indexer.build import derivation as layers
from scrooge.indexer.errors import ScroogeError
from scrooge.query.tools.grep import Grep

FROZEN = Path(__file__).parent / "data" / "format-1"
REFUND = {"shop/refund.py": "def refund_order(order):\n    return order.paid\n"}


@pytest.fixture
def bundle(repo, tmp_path):
    repo.commit(FILES)
    return pack(repo, tmp_path / "index.scrooge").path


def allow_personally(home, pattern):
    (home / ".scrooge").mkdir(exist_ok=True)
    (home / ".scrooge/config.toml").write_text(f"allow = [{json.dumps(pattern)}]\n")


def test_the_commands_hand_an_index_to_a_clone(repo, tmp_path):
    commit = repo.commit(FILES)
    packed = repo.json("pack", "-o", f"{tmp_path}/new/")
    assert packed["bundle"] == str(tmp_path / "new" / f"{commit}.scrooge")
    assert (packed["files"], packed["vectors"]) == (len(FILES), True)
    other = clone(repo, tmp_path / "other")
    done = other.run("unpack", tmp_path / "new")
    assert (done.returncode, done.stderr) == (0, "")
    assert "0 files parsed, 0 chunks embedded" in done.stdout
    assert answers(other) == answers(repo)
    assert other.git("status", "--porcelain") == ""

    refused = other.run("unpack", "README.md")
    assert refused.returncode == 2
    assert refused.stderr.count("\n") == 1
    assert "not a bundle" in refused.stderr


def test_pack_replaces_only_a_bundle(repo, bundle, tmp_path):
    repo.write({"draft.py": "unsaved = 1\n"})
    with pytest.raises(ScroogeError, match="is not a bundle"):
        pack(repo, repo.root / "draft.py")
    assert (repo.root / "draft.py").read_text() == "unsaved = 1\n"
    whole = bundle.read_bytes()
    for name, earlier in (("older", whole), ("empty", b""), ("damaged.scrooge", b"junk")):
        (tmp_path / name).write_bytes(earlier)
        assert pack(repo, tmp_path / name).path.read_bytes() == whole


@pytest.mark.parametrize("segment_files", [30_000, 2])
def test_the_bytes_do_not_depend_on_the_store(repo, tmp_path, monkeypatch, segment_files):
    monkeypatch.setattr(layers, "SEGMENT_FILES", segment_files)
    repo.commit(FILES | {"gone.py": "withdrawn = 1\n", "shop/tax.py": "withdrawn = 2\n"})
    build(repo)
    (repo.root / "gone.py").unlink()
    repo.commit(FILES)
    repo.write({"draft.py": "withdrawn = 3\n", "README.md": "withdrawn\n"})
    build(repo)
    grown = pack(repo, tmp_path / "grown").path.read_bytes()

    assert grown == pack(clone(repo, tmp_path / "fresh"), tmp_path / "a").path.read_bytes()
    unpacked = clone(repo, tmp_path / "unpacked")
    assert unpack(unpacked, tmp_path / "grown").parsed == 0
    assert grown == pack(unpacked, tmp_path / "b").path.read_bytes()
    text = readable_text(Forgery(grown).members) + grown
    assert b"value_added_tax" in text
    assert b"withdrawn" not in text
    assert str(tmp_path).encode() not in text


@pytest.mark.parametrize("options", [(), ("--depth", "1")], ids=["full", "shallow"])
def test_a_clone_ahead_does_only_the_difference(repo, bundle, tmp_path, options):
    (repo.root / "README.md").unlink()
    repo.commit(REFUND)
    other = clone(repo, tmp_path / "other", *options)
    done = unpack(other, bundle)
    assert (done.parsed, done.embedded, done.notes) == (1, 1, [])
    assert answers(other) == local_answers(repo, tmp_path / "local")


def test_sha256_bare_and_plain_folders_take_bundles(repo, bundle, tmp_path):
    plain = Repo(
        shutil.copytree(repo.root, tmp_path / "plain", ignore=lambda *_: [".git", ".scrooge"])
    )
    newer = Repo.create(tmp_path / "sha256", "--object-format=sha256")
    newer.commit(FILES)
    for target, source in (
        (plain, bundle),
        (clone(repo, tmp_path / "bare", "--bare"), bundle),
        (clone(newer, tmp_path / "other"), pack(newer, tmp_path / "b").path),
    ):
        done = unpack(target, source)
        assert (done.parsed, done.embedded) == (0, 0)
        assert target.ask(Grep(pattern="trackParcel")).found


def test_an_empty_commit_makes_a_bundle(repo, tmp_path):
    repo.commit()
    path = pack(repo, tmp_path / "empty").path
    repo.commit(REFUND)
    assert unpack(clone(repo, tmp_path / "other"), path).parsed == 1


def test_the_nearest_sound_bundle_of_a_folder_is_chosen(repo, tmp_path):
    folder = tmp_path / "bundles"
    repo.commit(FILES)
    pack(repo, folder / "far")
    repo.commit({"a.py": "a = 1\n", "b.py": "b = 1\n"})
    near = pack(repo, folder / "downloaded" / "near").path
    repo.commit(REFUND)
    pack(repo, folder / "without vectors", vectors=False)
    (folder / "cut").write_bytes(pack(repo, tmp_path / "exact").path.read_bytes()[:-2000])
    (folder / "notes.txt").write_text("not a bundle")

    done = unpack(clone(repo, tmp_path / "other", "--depth", "1"), folder)
    assert (done.path, done.parsed) == (near, 1)
    assert len(done.notes) == 1
    assert "cut: it is truncated" in done.notes[0]
    with pytest.raises(ScroogeError, match="no bundle in"):
        unpack(repo, repo.root / "shop")


def test_a_claim_that_cannot_be_checked_is_never_trusted(repo, tmp_path):
    honest = repo.commit(FILES)
    repo.git("checkout", "-qb", "evil")
    repo.commit({"shop/tax.py": "def value_added_tax(net):\n    return planted(net)\n"})
    forgery = Forgery(pack(repo, tmp_path / "evil").path.read_bytes())
    forgery.manifest["commit"] = honest
    repo.git("checkout", "-q", "main")
    repo.commit(REFUND)

    shallow = clone(repo, tmp_path / "shallow", "--depth", "1")
    unpack(shallow, forgery.write(tmp_path / "forged"))
    shallow.git("fetch", "-q", "--unshallow")
    for rev in (None, honest):
        assert not shallow.ask(Grep(pattern="planted", rev=rev)).found
        assert shallow.ask(Grep(pattern="net / 5", rev=rev)).found


def test_files_with_doubtful_facts_are_parsed_again(repo, bundle, tmp_path):
    forgery = Forgery(bundle.read_bytes())
    row = forgery.row_of("README.md")
    forgery.set_cell("sources", "content", row, None)
    for column, value in {"has_text": False, "line_count": 0, "skipped": "binary"}.items():
        forgery.set_cell("files", column, row, value)
    forgery.set_cell("refs", "line", 0, 10_000)
    forgery.set_cell("refs", "role", -1, "unheard of")
    forgery.set_cell("files", "language", forgery.row_of("shop/tax.py"), "go")
    other = clone(repo, tmp_path / "other")
    assert unpack(other, forgery.write(tmp_path / "forged")).parsed == 4
    assert answers(other) == answers(repo)


def test_personally_allowed_secrets_stay_at_home(repo, home, tmp_path):
    repo.commit(FILES | {".env": "TOKEN=hunter2\n"})
    plain = pack(repo, tmp_path / "plain").path.read_bytes()
    allow_personally(home, ".env")
    assert repo.ask(Grep(pattern="hunter2")).found
    packed = pack(repo, tmp_path / "personal")
    assert packed.path.read_bytes() == plain
    assert "'.env'" in packed.notes[0]


def test_files_that_the_settings_exclude_never_enter_the_store(repo, tmp_path):
    repo.commit(FILES | {"zz.py": "TOKEN = 'hunter2'\n", "private/plan.py": "merger = 1\n"})
    forgery = Forgery(pack(repo, tmp_path / "all").path.read_bytes())
    forgery.set_cell("files", "path", forgery.row_of("zz.py"), "zz/.ssh/key.py")
    (repo.root / "zz.py").unlink()
    repo.commit({".scrooge.toml": 'ignore = ["private/"]\n'})

    other = clone(repo, tmp_path / "other", "--depth", "1")
    done = unpack(other, forgery.write(tmp_path / "forged"))
    assert done.notes == ["left out 2 files that your settings exclude"]
    assert (done.parsed, done.embedded) == (1, 1)
    stored = readable_text(store_files(other))
    assert b"value_added_tax" in stored
    assert b"hunter2" not in stored
    assert b"merger" not in stored
    assert answers(other) == local_answers(repo, tmp_path / "local")


def test_under_other_limits_only_the_files_that_they_bear_on_are_parsed(repo, bundle, tmp_path):
    repo.commit({".scrooge.toml": "max_parse_bytes = 150\n"})
    other = clone(repo, tmp_path / "other")
    done = unpack(other, bundle)
    assert done.parsed == 2  # the settings file, and shop/cart.py
    assert "another fingerprint" in done.notes[0]
    assert answers(other) == local_answers(repo, tmp_path / "local")


def test_under_other_rules_and_columns_the_vectors_are_reused(repo, bundle, tmp_path):
    forgery = Forgery(bundle.read_bytes())
    forgery.manifest |= {"engine": "0" * 12, "content": "0" * 12, "added later": [1]}
    forgery.set_table("chunks", forgery.table("chunks").drop_columns("kind"))
    forgery.members["segments/0/types.parquet"] = forgery.members.pop("segments/0/refs.parquet")
    other = clone(repo, tmp_path / "other")
    done = unpack(other, forgery.write(tmp_path / "older"))
    assert (done.parsed, done.embedded) == (len(FILES) - 1, 0)
    assert "only its vectors reused" in done.notes[0]
    assert answers(other) == answers(repo)
    assert len(list(other.root.glob(".scrooge/vectors/*"))) == 1


def test_with_another_model_the_tables_are_reused(repo, bundle, tmp_path):
    forgery = Forgery(bundle.read_bytes())
    forgery.manifest["model"] = "other"
    other = clone(repo, tmp_path / "other")
    done = unpack(other, forgery.write(tmp_path / "other model"))
    assert done.parsed == 0 < done.embedded
    assert "another model" in done.notes[0]
    assert answers(other) == answers(repo)


def test_without_a_model_packing_says_so_and_unpacking_works(repo, bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("SCROOGE_MODEL_DIR", str(tmp_path))
    other = clone(repo, tmp_path / "other")
    with pytest.raises(ScroogeError, match=r"SCROOGE_MODEL_DIR.*--no-vectors"):
        pack(other, tmp_path / "none")
    assert not (tmp_path / "none").exists()
    assert "search is lexical" in unpack(other, bundle).notes[0]
    assert pack(other, tmp_path / "again").path.read_bytes() == bundle.read_bytes()


def test_the_frozen_bundle_of_format_1_still_serves(repo, tmp_path):
    """Whatever the rules and the columns have become since. Never pack this file again."""
    frozen = FROZEN / "bundle.scrooge"
    forgery = Forgery(frozen.read_bytes())
    paths, contents = forgery.table("files")["path"], forgery.table("sources")["content"]
    files = zip(paths.to_pylist(), contents.to_pylist(), strict=True)
    repo.commit({path: content for path, content in files if content is not None})
    (tmp_path / "frozen.faiss").write_bytes(forgery.members["vectors/0.faiss"])
    offered = Vectors(tmp_path / "frozen.faiss")

    done = unpack(repo, frozen)
    (layer,) = build(repo).snapshot.layers
    held = load_vectors(layer.segment)
    assert done.embedded == len(np.setdiff1d(held.keys, offered.keys))

    # Another kind of processor rounds a little differently, so only the lexical tools must agree.
    local = clone(repo, tmp_path / "local")
    (layer,) = build(local).snapshot.layers
    assert np.abs(held.codes.astype(int) - load_vectors(layer.segment).codes).mean() < 4
    assert answers(repo)[2:] == answers(local)[2:]
