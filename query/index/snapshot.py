"""What one request sees of the index. It never changes, whatever is built meanwhile."""

from ...indexer.artifacts.file import File, Symbol
from ...indexer.artifacts.load import Index
from ...indexer.artifacts.view import View
from ...indexer.git.repository import Repository
from ...indexer.settings import Settings

__all__ = ["File", "Snapshot", "Symbol"]


class Snapshot(View):
    def __init__(self, repo: Repository, settings: Settings, index: Index) -> None:
        super().__init__(index.layers)
        self.repo = repo
        self.settings = settings
        self.index = index
        self.commit = index.manifest.commit
