"""The posting-list files."""

import os
import pickle
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrooge.indexer.artifacts.postings import Postings, dump_arrays, load_arrays
from scrooge.indexer.build.inverter import TextInverter
from scrooge.indexer.errors import DamagedError
from scrooge.indexer.extract.terms import terms

TEXTS = st.lists(st.text("abAB_1é漢 .", max_size=30), max_size=8)


@given(TEXTS, st.sampled_from([1, 20, 1000]))
def test_postings_hold_exactly_each_rows_terms(texts, block_size):
    with patch("scrooge.indexer.artifacts.postings.GUIDE_STEP", 3):
        check_postings(texts, block_size)


def check_postings(texts, block_size):
    inverter = TextInverter()
    with patch("scrooge.indexer.build.inverter.BLOCK_SIZE", block_size):
        for text in texts:
            inverter.extend([text])
    pickled, mapped = dump_arrays(inverter.arrays("body"))
    postings = Postings(load_arrays(pickled, memoryview(mapped), Path()), "body")
    found = [Counter() for _ in texts]
    for term in postings.terms():
        for row, count in zip(*postings.get(term), strict=True):
            found[row][term] = int(count)
    assert found == [Counter(terms(text)) for text in texts]
    assert postings.lengths.tolist() == [each.total() for each in found]
    for absent in {"absent", "", "a", "b1", "漢"} - set(postings.terms()):
        assert not len(postings.get(absent)[0])


class MakesAFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("protocol", range(6))
def test_a_pickle_that_names_any_global_is_refused(tmp_path, protocol):
    for value in (MakesAFolder(tmp_path / "ran"), np.zeros(1), len, Counter()):
        with pytest.raises(DamagedError, match="global"):
            load_arrays(pickle.dumps({"x": value}, protocol), memoryview(b""), tmp_path)
    assert not (tmp_path / "ran").exists()
