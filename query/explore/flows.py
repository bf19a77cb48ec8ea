"""The call paths that best answer a question whose ends are not names.

Of all the paths from the likely starts, those are taken that keep to the question's words, and
end at the best match.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from math import log
from statistics import fmean
from typing import NamedTuple

from ...indexer.extract.terms import terms
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import until_deadline
from ..flows.graph import FlowGraph, whole_scope
from ..flows.model import Path, Scope, Step
from ..flows.paths import COSTS, MOST_PATHS, Walk
from ..index.snapshot import Symbol
from ..resolver.resolver import Resolver
from .questions import Question

MOST_SCOPES = 1200  # that are visited, from all starts together
STEM = 7  # letters that are compared, so that `subscribers` meets `subscriptions`
ON_TOPIC_SAVING = 5  # off the cost of a step to a definition with the words of the question

# What a path scores. These are set by judgement.
END = 6.0  # for ending at a definition that has all the words of the question's end
TOPIC = 2.0  # for a start that has all the words of its topic, and again for the other stops
START = 0.6  # of the logarithm of the start's odds
CALLBACK = 0.4  # once, for going through any
OVERRIDE = 0.8  # for going on to a body, and not stopping at an interface
CONTINUED = 0.4  # for a call that has a word of its caller's name, or of the topic
STRAY = -0.6  # for any other step
UNLIKELY = -3.0
CLOSE = 1.0  # a further flow is given if it scores at most this much less


class Flow(NamedTuple):
    score: float
    path: Path
    match: float  # of its end with the question's, from 0 to 1


def best_flows(
    resolver: Resolver,
    question: Question,
    starts: Sequence[tuple[Symbol, float]],
    worth: Mapping[str, float],
) -> list[Flow]:
    """`starts` come with their odds, and `worth` is that of each of the question's terms."""
    judge, graph = _Judge(question, worth), FlowGraph(resolver)
    others = {whole_scope(symbol) for symbol, _ in starts}

    def search() -> Iterator[Flow]:
        for symbol, odds in starts:
            walk = Walk(graph.steps, [symbol], with_tests=False, cost=judge.cost)
            for _, path in walk.paths(MOST_PATHS):
                if len(walk.routes) > MOST_SCOPES // len(starts):
                    break
                # What only calls another start, as a preview does, is not where the flow starts.
                if path.steps and _is_function(path.end) and path.steps[0].to not in others:
                    yield judge.flow(path, START * log(odds))

    flows = list(filter(_is_telling, until_deadline("call paths", search())))
    flows.sort(key=lambda flow: -flow.score)
    chosen = flows[:1]
    for flow in takewhile(lambda each: each.score >= flows[0].score - CLOSE, flows[1:]):
        if len(chosen) < MOST_PATHS and _adds(flow, chosen):
            chosen.append(flow)
    return chosen


def _is_telling(flow: Flow) -> bool:
    """Without an end to aim at, no path stands out, unless the start hands its work on."""
    return flow.match > 0 or flow.path.steps[0].relation == "callback"


def _adds(flow: Flow, chosen: Sequence[Flow]) -> bool:
    """Whether it leads to another end that matches as well, or by another way to the same."""
    names = {scope.name for scope in flow.path.scopes}
    known = {scope.name for each in chosen for scope in each.path.scopes}
    if flow.path.end in {each.path.end for each in chosen}:
        return 2 * len(names - known) > len(names)
    last = flow.path.steps[-1]
    if last.rivals > 1 and flow.path.steps[:-1] == chosen[0].path.steps[:-1]:
        return True  # nothing says which of the overrides runs
    is_longer = any(each.path.end in flow.path.scopes for each in chosen)
    is_new = flow.path.end.name not in known and last.relation != "maker"
    return flow.match >= chosen[0].match > 0 and is_new and not is_longer


def _is_function(scope: Scope) -> bool:
    return not scope.part and scope.symbol is not None and scope.symbol.chunk.kind in CALLABLE_KINDS


def _stems(found: Iterable[str]) -> frozenset[str]:
    return frozenset(term[:STEM] for term in found)


class _Judge:
    def __init__(self, question: Question, worth: Mapping[str, float]) -> None:
        self._topic = _stems(question.topic)
        self._end = [(worth.get(t, 1), _stems(forms)) for t, forms in question.end_terms.items()]
        self._terms = cache(lambda text: _stems(terms(text)))

    def cost(self, step: Step) -> int:
        return COSTS[step.relation] - round(ON_TOPIC_SAVING * self._share_of_topic(step.to))

    def flow(self, path: Path, score: float) -> Flow:
        scopes = path.scopes
        matches = list(map(self._match_with_end, scopes))
        shares = list(map(self._share_of_topic, scopes))
        score += END * matches[-1] + TOPIC * (shares[0] + fmean(shares[1:]))
        score += CALLBACK * any(step.relation == "callback" for step in path.steps)
        for at, step in enumerate(path.steps):
            if at and 0 < matches[-1] <= matches[at]:  # the end was reached already
                score += STRAY
            elif step is not path.steps[-1] or not matches[-1] or step.relation != "call":
                score += self._score(scopes[at], step)
        return Flow(score + UNLIKELY * path.is_unlikely, path, matches[-1])

    def _score(self, scope: Scope, step: Step) -> float:
        if step.relation == "callback":
            return 0
        if step.relation in ("maker", "name"):
            return STRAY
        is_continued = scope.part or self._words(scope) & self._words(step.to)
        if not (is_continued or self._share_of_topic(step.to)):
            return STRAY
        return OVERRIDE if step.relation == "override" else CONTINUED

    def _words(self, scope: Scope) -> frozenset[str]:
        return self._terms(scope.name.rpartition(".")[2])

    def _share_of_topic(self, scope: Scope) -> float:
        return len(self._topic & self._words(scope)) / max(1, len(self._topic))

    def _match_with_end(self, scope: Scope) -> float:
        """A word in the file's path counts half."""
        named, placed = self._terms(scope.name), self._terms(scope.file.path)
        met = (w * (1 if forms & named else bool(forms & placed) / 2) for w, forms in self._end)
        return sum(met) / (sum(worth for worth, _ in self._end) or 1)
