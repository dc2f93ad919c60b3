"""A network on disk: two ONNX graphs, its shape and its alphabet."""

import json
from pathlib import Path

import numpy as np
import onnxruntime

from ceevent_core.network.inputs import Shape
from ceevent_core.network.reader import CACHED_ROWS, Graph, Reader
from ceevent_schemas.ontology import Ontology

ENCODER, ROLES = "encoder.onnx", "roles.onnx"
SHAPE, ALPHABET = "network.json", "alphabet.npz"

onnxruntime.disable_telemetry_events()


def open_network(folder: Path, ontology: Ontology, threads: int = 1) -> Reader:
    """One thread by default: the job gives each core a worker of its own."""
    with np.load(folder / ALPHABET) as saved:
        alphabet = saved["alphabet"]
    shape = Shape(**json.loads((folder / SHAPE).read_bytes()))
    encoder, roles = (_graph(folder / name, threads) for name in (ENCODER, ROLES))
    # A transformer's int8 scales follow its input, so sentences in one call would sway each other.
    return Reader(ontology, shape, alphabet, encoder, roles, CACHED_ROWS if shape.dilations else 1)


def _graph(path: Path, threads: int) -> Graph:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it plans for each input size, and ours all differ
    session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
    return lambda feed: session.run(None, feed)
