"""All that is known of a text, before it is fitted to a budget."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ...indexer.base.wording import count_of, show_path
from ...indexer.extract.terms import terms
from ...indexer.languages import CALLABLE_KINDS
from ..deadline import until_deadline
from ..flows.model import Path
from ..flows.paths import find_paths
from ..flows.text import no_path
from ..impact.suite import is_test_code
from ..index.snapshot import Snapshot, Symbol
from ..resolver.resolver import Resolver
from ..retrieval.evidence import Evidence
from ..retrieval.frames import WrittenFrame
from .flows import best_flows
from .leads import Lead, merged, ranked_leads
from .names import Names, named_in
from .neighbours import Neighbours, neighbours_of
from .questions import Question, read_question
from .traces import Frame, place_frames

MOST_SHOWN = 8
SHOWN_FOR_A_QUESTION = 4
MOST_STARTS = 8  # of a flow
MOST_OTHER_STARTS = 3  # that are named
SCOPES_PER_PAIR = 1500  # that the search for a path between two names may visit
SCOPES_IN_AN_ISSUE = 100
FRAME_FALL = 0.25  # a frame's odds against those of the one that it called
FRAME_IN_AN_ISSUE = 0.2  # the innermost frame's odds, where much else is said
BESIDE_THE_POINT = 0.001  # scales search's odds where names, a trace or a flow say more


@dataclass
class Findings:
    leads: list[Lead]
    is_weak: bool
    most_shown: int  # of the leads, as source
    frames: list[Frame] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    are_rivals: bool = True  # the paths answer one question, and do not each join other names
    remarks: list[str] = field(default_factory=list)  # on what was asked for and not found
    neighbours: Neighbours | None = None

    def prefer(self, leads: Sequence[Lead]) -> None:
        """Search's own leads are then only named."""
        if leads:
            others = (each._replace(odds=each.odds * BESIDE_THE_POINT) for each in self.leads)
            self.leads, self.is_weak = merged([*leads, *others]), False
            self.most_shown = MOST_SHOWN


