"""Scores search against labelled queries. No usage is recorded."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from math import log2
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypedDict, get_args

from ..indexer.artifacts.file import Symbol
from ..indexer.base.decode import decode
from ..indexer.base.progress import Progress, no_progress
from ..indexer.errors import ScroogeError
from ..indexer.git.repository import find_repository
from ..indexer.settings import load_settings
from ..indexer.settings.values import apply_overrides
from .index.session import Session
from .retrieval.pipeline import Mode, rank
from .tools.base import Call
from .tools.search import Search

SLACK = 10  # not counting this many lines, half of a result must lie in a span to hit it


class RelevantSpan(NamedTuple):
    """A file, or a span of one."""

    path: str
    first: int = 0
    last: int = 0

    def is_hit(self, result: Symbol) -> bool:
        if result.file.path != self.path or not self.first:
            return result.file.path == self.path
        chunk = result.chunk
        shared = min(chunk.last, self.last) - max(chunk.first, self.first) + 1
        return shared > 0 and chunk.last - chunk.first + 1 <= 2 * shared + SLACK


class Case(NamedTuple):
    query: str
    repo: Path
    targets: Sequence[RelevantSpan]
    symbols: Sequence[str]
    tags: Sequence[str]


class Metrics(NamedTuple):
    mrr: float
    ndcg: float
    precision: float
    recall: float


class EvaluationReport(TypedDict):
    k: int
    settings: Mapping[str, Any]
    overall: dict[str, float]
    byTag: dict[str, dict[str, float]]
    missed: list[str]  # queries with no hit
    notes: list[str]


def read_cases(path: Path, repo: Path) -> list[Case]:
    """`repo` is the default repository, and the first folder that a relative one is read from."""
    cases = []
    for number, line in enumerate(_read(path).split("\n"), 1):
        try:
            if line.strip():
                cases.append(_case(_json_object(line), repo, path.parent))
        except ScroogeError as error:
            raise ScroogeError(f"{path} line {number}: {error}") from None
    if not cases:
        raise ScroogeError(f"{path} holds no queries; give one JSON object a line")
    return cases


def read_variant(argument: str) -> dict[str, Any]:
    """Settings, and perhaps a `mode`: a JSON object, or the name of a file that holds one."""
    text = argument if argument.lstrip().startswith(("{", "[")) else _read(Path(argument))
    try:
        variant = _json_object(text)
    except ScroogeError as error:
        raise ScroogeError(f"cannot compare {argument!r:.60}: {error}") from None
    if variant.get("mode", "hybrid") not in get_args(Mode):
        raise ScroogeError(f"mode is {variant['mode']!r:.60}; give hybrid, lexical or vector")
    return variant


def evaluate(
    cases: Sequence[Case], k: int, variant: Mapping[str, Any], progress: Progress = no_progress
) -> EvaluationReport:
    overrides = dict(variant)
    mode = overrides.pop("mode", "hybrid")
    scored: list[tuple[Case, Metrics]] = []
    notes: list[str] = []
    for repo in dict.fromkeys(case.repo for case in cases):
        with closing(Session(find_repository(repo), progress)) as session:
            settings = apply_overrides(load_settings(session.repo), overrides)
            call = Call(session, settings, settings.max_token_budget, "json", None)
            for case in (case for case in cases if case.repo == repo):
                evidence = Search(query=case.query, mode=mode).evidence(call)
                hits = rank(evidence, settings, k)[0] if evidence else []
                results = [call.snapshot.symbol_at(hit.number) for hit in hits]
                scored.append((case, measure(case, results, k)))
                absent = (each.path for each in case.targets if not call.snapshot.file(each.path))
                notes += (f"expected {path} is not in the index" for path in absent)
                progress("Scoring queries", len(scored), len(cases))
            notes += call.notes
    by_tag: defaultdict[str, list[Metrics]] = defaultdict(list)
    for case, metrics in scored:
        for tag in set(case.tags):
            by_tag[tag].append(metrics)
    return {
        "k": k,
        "settings": variant,
        "overall": _means([metrics for _, metrics in scored]),
        "byTag": {tag: _means(by_tag[tag]) for tag in sorted(by_tag)},
        "missed": [case.query for case, metrics in scored if not metrics.recall],
        "notes": list(dict.fromkeys(notes)),
    }


def measure(case: Case, results: Sequence[Symbol], k: int) -> Metrics:
    """A target counts once, at the first result that hits it.

    One result may hit both a path and a symbol, so the two are scored apart and averaged.
    """
    groups = (
        [[target.is_hit(each) for each in results] for target in case.targets],
        [[_is_called(each, name) for each in results] for name in case.symbols],
    )
    scores = (
        metrics_of([hits.index(True) for hits in group if any(hits)], len(group), k)
        for group in groups
        if group
    )
    return Metrics(*map(fmean, zip(*scores, strict=True)))


def metrics_of(places: Sequence[int], targets: int, k: int) -> Metrics:
    """`places` are those of the first hit of each target that was found, from 0."""
    ndcg = _gain(set(places)) / _gain(range(min(k, targets)))
    mrr = 1 / (min(places) + 1) if places else 0
    return Metrics(mrr, ndcg, len(set(places)) / k, len(places) / targets)


def _gain(places: Iterable[int]) -> float:
    return sum(1 / log2(place + 2) for place in places)


def _is_called(result: Symbol, name: str) -> bool:
    dotted = name.replace("::", ".").replace("#", ".")
    return result.chunk.name == name or f".{result.chunk.qualified}".endswith(f".{dotted}")


def _means(scores: Sequence[Metrics]) -> dict[str, float]:
    means = (round(fmean(column), 4) for column in zip(*scores, strict=True))
    return {"queries": len(scores), **dict(zip(Metrics._fields, means, strict=True))}


def _read(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise ScroogeError(f"cannot read {path}: {error.strerror}; name another file") from None


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise ScroogeError("this is not a JSON object; give one on one line, in strict JSON")
    return value


def _case(fields: Mapping[str, Any], repo: Path, beside: Path) -> Case:
    query, named = fields.get("query"), fields.get("repo") or "."
    if not isinstance(query, str) or not query.strip():
        raise ScroogeError("`query` is missing or empty; give the text to search for")
    if not isinstance(named, str) or "\0" in named:
        raise ScroogeError("`repo` is not a path; give a folder")
    folders = (folder / Path(named).expanduser() for folder in (repo, beside))
    found = next((folder for folder in folders if folder.is_dir()), None)
    if found is None:
        raise ScroogeError(f"the repo {named!r:.60} is not a folder; give one that exists")
    spans = fields.get("targets") or []
    targets = [RelevantSpan(_index_path(path)) for path in _texts(fields, "expected")]
    targets += map(_target, spans if isinstance(spans, list) else [spans])
    symbols = _texts(fields, "expected_symbols")
    if not targets and not symbols:
        raise ScroogeError("nothing is expected; give `expected`, a list of paths")
    tags = _texts(fields, "tags") + _texts(fields, "category")
    return Case(query, found.resolve(), list(dict.fromkeys(targets)), symbols, tags)


def _target(fields: Any) -> RelevantSpan:
    match fields:
        case {"path": str(path), "start_line": int(first), "end_line": int(last)}:
            if 0 < first <= last:
                return RelevantSpan(_index_path(path), first, last)
        case {"path": str(path)} if "start_line" not in fields:
            return RelevantSpan(_index_path(path))
    raise ScroogeError(
        "a target is malformed; give `path`, and perhaps `start_line` and `end_line`"
    )


def _texts(fields: Mapping[str, Any], key: str) -> list[str]:
    value = fields.get(key) or []
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) and each.strip() for each in values):
        raise ScroogeError(f"`{key}` is {value!r:.60}; give a list of strings")
    return list(dict.fromkeys(each.strip() for each in values))


def _index_path(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")
