"""The network: an encoder, a head for triggers, and a head for arguments given a trigger."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from ceevent_core.network.inputs import CONTEXT_STEPS, Shape
from ceevent_core.roles.pairs import BETWEEN_CLASSES, DISTANCE_CLASSES
from ceevent_schemas.ontology import Ontology

Tensors = dict[str, Tensor]

RARE = -5.0  # the log-odds at which a span's start begins training


class Dense(nn.Linear):
    def forward(self, hidden: Tensor) -> Tensor:
        if not self.training:
            return super().forward(hidden)
        return super().forward(_rounded(hidden))[: len(hidden)]


class Context(nn.Module):
    """Tells each position the strongest features before it and after it in its sentence.

    Convolutions cannot see the topic, or that a better trigger or argument stands far off.
    A maximum, unlike a running sum, is exact, and so the same in any batch.
    """

    def __init__(self, width: int, features: int) -> None:
        super().__init__()
        self.features = Dense(width, features)
        self.mix = Dense(width + 2 * features, width)
        nn.init.normal_(self.mix.weight, std=0.01)

    def forward(self, hidden: Tensor, feed: Tensors) -> Tensor:
        features, sides = self.features(hidden), []
        for side in (0, 2):
            strongest = embedding(feed["around_1"][:, side], features)
            for step in CONTEXT_STEPS:
                further = embedding(feed[f"around_{step}"][:, side], strongest)
                strongest = torch.maximum(strongest, further)
            sides.append(strongest)
        return hidden + self.mix(torch.cat([hidden, *sides], dim=1)).relu()


class Convolutions(nn.Module):
    """Residual dilated convolutions, written as gathers and products, which int8 runs fastest."""

    def __init__(self, width: int, dilations: Sequence[int], context: int) -> None:
        super().__init__()
        self.dilations = dilations
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)
        self.context = Context(width, context) if context else None

    def forward(self, hidden: Tensor, feed: Tensors) -> Tensor:
        rows = len(hidden)
        if self.training:
            hidden = _rounded(hidden)
            feed = {name: _rounded(feed[name]) for name in feed if name.startswith("around_")}
        for layer, step in zip(self.layers, self.dilations, strict=True):
            if self.context and layer is self.layers[-1]:
                hidden = self.context(hidden, feed)
            around = embedding(feed[f"around_{step}"], hidden)
            hidden = hidden + layer(around.reshape(-1, layer.in_features)).relu()
        return hidden[:rows] if self.training else hidden


class SmallEncoder(nn.Module):
    def __init__(self, shape: Shape, characters: int) -> None:
        super().__init__()
        self.characters = _table(characters, shape.width // 2)
        self.bigrams = _table(shape.bigrams, shape.width // 2, scale=0.02, sparse=True)
        self.convolutions = Convolutions(shape.width, shape.dilations, shape.context)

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
        self.convolutions = Convolutions(width, shape.role_dilations, shape.context)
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
