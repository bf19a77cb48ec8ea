"""Checks definitions against Python's `ast` and Universal Ctags, and measures what sketches save.

    python benchmarks/definitions.py recall CORPUS... [--show 10]
    python benchmarks/definitions.py saving CORPUS...

A corpus is a git work tree. A definition counts as found when its name and line are the same.
In Elixir and Objective-C, any of its lines will do. Lines that Ctags takes for definitions by
mistake are left out of `found`, and count as misses in `strict`.
"""

import argparse
import ast
import json
import re
import subprocess
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scrooge.indexer.base.decode import decode, unreadable
from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.display.sketch import sketch
from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.model import DEFINITION, Extraction
from scrooge.indexer.languages import CALLABLE_KINDS, dialect_for
from scrooge.indexer.source.path_tags import path_tags
from scrooge.query.render.skeleton import skeleton

MAX_FILE_BYTES = 1_000_000
SKETCH_TOKENS = 200
# Our language: the Ctags parser, and its kinds that are types, functions and methods.
CTAGS = {
    "bash": ("Sh", "function"),
    "c": ("C", "function prototype struct union enum typedef"),
    "cpp": ("C++", "function prototype class struct union enum typedef"),
    "csharp": ("C#", "class interface struct enum method"),
    "elixir": ("Elixir", "module protocol function macro guard delegate callback type"),
    "go": ("Go", "func struct interface type talias methodSpec"),
    "java": ("Java", "class interface enum annotation method"),
    "javascript": ("JavaScript", "class function method generator getter setter"),
    "kotlin": ("Kotlin", "class interface object method typealias"),
    "lua": ("Lua", "function"),
    "objc": ("ObjectiveC", "interface implementation protocol method class function"),
    "proto": ("Protobuf", "message enum service rpc"),
    "php": ("PHP", "class interface trait function"),
    "ruby": ("Ruby", "class module method singletonMethod"),
    "rust": ("Rust", "struct enum interface typedef function method macro"),
    "sql": ("SQL", "table view index trigger function procedure package"),
    "typescript": ("TypeScript", "class interface enum alias function method generator"),
}
ANONYMOUS = re.compile(r"^(?:__anon|anonymous(?:Function|Class|Object)|Anonymous(?:Fun|Cl)|<\w+>)")
MACRO_NAME = re.compile(r"_*[A-Z][A-Z0-9_]+")
LOCAL_SCOPES = frozenset({"function", "func", "method", "generator", "getter", "setter"})


class Source(NamedTuple):
    path: Path
    text: str
    extraction: Extraction


class Expected(NamedTuple):
    name: str
    line: int
    left_out: str = ""  # the reason, when it is not counted


def sources(corpus: Path) -> Iterator[Source]:
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=corpus, capture_output=True, check=True)
    for name in filter(None, listing.stdout.decode().split("\0")):
        path = corpus / name
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_FILE_BYTES:
            data = path.read_bytes()
            if not unreadable(data):
                text = decode(data)
                found = extract(text, dialect_for(name))
                yield Source(path, text, found._replace(tags=found.tags + path_tags(name)))


def from_ast(text: str) -> list[Expected] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError:
        return None
    kinds = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    return [Expected(node.name, node.lineno) for node in ast.walk(tree) if isinstance(node, kinds)]


def from_ctags(language: str, files: Sequence[Source]) -> dict[Path, list[Expected]]:
    parser, kinds = CTAGS[language]
    command = ["ctags", "--options=NONE", "--output-format=json", "--fields=+nKZe", "--sort=no"]
    command += [
        "--kinds-C=+p",
        "--kinds-C++=+p",
        f"--language-force={parser}",
        "-L",
        "-",
        "-f",
        "-",
    ]
    paths = "\n".join(str(file.path) for file in files)
    done = subprocess.run(command, input=paths.encode(), capture_output=True, check=True)
    lines = {file.path: file.text.split("\n") for file in files}
    found: dict[Path, list[Expected]] = defaultdict(list)
    for tag in map(json.loads, done.stdout.decode(errors="replace").splitlines()):
        if tag.get("kind") in kinds.split():
            path = Path(tag["path"])
            reason = left_out(tag, language, lines[path][tag["line"] - 1])
            # We name a method by the first word of its selector, and Lua's `A:b` as `b`.
            name = tag["name"].partition(":")[0] if language == "objc" else tag["name"]
            name = name.rpartition(":")[2] if language == "lua" else name
            found[path].append(Expected(name, tag["line"], reason))
    return found


def left_out(tag: dict[str, Any], language: str, line: str) -> str:
    scope = tag.get("scope", "")
    if ANONYMOUS.match(tag["name"]) or (tag["name"] == "Companion" and "Companion" not in line):
        return "anonymous"
    if tag.get("scopeKind") in LOCAL_SCOPES or "anonymousFunction" in scope or "<lambda>" in scope:
        return "local"
    if tag["name"].endswith("=") and language == "bash":
        return "misread"  # `names=()` is an array
    if tag["kind"] == "alias" and not re.search(rf"\btype {re.escape(tag['name'])} *[<=]", line):
        return "misread"  # `import { type A }`, or a variable named `type`
    if language == "lua" and not re.search(r"(?:^|local|=)\s*function\b[\w\s.:]*\(", line.strip()):
        return "misread"  # any assignment on a line that holds the word `function`
    if language == "objc" and re.match(r"@protocol [\w, ]+;|@\w+ \w+ ?\(", line):
        return "forward or category"
    if language == "objc" and re.fullmatch(
        r"__attribute__|__deprecated\w*|[A-Z]+_[A-Z_]+", tag["name"]
    ):
        return "misread"  # an attribute or a macro
    is_called = tag["kind"] in ("function", "prototype")
    if language in ("c", "cpp") and is_called and MACRO_NAME.fullmatch(tag["name"]):
        return "macro call"
    if language == "javascript":
        if tag["kind"] == "class" and f"{tag['name']}.prototype" in line:
            return "misread"  # a method's owner, which is defined elsewhere
        # Ctags calls an object literal a class, and files its members under it.
        is_literal = tag["kind"] == "class" and not re.search(r"\b(?:class|function)\b", line)
        in_literal = tag.get("scopeKind") in ("variable", "constant", "property")
        if is_literal or in_literal or "anonymousObject" in scope:
            return "object literal"
    return ""


