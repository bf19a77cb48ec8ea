"""Tokens sent until a relevant file is reached: Scrooge, against grep and reading files.

    python benchmarks/tokens.py CORPORA QUERIES...

No model takes part. Scrooge sends one default text answer. The baseline runs `git grep -i -c` for
each word of the query that is no stop word, and reads whole files, those with the most different
words first, up to and including the first relevant one. It is not charged for grep's own output.
Where Scrooge's answer has no relevant file, it is charged for the baseline's reading as well.
"""

import subprocess
from collections import Counter
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from labelled import Corpus, built_corpora

from scrooge.indexer.base.decode import decode
from scrooge.indexer.base.tokens import count_tokens
from scrooge.indexer.extract.terms import words
from scrooge.query.retrieval.vocabulary import STOP_WORDS
from scrooge.query.tools.search import WEAK, Search


class Trial(NamedTuple):
    answer: int  # tokens
    results: int
    is_reached: bool
    is_weak: bool
    reading: int  # tokens, for the baseline
    is_read: bool


def grep_order(root: Path, query: str) -> list[str]:
    different: Counter[str] = Counter()
    lines: Counter[str] = Counter()
    for word in {word.decode().lower() for word in words(query)} - STOP_WORDS:
        command = ["git", "grep", "-I", "-i", "-c", "-z", "-F", "-e", word]
        done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
        for path, count in (line.split("\0") for line in done.stdout.splitlines()):
            different[path] += 1
            lines[path] += int(count)
    return sorted(different, key=lambda path: (-different[path], -lines[path], path))


def trials(corpus: Corpus) -> list[Trial]:
    call, found = corpus.call(), []
    for case in corpus.cases:
        relevant = {target.path for target in case.targets}
        draft = Search(query=case.query).run(call)
        assert not call.notes, call.notes
        shown = [result["path"] for result in draft.data["results"]]
        reading, is_read = 0, False
        for path in grep_order(corpus.root, case.query):
            reading += count_tokens(decode((corpus.root / path).read_bytes()))
            if is_read := path in relevant:
                break
        answer, is_reached = count_tokens(call.render(draft)), not relevant.isdisjoint(shown)
        found.append(Trial(answer, len(shown), is_reached, WEAK in draft.notes, reading, is_read))
    return found


def main() -> None:
    corpora = built_corpora(__doc__)
    for group in dict.fromkeys(corpus.group for corpus in corpora):
        done = [trial for each in corpora if each.group == group for trial in trials(each)]
        answers, results, reached, weak, readings, read = zip(*done, strict=True)
        charged = [each.answer + (0 if each.is_reached else each.reading) for each in done]
        print(f"{group}: {len(done)} queries, {fmean(results):.1f} results, {fmean(weak):.1%} weak")
        for title, tokens, hits in (
            ("one answer", answers, reached),
            ("one answer, then grep and read on a miss", charged, list(map(max, reached, read))),
            ("grep and read", readings, read),
        ):
            sizes = f"mean {fmean(tokens):,.0f} tokens, median {median(tokens):,.0f}"
            print(f"  {title}: {sizes}; relevant file reached {fmean(hits):.1%}")


if __name__ == "__main__":
    main()
