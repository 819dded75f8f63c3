"""Finds a SigLIP checkpoint: in a folder, in the Hugging Face cache, or by downloading it once."""

import hashlib
import json
import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lpami.core.errors import InputError, LpamiError
from lpami.core.progress import Progress

DEFAULT_MODEL = "google/siglip-base-patch16-224"
FILES = ("config.json", "tokenizer.json", "model.safetensors")

# What a checkpoint's config.json leaves out.
_DEFAULTS = {"num_attention_heads": 12, "layer_norm_eps": 1e-6, "hidden_size": 768, "image_size": 224}


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    named: bool = False  # by the user, in place of the default

    def __post_init__(self) -> None:
        try:
            usable = all((self.folder / name).is_file() for name in FILES) and self._config["model_type"] == "siglip"
        except (ValueError, KeyError, TypeError):
            usable = False
        if not usable:
            raise InputError(f"{self.folder} is not a SigLIP model, which is a folder with {', '.join(FILES)}.")

    @property
    def weights(self) -> Path:
        return self.folder / "model.safetensors"

    @cached_property
    def identity(self) -> str:
        """The same for copies of a checkpoint. It hashes samples from all through the weights."""
        digest, size = hashlib.sha256(), self.weights.stat().st_size
        with self.weights.open("rb") as file:
            for position in range(0, size, size // 512 + 1):
                file.seek(position)
                digest.update(file.read(1024))
        return digest.hexdigest()[:16]

    def setting(self, tower: str, name: str) -> Any:
        return self._config.get(f"{tower}_config", {}).get(name, _DEFAULTS[name])

    @cached_property
    def _config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "config.json").read_bytes()))


def default_checkpoint(progress: Progress) -> Checkpoint:
    """The network is used only if the files are not yet in the cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache, utils

    paths = [try_to_load_from_cache(DEFAULT_MODEL, name) for name in FILES]
    if not all(isinstance(path, str) for path in paths):
        progress("Downloading the scene recogniser (once, 815 MB)")
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        utils.disable_progress_bars()  # type: ignore[attr-defined]
        try:
            paths = [hf_hub_download(DEFAULT_MODEL, name, token=False) for name in FILES]
        except Exception as error:  # the hub's errors and its HTTP client's share no base class
            raise LpamiError(
                f"Downloading {DEFAULT_MODEL} failed: {str(error).splitlines()[0]} Check the network and run the "
                "command again, or name a folder that holds the model with --model."
            ) from error
    return Checkpoint(Path(str(paths[-1])).parent)
