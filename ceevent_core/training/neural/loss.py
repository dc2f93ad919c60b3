"""One loss for people's labels and for a teacher's: a label is a span with a probability."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from ceevent_core import pointers
from ceevent_core.arrays import Array, groups, sigmoid
from ceevent_core.mentions import Spans, Triggers
from ceevent_core.network.inputs import Feed, role_feed
from ceevent_core.roles.pairs import Pairs
from ceevent_core.training.examples import Examples
from ceevent_core.training.neural.modules import Network, Tensors

LIKELY = -1.0  # the log-odds from which a labelled trigger's arguments are taught too


def tensors(feed: Feed, device: torch.device) -> Tensors:
    return {name: torch.as_tensor(array, device=device) for name, array in feed.items()}


def event_loss(network: Network, hidden: Tensor, examples: Examples) -> Tensor:
    """Summed over the batch, given the encoder's output for it."""
    log_odds, states = network.heads(hidden)
    loss = _trigger_loss(log_odds.float(), examples.labels.triggers, network.ontology.overlapping)
    likely = examples.labels.select(examples.labels.triggers.log_odds > LIKELY)
    if len(likely.triggers) and network.ontology.roles:
        pairs = Pairs(examples.parsed, likely.triggers, network.shape.reach)
        feed = tensors(role_feed(pairs, states, network.shape), hidden.device)
        targets = pairs.targets(likely.arguments, len(network.ontology.roles))
        loss = loss + _pointer_loss(network.roles(feed).float(), targets)
    return loss


def _trigger_loss(log_odds: Tensor, triggers: Triggers, overlapping: bool) -> Tensor:
    span, first = groups(triggers.key)
    spans = Spans(triggers.start, triggers.end)[first]
    joint = np.zeros((len(spans), log_odds.shape[1] - 2), np.float32)
    joint[span, triggers.type] = sigmoid(triggers.log_odds)
    probability = joint.max(axis=1) if overlapping else joint.sum(axis=1)
    targets = pointers.targets(spans, np.zeros_like(first), probability, (len(log_odds), 1))

    types = log_odds[spans.start, 2:]
    if overlapping:
        type_loss = _either(types, joint, probability[:, None] - joint)
    else:
        type_loss = -(types.log_softmax(dim=1) * types.new_tensor(joint)).sum()
    return _pointer_loss(log_odds[:, :2], targets) + type_loss


def _pointer_loss(log_odds: Tensor, targets: pointers.Targets) -> Tensor:
    starts, stops = log_odds.chunk(2, dim=1)
    start = starts.new_tensor(targets.start)
    inside = np.nonzero(targets.stop + targets.go_on)
    return binary_cross_entropy_with_logits(starts, start, reduction="sum") + _either(
        stops[inside], targets.stop[inside], targets.go_on[inside]
    )


def _either(log_odds: Tensor, yes: Array, no: Array) -> Tensor:
    """Cross entropy where the two outcomes' weights need not add up to one."""
    return (
        softplus(-log_odds) * log_odds.new_tensor(yes)
        + softplus(log_odds) * log_odds.new_tensor(no)
    ).sum()
