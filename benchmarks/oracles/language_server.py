"""As much of a language server's client as the oracles need."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse


class Spot(NamedTuple):
    """Where a name starts. The path is absolute only outside the repository."""

    path: str
    line: int  # from 1
    column: int  # from 0, in UTF-16 units

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class LanguageServer:
    """Serves the current folder. `settings` are by section."""

    def __init__(self, command: Sequence[str], settings: dict[str, Any], options: Any) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._root, self._settings = Path.cwd(), settings
        answer = self._request(
            "initialize",
            processId=None,
            rootUri=self._root.as_uri(),
            workspaceFolders=[{"name": self._root.name, "uri": self._root.as_uri()}],
            initializationOptions=options,
            capabilities={
                "workspace": {"configuration": True},
                "experimental": {"serverStatusNotification": True},
            },
        )
        self.version = answer.get("serverInfo", {}).get("version", "")
        self._write({"method": "initialized", "params": {}})

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def open(self, path: str, language: str, text: str) -> None:
        document = {"uri": (self._root / path).as_uri(), "languageId": language, "version": 1}
        params = {"textDocument": document | {"text": text}}
        self._write({"method": "textDocument/didOpen", "params": params})

    def find(self, what: str, spot: Spot) -> list[Spot]:
        """The `definition` or the `declaration` of the name at a spot."""
        locations = self._request(
            f"textDocument/{what}",
            textDocument={"uri": (self._root / spot.path).as_uri()},
            position={"line": spot.line - 1, "character": spot.column},
        )
        return [self._spot(each) for each in locations or ()]

    def receive(self) -> dict[str, Any]:
        """The next message. The server's own requests are answered on the way."""
        length = None
        while header := self._process.stdout.readline().strip():
            name, _, value = header.partition(b":")
            if name == b"Content-Length":
                length = int(value)
        if length is None:
            raise SystemExit("the language server has ended")
        message = json.loads(self._process.stdout.read(length))
        if "id" in message and "method" in message:
            result = None
            if message["method"] == "workspace/configuration":
                sections = (each.get("section") for each in message["params"]["items"])
                result = [self._settings.get(each) for each in sections]
            self._write({"id": message["id"], "result": result})
        return message

    def _request(self, method: str, **params: Any) -> Any:
        self._write({"id": 0, "method": method, "params": params})  # one at a time, so one id
        while True:
            message = self.receive()
            if "method" not in message:
                return message.get("result")

    def _write(self, message: dict[str, Any]) -> None:
        text = json.dumps(message | {"jsonrpc": "2.0"})
        self._process.stdin.write(f"Content-Length: {len(text)}\r\n\r\n{text}".encode())
        self._process.stdin.flush()

    def _spot(self, location: dict[str, Any]) -> Spot:
        path, start = Path(unquote(urlparse(location["uri"]).path)), location["range"]["start"]
        if path.is_relative_to(self._root):
            path = path.relative_to(self._root)
        return Spot(path.as_posix(), start["line"] + 1, start["character"])
