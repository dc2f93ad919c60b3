"""Fine-tunes a pretrained encoder: recipe `bert`, and the teacher of recipe `fast`."""

from pathlib import Path

import numpy as np
import torch
import transformers
from torch import Tensor

from ceevent_core.arrays import Array, cut
from ceevent_core.errors import UserError
from ceevent_core.network.inputs import ALPHABET, CLOSE, OPEN, PAD, Shape, encoder_feed
from ceevent_core.roles.pairs import measure_reach
from ceevent_core.training.examples import Examples
from ceevent_core.training.neural import loop
from ceevent_core.training.neural.loss import event_loss, tensors
from ceevent_core.training.neural.modules import Network, PretrainedEncoder
from ceevent_schemas.ontology import Ontology

BATCH, STEPS = 700, 1500  # characters in a step of a run up to this long
FROZEN = 0.25  # the share of the layers, from the bottom, that keep their weights


def fine_tune(
    encoder: str, examples: Examples, ontology: Ontology, epochs: int, checkpoint: Path, seed: int
) -> tuple[Network, Array]:
    """The trained network and its alphabet."""
    torch.manual_seed(seed)
    transformer, alphabet = _pretrained(encoder)
    shape = Shape(
        transformer.config.hidden_size, (), 0, 192, (1, 2, 4, 8, 1), measure_reach(examples.labels)
    )
    network = Network(PretrainedEncoder(transformer, int(alphabet[PAD])), shape, ontology)
    network.to(loop.DEVICE)
    size = loop.batch_size(epochs * len(examples.parsed), BATCH, STEPS)

    def loss(sentences: Array) -> Tensor:
        batch = examples.take(sentences)
        hidden = network.encoder(tensors(encoder_feed(batch.parsed, alphabet, shape), loop.DEVICE))
        return event_loss(network, hidden, batch) / size

    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    optimizer = torch.optim.AdamW(
        [{"params": _thawed(transformer), "lr": 8e-5}, {"params": heads, "lr": 8e-4}], fused=True
    )
    batches = _batches(examples.parsed.length, size, epochs, np.random.default_rng(seed))
    loop.run(network, [optimizer], batches, loss, checkpoint, "fine-tuning the encoder")
    return network, alphabet


def _batches(lengths: Array, size: int, epochs: int, random: np.random.Generator) -> list[Array]:
    """Sentences of like length go together, to spare padding."""
    batches = []
    for _ in range(epochs):
        by_length = np.argsort(lengths * random.uniform(0.92, 1.08, len(lengths)))
        epoch = cut(by_length, lengths, size)
        batches += [epoch[i] for i in random.permutation(len(epoch))]
    return batches


def _pretrained(name: str) -> tuple[torch.nn.Module, Array]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        transformer = transformers.AutoModel.from_pretrained(name, attn_implementation="eager")
    except (OSError, ValueError) as error:
        cause = str(error.__cause__ or error).partition("\n")[0]  # the outer message is a guess
        raise UserError(
            f"could not load the encoder {name!r} ({cause}). Check the name and the network, or "
            "download it elsewhere and pass its folder as --encoder."
        ) from None
    for parameter in transformer.parameters():  # mapped from the file, unaligned, they are slow
        parameter.data = parameter.data.clone()
    # One token for each character keeps positions aligned. BERT's Chinese has no curly quotes.
    plain = str.maketrans("“”‘’—…", "\"\"''-.")
    characters = [chr(code).translate(plain) for code in range(0xD800)]
    alphabet = np.full(ALPHABET, tokenizer.unk_token_id, np.int32)
    for code, tokens in enumerate(tokenizer(characters, add_special_tokens=False).input_ids):
        alphabet[code] = tokens[-1] if tokens else tokenizer.unk_token_id
    marks = tokenizer.pad_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id
    alphabet[[PAD, OPEN, CLOSE]] = marks
    return transformer, alphabet


def _thawed(transformer: torch.nn.Module) -> list[torch.nn.Parameter]:
    """Freezes the embeddings and the lowest layers, which saves time."""
    transformer.get_submodule("embeddings").requires_grad_(False)
    stacks = (m for m in transformer.modules() if isinstance(m, torch.nn.ModuleList))
    layers = next(stacks, torch.nn.ModuleList())
    for layer in layers[: int(FROZEN * len(layers))]:
        layer.requires_grad_(False)
    return [parameter for parameter in transformer.parameters() if parameter.requires_grad]
