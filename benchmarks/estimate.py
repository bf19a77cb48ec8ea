"""Fits the map by which vectors are estimated, and scores it on corpora that it did not see.

    python benchmarks/estimate.py CORPUS... [--write]

It is a ridge regression from a text's tokens to the model's vector, over a sample of each corpus's
chunks. No query or label takes part. After `--write`, raise `MAP_VERSION`.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import SCROOGE, open_snapshot, run

from scrooge.indexer.embedding.codes import ZERO
from scrooge.indexer.embedding.embedder import load_embedder
from scrooge.indexer.embedding.estimate import MAP_PATH
from scrooge.indexer.embedding.model import fetch_model
from scrooge.indexer.embedding.text import chunk_texts

MOST_TEXTS = 2500  # of each corpus
RIDGE = 2


class Sample(NamedTuple):
    inputs: np.ndarray
    vectors: np.ndarray


def sample(root: Path) -> Sample:
    run(root, SCROOGE, "build", "--no-vectors")
    files = open_snapshot(root).files
    # As plain strings, so that the model runs on minor texts too.
    texts = sorted({str(t) for f in files for t in chunk_texts(f.path, f.chunks, f.lines)})
    texts = random.Random(0).sample(texts, min(MOST_TEXTS, len(texts)))
    embedder = load_embedder()
    inputs = embedder.estimator.inputs([embedder.token_ids(text) for text in texts])
    return Sample(inputs / inputs[:, -1:], _unit(embedder.embed(texts).astype(float) - ZERO))


def fit(samples: Sequence[Sample]) -> np.ndarray:
    inputs, vectors = map(np.concatenate, zip(*samples, strict=True))
    found = np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), inputs.T @ vectors)
    return np.rint(found / np.abs(found).max() * np.iinfo(np.int16).max).astype("<i2")


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="two or more git repositories")
    parser.add_argument("--write", action="store_true", help=f"replace {MAP_PATH.name}")
    arguments = parser.parse_args()
    if len(arguments.corpora) < 2:
        parser.error("give two or more corpora, as each is left out in turn")
    fetch_model()
    samples = [sample(root.resolve()) for root in arguments.corpora]
    print("Mean cosine of the estimate to the model's vector, with the corpus left out of the fit")
    for root, own in zip(arguments.corpora, samples, strict=True):
        estimates = _unit(own.inputs @ fit([each for each in samples if each is not own]))
        print(f"{root.name:24} {(estimates * own.vectors).sum(axis=1).mean():.3f}")
    if arguments.write:
        np.save(MAP_PATH, fit(samples))


if __name__ == "__main__":
    main()
