"""The embedding model's files: where they are, that they are the right ones, and their download."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from ..base.checksummed import read_checksummed, with_checksum
from ..base.files import make_scrooge_home, scrooge_home, signature, write_atomic
from ..errors import ScroogeError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
SHA256 = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
DIMENSIONS = 384
# Where the network's file has its table of tokens: a byte for each component, with 128 for zero.
# The checksum above pins the file, so it need not be parsed.
TOKEN_TABLE_OFFSET, VOCABULARY = 288_599, 30_522
MODEL_TAG = f"minilm{REVISION[:8]}"
FOLDER_VARIABLE = "SCROOGE_MODEL_DIR"


class ModelError(ScroogeError):
    """There is no usable model. Everything but vectors still works."""


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path


def model_folder() -> Path:
    return _hub_snapshot() if is_downloadable() else Path(os.environ[FOLDER_VARIABLE]).expanduser()


def find_model() -> ModelFiles:
    """The checked files on this machine. Never uses the network."""
    folder = model_folder()
    paths = []
    for name in SHA256:
        path = next((p for p in (folder / name, folder / Path(name).name) if p.is_file()), None)
        if path is None and not is_downloadable():
            raise ModelError(f"no embedding model: {FOLDER_VARIABLE} lacks {name} of {REPOSITORY}")
        if path is None:
            raise ModelError(
                f"no embedding model yet: `scrooge build` downloads it, or set {FOLDER_VARIABLE}"
            )
        if not _is_genuine(path, SHA256[name]):
            raise ModelError(f"the embedding model's {path} has the wrong checksum: replace it")
        paths.append(path)
    return ModelFiles(*paths)


def is_downloadable() -> bool:
    """A user who names a folder wants no download."""
    return not os.environ.get(FOLDER_VARIABLE)


def fetch_model() -> ModelFiles:
    """Download what is missing or damaged."""
    try:
        return find_model()
    except ModelError:
        if not is_downloadable():
            raise
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import logging

    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    disable_progress_bars()
    for name, expected in SHA256.items():
        path = _hub_snapshot() / name
        try:
            hf_hub_download(
                REPOSITORY,
                name,
                revision=REVISION,
                cache_dir=_hub_cache(),
                force_download=path.exists() and not _is_genuine(path, expected),
                token=False,
            )
        except Exception as error:  # the client's errors come from three libraries
            raise ModelError(
                f"cannot download the embedding model ({type(error).__name__}): "
                f"run `scrooge build` when online, or set {FOLDER_VARIABLE}"
            ) from None
    return find_model()


def _hub_cache() -> Path:
    """Hugging Face's own cache, found as it documents: importing its client would take longer."""
    get = os.environ.get
    home = get("HF_HOME") or os.path.join(get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    return Path(os.path.expandvars(get("HF_HUB_CACHE") or os.path.join(home, "hub"))).expanduser()


def _hub_snapshot() -> Path:
    return _hub_cache() / f"models--{REPOSITORY.replace('/', '--')}" / "snapshots" / REVISION


def _is_genuine(path: Path, expected: str) -> bool:
    """A file is hashed once, and again whenever it has been touched."""
    record = scrooge_home() / "model.json"
    checked, state = read_checksummed(record) or {}, str(signature(path.resolve()))
    if checked.get(expected) == state:
        return True
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != expected:
            return False
    with contextlib.suppress(OSError):
        make_scrooge_home()
        write_atomic(record, with_checksum(checked | {expected: state}))
    return True
