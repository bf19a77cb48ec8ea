"""What is stored and embedded grows no faster than a file, however its definitions share lines."""

import pytest
from index_support import set_personal

from scrooge.indexer.embedding.text import chunk_texts
from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.own_lines import own_lines
from scrooge.indexer.extract.queries import TOO_DEEP
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.status import Status


def repeated(around, item, count):
    return around % "".join(item.replace("N", str(number)) for number in range(count))


@pytest.mark.parametrize(
    ("dialect", "around", "item"),
    [
        ("javascript", "%s", "export function AN(){return fN()};"),
        ("typescript", "interface I{%s}", "aN():void;"),
        ("python", "%s", "AN=N;"),
        ("java", "%s", "class AN{void m(){}}"),
        ("java", "class A{static final int %s Z=1;}", "AN=1,\n"),
        ("c", "%s", "int aN(void){return 1;}"),
    ],
)
def test_shared_lines_are_indexed_once(dialect, around, item):
    text = repeated(around, item, 500)
    chunks, lines = extract(text, dialect).chunks, text.split("\n")
    assert sum(bool(chunk.name) for chunk in chunks) >= 500
    owned = [line for own in own_lines(chunks, lines) for line in own]
    assert set(lines) <= set(owned)
    assert sum(map(len, owned)) < len(text) + 100 * len(chunks)
    assert max(map(len, chunk_texts("a", chunks, lines))) < 1000


def test_a_long_list_of_imports_is_read():
    text = repeated("import {%s} from 'x'; export {b as c} from 'y'", "aN as bN,", 3000)
    bound = {each.name: each.value for each in extract(text, "javascript").bindings}
    assert (len(bound), bound["b2999"], bound["c"]) == (3001, '"x a2999', '"y b')


@pytest.mark.parametrize(("depth", "problem"), [(100, ""), (5000, TOO_DEEP)])
def test_nesting_is_read_to_a_stated_depth(depth, problem):
    nested = repeated("%s", "fN(() => {", depth) + "})" * depth
    found = extract(f"{nested}\nfunction after() {{ last() }}\n", "javascript")
    assert found.problem == problem and found.chunks[-1].name == "after"
    assert {"f0", "f99", "last"} <= {ref.name for ref in found.refs} and len(found.refs) < 1000


@pytest.mark.usefixtures("inline_builder")
def test_thousands_of_definitions_on_one_line_make_a_small_store(repo, home):
    set_personal(home)
    repo.commit({"icons.js": repeated("%s", "export const aN=N;", 6000)})
    assert "const a5000=5000" in repo.ask(Lookup(symbol="a5000")).content
    assert repo.ask(Status()).data["disk_bytes"] < 2_000_000
