"""Read one settings file. The repository's is a stranger's, and is trusted with little."""

import os
import re
import tomllib
from dataclasses import replace
from typing import Any

from ..base.decode import decode
from ..errors import ScroogeError
from .patterns import ADVICE, OUTSIDE, resolve
from .values import LIMITS, SWITCHES, SettingError, Settings, SettingsFile, apply_overrides, checked

MAX_BYTES = 64_000


def read_text(file: SettingsFile) -> str:
    """The file's text with plain newlines, however it was saved; "" if there is no file."""
    path = file.path
    if file.scope == "repository" and path.is_symlink():
        raise ScroogeError(f"{path} is a link, and links are not followed; make it a plain file")
    if os.path.exists(path) and not os.path.isfile(path):
        raise ScroogeError(f"{path} is not a plain file; remove it")
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise ScroogeError(f"cannot read {path}: {error.strerror}; mend or remove it") from None
    if len(data) > MAX_BYTES:
        raise ScroogeError(f"{path} is over {MAX_BYTES:,} bytes; shorten or remove it")
    try:
        return decode(data)
    except ScroogeError as error:
        raise ScroogeError(f"{path}: {error}") from None


def parse(file: SettingsFile, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ScroogeError(f"{file.path} is nested too deeply; mend or remove it") from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = found[1] if found else text.rstrip().count("\n") + 1
        raise ScroogeError(
            f"{file.path}, line {line}: not valid TOML ({cause[:80]}); mend that line"
        ) from None


def apply_text(settings: Settings, file: SettingsFile, text: str) -> Settings:
    """`settings` with one more file laid over them. Lists of patterns add up."""
    try:
        values = {key: checked(key, value) for key, value in parse(file, text).items()}
        if "personal_allow" in values:
            raise SettingError(
                "personal_allow",
                "personal_allow is not written in a file; use `scrooge config allow --local`",
            )
        faults = _resolve_patterns(values, file, text)
        refused = []
        if file.scope == "repository":
            refused = [key for key, value in values.items() if loosens(settings, key, value)]
        elif "allow" in values:
            values["personal_allow"] = settings.personal_allow + values.pop("allow")
        if "ignore" in values:
            values["ignore"] = settings.ignore + values["ignore"]
        if "languages" in values:
            values["languages"] = settings.languages + values["languages"]
        result = apply_overrides(settings, {k: v for k, v in values.items() if k not in refused})
    except SettingError as error:
        raise ScroogeError(f"{file.path}, line {_line_of(error.key, text)}: {error}") from None
    notices = (
        f"{file.path.name}, line {_line_of(key, text)}: only a personal setting can loosen {key}"
        for key in refused
        if key not in SWITCHES  # turned off by this user, who need not be told
    )
    return replace(result, notices=(*result.notices, *notices, *faults))


def _resolve_patterns(values: dict[str, Any], file: SettingsFile, text: str) -> list[str]:
    """Makes gitignore patterns of the paths in `values`. Gives a notice for each faulty list."""
    notices = []
    for key in [key for key in ("ignore", "allow") if key in values]:
        resolved = [resolve(pattern, file.roots) for pattern in values[key]]
        values[key] = tuple(each.pattern for each in resolved)
        # The global file serves every repository, so it may well name a path in another.
        harmless = ("", OUTSIDE) if file.scope == "global" else ("",)
        if faulty := [each for each in resolved if each.fault not in harmless]:
            more = f" (and {len(faulty) - 1} more cannot match)" if faulty[1:] else ""
            notices.append(
                f"{file.path.name}, line {_line_of(key, text)}: {faulty[0].pattern[:80]!r} in "
                f"{key} {faulty[0].fault}{more}; {ADVICE}"
            )
    return notices


def loosens(settings: Settings, key: str, value: Any) -> bool:
    """Whether `value` goes past a limit that `settings` hold."""
    if key == "min_token_budget":
        return value < settings.min_token_budget
    return key in LIMITS and value > getattr(settings, key)


def _line_of(key: str, text: str) -> int:
    start = re.compile(rf"""[\s\["']*+{re.escape(key)}["']?\s*[=.\]]""")
    return next((n for n, line in enumerate(text.split("\n"), 1) if start.match(line)), 1)
