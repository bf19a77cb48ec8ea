"""Works out what the agent hooks need to know of an index, since they have no time to open it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from os.path import splitext
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from ..artifacts.file import File, Symbol
from ..artifacts.summary_file import read_summary, save_summary
from ..artifacts.view import View
from ..base.hashing import digest
from ..base.shorten import shorten
from ..display.conventions import find_conventions
from ..display.sketch import sketch
from ..fingerprint import engine
from ..git.entries import SUBMODULE
from ..languages import is_code
from ..source.roles import tested_name

# One definition of these says what its file is for. Any other file is what most of its lines are.
FRAMEWORK_KINDS = ("viewmodel", "composable", "di_provider", "api_interface", "dao", "entity")
PLAIN_KINDS = ("class", "dataclass", "interface", "struct", "trait", "enum", "mixin", "function")
# These mostly wrap other things, as Rust's `impl` and `mod` do, so they count only when alone.
WRAPPER_KINDS = ("object", "extension")
MOST_KINDS = 40
SAMPLED_FILES = 10
LEAST_SHARE = 0.5  # no one asked for these patterns, so only strong ones are worth their tokens
SKETCH_TOKENS = 70
SHOWN = 5  # languages, files, annotations or imports
LONGEST_IMPORT = 100


def write_summary(folder: Path, view: View) -> None:
    paths, languages, skipped, tags = map(view.column, ("path", "language", "skipped", "tags"))
    live = np.flatnonzero(view.ranks).tolist()
    code = [each for each in live if is_code(languages[each]) and not skipped[each]]

    groups: defaultdict[str, list[int]] = defaultdict(list)
    traits: dict[str, dict[str, object]] = {}
    kinds = _file_kinds(view)
    for each in code:
        if kinds[each] and "generated" not in tags[each]:
            is_test = "test" in tags[each]
            noun = "test" if is_test else kinds[each]
            name = f"{languages[each]} {noun}"
            groups[name].append(each)
            traits[name] = {"noun": noun, "is_test": is_test}
    names = sorted(groups, key=lambda name: (-len(groups[name]), name))[:MOST_KINDS]
    place = {each: number for number, name in enumerate(names) for each in groups[name]}

    earlier = read_summary(folder)
    known = {kind["sample"]: kind for kind in earlier.kinds} if earlier else {}
    header: dict[str, object] = {
        "overview": _overview(view, code),
        "extensions": sorted({splitext(paths[each])[1] for each in code} - {""}),
        "kinds": [
            _describe(view, name, groups[name], kinds, known) | traits[name] for name in names
        ],
    }
    save_summary(folder, header, ((paths[each], place.get(each, -1)) for each in code))


def _file_kinds(view: View) -> list[str]:
    """By file number; empty for a file that defines nothing."""
    lines = view.array("chunk.last").astype(np.int64) - view.array("chunk.first") + 1
    lines[view.array("chunk.parent") > 0] = 0  # only top-level definitions count
    count = len(view.ranks)
    weights: list[np.ndarray] = [np.zeros(count)]
    for kind in FRAMEWORK_KINDS + PLAIN_KINDS + WRAPPER_KINDS:
        chunks = view.postings("kind", kind)[0]
        weight = lines[chunks] * (1e-6 if kind in WRAPPER_KINDS else 1.0)
        if kind in FRAMEWORK_KINDS:
            weight += 1e9  # more than any file has lines
        weights.append(np.bincount(view.chunk_files[chunks], weight, count))
    names = ("", *FRAMEWORK_KINDS, *PLAIN_KINDS, *WRAPPER_KINDS)
    return [names[each] for each in np.argmax(weights, axis=0).tolist()]


def _overview(view: View, code: Sequence[int]) -> str:
    paths, languages, tags = map(view.column, ("path", "language", "tags"))
    counts = Counter(languages[each] for each in code)
    leading = nsmallest(SHOWN, counts, key=lambda name: (-counts[name], name))
    reasons = zip(view.live_column("path"), view.live_column("skipped"), strict=True)
    nested = sorted(path for path, reason in reasons if reason == SUBMODULE)
    text = f"Scrooge has indexed {np.count_nonzero(view.ranks) - len(nested):,} files here"
    if leading:
        text += f" ({', '.join(f'{name} {counts[name]:,}' for name in leading)})"
    ranks = view.ranks.tolist()
    central = [each for each in code if "test" not in tags[each] and paths[each].isprintable()]
    if central := nsmallest(SHOWN, central, key=lambda each: (-ranks[each], paths[each])):
        text += f". The most relied on: {', '.join(paths[each] for each in central)}"
    if nested:
        names = ", ".join(path if path.isprintable() else ascii(path) for path in nested[:SHOWN])
        more = f" and {len(nested) - SHOWN} more" if nested[SHOWN:] else ""
        text += f". It also searches the repositories inside, or says why not: {names}{more}"
    return text + "."


def _describe(
    view: View, name: str, files: Sequence[int], kinds: Sequence[str], known: dict[str, Any]
) -> dict[str, Any]:
    """One kind of file: its patterns, and the signs by which to recognise a new one."""
    paths = view.column("path")
    if "test" in view.column("tags")[files[0]]:  # leave out the fixtures that lie beside tests
        files = [each for each in files if tested_name(paths[each])] or files
    # Sampling by a hash of the path keeps the sample stable, so `known` mostly has its patterns.
    hashed = ((crc32(paths[each].encode(errors="replace")), paths[each], each) for each in files)
    sample = [view.file_at(each) for _, _, each in nsmallest(SAMPLED_FILES, hashed)]
    key = digest(engine(), name, [(file.path, file.blob) for file in sample])
    return known.get(key) or {
        "name": name,
        "sample": key,
        "extensions": sorted({splitext(file.path)[1] for file in sample}),
        "ending": _usual_ending([file.path for file in sample]),
        **_patterns(name, [_main_symbol(file, kinds[file.number]) for file in sample]),
    }


def _main_symbol(file: File, kind: str) -> Symbol:
    chunks = file.chunks
    of_kind = (index for index, chunk in enumerate(chunks) if chunk.kind == kind)
    return Symbol(file, max(of_kind, key=lambda index: chunks[index].last - chunks[index].first))


def _usual_ending(paths: Sequence[str]) -> str:
    """The word that most of the names end in, such as `Dao`."""
    endings = Counter(
        found[0] for path in paths if (found := re.search("[A-Z]?[a-z]+$", splitext(path)[0]))
    )
    return next((word for word, count in endings.items() if count * 2 > len(paths)), "")


def _patterns(name: str, sample: Sequence[Symbol]) -> dict[str, Any]:
    """The text comes from the repository, so it is worded as facts and kept short."""
    found = find_conventions(sample, LEAST_SHARE)
    imports = [each for each in found.imports if len(each) <= LONGEST_IMPORT][:SHOWN]
    annotations = [shorten(each, LONGEST_IMPORT) for each in found.annotations[:SHOWN]]
    file, index = found.examples[0]
    lines = [f"Patterns in this project's {name} files, from Scrooge's index."]
    lines += [f"Common annotations: {' '.join(annotations)}"] if annotations else []
    lines += ["Common imports:", *imports] if imports else []
    lines.append(f"An example, from {file.path if file.path.isprintable() else ascii(file.path)}:")
    lines.append(sketch(file.chunks, index, file.language, SKETCH_TOKENS).text)
    return {
        "text": "\n".join(lines),
        "annotations": annotations,
        "is_shared": len(sample) > 1 and bool(annotations or imports),  # worth showing on a read
    }
