"""The agent hook treats Claude Code's PowerShell tool like its Bash tool."""

import pytest
from agent_support import LONG, event, project  # noqa: F401

from scrooge.query.agents.hook.events import POLICY_VARIABLE, reply
from scrooge.query.agents.hook.exploration import OVERRIDE_VARIABLE


@pytest.fixture
def denial(project, monkeypatch):  # noqa: F811
    monkeypatch.setenv(POLICY_VARIABLE, "strict")

    def send(command):
        answer = reply(event(project, "PreToolUse", "PowerShell", {"command": command}))
        return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason")

    return send


@pytest.mark.parametrize(
    ("command", "suggested"),
    [
        (r"Get-Content .\src\shop\orders.py", f"skeleton {LONG}"),
        (r"cd src; gc -LiteralPath 'shop\orders.py' -Raw", f"skeleton {LONG}"),
        (
            r"type 'src\odd $dir\it''s here; x.py'",
            "skeleton 'src/odd $dir/it''s here; x.py'",
        ),
        ("gci -r -Filter *.kt -ea SilentlyContinue", "find '*.kt'"),
        ("dir -Recurse -Include *.kt, *.py 2>$null", "find '{*.kt,*.py}'"),
        (
            "Get-ChildItem -Recurse -Filter *.py | Select-String -Pattern 'TODO'",
            "grep --ignore-case --file-pattern '*.py' TODO",
        ),
        (
            r'gci src\shop -r | Select-String -Pattern "sum(" -SimpleMatch -CaseSensitive',
            r"grep 'sum\(' src/shop",
        ),
        ("rg.exe -nw total_price src", "refs --path src total_price"),
    ],
)
def test_a_search_is_redirected(denial, command, suggested):
    assert f"`scrooge {suggested}`" in denial(command)


@pytest.mark.parametrize(
    "command",
    [
        f"Get-Content {LONG} -TotalCount 20",
        f"Get-Content {LONG} | Select-Object -First 20",
        f"Get-Content {LONG} | Set-Content copy.py",
        f"Get-Content {LONG} > copy.py",
        f"Get-Content {LONG}; npm test",
        f"(Get-Content {LONG})[3..9]",
        f"Get-Content {LONG} -Wait",
        f"$env:{OVERRIDE_VARIABLE} = 'known_raw_content'; Get-Content {LONG}",
        "Get-Content $file",
        "Get-Content 'unclosed",
        "Get-Content -Path",
        "Get-ChildItem src",
        "Get-ChildItem src -Recurse",
        "gci -r -Filter *.py | Select-String TODO | select -First 5",
        r"Select-String -Path src\*.py -Pattern TODO",
        "Get-ChildItem -Recurse -Filter *.py | Remove-Item",
        "Get-ChildItem -Recurse | Where-Object { $_.Length -gt 9 }",
        "Get-ChildItem -Recurse -Filter *.md",
        f"Select-String TODO {LONG}",
        "",
    ],
)
def test_anything_else_passes(denial, command):
    assert denial(command) is None
