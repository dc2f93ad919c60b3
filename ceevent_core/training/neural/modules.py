"""The network: an encoder, a head for triggers, and a head for arguments given a trigger."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from ceevent_core.network.inputs import Shape
from ceevent_core.roles.pairs import BETWEEN_CLASSES, DISTANCE_CLASSES
from ceevent_schemas.ontology import Ontology

Tensors = dict[str, Tensor]

RARE = -5.0  # the log-odds at which a span's start begins training


class Dense(nn.Linear):
    def forward(self, hidden: Tensor) -> Tensor:
        if not self.training:
            return super().forward(hidden)
        return super().forward(_rounded(hidden))[: len(hidden)]


class Convolutions(nn.Module):
    """Residual dilated convolutions, written as gathers and products, which int8 runs fastest."""

    def __init__(self, width: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.dilations = dilations
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)

    def forward(self, hidden: Tensor, feed: Tensors) -> Tensor:
        if self.training:
            return self._convolve(_rounded(hidden), feed, _rounded)[: len(hidden)]
        return self._convolve(hidden, feed, lambda rows: rows)

    def _convolve(self, hidden: Tensor, feed: Tensors, pad: Callable[[Tensor], Tensor]) -> Tensor:
        for layer, step in zip(self.layers, self.dilations, strict=True):
            around = embedding(pad(feed[f"around_{step}"]), hidden)
            hidden = hidden + layer(around.reshape(-1, layer.in_features)).relu()
        return hidden


class SmallEncoder(nn.Module):
    def __init__(self, shape: Shape, characters: int) -> None:
        super().__init__()
        self.characters = _table(characters, shape.width // 2)
        self.bigrams = _table(shape.bigrams, shape.width // 2, scale=0.02, sparse=True)
        self.convolutions = Convolutions(shape.width, shape.dilations)

    def forward(self, feed: Tensors) -> Tensor:
        bigrams = self.bigrams(feed["bigrams"])
        if self.training:  # new text is full of bigrams that training never met
            bigrams = bigrams * (torch.rand_like(bigrams[:, :1]) > 0.15)
        hidden = torch.cat([self.characters(feed["characters"]), bigrams], dim=1)
        return self.convolutions(_in_working_precision(hidden), feed)


class PretrainedEncoder(nn.Module):
    def __init__(self, transformer: nn.Module, pad: int) -> None:
        super().__init__()
        self.transformer, self.pad = transformer, pad

    def forward(self, feed: Tensors) -> Tensor:
        tokens = feed["tokens"]
        mask = tokens != self.pad if self.training else None  # extraction never pads
        hidden = self.transformer(tokens, attention_mask=mask).last_hidden_state
        return embedding(feed["kept"], hidden.flatten(0, 1))


class RoleHead(nn.Module):
    def __init__(self, shape: Shape, ontology: Ontology) -> None:
        super().__init__()
        width = shape.role_width
        self.trigger = Dense(3 * width, width)
        self.types = _table(len(ontology.types), width)
        self.distances = _table(DISTANCE_CLASSES, width)
        self.between = _table(BETWEEN_CLASSES, width)
        self.convolutions = Convolutions(width, shape.role_dilations)
        self.pointers = Dense(width, 2 * len(ontology.roles))
        nn.init.constant_(self.pointers.bias[: len(ontology.roles)], RARE)

    def forward(self, feed: Tensors) -> Tensor:
        states = feed["states"]
        edges = [embedding(feed[edge], states) for edge in ("first", "last")]
        trigger = self.trigger(torch.cat([*edges, self.types(feed["type"])], dim=1))
        hidden = (
            embedding(feed["position"], states)
            + embedding(feed["trigger"], trigger)
            + self.distances(feed["distance"])
            + self.between(feed["between"])
        )
        return self.pointers(self.convolutions(_in_working_precision(hidden), feed))


class Network(nn.Module):
    def __init__(self, encoder: nn.Module, shape: Shape, ontology: Ontology) -> None:
        super().__init__()
        self.encoder, self.shape, self.ontology = encoder, shape, ontology
        self.dropout = nn.Dropout(0 if shape.dilations else 0.15)
        self.triggers = Dense(shape.width, 2 + len(ontology.types))
        self.states = Dense(shape.width, shape.role_width)
        self.roles = RoleHead(shape, ontology)
        nn.init.constant_(self.triggers.bias[:1], RARE)

    def forward(self, feed: Tensors) -> tuple[Tensor, Tensor]:
        return self.heads(self.encoder(feed))

    def heads(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.dropout(hidden)
        return self.triggers(hidden), self.states(hidden)


def _table(rows: int, width: int, scale: float = 0.3, sparse: bool = False) -> nn.Embedding:
    table = nn.Embedding(rows, width, sparse=sparse)
    nn.init.normal_(table.weight, std=scale)
    return table


def _in_working_precision(hidden: Tensor) -> Tensor:
    """Autocast leaves embeddings in float32, and every residual sum after them would follow."""
    return hidden.bfloat16() if torch.is_autocast_enabled(hidden.device.type) else hidden


def _rounded(rows: Tensor) -> Tensor:
    """Torch compiles a bfloat16 kernel for each new size, which takes longer than running it."""
    return nn.functional.pad(rows, (0, 0, 0, -len(rows) % 256))
