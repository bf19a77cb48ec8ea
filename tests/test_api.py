"""`scrooge.query.api` is all that a program needs to import, and keeps few repositories open."""

import pytest
from index_support import FILES, set_personal

from scrooge.indexer.git.repository import Repository
from scrooge.indexer.settings.values import TOOL_NAMES
from scrooge.query import api
from scrooge.query.index.pool import MOST_OPEN, SessionPool
from scrooge.query.tools.registry import TOOLS, request_class


def test_every_request_is_exported():
    exported = {name: getattr(api, name) for name in api.__all__}
    assert tuple(TOOLS) == TOOL_NAMES
    assert all(exported[name] is request_class(tool) for tool, name in TOOLS.items())
    assert {"Scrooge", "Answer", "Filters", "Settings", "ScroogeError"} <= exported.keys()
    assert not hasattr(api, "Serch")


@pytest.mark.usefixtures("inline_builder")
def test_a_program_needs_no_other_import(repo, home):
    set_personal(home)
    repo.commit(FILES)
    with api.Scrooge(repo.root) as scrooge:
        request = api.Search(query="levy", filters=api.Filters(path="shop/tax.py"))
        answer = scrooge.ask(request, api.Settings(vectors=False))
        assert isinstance(answer, api.Answer) and "def levy" in answer.content
        with pytest.raises(api.ScroogeError, match="unknown revision"):
            scrooge.ask(api.Tree(rev="absent"))


def test_objects_with_one_pool_share_a_session(repo):
    pool = SessionPool()
    assert api.Scrooge(repo.root, pool=pool).session is api.Scrooge(repo.root, pool=pool).session


def test_the_pool_drops_the_repository_used_least_recently(tmp_path):
    pool = SessionPool()
    repos = [Repository(tmp_path / str(number)) for number in range(MOST_OPEN + 1)]
    first, second, *_ = map(pool.open, repos[:-1])
    pool.open(repos[0])
    pool.open(repos[-1])
    assert pool.open(repos[0]) is first
    assert pool.open(repos[1]) is not second
