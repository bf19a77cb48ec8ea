"""A small project, bundles of it, and ways to alter them."""

import hashlib
import io
import json
import tarfile
from contextlib import closing, contextmanager

import pyarrow as pa
from pyarrow import parquet
from support import Repo

from scrooge.indexer.base.checksummed import with_checksum
from scrooge.indexer.base.progress import no_progress
from scrooge.indexer.git.repository import find_repository
from scrooge.query.api import Scrooge
from scrooge.query.index import sharing, upkeep
from scrooge.query.index.session import Session
from scrooge.query.tools.grep import Grep
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.map import Map
from scrooge.query.tools.search import Search

FILES = {
    "shop/cart.py": '''
        from shop.tax import value_added_tax


        class Cart:
            """The things that a customer is about to buy."""

            def total(self, prices):
                return sum(prices) + value_added_tax(sum(prices))
        ''',
    "shop/tax.py": "def value_added_tax(net):\n    return net / 5\n",
    "web/parcel.ts": "export function trackParcel(id: string) {\n  return fetch(id);\n}\n",
    "README.md": "# Shop\n\nSells things, and sends them by post.\n",
    "empty.py": "",
    "logo.dat": b"\0\1\2\3",
}


@contextmanager
def session_of(repo):
    with closing(Session(find_repository(repo.root), no_progress)) as session:
        yield session


def build(repo, **options):
    with session_of(repo) as session:
        return upkeep.build(session, **options)


def pack(repo, path, **options):
    with session_of(repo) as session:
        return sharing.pack(session, path, **options)


def unpack(repo, path, **options):
    with session_of(repo) as session:
        return sharing.unpack(session, path, **options)


def clone(repo, target, *options):
    """It keeps the repository's name, which `map` prints."""
    repo.git("clone", "-q", *options, repo.root.as_uri(), str(target / repo.root.name))
    return Repo(target / repo.root.name)


def answers(repo):
    """What a few tools say. A notice here would tell of a rebuild, or of missing vectors."""
    requests = [
        Search(query="how much duty is owed", max_results=20, explain=True),
        Search(query="follow a delivery", max_results=20, mode="vector"),
        Lookup(symbol="value_added_tax"),
        Grep(pattern="."),
        Map(level="files"),
    ]
    with Scrooge(repo.root) as scrooge:
        found = [scrooge.ask(request) for request in requests]
    return [(answer.data, list(answer.notes)) for answer in found]


def local_answers(repo, target):
    other = clone(repo, target)
    build(other)
    return answers(other)


def store_files(repo):
    """All but the private copy of git's index, which `git status` rewrites by the clock."""
    store = repo.root / ".scrooge"
    paths = sorted(set(store.rglob("*")) - set(store.glob("worktrees/*/index/*")))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def readable_text(files):
    """All that the given `{name: bytes}` hold, decompressed."""
    return b"".join(
        str(parquet.read_table(pa.BufferReader(data)).to_pydict()).encode()
        if str(name).endswith(".parquet")
        else data or b""
        for name, data in files.items()
    )


class Forgery:
    """A bundle taken apart. It is put together with sizes and checksums that fit its changes."""

    def __init__(self, data):
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            self.members = {each.name: archive.extractfile(each).read() for each in archive}
        self.manifest = json.loads(self.members.pop("bundle.json"))["value"]
        self.unlisted = {}  # members that are added, or replaced, behind the manifest's back

    def table(self, name):
        return parquet.read_table(pa.BufferReader(self.members[f"segments/0/{name}.parquet"]))

    def set_table(self, name, table):
        sink = io.BytesIO()
        parquet.write_table(table, sink, compression="zstd", store_schema=False)
        self.members[f"segments/0/{name}.parquet"] = sink.getvalue()

    def set_cell(self, name, column, row, value):
        table = self.table(name)
        columns = table.to_pydict()
        columns[column][row] = value
        self.set_table(name, pa.table(columns, schema=table.schema))

    def row_of(self, path):
        return self.table("files")["path"].to_pylist().index(path)

    def write(self, path):
        self.manifest["members"] = {
            name: {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
            for name, data in self.members.items()
        }
        members = {"bundle.json": with_checksum(self.manifest)} | self.members | self.unlisted
        with tarfile.open(path, "w") as archive:
            for name, data in members.items():
                if isinstance(data, tarfile.TarInfo):
                    archive.addfile(data)
                elif data is not None:
                    info = tarfile.TarInfo(name)
                    info.size = len(data)
                    archive.addfile(info, io.BytesIO(data))
        return path
