"""The teachers of a small network, read as one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from ceevent_core.arrays import Array
from ceevent_core.network.files import open_network
from ceevent_core.network.inputs import Feed
from ceevent_core.network.reader import Graph, Reader
from ceevent_core.training.examples import Examples
from ceevent_core.training.neural import loop
from ceevent_core.training.neural.export import export
from ceevent_core.training.neural.loss import tensors
from ceevent_core.training.neural.modules import Network

# Characters in a call. Only sentences of one length share it, so none is padded.
CPU_CALL, GPU_CALL = 800, 25_000


def teacher_reader(network: Network, alphabet: Array, corpus: Examples, folder: Path) -> Reader:
    """On a GPU the network runs as it is. On a CPU its int8 graphs are far faster."""
    if loop.DEVICE.type == "cuda":
        graphs = _graph(network), _graph(network.roles)
        return Reader(network.ontology, network.shape, alphabet, *graphs, GPU_CALL)
    folder.mkdir(exist_ok=True)
    export(network, alphabet, corpus, folder)
    reader = open_network(folder, network.ontology, torch.get_num_threads())
    return replace(reader, call_size=CPU_CALL)


def committee(teachers: Sequence[Reader]) -> Reader:
    """It gives the mean of their log-odds, and their states side by side."""

    def encoder(feed: Feed) -> Sequence[Array]:
        log_odds, states = zip(*(teacher.encoder(feed) for teacher in teachers), strict=True)
        return np.mean(log_odds, axis=0), np.hstack(states)

    def roles(feed: Feed) -> Sequence[Array]:
        own = zip(teachers, np.hsplit(feed["states"], len(teachers)), strict=True)
        return np.mean([each.roles({**feed, "states": states}) for each, states in own], axis=0)

    return replace(teachers[0], encoder=encoder, roles=roles)


def _graph(module: nn.Module) -> Graph:
    def run(feed: Feed) -> Sequence[Array]:
        with torch.no_grad(), loop.autocast():
            outputs = module(tensors(feed, loop.DEVICE))
        return [o.float().cpu().numpy() for o in (outputs if type(outputs) is tuple else [outputs])]

    return run
