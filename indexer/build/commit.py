"""The first stage for one commit: its tables, its posting lists and, last, its manifest."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path

from ..artifacts.load import NOT_YET_PARSED, Index, load_commit, load_index, reusable_layers
from ..artifacts.manifest import Manifest, write_manifest
from ..artifacts.store import Store
from ..artifacts.view import Layer, View
from ..base.guarded import discard
from ..fingerprint import Fingerprint, fingerprint
from ..git.command import GitError
from ..git.entries import ABSENT, Changes
from ..git.objects import BlobReader, tree_changes
from ..git.repository import Repository
from ..git.revisions import pack_state
from ..languages import dialect_for, spec_for
from ..rank.graph import rank_files
from ..source.path_tags import path_tags
from ..source.selection import Selection, too_many_files
from .completion import complete_segment, find_completed
from .derivation import BuildContext, Derivation
from .stats import Stats, make_stats, total_stats

CANDIDATES = 12  # recently used manifests that may serve as the base
EARLY_RANK = 64  # of every file, until references tell them apart
FEWEST_DEFERRED, LEAST_DEFERRED_SHARE = 500, 0.3  # test files, among all the files to be parsed


def index_commit(
    context: BuildContext,
    commit: str,
    full: bool = False,
    early: bool = False,
    on_preview: Callable[[Stats], None] | None = None,
) -> Stats:
    """Index a commit from its git objects. The caller holds the builder's lock.

    With `early`, a large build leaves references and file rank to `complete_commit`.
    With `on_preview` too, a first build that has many tests publishes a preview on its way.
    """
    started = time.monotonic()
    store, settings = context.store, context.settings
    current = fingerprint(settings)
    if not full and load_commit(store, commit, current):
        return make_stats(started)
    recent = [] if full else _recent(store, current)
    bases = [index for path in recent if (index := load_index(store, path))]
    packs = pack_state(store.repo)
    base, changes = _nearest(store.repo, bases, commit, current, packs)
    rules = Selection(settings)
    changes = {path: None if rules.excluded(path) else entry for path, entry in changes.items()}
    _check_count(context, base, changes)
    reusable = reusable_layers(store, [] if full else [*recent, store.overlay], current)
    derivation = Derivation(context, base, reusable, private=False)
    with closing(BlobReader(store.repo)) as blobs:
        tests = _tests_to_defer(changes) if on_preview and not base else {}
        others = {path: entry for path, entry in changes.items() if path not in tests}
        layers = derivation.apply(others, blobs.read, early)
        work = [derivation.stats(started)]
        if on_preview and tests:
            preview = Derivation(context, layers, [], private=False)
            unparsed = preview.apply_unparsed(tests, blobs.read, NOT_YET_PARSED)
            _publish(context, commit, unparsed, "", store.preview)
            on_preview(total_stats([*work, make_stats(started, len(tests))], started))
            derivation = Derivation(context, layers, [], private=False)
            layers = derivation.apply(tests, blobs.read, early)
            work.append(derivation.stats(started))
    state = packs if packs and ABSENT in View(layers).live_column("skipped") else ""
    _publish(context, commit, layers, state)
    discard(store.preview)
    return total_stats(work, started)


def _tests_to_defer(changes: Changes) -> Changes:
    """The test files, if parsing them is enough of the work to be worth reading them twice."""
    code = [path for path, entry in changes.items() if entry and _has_grammar(path)]
    tests = {path: changes[path] for path in code if "test" in path_tags(path)}
    return tests if len(tests) >= max(FEWEST_DEFERRED, LEAST_DEFERRED_SHARE * len(code)) else {}


def _has_grammar(path: str) -> bool:
    return bool(spec_for(dialect_for(path), "").grammar)


def complete_commit(
    context: BuildContext, commit: str, should_stop: Callable[[], bool] = lambda: False
) -> bool:
    """Give a commit's index its references and file rank, if it lacks them.

    The work is published a segment at a time. False if `should_stop` came between two.
    """
    store, current = context.store, fingerprint(context.settings)
    index = load_commit(store, commit, current)
    if index is None or not index.is_early:
        return True
    others = reusable_layers(store, _recent(store, current), current)
    shared = [layer.segment for layer in others]
    layers, total = list(index.layers), sum(len(layer.ranks) for layer in index.layers)
    for at, layer in enumerate(index.layers):
        if not layer.segment.is_early:
            continue
        if should_stop():
            return False
        before = sum(len(each.ranks) for each in layers if not each.segment.is_early)

        def report(done: int, before: int = before) -> None:
            context.progress("Indexing references", before + done, total)

        found = find_completed(layer.segment, shared)
        layers[at] = layer._replace(
            segment=found or complete_segment(context, layer.segment, report)
        )
        _publish(context, commit, layers, index.manifest.state)
    return True


def _recent(store: Store, current: Fingerprint) -> list[Path]:
    return store.manifest_paths(f"{current.content}-*")[:CANDIDATES]


def _publish(
    context: BuildContext,
    commit: str,
    layers: Sequence[Layer],
    state: str,
    path: Path | None = None,
) -> None:
    store, current = context.store, fingerprint(context.settings)
    members = [layer.member() for layer in ranked(View(layers))]
    store.prepare()
    manifest = Manifest(commit, str(current), members, time.time(), state)
    write_manifest(path or store.manifest_path(commit, current), manifest)


def ranked(view: View) -> list[Layer]:
    if any(layer.segment.is_early for layer in view.layers):
        ranks = bytes(EARLY_RANK if rank else 0 for rank in view.ranks.tobytes())
    else:
        ranks = rank_files(view).tobytes()
    spans = zip(view.layers, pairwise(view.file_bases), strict=True)
    return [layer._replace(ranks=ranks[start:end]) for layer, (start, end) in spans]


def _nearest(
    repo: Repository, bases: Sequence[Index], commit: str, current: Fingerprint, packs: str
) -> tuple[Sequence[Layer], Changes]:
    """The indexed tree that differs least from `commit`, and the differences."""
    best: tuple[Sequence[Layer], Changes] | None = None
    for manifest, layers in bases:
        if manifest.fingerprint != str(current) or manifest.state not in ("", packs):
            continue  # it was made under other rules, or a partial clone has fetched since
        most = len(best[1]) if best else None
        try:
            changes = list(islice(tree_changes(repo, manifest.commit, commit), most))
        except GitError:
            continue  # a shallow clone, or a commit that git has since pruned
        if most is None or len(changes) < most:
            best = layers, dict(changes)
        if len(changes) <= 1:
            break
    if best:
        return best
    # With no tree to compare, every file is listed. Those that are already stored cost nothing.
    layers = bases[0].layers if bases else []
    return layers, dict.fromkeys(View(layers).paths) | dict(tree_changes(repo, None, commit))


def _check_count(context: BuildContext, base: Sequence[Layer], changes: Changes) -> None:
    before = View(base)
    count = int((before.ranks > 0).sum())
    count += sum(entry is not None for entry in changes.values())
    count -= sum(before.file(path) is not None for path in changes)
    if count > context.settings.max_files:
        raise too_many_files(context.store.repo.root, context.settings.max_files)
