"""`scrooge ci init`, and the shell steps of what it writes."""

import json
import os
import site
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
import yaml
from bundle_support import FILES, answers, clone, local_answers, unpack
from support import program

from scrooge.githooks.ci.workflows import write_workflow
from scrooge.indexer.errors import ScroogeError
from scrooge.indexer.git.repository import find_repository

GITHUB, GITLAB = ".github/workflows/scrooge.yml", ".gitlab-ci.yml"
AWKWARD = "./a b/'c' \"d\" #e: $(f) $HOME é"


def init(repo, host, source=None, branch=None, force=False):
    return write_workflow(find_repository(repo.root), host, source, branch, force)


def load(repo, name):
    return yaml.safe_load((repo.root / name).read_text(encoding="utf-8"))


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """For pip to install with no network: a `scrooge` command that runs the one under test."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    path = tmp_path / "a folder" / "borrower-1-py3-none-any.whl"
    path.parent.mkdir()
    files = {
        "borrowed.pth": f"import site; site.addsitedir({site.getsitepackages()[0]!r})\n",
        "borrower-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: borrower\nVersion: 1\n",
        "borrower-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "borrower-1.dist-info/RECORD": "",
        "borrower-1.dist-info/entry_points.txt": (
            "[console_scripts]\nscrooge = scrooge.query.cli.main:main\n"
        ),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def shell(script, folder, variables):
    command, environment = (
        [program("bash"), "-eo", "pipefail", "-c", script],
        os.environ | variables,
    )
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_github(checkout, runner, restore):
    job = load(checkout, GITHUB)["jobs"]["index"]
    steps = json.loads(json.dumps(job["steps"]).replace("${{ runner.temp }}", str(runner)))
    output = ""
    for step in steps:
        if step.get("uses", "").startswith("actions/cache"):
            cache = restore(runner / step["with"]["path"])
        elif "run" in step:
            output += shell(step["run"], checkout.root, job["env"] | step["env"])
    return output, cache, runner / steps[-1]["with"]["path"]


def run_gitlab(checkout, runner, restore):
    job = load(checkout, GITLAB)["scrooge-index"]
    cache = restore(checkout.root / job["cache"]["paths"][0])
    source = job["variables"]["SCROOGE_SOURCE"]["value"]
    variables = {"SCROOGE_SOURCE": source, "CI_PROJECT_DIR": str(checkout.root)}
    output = shell("\n".join(job["script"]), checkout.root, variables)
    return output, cache, checkout.root / job["artifacts"]["paths"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="the workflows run on Linux")
@pytest.mark.parametrize(("host", "run_job"), [("github", run_github), ("gitlab", run_gitlab)])
def test_each_run_builds_on_the_last_in_a_shallow_clone(repo, tmp_path, wheel, host, run_job):
    assert repo.run("ci", "init", host, "--source", wheel).returncode == 0
    cache, outputs = tmp_path / "cache", []
    cache.mkdir()
    (cache / "index.scrooge").write_text("damaged")

    def restore(path):
        path.parent.mkdir(parents=True)
        return cache.rename(path)

    trap = "raise SystemExit('the repository was imported')\n"
    for number, files in enumerate(
        [FILES | {"venv.py": trap, "pip.py": trap}, {"a.py": "a = 1\n"}]
    ):
        repo.commit(files)
        checkout = clone(repo, tmp_path / f"checkout{number}", "--depth", "1")
        output, cache, artifact = run_job(checkout, tmp_path / f"runner{number}", restore)
        outputs.append(output)
        assert checkout.git("status", "--porcelain") == ""
    assert "building a new one" in outputs[0]
    assert "1 file parsed, 1 chunk embedded" in outputs[1]
    developer = clone(repo, tmp_path / "developer")
    done = unpack(developer, artifact.parent)
    assert (done.parsed, done.embedded) == (0, 0)
    assert answers(developer) == local_answers(repo, tmp_path / "local")


@pytest.mark.parametrize("source", [None, AWKWARD])
def test_actionlint_accepts_the_github_workflow(repo, source):
    init(repo, "github", source, branch="c++/main")
    done = subprocess.run([program("actionlint")], cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    expected = source or "${{ secrets.SCROOGE_SOURCE }}"
    assert load(repo, GITHUB)["jobs"]["index"]["env"] == {"SCROOGE_SOURCE": expected}


def test_files_that_are_there_are_kept(repo):
    repo.write({GITLAB: "stages: [check]\n"})
    assert "local: .gitlab/scrooge.yml" in init(repo, "gitlab", AWKWARD, "trunk")
    assert load(repo, GITLAB) == {"stages": ["check"]}
    job = load(repo, ".gitlab/scrooge.yml")["scrooge-index"]
    assert job["stage"] == "check"
    assert job["variables"]["SCROOGE_SOURCE"] == {"value": AWKWARD, "expand": False}
    assert "up to date" in init(repo, "gitlab", AWKWARD, "trunk")
    with pytest.raises(ScroogeError, match="--force"):
        init(repo, "gitlab")
    assert "Set the CI variable" in init(repo, "gitlab", force=True)


def test_nothing_is_written_through_a_link(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".github").symlink_to(tmp_path / "outside")
    with pytest.raises(ScroogeError, match="link"):
        init(repo, "github")
    assert not any((tmp_path / "outside").iterdir())


@pytest.mark.parametrize(
    "source",
    [
        "",
        "a\nb",
        "${{ secrets.A }}",
        "git+https://me:token@example.com/a",
        "https://example.com/a.whl?private_token=b",
        "scrooge==1",
    ],
)
def test_a_source_that_would_do_harm_is_refused(repo, source):
    with pytest.raises(ScroogeError, match="--source"):
        init(repo, "github", source)


def test_the_default_source_is_the_commit_that_was_installed(repo, tmp_path, monkeypatch):
    origin = {"url": "https://token@example.com/s", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    assert "from git+https://example.com/s@abc." in init(repo, "github")


@pytest.mark.parametrize(("host", "advice"), [("github", "secret"), ("gitlab", "masked")])
def test_a_url_with_a_token_is_kept_out_of_the_logs(repo, host, advice):
    assert advice in init(repo, host)
    with pytest.raises(ScroogeError, match=advice):
        init(repo, host, "git+https://token@example.com/a")


@pytest.mark.parametrize(
    ("pipeline", "stage"),
    [
        ("a: {script: [!reference [.b, script]]}", "deploy"),
        ("include: [{local: .gitlab/scrooge.yml}]", "deploy"),
        ("stages: [.pre, make, 'on', .post]", "on"),
        (".all: &all [a, b]\nstages: [first, *all]", "b"),
        ("spec: {inputs: {}}\n---\nstages: [a]", "a"),
        ("include: [/ci/one.yml, {local: ci/two.yml}]", "two"),
        ("include: ci/two.yml\nstages: [own]", "own"),
        ("include: {project: a/b, file: c.yml}", None),
        ("include: ci/*.yml", None),
    ],
)
def test_the_included_gitlab_job_is_in_a_stage_that_starts_a_pipeline(repo, pipeline, stage):
    repo.write({GITLAB: pipeline, "ci/one.yml": "stages: [one]", "ci/two.yml": "stages: [two]"})
    assert ("change the stage" in init(repo, "gitlab")) == (stage is None)
    job = load(repo, ".gitlab/scrooge.yml")["scrooge-index"]
    assert (job["stage"], job["needs"]) == (stage or "test", [])


def test_a_pipeline_that_is_not_yaml_is_named(repo):
    repo.write({GITLAB: "stages: [a"})
    with pytest.raises(ScroogeError, match=r"\.gitlab-ci\.yml is not valid YAML"):
        init(repo, "gitlab")