class Explorer:
    """`search` gives the evidence for any other text, such as one end of a flow."""

    def __init__(
        self, snapshot: Snapshot, evidence: Evidence, search: Callable[[str], Evidence | None]
    ) -> None:
        self._settings, self._resolver = snapshot.settings, Resolver(snapshot)
        self._evidence, self._search = evidence, search
        self._is_issue = evidence.plan.shape == "issue"
        self._has_missed_a_path = False
        most_shown = MOST_SHOWN if self._is_issue else SHOWN_FOR_A_QUESTION
        self._found = Findings(*ranked_leads(evidence, snapshot.settings), most_shown)

    def findings(self) -> Findings:
        """At the time limit, the leads are still given."""
        until_deadline("callers, callees and tests", self._stages())
        return self._found

    def _stages(self) -> Iterator[None]:
        found, text = self._found, self._evidence.plan.text
        trace = place_frames(self._resolver, self._evidence.plan.frames)
        found.frames = list(trace.frames)
        if trace.lost and not self._is_issue:
            found.remarks.append(_lost(trace.lost))
        if self._is_issue:
            yield self._add_frames_to_an_issue()
            yield self._connect_in_an_issue()
        elif found.frames:
            found.prefer(self._frame_leads(1))
        elif question := read_question(text):
            if self._follow(question):
                return
            yield self._add_names(named_in(text, self._evidence))
        else:
            names = named_in(text, self._evidence)
            yield self._add_names(names)
            yield self._connect_in_turn(names.meant)
        if found.leads and not found.is_weak and found.leads[0].symbol.chunk.name:
            found.neighbours = neighbours_of(self._resolver, found.leads[0].symbol)

    def _frame_leads(self, odds: float) -> list[Lead]:
        return [
            Lead(frame.symbol, odds * FRAME_FALL**depth, [frame.line] if frame.line else [])
            for depth, frame in enumerate(self._found.frames)
        ]

    def _add_frames_to_an_issue(self) -> None:
        self._found.leads = merged([*self._found.leads, *self._frame_leads(FRAME_IN_AN_ISSUE)])

    def _connect_in_an_issue(self) -> None:
        """An issue names much, so only its two best leads that have a name in it are joined."""
        names = {name.simple for name in self._evidence.plan.names}
        symbols = (lead.symbol for lead in self._found.leads if _is_function(lead.symbol))
        pair = [each for each in symbols if each.chunk.name in names][:2]
        is_pair = len({each.chunk.name for each in pair}) == 2
        if is_pair and not self._found.frames:
            self._connect(pair[:1], pair[1:], SCOPES_IN_AN_ISSUE)
            self._found.remarks.clear()

    def _add_names(self, named: Names) -> None:
        names = named.meant
        self._found.remarks += named.remarks
        leads = [Lead(each, 1, is_named=True) for meant in names for each in meant]
        words = self._evidence.plan.text.split()
        if 2 * len(names) >= len(words):
            self._found.prefer(leads)
        elif leads:  # in a sentence, what a name does may matter as much as the name
            ranked = {lead.symbol for lead in self._found.leads}
            sure = (e for meant in names for e in meant if e in ranked or len(meant) == 1)
            self._found.leads = merged([*self._found.leads, *(Lead(each, 0.5) for each in sure)])
            self._found.is_weak = False

    def _connect_in_turn(self, names: list[list[Symbol]]) -> None:
        self._found.are_rivals = False
        for one, other in pairwise(names):
            self._connect(one, other, SCOPES_PER_PAIR // (len(names) - 1))

    def _connect(self, one: Sequence[Symbol], other: Sequence[Symbol], most_scopes: int) -> None:
        """Adds the shortest path between two names, whichever way it runs."""
        forward = find_paths(self._resolver, one, other, most_scopes)
        paths = forward.paths or find_paths(self._resolver, other, one, most_scopes).paths
        self._found.paths += paths[:1]
        if paths:
            return
        start, end = one[0].chunk.qualified, other[0].chunk.qualified
        remark = no_path(start, end, forward)
        if self._has_missed_a_path:  # what is not followed was said then
            extent = "" if forward.is_exhausted else ", in a search that was cut short"
            remark = f"Nor from {start} to {end}{extent}."
        self._found.remarks.append(remark)
        self._has_missed_a_path = True

    def _follow(self, question: Question) -> bool:
        """Whether a flow was found that answers the question."""
        found, starts = self._found, self._starts(question)
        ends = self._named(question.end)
        if starts and ends:
            best = [symbol for symbol, odds in starts if odds == starts[0][1]]
            self._connect(best, ends, SCOPES_PER_PAIR)
        if not found.paths:
            flows = best_flows(self._resolver, question, starts, self._evidence.worth)
            found.paths = [flow.path for flow in flows]
            if question.end_terms and not any(flow.match for flow in flows):
                found.remarks.append(f'No call was traced to anything like "{question.end}".')
        if found.paths:
            # Its rows give the line that matters of each definition but the last.
            ends = [path.end.symbol for path in found.paths]
            found.leads = [Lead(symbol, odds) for symbol, odds in starts[:MOST_OTHER_STARTS]]
            found.prefer([Lead(each, 1) for each in ends if each])
        return bool(found.paths)

    def _starts(self, question: Question) -> list[tuple[Symbol, float]]:
        if named := self._named(question.start):
            return [(each, 1) for each in named]
        evidence = self._search(question.start_query)
        leads = ranked_leads(evidence, self._settings)[0] if evidence else []
        starts = [(each.symbol, each.odds) for each in leads if _is_function(each.symbol)]
        # A flow from anywhere else would answer another question, however well it ends.
        on_topic = [each for each in starts if question.topic & set(terms(each[0].chunk.qualified))]
        return on_topic[:MOST_STARTS] or starts[:1]

    def _named(self, phrase: str) -> list[Symbol]:
        return next(iter(named_in(phrase, self._evidence).meant), []) if phrase else []


def _lost(frames: Sequence[WrittenFrame]) -> str:
    path, line, function, _ = frames[0]
    others = f", nor {count_of(len(frames) - 1, 'other frame')}" if len(frames) > 1 else ""
    place = f"function {function}" if function else f"definition at line {line}"
    return f"This version of {show_path(path)} has no {place}{others}."


def _is_function(symbol: Symbol) -> bool:
    return symbol.chunk.kind in CALLABLE_KINDS and not is_test_code(symbol.file, symbol)
