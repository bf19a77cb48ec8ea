"""The two settings that the hook heeds. Loading the settings would double the time that it takes,
so they are picked out of the files' text."""

import os
import re
from contextlib import suppress
from pathlib import Path

from ....indexer.base.files import scrooge_home
from ....indexer.git.repository import SETTINGS_NAME, Repository

MOST_BYTES = 64_000


class Preferences:
    def __init__(self, repo: Repository) -> None:
        self.tools: list[str] | None = None  # None: all of them
        self.ignores_files = False
        for text in map(small_text, _settings_files(repo)):
            if "tools" in text and (listed := _value("tools", re.sub("#.*", "", text))):
                self.tools = re.findall(r"[a-z]+", listed.replace("scrooge_", ""))
            self.ignores_files |= "ignore" in text and bool(_value("ignore", text).strip("[] \n"))


def small_text(path: Path) -> str:
    """The start of a plain file, or "". Only its ASCII counts, so UTF-16 just loses its zeros."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(MOST_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    return ""


def _value(key: str, text: str) -> str:
    found = re.search(rf"""(?m)^\s*["']?{key}["']?\s*=\s*(\[[^]]*|.*)""", text)
    return found[1] if found else ""


def _settings_files(repo: Repository) -> list[Path]:
    """As `settings.values.settings_files` lists them."""
    home = scrooge_home()
    files = [home / "config.toml", repo.root / SETTINGS_NAME]
    start = f"{repo.main_root.name[:40]}-"
    with suppress(OSError):
        if any(name.startswith(start) for name in os.listdir(home / "repositories")):
            from xxhash import xxh3_64

            digest = xxh3_64(os.fsencode(repo.main_root)).hexdigest()
            files.append(home / "repositories" / f"{start}{digest}.toml")
    return files
