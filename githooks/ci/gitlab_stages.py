"""Finds the stages of a project's own GitLab pipeline, so that an included job can name one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ...indexer.base.decode import decode
from ...indexer.errors import ScroogeError

DEFAULT_STAGES = ("build", "test", "deploy")
# Every pipeline has these two, but one with no job in another stage is never started.
EDGE_STAGES = (".pre", ".post")


def last_stage(root: Path, pipeline: str, own_file: str) -> str | None:
    """The last ordinary stage, or None if the files in the repository do not tell."""
    seen = {(root / own_file).resolve()}
    is_complete = True
    waiting = [pipeline]
    # A file overrides those that it includes, and a later include overrides an earlier one.
    while waiting:
        name = waiting.pop()
        path = (root / name.lstrip("/")).resolve()
        if path in seen:
            continue
        seen.add(path)
        if not (path.is_relative_to(root) and path.is_file()):
            is_complete = False
            continue
        settings = _load(path, name)
        if "stages" in settings:
            stages = [each for each in _items(settings["stages"]) if each not in EDGE_STAGES]
            is_plain = stages and isinstance(stages[-1], str) and "$[[" not in stages[-1]
            return stages[-1] if is_plain else None
        for include in _items(settings.get("include", [])):
            local = include.get("local") if isinstance(include, dict) else include
            if isinstance(local, str):
                waiting.append(local)
            else:
                is_complete = False
    return DEFAULT_STAGES[-1] if is_complete else None


class _Loader(yaml.BaseLoader):
    """Reads every scalar as text, and a `!reference` to another key as unknown."""


_Loader.add_constructor("!reference", lambda loader, node: None)


def _load(path: Path, name: str) -> dict[str, Any]:
    try:
        # The pipeline is the last document; a `spec` header may come before it.
        documents = list(yaml.load_all(decode(path.read_bytes()), _Loader))
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())[:200]
        raise ScroogeError(f"{name} is not valid YAML ({cause}); mend it first") from None
    return documents[-1] if documents and isinstance(documents[-1], dict) else {}


def _items(value: Any) -> Iterator[Any]:
    """GitLab takes one item or a list, and flattens the lists that anchors put inside it."""
    for item in value if isinstance(value, list) else [value]:
        yield from item if isinstance(item, list) else [item]
