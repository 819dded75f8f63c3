"""Downloads a pretrained model into the Hugging Face cache once, and verifies each file before it is used."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lpami.model.errors import LpamiError
from lpami.runtime.files import checksum
from lpami.runtime.progress import Progress
from lpami.runtime.settings import cache_folder


class HubModel(NamedTuple):
    """One version of a model on Hugging Face, with the files that LPaMI needs of it."""

    name: str
    revision: str  # a commit, so that the files stay the same when the model's owner publishes others
    checksums: Mapping[str, str]  # the SHA-256 of each file that is needed


def model_folder(model: HubModel, title: str, progress: Progress) -> Path:
    """The folder that holds the model's files. Only those that are missing or damaged are downloaded."""
    from huggingface_hub import try_to_load_from_cache

    for name, expected in model.checksums.items():
        cached = try_to_load_from_cache(model.name, name, revision=model.revision)
        if not (isinstance(cached, str) and _verify_or_delete(file := Path(cached), expected)):
            progress(f"Downloading {title}")
            file = _download(model, name)
    return file.parents[name.count("/")]


def _verify_or_delete(file: Path, expected: str) -> bool:
    """Return whether the file is intact. Hashing takes seconds, so an empty file records that this copy passed."""
    status = file.stat()
    record = cache_folder() / "verified" / f"{expected}-{status.st_ino}-{status.st_size}-{status.st_ctime_ns}"
    if not record.exists():
        if checksum(file) != expected:
            file.resolve().unlink()  # the hub's cache links each name to its content
            file.unlink(missing_ok=True)
            return False
        record.parent.mkdir(exist_ok=True)
        record.touch()
    return True


def _download(model: HubModel, name: str) -> Path:
    from huggingface_hub import constants, hf_hub_download, utils

    constants.HF_HUB_DISABLE_TELEMETRY = True  # or it would report on the transfer, and on this machine's other tools
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    utils.disable_progress_bars()  # type: ignore[attr-defined]
    try:
        file = Path(hf_hub_download(model.name, name, revision=model.revision, token=False))
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        raise _failure(model, str(error).partition("\n")[0] or type(error).__name__) from error
    if not _verify_or_delete(file, model.checksums[name]):
        raise _failure(model, f"{name} was cut short or altered (its checksum is wrong)")
    return file


def _failure(model: HubModel, reason: str) -> LpamiError:
    return LpamiError(
        f"Downloading {model.name} failed: {reason.rstrip('.')}. Check the network and run the command again, "
        f"or copy the model's revision {model.revision[:7]} into the Hugging Face cache."
    )
