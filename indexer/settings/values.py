"""Settings: their defaults, the values that they take, and the files that they come from."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from xxhash import xxh3_64

from ..base.files import scrooge_home
from ..errors import ScroogeError
from ..git.repository import SETTINGS_NAME, Repository

SettingsScope = Literal["global", "repository", "local"]

MAX_PATTERNS = 1000
MAX_PATTERN_CHARS = 1000
MAX_WILDCARDS = 500  # in one list; the time to test a path grows with them
TOOL_NAMES = (
    *("explore", "search", "source", "lookup", "deps", "impact", "skeleton", "context", "map"),
    *("grep", "find", "tree", "status", "reindex", "statistics"),
)
SWITCHES = ("vectors", "resident", "watch")
PATTERN_KEYS = ("ignore", "allow", "personal_allow")
# A repository's file may lower these, or turn them off, but not the reverse.
LIMITS = (
    *SWITCHES,
    "max_parse_bytes",
    "max_file_bytes",
    "parse_seconds",
    "request_seconds",
    "max_files",
    "max_repositories",
    "max_query_chars",
    "max_token_budget",
    "max_bundle_bytes",
    "keep_commits",
    "keep_branch_days",
)
_LEAST = {"rrf_k": 0, "keep_commits": 0, "keep_branch_days": 0, "sketch_max_tokens": 20}
_LEAST |= {"min_token_budget": 20, "max_token_budget": 100, "max_repositories": 0}
_MOST = {"parse_seconds": 86_400, "request_seconds": 86_400, "rrf_k": 1_000_000}


@dataclass(frozen=True, kw_only=True)
class Settings:
    ignore: tuple[str, ...] = ()  # added to the default patterns
    allow: tuple[str, ...] = ()  # the repository's
    personal_allow: tuple[str, ...] = ()  # only these admit secrets and git-ignored files
    languages: tuple[tuple[str, str], ...] = ()  # extensions or patterns, each with a language
    format: Literal["text", "json"] = "text"
    token_budget: int = 3000
    max_results: int | None = None  # None: the view's own
    max_chunks_per_file: int = 3
    sketch_max_tokens: int = 200
    rrf_k: int = 60
    vectors: bool = True
    resident: bool = True  # whether commands are answered by a process that stays
    watch: bool = True  # whether a process that stays may trust file events
    tools: tuple[str, ...] = TOOL_NAMES  # those that agents are offered

    max_parse_bytes: int = 1_000_000
    max_file_bytes: int = 10_000_000
    parse_seconds: float = 5
    request_seconds: float = 20
    max_files: int = 1_000_000
    max_repositories: int = 32  # inside this one, such as submodules; 0 leaves them all out
    max_query_chars: int = 100_000
    min_token_budget: int = 100
    max_token_budget: int = 50_000
    max_bundle_bytes: int = 20_000_000_000

    keep_commits: int = 10
    keep_branch_days: int = 14

    # Not a setting: what a file asked for and did not get.
    notices: tuple[str, ...] = field(default=(), compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, which `apply_overrides` turns back into these settings."""
        values = {key: getattr(self, key) for key in KEYS}
        values["languages"] = dict(self.languages)
        return values | {key: list(values[key]) for key in (*PATTERN_KEYS, "tools")}


KEYS = tuple(each.name for each in fields(Settings) if each.compare)


