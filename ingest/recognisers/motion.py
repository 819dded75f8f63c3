"""Tells walking, sitting and other activities from an accelerometer's samples."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from lpami.ingest.recognisers.registry import MotionRecogniser
from lpami.runtime.progress import Progress


def _load(_: Progress, model: str | None = None) -> Callable[..., Any]:
    """`model` is a file from `lpami train`, or the name of a built-in one."""
    from lpami.recognition.motion.activities import find_activities
    from lpami.recognition.motion.models import load_model, model_path

    return partial(find_activities, model=load_model(model_path(model)))


def _find_model(name: Path) -> Path | None:
    from lpami.recognition.motion.models import is_motion_model, model_path

    return path if is_motion_model(path := model_path(name)) else None


MOTION = MotionRecogniser(kind="activity", load=_load, options=("model",), find_model=_find_model)
