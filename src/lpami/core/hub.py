"""Files of a pretrained model. The network is used only if they are not yet in the Hugging Face cache."""

import logging
from collections.abc import Sequence
from pathlib import Path

from lpami.core.errors import LpamiError
from lpami.core.progress import Progress


def hub_files(model: str, names: Sequence[str], what: str, progress: Progress) -> list[Path]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache, utils

    paths = [try_to_load_from_cache(model, name) for name in names]
    if not all(isinstance(path, str) for path in paths):
        progress(f"Downloading {what}")
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        utils.disable_progress_bars()  # type: ignore[attr-defined]
        try:
            paths = [hf_hub_download(model, name, token=False) for name in names]
        except Exception as error:  # the hub's errors and its HTTP client's share no base class
            raise LpamiError(
                f"Downloading {model} failed: {str(error).splitlines()[0]} Check the network and run the command "
                "again, or copy the model into the Hugging Face cache."
            ) from error
    return [Path(str(path)) for path in paths]
