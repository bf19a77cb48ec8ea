"""What each hook event does. This is the whole exploration policy, for Claude Code and pi alike.

The hook starts anew for every tool call, so a module that only some events need is imported late.
"""

import os

from ..install.program import NAME
from ..instructions import tool_guide
from .advice import IndexedPath, Suggestion, find_target, suggestions
from .exploration import OVERRIDE_VARIABLE, Exploration
from .memory import Memory, forget_old_sessions
from .native import explorations, target
from .preferences import Preferences

MCP_PREFIX = f"mcp__{NAME}__"  # before the names of our tools in Claude Code
POLICY_VARIABLE = "SCROOGE_NATIVE_EXPLORATION_POLICY"
OVERRIDE_REASONS = ("known_raw_content", "known_path_regex", "non_code_file", "final_verification")
MOST_WARNINGS = 3
REPEAT_SECONDS = 10 * 60  # for how long a denied call passes when it is made again
_ADVICE = {
    "skeleton": "This file is long. {} lists its definitions with their lines, for a ranged read",
    "refs": "{} accounts for the same lines, and tells usages from strings and comments",
    "grep": "{} runs this search on the project's own files, the most important first",
    "find": "{} lists these among the project's own files, the most important first",
}

Reply = dict[str, dict[str, str]]


class Event:
    def __init__(self, fields: dict) -> None:
        self.name: str = fields["hook_event_name"]
        self.cwd = os.path.abspath(fields.get("cwd") or ".")
        self.tool: str = fields.get("tool_name", "")
        self.input: dict[str, object] = fields.get("tool_input") or {}
        self.host: str = fields.get("host", "claude")
        self.call_id: str | None = fields.get("tool_use_id")
        self.is_subagent = bool(fields.get("agent_id"))
        # A subagent has seen nothing of what its parent was told.
        self.memory = Memory(f"{fields.get('session_id')} {fields.get('agent_id')}")

    def explorations(self) -> list[tuple[Exploration, IndexedPath]]:
        """What the call explores in indexed repositories, each with its path there."""
        looks = explorations(self.tool, self.input, self.cwd)
        found = [(look, find_target(look.path)) for look in looks]
        return [(look, place) for look, place in found if place]

    def context(self, text: str) -> Reply:
        """Tell the agent something. An `allow` decision here would skip the user's own prompt."""
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}}

    def denial(self, reason: str) -> Reply:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": self.name, **decision}}


def reply(fields: dict) -> Reply:
    event = Event(fields)
    match event.name:
        case "SessionStart":
            return _onboard(event)
        case "SubagentStart":
            return _onboard_subagent(event)
        case "PreToolUse" if event.tool.startswith(MCP_PREFIX):
            return _before_our_tool(event)
        case "PreToolUse" if event.tool.lower() in ("write", "edit"):
            return _before_edit(event)
        case "PreToolUse":
            return _guard(event)
        case "PostToolUse":
            # Settings that an earlier version installed have no `SubagentStart`.
            return _observe(event) or (_onboard_subagent(event) if event.is_subagent else {})
    return {}


def _onboard(event: Event) -> Reply:
    place = find_target(event.cwd)
    if place is None:
        return {}
    forget_old_sessions()
    lead = "Its answers include uncommitted edits, and say what they leave out:"
    guide = tool_guide(Preferences(place.repo).tools)
    return event.context(f"{place.summary.overview}\n{lead}\n{guide}")


def _onboard_subagent(event: Event) -> Reply:
    return _onboard(event) if find_target(event.cwd) and event.memory.claim("onboarded") else {}


def _before_our_tool(event: Event) -> Reply:
    from .call_folders import leave_folder

    leave_folder(event.tool.removeprefix(MCP_PREFIX), event.input, event.call_id, event.cwd)
    return {}


def _before_edit(event: Event) -> Reply:
    from .conventions import kind_being_written

    place = find_target(target(event.input, event.cwd))
    if place is None:
        return {}
    return _patterns(event, place, kind_being_written(place, str(event.input.get("content"))))


def _patterns(event: Event, place: IndexedPath, kind: dict | None) -> Reply:
    """Say how the project writes this kind of file, once in a session."""
    if kind and event.memory.claim(f"patterns {place.repo.main_root} {kind['name']}"):
        return event.context(kind["text"])
    return {}


def _guard(event: Event) -> Reply:
    """Warn about a call that Scrooge can replace, or under `strict` deny it once."""
    policy = os.environ.get(POLICY_VARIABLE, "").strip().lower()
    if policy == "off":
        return {}
    looks = explorations(event.tool, event.input, event.cwd)
    for look in looks:
        call, place = _replacement(look, looks, event.cwd)
        if not (call and place):
            continue
        here = find_target(event.cwd)
        elsewhere = None if here and here.repo == place.repo else place.repo.root.as_posix()
        if event.host == "pi" and not call.is_shell_only:
            shown = call.for_tool(elsewhere)
        else:
            shown = call.for_shell(elsewhere, event.tool == "PowerShell")
        text = _ADVICE[call.command].format(shown)
        if policy != "strict":
            is_due = any(event.memory.claim(f"warning {each}") for each in range(MOST_WARNINGS))
            return event.context(f"{text}.") if is_due else {}
        if event.memory.claim(f"denied {look}", lapses_after=REPEAT_SECONDS):
            return event.denial(f"{text}. If that does not serve, this call passes when repeated.")
        break  # the agent has repeated a denied call, so its other paths pass too
    return {}


def _replacement(
    look: Exploration, looks: list[Exploration], cwd: str
) -> tuple[Suggestion, IndexedPath] | tuple[None, None]:
    """The listed tool that does as well as `look`, which is one of the same call's `looks`."""
    # One search may cover several paths, and Scrooge must then know them all.
    together = [look] if look.action == "read" else [e for e in looks if e.is_like(look)]
    if _override(look) or any(each.is_exempt or each.globs != look.globs for each in together):
        return None, None
    places = [place for each in together if (place := find_target(each.path))]
    if len(places) < len(together) or not (calls := suggestions(look, places, cwd)):
        return None, None
    wishes = Preferences(places[0].repo)
    is_left_alone = _is_guided(places[0]) if look.action == "read" else wishes.ignores_files
    listed = [each for each in calls if wishes.tools is None or each.tool in wishes.tools]
    return (listed[0], places[0]) if listed and not is_left_alone else (None, None)


def _observe(event: Event) -> Reply:
    from ...usage.records import observe

    call = {"tool": event.tool, "host": event.host}
    looks = [(look, place) for look, place in event.explorations() if place.is_code(look.globs)]
    if not looks and (place := find_target(event.cwd)):
        observe({"repo": str(place.repo.main_root), **call})
    answer: Reply = {}
    for look, place in looks:
        repo = str(place.repo.main_root)
        seen = {"repo": repo, **call, "action": look.action, "reason": _override(look)}
        if look.action != "read":
            observe(seen | {"selector": look.text or None})
            break  # one search, in however many folders
        observe(seen | {"guided": _is_guided(place)})
        # Context added to an edit arrives once it is made. Agents read first, so this is in time.
        kind = place.summary.kind_of(place.path)
        answer = answer or _patterns(event, place, kind if kind and kind["is_shared"] else None)
    return answer


def _override(look: Exploration) -> str | None:
    reason = (look.reason or os.environ.get(OVERRIDE_VARIABLE, "")).strip().lower()
    return reason if reason in OVERRIDE_REASONS else None


def _is_guided(place: IndexedPath) -> bool:
    from ...usage.records import was_named

    return was_named(place.repo, place.path)
