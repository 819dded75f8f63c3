"""Photos per second from file to label, beside the same model in fp32: python -m benchmarks.photo_speed SCENES8

Needs `torch` and `transformers`. Every contender has all cores, and its model loaded before the clock starts.
The large photos are 4032 x 3024 mosaics of the small ones, which have a real photo's file size.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModel

from lpami.ingest.media.examining import Examiner
from lpami.recognition.photos.pixels import PhotoFile
from lpami.recognition.scenes import vocabulary
from lpami.recognition.scenes.glac import GlacEncoder
from lpami.recognition.scenes.model_files import open_siglip
from lpami.recognition.scenes.recogniser import encode_files, recognise
from lpami.recognition.scenes.trained import train_glac
from lpami.recognition.scenes.zero_shot import ZeroShot, cosines_with
from lpami.recognition.siglip.graph import build
from lpami.runtime.progress import silent
from lpami.store.photo_cache import photo_cache

BATCH, ROUNDS = 8, 3
Embedder = Callable[[Sequence[Path]], np.ndarray]


def contenders(recogniser: ZeroShot) -> dict[str, Embedder]:
    checkpoint = recogniser.encoder.checkpoint
    model = AutoModel.from_pretrained(checkpoint.folder, dtype=torch.float32).vision_model.eval()
    processor = AutoImageProcessor.from_pretrained("google/siglip-base-patch16-224")
    session = onnxruntime.InferenceSession(build(checkpoint, "vision", None))

    @torch.inference_mode()
    def with_transformers(files: Sequence[Path]) -> np.ndarray:
        batches = (
            [Image.open(file).convert("RGB") for file in files[at : at + BATCH]] for at in range(0, len(files), BATCH)
        )
        return np.vstack([model(**processor(images=batch, return_tensors="pt")).pooler_output for batch in batches])

    def with_onnx(files: Sequence[Path]) -> np.ndarray:
        pictures = (Image.open(file).convert("RGB").resize((224, 224), Image.Resampling.BICUBIC) for file in files)
        return np.vstack([session.run(None, {"input": np.asarray(picture)[None]})[0] for picture in pictures])

    def with_lpami(files: Sequence[Path]) -> np.ndarray:
        """As an import does it, with each photo's hash, metadata and thumbnail too."""
        with photo_cache(None) as cache:
            examiner = Examiner(cache, recogniser.encoder, silent)
            examined = examiner.examine(files)
        return np.stack([examiner.vectors[examined[file].content] for file in files])

    return {"LPaMI": with_lpami, "transformers": with_transformers, "ONNX Runtime": with_onnx}


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def mosaics(small: list[Path], folder: Path, count: int) -> list[Path]:
    random = np.random.default_rng(1)
    for number in range(count):
        mosaic = Image.new("RGB", (4032, 3024))
        for tile, choice in enumerate(random.choice(len(small), 16 * 12)):
            mosaic.paste(Image.open(small[choice]), (tile % 16 * 252, tile // 16 * 252))
        mosaic.save(folder / f"{number}.jpg", quality=88)
    return sorted(folder.glob("*.jpg"))


def race(title: str, files: list[Path], embedders: dict[str, Embedder], recogniser: ZeroShot) -> None:
    rates: dict[str, list[float]] = {name: [] for name in embedders}
    for _ in range(ROUNDS):
        for name, embed in embedders.items():
            started = time.perf_counter()
            recognise(recogniser, unit(embed(files)))
            rates[name].append(len(files) / (time.perf_counter() - started))
    megabytes = statistics.mean(file.stat().st_size for file in files) / 1e6
    ours = statistics.median(rates["LPaMI"])
    results = (
        f"{name} {statistics.median(rate):.1f}/s ({ours / statistics.median(rate):.1f}x)"
        for name, rate in rates.items()
    )
    print(f"{title} ({megabytes:.2f} MB): {', '.join(results)}", flush=True)


def glac_rate(files: list[Path]) -> float:
    encoder, classes = GlacEncoder(), np.unique([file.parent.name for file in files], return_inverse=True)
    model = train_glac(np.stack(list(encode_files(files, encoder, silent))), classes[1], classes[0].tolist())
    started = time.perf_counter()
    vectors = [model.encoder.encode(PhotoFile(file).decode(encoder.side).picture) for file in files]
    recognise(model, np.stack(vectors))
    return len(files) / (time.perf_counter() - started)


def main(scenes: Path) -> None:
    files = sorted((scenes / "test").glob("*/*.jpg"))
    print(f"GLAC on one core: {glac_rate(files):.0f}/s", flush=True)
    names, truth = np.unique([file.parent.name for file in files], return_inverse=True)
    recogniser = ZeroShot(open_siglip(None, silent), [vocabulary.bare_term(name) for name in names.tolist()])
    embedders = contenders(recogniser)
    vectors = {name: unit(embedders[name](files)) for name in ("LPaMI", "ONNX Runtime")}
    recognise(recogniser, unit(embedders["transformers"](files[:BATCH])))
    for name, each in vectors.items():
        together = np.array([guess.label for guess in recognise(recogniser, each)]) == names[truth]
        alone = cosines_with(recogniser.encoder, each, recogniser.terms).argmax(axis=1) == truth
        print(f"{name}: accuracy {together.mean():.1%}, and {alone.mean():.1%} with each photo judged alone")
    print(f"mean cosine with fp32: {(vectors['LPaMI'] * vectors['ONNX Runtime']).sum(axis=1).mean():.3f}", flush=True)
    race("256 x 256", files[::12], embedders, recogniser)
    with tempfile.TemporaryDirectory() as folder:
        race("12 megapixels", mosaics(files, Path(folder), 32), embedders, recogniser)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
