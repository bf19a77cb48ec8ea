"""The Python end of the pi extension: one process that keeps the index open between tool calls.

Each request and each reply is a line of JSON. A request without a `tool` lists the tools, as the
settings of its `cwd` choose them.
"""

import json
import os
import sys

from ...indexer.errors import ScroogeError
from ..api import Scrooge
from ..index.pool import SessionPool
from ..usage.records import MODEL_VARIABLE
from .project import tools_for
from .schema import parse_request, tool_schemas


def serve() -> None:
    label = os.environ.get(MODEL_VARIABLE)
    pool = SessionPool(is_lasting=True)
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            os.environ[MODEL_VARIABLE] = label or request.get("model") or ""
            if "tool" in request:
                asked, repo_path = parse_request(request["tool"], request.get("arguments") or {})
                reply = {"text": Scrooge(repo_path, "pi", pool=pool).ask(asked).content}
            else:
                reply = {"tools": tool_schemas(tools_for(request.get("cwd") or "."))}
        except (ScroogeError, OSError, ValueError) as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)
        pool.tidy()