def plain(name: str) -> str:
    """The tools differ on spaces in an operator, marks, and C#'s `IThing.Method`."""
    return re.sub(r"[\s`~#]|^[\w.]+\.(?=\w)", "", name)


def report_recall(corpora: Sequence[Path], show: int) -> None:
    print("corpus           language    oracle  expected   found  strict extras  left out")
    for corpus in corpora:
        by_language: dict[str, list[Source]] = defaultdict(list)
        started = time.process_time()
        for source in sources(corpus):
            by_language[source.extraction.language].append(source)
        seconds = time.process_time() - started
        for language, files in sorted(by_language.items()):
            if language == "python":
                parsed = {file.path: from_ast(file.text) for file in files}
                oracle = {path: found for path, found in parsed.items() if found is not None}
                compare(f"{corpus.name:16} {language:11} ast  ", files, oracle, show)
            elif language in CTAGS:
                oracle = from_ctags(language, files)
                compare(f"{corpus.name:16} {language:11} ctags", files, oracle, show)
        chunks = sum(
            len(file.extraction.chunks) for files in by_language.values() for file in files
        )
        print(f"{corpus.name:16} {chunks:,} chunks in {seconds:.1f} CPU-seconds")


def compare(
    label: str, files: Sequence[Source], oracle: dict[Path, list[Expected]], show: int
) -> None:
    total = extras = misread = 0
    misses: list[str] = []
    reasons: Counter[str] = Counter()
    for file in files:
        expected = oracle.get(file.path, [])
        named = [chunk for chunk in file.extraction.chunks if chunk.role == DEFINITION]
        ours = {(plain(chunk.name), chunk.line) for chunk in named}
        # Ctags lists each clause of an Elixir function, and a selector where it ends.
        if file.extraction.language in ("elixir", "objc"):
            ours |= {(plain(c.name), line) for c in named for line in range(c.line, c.last + 1)}
        theirs = {(plain(each.name), each.line) for each in expected}
        extras += sum(c.kind != "constant" and (plain(c.name), c.line) not in theirs for c in named)
        misread += sum(
            each.left_out == "misread" and (plain(each.name), each.line) not in ours
            for each in expected
        )
        reasons.update(each.left_out for each in expected if each.left_out)
        for name, line, _ in (each for each in expected if not each.left_out):
            total += 1
            if (plain(name), line) not in ours:
                code = file.text.split("\n")[line - 1].strip()[:100]
                misses.append(f"    {file.path.name}:{line} {name}: {code}")
    if total:
        others = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
        found, strict = 1 - len(misses) / total, (total - len(misses)) / (total + misread)
        print(f"{label} {total:9,} {found:7.2%} {strict:7.2%} {extras:6,}  {others}")
        for miss in misses[:: max(1, len(misses) // max(1, show))][:show]:
            print(miss)


def sizes(source: Source) -> Counter[str]:
    """Tokens of a file's sketches and skeleton, and of the lines that each stands for.

    Each source line counts once. Every definition that is not local is sketched, except a member
    whose signature its owner's sketch has shown, as in a search answer. `every` has those too.
    """
    language, chunks, *_ = source.extraction
    lines = source.text.split("\n")
    found: Counter[str] = Counter()
    covered: set[int] = set()
    shown: set[int] = set()
    for index, chunk in enumerate(chunks):
        is_local = chunk.parent >= 0 and chunks[chunk.parent].kind in CALLABLE_KINDS
        if chunk.signature and not is_local:
            text, members = sketch(chunks, index, language, SKETCH_TOKENS)
            is_said = index in shown and not members and not chunk.fields
            found["every"] += count_tokens(text)
            found["sketch"] += 0 if is_said else count_tokens(text)
            shown.update(members)
            covered.update(range(chunk.first - 1, chunk.last))
    if covered:
        found["sketched"] = count_tokens("\n".join(lines[line] for line in covered))
        found["skeleton"] = count_tokens("\n".join(skeleton(chunks, source.extraction.imports)))
        found["file"] = count_tokens(source.text)
    return found


def report_saving(corpora: Sequence[Path]) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for corpus in corpora:
        for source in sources(corpus):
            if "generated" not in source.extraction.tags and (found := sizes(source)):
                totals[source.extraction.language] += found
    print("language    source tokens  sketches  skeletons  every member sketched too")
    for language, size in [*sorted(totals.items()), ("all", sum(totals.values(), Counter()))]:
        sketches, every = (1 - size[key] / size["sketched"] for key in ("sketch", "every"))
        skeletons = 1 - size["skeleton"] / size["file"]
        print(f"{language:11} {size['file']:13,} {sketches:9.1%} {skeletons:10.1%} {every:10.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("report", choices=["recall", "saving"])
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--show", type=int, default=0, help="misses to print for each language")
    arguments = parser.parse_args()
    if arguments.report == "recall":
        report_recall(arguments.corpora, arguments.show)
    else:
        report_saving(arguments.corpora)


if __name__ == "__main__":
    main()
