"""The stages of a search, one by one: terms, the plan, BM25 and fusion."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from index_support import set_personal
from rank_bm25 import BM25Plus

from scrooge.indexer.embedding.text import chunk_texts, query_text
from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.terms import terms
from scrooge.indexer.settings import load_settings
from scrooge.query.api import Scrooge, Search
from scrooge.query.retrieval.fuse import best
from scrooge.query.retrieval.lexical import K1, B, field
from scrooge.query.retrieval.plan import Name, plan_query
from scrooge.query.retrieval.read_ahead import LARGEST_FILE, read_ahead

WORDS = st.sampled_from(["cat", "cats", "dog", "catDog", "dog_bowl", "fish", "漢字", "x9"])
TEXTS = st.lists(WORDS, min_size=1, max_size=12).map(" ".join)
TRACE = """Traceback (most recent call last):
  File "app.py", line 3, in main
    pool.acquire(timeout=5)
  File "pool.py", line 9, in acquire
    raise TimeoutError(message)
TimeoutError: no connection became free within the five seconds that were allowed for it
"""
TREES = st.dictionaries(st.sampled_from("abcdef"), TEXTS, min_size=1)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(tree=TREES, query=st.lists(WORDS | st.just("absent"), min_size=1, max_size=4))
def test_posting_list_scores_equal_rank_bm25s(repo, home, inline_builder, tree, query):
    """Each example replaces the one before, so the index gathers segments and dead files."""
    set_personal(home)
    if not any(repo.root.glob("*.txt")):
        repo.commit({f"{name}.txt": "cat dog fish\n" * 3 for name in "abcdefghijklmnopqrstuvwxyz"})
    for name in "abcdef":
        (repo.root / f"{name}.txt").unlink(missing_ok=True)
    repo.write({f"{name}.txt": text for name, text in tree.items()})
    session = Scrooge(repo.root).session
    view = session.snapshot(load_settings(session.repo), None, [])

    live = np.flatnonzero(view.live_chunks)
    assert len(live) < len(view.live_chunks)
    documents = [terms(view.symbol_at(number).file.text) for number in live]
    wanted = terms(" ".join(query))
    scores = field(view, "body").bm25((1, view.postings("body", term)) for term in wanted)
    oracle = BM25Plus(documents, k1=K1, b=B, delta=0)
    assert scores[live] == pytest.approx(oracle.get_scores(wanted), rel=1e-5)
    assert not scores[~view.live_chunks].any()


@given(st.lists(st.integers(-1, 9), max_size=400), st.integers(1, 12))
def test_the_best_scores_keep_their_ties_and_share_ranks(values, count):
    places, ranks = best(np.array(values, float), count)
    rank_of = [1 + sum(other > value for other in values) for value in values]
    expected = {at: rank for at, rank in enumerate(rank_of) if rank <= count and values[at] > 0}
    assert dict(zip(places.tolist(), ranks.tolist(), strict=True)) == expected


def test_identifiers_are_split_stemmed_and_kept_whole():
    assert terms("parseHTTPHeaders") == terms("parse_http_header")
    assert terms("parseHTTPHeaders")[:3] == terms("parsing HTTP header")
    assert terms("parseHTTPHeaders")[3:] == terms("parsehttpheader")


def test_a_plan_drops_stop_words_and_adds_aliases():
    plan = plan_query("where is the vm of the repos")
    assert set(plan.terms) == set(terms("vm repo ViewModel repository"))
    assert plan.terms["vm"] > plan.terms["viewmodel"] > 0


def test_a_query_of_stop_words_alone_keeps_them():
    assert list(plan_query("to be or not").terms) == ["to", "be", "or", "not"]


@pytest.mark.parametrize(
    ("query", "shape"),
    [
        ("Session", "name"),
        ("`Store::open()`", "name"),
        ("empty?", "name"),
        ("src/store.py", "topic"),
        ("how are sessions signed", "topic"),
        ("how to add a route", "topic"),
        ("Add a timeout to the pool", "task"),
        ("find the session store", "topic"),
        ("changes to the session store", "topic"),
        ("PROJ-12 Added tabs (#34)", "task"),
        ("Sanitise the file name", "task"),
        ("parser: tabs in headings", "task"),
        ("[cli] colours on a pipe", "task"),
        ("the cache doesn't expire", "task"),
        ("Error: closed\n" + "    at Pool.run (lib/pool.js:12:3)\n" * 40, "task"),
        (
            "The pool hangs\n\nAfter a restart of the server, each request to it waits for ever.",
            "issue",
        ),
        (f"{TRACE}\nDuring handling of the above exception, another occurred:\n{TRACE}", "task"),
        (
            f"The pool hangs\nIt does so on each restart of the app, as of last week.\n{TRACE}",
            "issue",
        ),
        ("at run (lib/pool.js:12:3)", "task"),
    ],
)
def test_the_shape_of_a_query(query, shape):
    assert plan_query(query).shape == shape


def test_a_plan_finds_identifiers_and_frames():
    plan = plan_query("why does Pool.acquire call `wait` and flush() on a read_only HTTPServer")
    simple = [Name(name) for name in ("wait", "flush", "read_only", "HTTPServer")]
    assert set(plan.names) == {Name("acquire", "Pool"), *simple}
    python = 'File "a/b.py", line 3, in f\n  File "c.py", line 9, in g'
    assert [each[:3] for each in plan_query(python).frames] == [
        ("c.py", 9, "g"),
        ("a/b.py", 3, "f"),
    ]
    others = r"at A.f(A.java:4) at g (x/y.js:5:1) in C:\w\B.cs:line 6"
    frames = [("A.java", 4, "A.f"), ("x/y.js", 5, "g"), ("/w/B.cs", 6, "")]
    assert [each[:3] for each in plan_query(others).frames] == frames


def test_the_embedded_text_is_plain_words():
    source = 'def sendMail(self, to_address):\n    """Post it."""\n    return SMTP(to_address)\n'
    chunks = extract(source, "python").chunks
    texts = chunk_texts("src/shop/notify/__init__.py", chunks, source.split("\n"))
    assert texts == ["shop notify. send mail. post it. address smtp"]
    assert query_text("sendMail(to_address)") == "send mail to address"


def test_reading_ahead_takes_small_source_files_after_a_search(repo, home):
    set_personal(home, vectors=False)
    files = {"a.py": "def pay(): ...\n", "b.py": "def ship(): ...\n", "c.json": '{"key": 1}\n'}
    repo.commit(files | {"big.py": f"X = '{'x ' * LARGEST_FILE}'\n", "tests/test_a.py": "y = 1\n"})
    scrooge = Scrooge(repo.root)

    def unpacked():
        scrooge.session.while_idle(read_ahead)
        snapshot = scrooge.session.refresh(load_settings(scrooge.session.repo))[0]
        return {file.path for file in snapshot.files if "lines" in vars(file)}

    assert unpacked() == unpacked() == set()
    scrooge.ask(Search(query="pay"))
    assert unpacked() == {"a.py", "b.py"}
