"""Finds a SigLIP checkpoint: in a folder, in the Hugging Face cache, or by downloading it once."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lpami.model.errors import InputError
from lpami.runtime.hub import HubModel, model_folder
from lpami.runtime.progress import Progress

DEFAULT_MODEL = HubModel(
    name="google/siglip-base-patch16-224",
    revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    checksums={
        "config.json": "cd85b3d28829722820bcb89a2cfbb4160e55fd359249a3044da724166a8d9688",
        "tokenizer.json": "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
        "model.safetensors": "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
    },
)
FILES = tuple(DEFAULT_MODEL.checksums)

# What a checkpoint's config.json leaves out.
_DEFAULTS = {"num_attention_heads": 12, "layer_norm_eps": 1e-6, "hidden_size": 768, "image_size": 224}


class Outline(NamedTuple):
    """All that must be known of a checkpoint to use vectors that it has already given."""

    identity: str
    side: int  # of the pictures that it takes, in pixels
    width: int  # of its vectors


DEFAULT_OUTLINE = Outline("94b1069f8e001243", side=224, width=768)


@dataclass(frozen=True)
class Checkpoint:
    """A folder with a SigLIP model's files."""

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

    @property
    def outline(self) -> Outline:
        return Outline(self.identity, int(self.setting("vision", "image_size")), self.setting("vision", "hidden_size"))

    def setting(self, tower: str, name: str) -> Any:
        return self._config.get(f"{tower}_config", {}).get(name, _DEFAULTS[name])

    @cached_property
    def _config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "config.json").read_bytes()))


def default_checkpoint(progress: Progress) -> Checkpoint:
    """The default model, checked, and downloaded if it is not in the Hugging Face cache."""
    return Checkpoint(model_folder(DEFAULT_MODEL, "the scene recogniser (once, 815 MB)", progress))
