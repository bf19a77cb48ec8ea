"""How long `scrooge agent-hook` takes, as a multiple of a bare Python start.

    python benchmarks/agent_hook.py CORPUS [--runs 40]

An editable install imports `pathlib` and more into every Python start, which would flatter the
ratio. So the hook runs from a plain copy of the package, in an empty virtual environment.
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from scrooge.indexer.artifacts.summary_file import find_summary
from scrooge.indexer.git.repository import find_repository
from scrooge.query.agents.hook.advice import DECLARATIONS, LONG_FILE_LINES

PROJECT = Path(__file__).resolve().parents[1]
# As pip writes it.
SCRIPT = "import re\nimport sys\nfrom scrooge.query.cli.main import main\nsys.exit(main())\n"


def install(folder: Path) -> tuple[str, str]:
    """An interpreter that has only Scrooge's own code, and the `scrooge` script."""
    venv.create(folder, symlinks=os.name != "nt")
    python = str(folder / ("Scripts" if os.name == "nt" else "bin") / "python")
    where = "import sysconfig; print(sysconfig.get_path('purelib'))"
    package = Path(subprocess.check_output([python, "-c", where], text=True).strip(), "scrooge")
    for name in ("indexer", "query", "githooks", "templates"):
        shutil.copytree(PROJECT / name, package / name)
    compileall.compile_dir(package, quiet=1)
    (folder / "script.py").write_text(SCRIPT)
    return python, str(folder / "script.py")


def events(root: Path) -> dict[str, tuple[dict[str, object], bool]]:
    """Each with whether the hook must have something to say to it."""
    summary = find_summary(find_repository(root))
    assert summary, "the build wrote no summary"
    source = next(
        path
        for path in sorted(root.rglob("*"))
        if summary.kind_of(path.relative_to(root).as_posix())
        and not path.name.endswith(DECLARATIONS)
        and path.read_bytes().count(b"\n") >= LONG_FILE_LINES
    )

    def call(tool: str, name: str = "PreToolUse", **given: object) -> dict[str, object]:
        return {"hook_event_name": name, "tool_name": tool, "tool_input": given}

    search = "grep -rn 'def main\\|fn main' ."
    return {
        "session start": ({"hook_event_name": "SessionStart"}, True),
        "other command": (call("Bash", command="git status"), False),
        "shell grep": (call("Bash", command=search), True),
        "Grep": (call("Grep", pattern="main"), True),
        "long Read": (call("Read", file_path=str(source)), True),
        "Edit": (call("Edit", file_path=str(source)), True),
        "Write": (call("Write", file_path=str(source.with_stem("new")), content=""), True),
        "after Read": (call("Read", "PostToolUse", file_path=str(source)), False),
        "after grep": (call("Bash", "PostToolUse", command=search), False),
    }


def timed(command: list[str], given: bytes) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run(command, input=given, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def measure(root: Path, python: str, script: str, runs: int) -> float:
    """Print each event's figures, and return the worst ratio."""
    worst = 0.0
    print(f"{'event':14} {'hook ms':>8} {'bare ms':>8} {'ratio':>6}")
    for name, (event, is_answered) in events(root).items():
        pairs = []
        for run in range(runs):
            given = json.dumps(event | {"cwd": str(root), "session_id": f"{name} {run}"}).encode()
            hook, reply = timed([python, script, "agent-hook"], given)
            assert json.loads(reply) or not is_answered, f"the hook had no answer to: {name}"
            pairs.append((hook, timed([python, "-c", "pass"], b"")[0]))
        hook, bare = (statistics.median(each) for each in zip(*pairs, strict=True))
        print(f"{name:14} {hook * 1000:8.1f} {bare * 1000:8.1f} {hook / bare:6.2f}")
        worst = max(worst, hook / bare)
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a git repository, which is cloned")
    parser.add_argument("--runs", type=int, default=40, help="pairs of starts for each event")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        os.environ["SCROOGE_HOME"] = str(folder / "home")
        root = folder / "corpus"
        subprocess.run(["git", "clone", "-q", arguments.corpus, root], check=True)
        build = [sys.executable, "-m", "scrooge.query.cli", "-C", root, "build", "--no-vectors"]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        worst = measure(root, *install(folder / "venv"), arguments.runs)
    print(f"worst {worst:.2f}")


if __name__ == "__main__":
    main()
