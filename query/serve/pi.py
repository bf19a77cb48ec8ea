"""The Python end of the pi extension: one process that keeps the index open between tool calls.

Each request and each reply is a line of JSON. A request without a `tool` lists the tools.
"""

import json
import os
import sys
from functools import lru_cache
from typing import Any

from ...indexer.errors import ScroogeError
from ...indexer.git.repository import Repository, find_repository
from ..api import Scrooge
from ..usage.records import MODEL_VARIABLE
from .schema import parse_request, tool_schemas

OPEN_REPOSITORIES = 4


def serve() -> None:
    label = os.environ.get(MODEL_VARIABLE)
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            os.environ[MODEL_VARIABLE] = label or request.get("model") or ""
            reply = _answer(request) if "tool" in request else {"tools": tool_schemas()}
        except (ScroogeError, OSError, ValueError) as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


def _answer(call: dict[str, Any]) -> dict[str, Any]:
    request, repo_path = parse_request(call["tool"], call.get("arguments") or {})
    return {"text": _open(find_repository(repo_path)).ask(request).content}


@lru_cache(OPEN_REPOSITORIES)
def _open(repo: Repository) -> Scrooge:
    return Scrooge(repo.root, channel="pi")
