"""Every tool, by name."""

from typing import Any

from .base import Request
from .context import Context
from .deps import Deps
from .explore import Explore
from .find import Find
from .grep import Grep
from .impact import Impact
from .lookup import Lookup
from .map import Map
from .reindex import Reindex
from .search import Search
from .skeleton import Skeleton
from .source import Source
from .statistics import Statistics
from .status import Status
from .tree import Tree

_REQUESTS: dict[str, type[Request[Any]]] = {
    each.tool: each
    for each in (
        *(Explore, Search, Source, Lookup, Deps, Impact, Skeleton, Context, Map),
        *(Grep, Find, Tree, Status, Reindex, Statistics),
    )
}
TOOLS = {tool: request.__name__ for tool, request in _REQUESTS.items()}


def request_class(tool: str) -> type[Request[Any]]:
    return _REQUESTS[tool]
