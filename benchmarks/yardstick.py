"""The speed to beat: bert-base-chinese's encoder alone, in int8 on ONNX Runtime, on one thread.

It needs the `train` extra once, to make build/yardstick.
"""

import time
from pathlib import Path

import numpy as np
import onnxruntime

from ceevent_core.text import parse

FOLDER = Path("build/yardstick")
NAME = "google-bert/bert-base-chinese"
BATCH = 16  # sentences of like length


def export():
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel, AutoTokenizer

    class Encoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.bert = AutoModel.from_pretrained(NAME, attn_implementation="eager")

        def forward(self, ids, mask):
            return self.bert(ids, attention_mask=mask).last_hidden_state

    AutoTokenizer.from_pretrained(NAME).save_pretrained(FOLDER)
    ids, names, floats = torch.ones((2, 8), dtype=torch.int64), ["ids", "mask"], FOLDER / "f.onnx"
    axes = {name: {0: "sentences", 1: "tokens"} for name in names}
    inputs = (ids, ids.tril(5))
    torch.onnx.export(
        Encoder().eval(), inputs, floats, input_names=names, dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(floats, FOLDER / "bert.onnx")
    floats.unlink()


def characters_a_second(texts):
    """On some 40 of the texts. Counts neither splitting nor tokenizing."""
    from tokenizers import Tokenizer

    if not (FOLDER / "bert.onnx").exists():
        export()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(FOLDER / "bert.onnx", options)
    tokenizer = Tokenizer.from_file(str(FOLDER / "tokenizer.json"))
    tokenizer.enable_padding()
    texts = texts[:: len(texts) // 40 + 1]
    sentences = sorted(parse(texts).sentences(), key=len)
    batches = [
        np.array([each.ids for each in tokenizer.encode_batch(sentences[i : i + BATCH])])
        for i in range(0, len(sentences), BATCH)
    ]
    started = time.perf_counter()
    for ids in batches:
        session.run(None, {"ids": ids, "mask": (ids > 0).astype(np.int64)})
    return sum(map(len, texts)) / (time.perf_counter() - started)
