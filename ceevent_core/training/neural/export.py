"""Between torch and the int8 ONNX graphs that extraction runs."""

import io
import json
import logging
import warnings
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from ceevent_core.arrays import Array
from ceevent_core.network import files
from ceevent_core.network.inputs import Feed, encoder_feed, role_feed
from ceevent_core.roles.pairs import Pairs
from ceevent_core.training.examples import Examples
from ceevent_core.training.neural.loss import tensors
from ceevent_core.training.neural.modules import Network, Tensors


def export(network: Network, alphabet: Array, sample: Examples, folder: Path) -> None:
    """`sample` is typical text with some triggers. It fixes a small network's int8 scales."""
    network.cpu().eval()
    shape = network.shape
    if not shape.dilations:
        sample = sample.take(sample.parsed.sentence[sample.labels.triggers.start[:1]])
    feed = encoder_feed(sample.parsed, alphabet, shape)
    with torch.no_grad():
        _, states = network(tensors(feed, torch.device("cpu")))
    pairs = Pairs(sample.parsed, sample.labels.triggers, shape.reach)
    pair_feed = role_feed(pairs, states.numpy(), shape)

    logging.disable(logging.WARNING)  # both libraries print advice that users cannot act on
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            _save(network, feed, folder / files.ENCODER)
            _save(network.roles, pair_feed, folder / files.ROLES)
            if shape.dilations:
                _fix_scales(folder / files.ENCODER, feed)
                _fix_scales(folder / files.ROLES, pair_feed)
            else:
                path = folder / files.ENCODER
                quantization.quantize_dynamic(path, path, per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
    np.savez_compressed(folder / files.ALPHABET, alphabet=alphabet)
    (folder / files.SHAPE).write_text(json.dumps(asdict(shape)))


def _save(module: nn.Module, feed: Feed, path: Path) -> None:
    sizes = {name: {0: f"{name}_rows"} for name in feed}
    if "tokens" in feed:
        sizes["tokens"][1] = "tokens_columns"
    inputs: tuple[Tensors, dict] = (tensors(feed, torch.device("cpu")), {})
    torch.onnx.export(module, inputs, path, input_names=[*feed], dynamic_axes=sizes, dynamo=False)


def _fix_scales(path: Path, feed: Feed) -> None:
    """Scales taken from each batch would let one document change another's events."""
    feeds = iter([feed])
    quantization.quantize_static(
        path,
        path,
        SimpleNamespace(get_next=lambda: next(feeds, None)),
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # 7-bit weights cannot overflow on processors without VNNI
        calibrate_method=quantization.CalibrationMethod.Percentile,
        extra_options={"CalibPercentile": 99.999, "ForceQuantizeNoInputCheck": True},
        nodes_to_exclude=[node.name for node in onnx.load(path).graph.node if _in_float(node)],
    )


def _in_float(node: onnx.NodeProto) -> bool:
    gives_log_odds = {"triggers.weight", "pointers.weight"} & set(node.input)  # 8 bits are too few
    # A maximum has no int8 kernel, so each step between two of them would convert twice.
    return bool(gives_log_odds) or "/context/Gather" in node.name


def saved_weights(folder: Path) -> dict[str, Tensor]:
    """A small network's weights, read back from its graphs, under torch's names."""
    weights: Tensors = {}
    for prefix, file in (("", files.ENCODER), ("roles.", files.ROLES)):
        graph = onnx.load_from_string((folder / file).read_bytes()).graph
        saved = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
        for node in graph.node:
            if node.op_type == "DequantizeLinear" and node.input[0] in saved:
                values, scale, zero = (saved[name].astype(np.float32) for name in node.input)
                saved[node.input[0].removesuffix("_quantized")] = ((values.T - zero) * scale).T
        weights |= {
            prefix + name: torch.tensor(values)
            for name, values in saved.items()
            if name.endswith((".weight", ".bias"))
        }
    return weights
