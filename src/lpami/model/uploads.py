"""A file that was handed over without its path."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Upload:
    """It lies in a passing folder, so imports know it by its name. Another upload of that name may be a new version."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        return f"upload:{self.path.name}"
