"""The training loop that teachers and students share. It resumes from its checkpoint."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from ceevent_core.arrays import Array
from ceevent_core.progress import progress

CHECKPOINT_SECONDS = 180
WARM_UP = 0.06

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def run(
    module: nn.Module,
    optimizers: Sequence[Optimizer],
    batches: Sequence[Array],
    loss: Callable[[Array], Tensor],
    checkpoint: Path,
    label: str,
) -> None:
    """Takes a step for each batch, with learning rates that rise briefly and fall to zero."""
    rates = [(group, group["lr"]) for each in optimizers for group in each.param_groups]
    parts = [module, *optimizers]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint, DEVICE, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
        groups = [group for each in optimizers for group in each.param_groups]
        rates = [(group, rate) for group, (_, rate) in zip(groups, rates, strict=True)]

    module.train()
    saved, steps = time.monotonic(), len(batches)
    for step in progress(range(done, steps), label, initial=done, total=steps, unit="step"):
        torch.manual_seed(step)  # a resumed run drops out the same units
        for group, rate in rates:
            group["lr"] = rate * min((step + 1) / (WARM_UP * steps), (1 - step / steps))
        with autocast():
            value = loss(batches[step])
        value.backward()
        dense = [p for p in module.parameters() if p.grad is not None and not p.grad.is_sparse]
        nn.utils.clip_grad_norm_(dense, 1.0, foreach=True)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        if time.monotonic() - saved > CHECKPOINT_SECONDS or step == steps - 1:
            partial = checkpoint.with_suffix(".partial")
            torch.save((step + 1, [part.state_dict() for part in parts]), partial)
            partial.replace(checkpoint)
            saved = time.monotonic()
    module.eval()


def autocast() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=_has_bfloat16())


def batch_size(characters: int, least: int, steps: int) -> int:
    """A run of more than `steps` takes larger steps, which cost a GPU no more than small ones."""
    return min(max(characters // steps, least), 4 * least)


def _has_bfloat16() -> bool:
    if DEVICE.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()
