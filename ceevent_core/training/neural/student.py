"""The small network of recipe `fast`, and how it learns from labels and from a teacher."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ceevent_core.arrays import Array, cut
from ceevent_core.network.files import open_network
from ceevent_core.network.inputs import ALPHABET, Shape, encoder_feed
from ceevent_core.roles.pairs import measure_reach
from ceevent_core.store import Manifest
from ceevent_core.text import Parsed
from ceevent_core.training.examples import Examples
from ceevent_core.training.neural import loop
from ceevent_core.training.neural.augment import swapped
from ceevent_core.training.neural.export import saved_weights
from ceevent_core.training.neural.loss import event_loss, tensors
from ceevent_core.training.neural.modules import Dense, Network, SmallEncoder
from ceevent_core.training.neural.transfer import Transfer
from ceevent_schemas.ontology import Ontology

CHARACTERS = 6000
ENCODER = {"width": 128, "dilations": (1, 2, 4, 8, 1, 2), "bigrams": 98_317}
BATCH, STEPS = 2400, 9000  # characters of the teacher's labels in a step of a run up to this long
FEWEST_STEPS = 1000
RATE = 3e-3
SWAPPED = 0.4  # the share of arguments that are exchanged for others
IMITATION = 0.5  # the weight of the teacher's states in the loss


class Student:
    def __init__(self, shape: Shape, ontology: Ontology, alphabet: Array) -> None:
        self.network = Network(SmallEncoder(shape, CHARACTERS), shape, ontology).to(loop.DEVICE)
        self.alphabet = alphabet

    @classmethod
    def new(
        cls,
        corpus: Examples,
        ontology: Ontology,
        transfer: Transfer | None,
        start: Path | None,
        context: int,
    ) -> "Student":
        """With the encoder of the model in `start`, which has read more Chinese than any corpus."""
        reach = measure_reach(corpus.labels)
        shape = Shape(
            **ENCODER,  # type: ignore[arg-type]
            role_width=64 if len(ontology.roles) <= 8 else 96,
            role_dilations=[step for step in (1, 2, 4, 8, 16) if step <= max(4, max(reach) / 6)],
            reach=reach,
            context=context,
        )
        if start is None:
            texts = [corpus, transfer.examples] if transfer else [corpus]
            return cls(shape, ontology, _alphabet(np.concatenate([t.parsed.codes for t in texts])))
        student = cls(shape, ontology, open_network(start, Manifest.read(start).ontology).alphabet)
        weights = {k: v for k, v in saved_weights(start).items() if k.startswith("encoder.")}
        student.network.load_state_dict(weights, strict=False)
        return student

    def hidden(self, parsed: Parsed) -> Tensor:
        feed = encoder_feed(parsed, self.alphabet, self.network.shape)
        return self.network.encoder(tensors(feed, loop.DEVICE))

    def loss(self, examples: Examples) -> Tensor:
        return event_loss(self.network, self.hidden(examples.parsed), examples)

    def fit(
        self,
        batches: list[Array],
        loss: Callable[[Array], Tensor],
        rate: float,
        checkpoint: Path,
        *helpers: nn.Module,
    ) -> None:
        module = nn.ModuleList([self.network, *helpers]).to(loop.DEVICE)
        bigrams = self.network.encoder.bigrams.weight
        dense = [parameter for parameter in module.parameters() if parameter is not bigrams]
        optimizers = [
            torch.optim.AdamW(dense, rate, (0.9, 0.98), weight_decay=0.03, fused=True),
            torch.optim.SparseAdam([bigrams], 3 * rate),
        ]
        loop.run(module, optimizers, batches, loss, checkpoint, "training the small network")

    def learn(self, corpus: Examples, passes: int, checkpoint: Path, seed: int) -> None:
        """From the corpus alone."""
        random = np.random.default_rng(seed)

        def loss(sentences: Array) -> Tensor:
            return self.loss(swapped(corpus.take(sentences), SWAPPED, random)) / BATCH

        self.fit(_batches(corpus.parsed.length, BATCH, passes, random), loss, RATE, checkpoint)

    def distil(
        self, corpus: Examples, transfer: Transfer, passes: int, checkpoint: Path, seed: int
    ) -> None:
        """Each step has some of the corpus, and more of the teacher's labels and states."""
        random = np.random.default_rng(seed)
        lengths = transfer.examples.parsed.length
        size = loop.batch_size(passes * int(lengths.sum()), BATCH, STEPS)
        batches = _batches(lengths, size, passes, random)
        labelled = variations(corpus, min(max(len(corpus.parsed) // 200, 400), BATCH), random)
        guess_states = Dense(self.network.shape.width, transfer.states.shape[1])

        def loss(sentences: Array) -> Tensor:
            taught = transfer.take(sentences)
            both = Examples.concat([taught.examples, next(labelled)])
            hidden = self.hidden(both.parsed)
            guessed = guess_states(hidden[: len(taught.states)]).float()
            miss = (guessed - guessed.new_tensor(taught.states)).square().mean(dim=1).sum()
            return (event_loss(self.network, hidden, both) + IMITATION * miss) / size

        self.fit(batches, loss, RATE, checkpoint, guess_states)


def variations(corpus: Examples, size: int, random: np.random.Generator) -> Iterator[Examples]:
    """Endless batches of the corpus, with other arguments swapped in on each pass."""
    while True:
        varied = swapped(corpus, SWAPPED, random)
        lengths = varied.parsed.length
        yield from map(varied.take, cut(random.permutation(len(lengths)), lengths, size))


def _batches(lengths: Array, size: int, passes: int, random: np.random.Generator) -> list[Array]:
    return [
        batch
        for _ in range(max(passes, FEWEST_STEPS * size // lengths.sum()))
        for batch in cut(random.permutation(len(lengths)), lengths, size)
    ]


def _alphabet(codes: Array) -> Array:
    """The commonest characters. Number 0 is unknown, and all digits are one character."""
    counts = np.bincount(codes[codes < ALPHABET - 1], minlength=ALPHABET)
    common = np.argsort(-counts, kind="stable")[: min(CHARACTERS - 1, np.sum(counts > 1))]
    alphabet = np.zeros(ALPHABET, np.int32)
    alphabet[common] = np.arange(1, len(common) + 1)
    alphabet[ord("0") : ord("9") + 1] = alphabet[ord("0")]
    return alphabet
