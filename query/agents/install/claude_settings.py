"""Scrooge's hooks and permission rules in a Claude Code settings file."""

import re
import shlex
from dataclasses import dataclass
from typing import Any

from ....indexer.base import jsonc
from .entries import ConfigEntry, json_text, or_nothing
from .program import NAME, is_scrooge

HOOK_SECONDS = 3
HOOK_MATCHERS = {
    "SessionStart": "",
    "SubagentStart": "",
    # With a wildcard the matcher is a regex, which unanchored would take in `TodoWrite` too.
    "PreToolUse": f"^(Read|Grep|Glob|LSP|Bash|PowerShell|Write|Edit|mcp__{NAME}__.*)$",
    "PostToolUse": "Read|Grep|Glob|LSP|Bash|PowerShell",
}
# What earlier versions installed. Any other matcher is the user's own, and stays.
_EARLIER_MATCHERS = {
    "PreToolUse": "Read|Grep|Glob|LSP|Bash|Write|Edit",
    "PostToolUse": "Read|Grep|Glob|LSP|Bash",
}
# Not `statistics` or `export`: the first can write a file, the second list other repositories.
READING_COMMANDS = (
    *("query", "search", "source", "impl", "lookup", "refs", "callers", "deps", "impact"),
    *("explore", "skeleton", "context", "map", "grep", "find", "tree", "status", "stats"),
)
_TOOLS_RULE = f"mcp__{NAME}__*"
_ALLOWED = ("permissions", "allow")


@dataclass(frozen=True)
class ClaudeSettings(ConfigEntry):
    what = "hooks and allowed commands"
    program: str
    typed: str  # the program as an agent types it in a shell

    def programs(self, text: str) -> list[str]:
        text = json_text(text, strict=True)
        return [program for event in HOOK_MATCHERS for _, program in _our_hooks(text, event)]

    def is_outdated(self, text: str) -> bool:
        return any(
            _earlier_hooks(text, event) or not _our_hooks(text, event) for event in HOOK_MATCHERS
        )

    def added(self, text: str) -> str:
        text = json_text(text, strict=True)
        for event, matcher in HOOK_MATCHERS.items():
            for keys in reversed(_earlier_hooks(text, event)):
                text = _with_matcher(text, keys, matcher)
            ours = _our_hooks(text, event)
            for keys, program in ours:
                if program != self.program:
                    command = self._command(jsonc.get(text, (*keys, "command")))
                    text = jsonc.put(text, (*keys, "command"), command)
            if not ours:
                hooks = [{"type": "command", "command": self._command(), "timeout": HOOK_SECONDS}]
                group = {"matcher": matcher, "hooks": hooks} if matcher else {"hooks": hooks}
                text = jsonc.put(text, ("hooks", event, -1), group)
        rules = [f"Bash({shlex.quote(self.typed)} {name} *)" for name in READING_COMMANDS]
        rules.append(_TOOLS_RULE)
        text = _without_rules(text, but=rules)
        for rule in rules:
            if rule not in _list(text, _ALLOWED):
                text = jsonc.put(text, (*_ALLOWED, -1), rule)
        return text

    def removed(self, text: str) -> str:
        text = _without_rules(text, but=[])
        for event in HOOK_MATCHERS:
            for keys, _ in reversed(_our_hooks(text, event)):
                is_alone = len(_list(text, keys[:-1])) == 1
                text = jsonc.delete(text, keys[:-2] if is_alone else keys)
        return or_nothing(text)

    def _command(self, earlier: str = "") -> str:
        """The hook's command. Variables that the user set in front of an `earlier` one stay."""
        variables = re.match(r"(?:\s*\w+=\S*\s+)*", earlier)
        return (variables[0] if variables else "") + shlex.join([self.program, "agent-hook"])


def _list(text: str, keys: jsonc.Keys) -> list[Any]:
    value = jsonc.get(text, keys)
    return value if isinstance(value, list) else []


def _our_hooks(text: str, event: str) -> list[tuple[jsonc.Keys, str]]:
    """The keys of each `scrooge agent-hook`, and the program that it names.

    The keys are ("hooks", event, group, "hooks", index), so `keys[:-2]` leads to its group.
    """
    found = []
    for group in range(len(_list(text, ("hooks", event)))):
        keys = ("hooks", event, group, "hooks")
        for index in range(len(_list(text, keys))):
            words = _words(jsonc.get(text, (*keys, index, "command")))
            # A variable, such as the policy, may be set in front.
            program, *arguments = [word for word in words if not re.match(r"\w+=", word)] or [""]
            if is_scrooge(program) and arguments == ["agent-hook"]:
                found.append(((*keys, index), program))
    return found


def _earlier_hooks(text: str, event: str) -> list[jsonc.Keys]:
    return [
        keys
        for keys, _ in _our_hooks(text, event)
        if event in _EARLIER_MATCHERS
        and jsonc.get(text, (*keys[:-2], "matcher")) == _EARLIER_MATCHERS[event]
    ]


def _with_matcher(text: str, keys: jsonc.Keys, matcher: str) -> str:
    """A hook that shares its group moves out, so that the user's hooks run no more than before."""
    if len(_list(text, keys[:-1])) == 1:
        return jsonc.put(text, (*keys[:-2], "matcher"), matcher)
    group = {"matcher": matcher, "hooks": [jsonc.get(text, keys)]}
    return jsonc.put(jsonc.delete(text, keys), (*keys[:-3], -1), group)


def _without_rules(text: str, but: list[str]) -> str:
    for index, rule in reversed(list(enumerate(_list(text, _ALLOWED)))):
        found = re.fullmatch(r"Bash\((.+) (\w+) \*\)", str(rule))
        words = _words(found[1]) if found and found[2] in READING_COMMANDS else []
        is_ours = rule == _TOOLS_RULE or (len(words) == 1 and is_scrooge(words[0]))
        if is_ours and rule not in but:
            text = jsonc.delete(text, (*_ALLOWED, index))
    return text


def _words(command: object) -> list[str]:
    try:
        return shlex.split(str(command))
    except ValueError:
        return []
