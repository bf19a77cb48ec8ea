"""Tests, docs and the like rank low, unless the query asks for them."""

import re

from .plan import QueryPlan

# The share of a demotion that is left when the query mentions such files, or asks for them.
MENTIONED = 0.6
ASKED_FOR = -0.4

_TESTS = r"(?:tests?|specs)"
_ASKING = {
    "test": rf"^{_TESTS}\b|\b{_TESTS}(?:\W*$| (?:for|of|that|which|cover|case))|\btested\b"
    r"|\b(?:unit|integration|e2e|which|what) test|\btest_\w|(?-i:\btest[A-Z]|[a-z]Tests?\b)",
    "docs": r"\b(?:docs|documentation|documented|readme|guide|tutorial|changelog|release notes)\b"
    r"|\.(?:md|rst|txt)\b",
    "example": r"\b(?:examples?|demos?|samples? (?:of|for|app)|benchmarks?)\b",
    "data": r"\.(?:json|ya?ml|toml|ini|cfg|csv)\b|\b(?:workflow|ci)\b",
    "legacy": r"\b(?:legacy|deprecated|obsolete|v\d+)\b",
}
_MENTIONING_TESTS = r"\b(?:tests?|testing|mocks?)\b"


def demotion(plan: QueryPlan, sort: str) -> float:
    """How much of its demotion a sort of file keeps for this query: 1 is all of it."""
    if plan.shape == "issue":
        return 1  # a long text mentions tests, docs and examples in passing
    if re.search(_ASKING[sort], plan.text, re.IGNORECASE):
        if sort == "legacy":
            return 0  # the path says which version is meant
        # A task that speaks of tests or docs is still most often done in the source.
        return MENTIONED if plan.shape == "task" else ASKED_FOR
    is_mentioned = sort == "test" and re.search(_MENTIONING_TESTS, plan.text, re.IGNORECASE)
    return MENTIONED if is_mentioned else 1