class SettingError(ScroogeError):
    """A key that is unknown, or a value that it cannot take."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class SettingsFile(NamedTuple):
    """One settings file, which may not exist."""

    scope: SettingsScope
    path: Path
    roots: tuple[Path, ...] = ()  # the work trees that an absolute pattern may point into


def settings_files(repo: Repository | None) -> list[SettingsFile]:
    """The files that apply, each overriding those before it."""
    home = scrooge_home()
    roots = tuple(dict.fromkeys((repo.root, repo.main_root))) if repo else ()
    found = [SettingsFile("global", home / "config.toml", roots)]
    if repo is not None:
        if not repo.is_bare:
            found.append(SettingsFile("repository", repo.root / SETTINGS_NAME, roots))
        digest = xxh3_64(os.fsencode(repo.main_root)).hexdigest()
        name = f"{repo.main_root.name[:40]}-{digest}.toml"
        found.append(SettingsFile("local", home / "repositories" / name, roots))
    return found


def load_settings(repo: Repository | None) -> Settings:
    """The settings as the files have them now. With no repository, the personal defaults."""
    return apply_files(settings_files(repo))


def listed_tools(repo: Repository | None) -> tuple[str, ...]:
    """The `tools` setting. A faulty file lists all, since each request then names the fault."""
    try:
        return load_settings(repo).tools
    except ScroogeError:
        return TOOL_NAMES


def apply_files(files: Iterable[SettingsFile]) -> Settings:
    settings = Settings()
    for file in files:
        if os.path.lexists(file.path):
            from .file import apply_text, read_text

            settings = apply_text(settings, file, read_text(file))
    return settings


def apply_overrides(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """`settings` with `values` in place of its own, once they are checked."""
    result = replace(settings, **{key: checked(key, value) for key, value in values.items()})
    least, most = result.min_token_budget, result.max_token_budget
    if least > most:
        key = "min_token_budget" if "min_token_budget" in values else "max_token_budget"
        raise SettingError(key, f"min_token_budget ({least}) is above max_token_budget ({most})")
    budget = min(max(result.token_budget, least), most)
    if "token_budget" in values and budget != result.token_budget:
        raise _bad_value("token_budget", result.token_budget, f"{least:,} to {most:,}")
    return replace(result, token_budget=budget)


def checked(key: str, value: Any) -> Any:
    """`value` as `Settings` holds it."""
    check_key(key)
    if key in PATTERN_KEYS:
        return _checked_patterns(key, value)
    if key == "tools":
        return _checked_tools(value)
    if key == "languages":
        return _checked_languages(value)
    if key == "format":
        is_good, wanted = value in ("text", "json"), '"text" or "json"'
    elif key in SWITCHES:
        is_good, wanted = isinstance(value, bool), "true or false"
    elif key == "max_results" and value is None:
        return None
    else:
        is_time = key.endswith("_seconds")
        least, most = 0.001 if is_time else _LEAST.get(key, 1), _MOST.get(key, 10**15)
        is_number = type(value) is int or (is_time and type(value) is float)
        is_good = is_number and least <= value <= most
        wanted = "a number" if is_time else "a whole number"
        wanted += f" up to {most:,}" if is_number and value > most else f", {least} or more"
    if not is_good:
        raise _bad_value(key, value, wanted)
    return value


def check_key(key: str) -> None:
    if key not in KEYS:
        from difflib import get_close_matches

        close = get_close_matches(key.lower(), KEYS, n=1)
        advice = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(KEYS)}"
        raise SettingError(key, f"{_brief(key)} is not a setting; {advice}")


def _checked_patterns(key: str, value: Any) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
        raise _bad_value(key, value, 'a list of patterns, such as ["docs/", "*.snap"]')
    for pattern in value:
        if len(pattern) > MAX_PATTERN_CHARS or not all(map(_is_text, pattern)):
            raise SettingError(
                key,
                f"{key} holds {_brief(pattern)}; give one line of at most "
                f"{MAX_PATTERN_CHARS:,} characters, with / between folders",
            )
    if len(value) > MAX_PATTERNS or sum(map("".join(value).count, "*?[")) > MAX_WILDCARDS:
        raise SettingError(
            key,
            f"{key} has over {MAX_PATTERNS:,} patterns or {MAX_WILDCARDS} wildcards; "
            "name whole folders",
        )
    return tuple(value)


def _checked_tools(value: Any) -> tuple[str, ...]:
    """A list, or names with commas between them, as they are typed on a command line."""
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not names:
        raise _bad_value("tools", value, 'a list of one or more, such as ["explore", "lookup"]')
    for name in names:
        if not isinstance(name, str) or name.removeprefix("scrooge_") not in TOOL_NAMES:
            known = ", ".join(TOOL_NAMES)
            raise SettingError("tools", f"tools holds {_brief(name)}; the tools are {known}")
    return tuple(name.removeprefix("scrooge_") for name in names)


def _checked_languages(value: Any) -> tuple[tuple[str, str], ...]:
    """A table, or the pairs that were made of one."""
    table = dict(value) if isinstance(value, tuple) else value
    if not isinstance(table, dict) or not all(isinstance(each, str) for each in table.values()):
        raise _bad_value("languages", value, 'a table, such as {".inc" = "php"}')
    for pattern in _checked_patterns("languages", list(table)):
        from ..languages import LANGUAGES, dialect_named

        if not pattern.strip("/ ") or pattern.startswith(("!", "#")):
            advice = 'give an extension or a pattern, such as ".inc" or "bin/*"'
            raise SettingError("languages", f"languages holds {_brief(pattern)}; {advice}")
        if not dialect_named(table[pattern]):
            raise SettingError(
                "languages",
                f"languages maps {_brief(pattern)} to {_brief(table[pattern])}, which is not "
                f"known; give text or one of {', '.join(LANGUAGES)}",
            )
    return tuple(table.items())


def _is_text(letter: str) -> bool:
    """Not a control character, nor a byte that the command line could not decode."""
    return letter >= " " and not "\ud800" <= letter <= "\udfff"


def _bad_value(key: str, value: Any, wanted: str) -> SettingError:
    return SettingError(key, f"{key} is {_brief(value)}; give {wanted}")


def _brief(value: Any) -> str:
    import reprlib

    try:
        return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)
    except ValueError:  # an integer with too many digits to print
        return "too large"
