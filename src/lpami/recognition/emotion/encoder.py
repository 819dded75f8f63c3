"""Turns a text into MiniLM's pooled states, and the word pieces and pairs of them that it has."""

from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from lpami.model.arrays import Floats, Ints
from lpami.runtime.hub import HubModel, model_folder
from lpami.runtime.progress import Progress

MODEL = HubModel(
    name="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    checksums={
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
)
MOST_PIECES = 96
PIECES, PAIRS = 30_522, 1 << 15


class Encoded(NamedTuple):
    """One text: the network's pooled states, and the numbers of its terms."""

    states: Floats
    terms: Ints


class TextEncoder:
    """Runs the pretrained model of text."""

    def __init__(self, progress: Progress) -> None:
        folder = model_folder(MODEL, "the model of text (once, 23 MB)", progress)
        tokenizer, model = folder / "tokenizer.json", folder / "onnx" / "model_quantized.onnx"
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_PIECES)
        onnxruntime.disable_telemetry_events()  # for a program that imported it before LPaMI
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def has_word(self, word: str) -> bool:
        """Whether a word in lower case is one piece of the vocabulary."""
        return self._tokenizer.token_to_id(word) is not None

    def encode(self, text: str) -> Encoded:
        """One at a time: a batch shares its 8-bit scales, so a text's result would depend on the others."""
        pieces = np.array([self._tokenizer.encode(text[: 40 * MOST_PIECES]).ids])
        inputs = {"input_ids": pieces, "attention_mask": np.ones_like(pieces), "token_type_ids": np.zeros_like(pieces)}
        [states], [pieces] = self._session.run(None, inputs)[0], pieces
        pairs = PIECES + (pieces[:-1] * 40_503 + pieces[1:] * 7_919) % (PAIRS - 19)
        return Encoded(np.concatenate((states.mean(axis=0), states.max(axis=0))), np.unique(np.append(pieces, pairs)))
