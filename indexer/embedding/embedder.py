"""Texts to quantised vectors, with onnxruntime."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ..base.process import return_free_memory
from .codes import quantise
from .estimate import Estimator
from .model import DIMENSIONS, ModelFiles, find_model, model_folder
from .text import MAX_TOKENS, MinorText

QUERY_TOKENS = 128
# Chunks have vectors of both kinds, so a query's is a mean of both, with this much of the estimate.
ESTIMATE_SHARE = 0.4
# Makes a query's vector, then scans for it. Only one, since a vector file has a single scanner.
query_thread = ThreadPoolExecutor(1)
_loading = threading.Lock()
_loaded: dict[Path, "Embedder"] = {}


class Embedder:
    """Safe to share between threads, each of which keeps one core busy."""

    def __init__(self, files: ModelFiles) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it must be set before the library loads
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(
            str(files.network), options, providers=["CPUExecutionProvider"]
        )
        tokenizer = Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        del tokenizer
        self.estimator = Estimator(files.network)
        self._last: tuple[str, Future[np.ndarray]] | None = None
        return_free_memory()  # loading leaves some 20 MB

    def token_ids(self, text: str, max_tokens: int = MAX_TOKENS) -> np.ndarray:
        *words, end_token = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        return np.array([[*words[: max_tokens - 1], end_token]], np.int64)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """The codes of chunks' texts. Each depends on its own text alone."""
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        minor: dict[int, np.ndarray] = {}
        for row, text in enumerate(texts):
            if isinstance(text, MinorText):
                minor[row] = self.token_ids(text)
            else:
                vectors[row] = self._run(self.token_ids(text))
        if minor:
            vectors[list(minor)] = self.estimator.vectors(list(minor.values()))
        return quantise(vectors)

    def embed_query(self, text: str) -> np.ndarray:
        ids = self.token_ids(text, QUERY_TOKENS)
        estimate = self.estimator.vectors([ids])[0]
        return quantise((1 - ESTIMATE_SHARE) * self._run(ids) + ESTIMATE_SHARE * estimate)

    def start_query(self, text: str) -> Future[np.ndarray]:
        """The same on another core. Asking for the last text again starts nothing."""
        last = self._last
        if last is None or last[0] != text:
            last = self._last = text, query_thread.submit(self.embed_query, text)
        return last[1]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        """One text at a time: the model quantises over its whole input, so a batch would make
        each vector depend on its neighbours."""
        pooled = np.asarray(self.session.run(None, model_inputs(ids))[0])[0].sum(axis=0)
        return pooled / np.sqrt(np.square(pooled).sum())


def model_inputs(ids: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }


def load_embedder() -> Embedder:
    """The process's one embedder. Raises `ModelError` if there is no model."""
    folder = model_folder()
    with _loading:
        if folder not in _loaded:
            _loaded[folder] = Embedder(find_model())
        return _loaded[folder]


def loaded_embedder() -> Embedder | None:
    return _loaded.get(model_folder()) if _loaded else None
