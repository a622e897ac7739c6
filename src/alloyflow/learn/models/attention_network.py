"""A transformer over a row's inputs, with additive attention pooling. The only module that imports PyTorch.

The network is a function of a dictionary of arrays, so a fitted model is plain data. All randomness comes
from one local generator, so fits in parallel threads do not disturb each other.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import torch
from torch.nn import functional

from alloyflow.errors import UserError

Weights = dict[str, torch.Tensor]
Settings = SimpleNamespace
"""The parameters of `AttentionRegressor`."""

# Tokens attend only to this many inputs, those most favoured so far. With 140 descriptors that is 2.5 times
# as fast, and it keeps the cost linear in their number.
_MOST_KEYS = 16
_FAVOUR_GAIN = 5.0  # lets an input's standing move faster than the other weights
_POOL_GAIN = 3.0  # an average of many tokens is small
_AVERAGING = 0.1  # the kept weights are a moving average over about ten steps, which steadies small batches
_CHECK_EVERY = 10
_TOKENS_AT_ONCE = 8192


@contextmanager
def _one_thread() -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@_one_thread()
def train(
    X: np.ndarray, y: np.ndarray, watched: np.ndarray, settings: Settings, seed: int
) -> tuple[dict[str, np.ndarray], int]:
    """The weights that did best on the `watched` rows, which are not trained on, and the step that gave them."""
    device = torch.device(_device(settings.device))
    generator = torch.Generator().manual_seed(seed)
    initial = _initial_weights(X.shape[1], settings.layers, settings.heads * settings.head_width, generator)
    weights = {name: weight.to(device).requires_grad_() for name, weight in initial.items()}
    average = {name: weight.detach().clone() for name, weight in weights.items()}
    optimizer = torch.optim.Adam(
        weights.values(), settings.learning_rate, weight_decay=settings.l2, fused=True
    )
    x, target, watched_x, watched_target = (
        torch.tensor(part, dtype=torch.float32, device=device)
        for part in (X[~watched], y[~watched], X[watched], y[watched])
    )

    def drop(values: torch.Tensor) -> torch.Tensor:
        stays = torch.rand(values.shape, generator=generator) >= settings.dropout
        return values * stays.to(device) / (1 - settings.dropout)

    best, best_step, least_error = initial, 0, np.inf
    for step in range(1, settings.steps + 1):
        batch = torch.randperm(len(x), generator=generator)[: settings.batch_size].to(device)
        predicted, attention = _forward(weights, x[batch], settings, drop)
        share = attention.mean(dim=0)
        entropy = -(share * (share + 1e-9).log()).sum()
        optimizer.zero_grad()
        (functional.mse_loss(predicted, target[batch]) + settings.focus * entropy).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimizer.step()
        for name, weight in weights.items():
            average[name].lerp_(weight.detach(), _AVERAGING)
        if step % _CHECK_EVERY == 0 or step == settings.steps:
            error = float(functional.mse_loss(_in_parts(average, watched_x, settings)[0], watched_target))
            if error < least_error:
                best, best_step, least_error = {name: w.clone() for name, w in average.items()}, step, error
            elif step - best_step >= settings.patience:
                break
    return {name: weight.detach().cpu().numpy() for name, weight in best.items()}, best_step


@_one_thread()
def run(weights: dict[str, np.ndarray], X: np.ndarray, settings: Settings) -> list[np.ndarray]:
    """Each row's prediction, and its attention to each input.

    On the CPU and in double precision, so that a row's result does not depend on the rows beside it.
    """
    tensors = {name: torch.tensor(weight, dtype=torch.float64) for name, weight in weights.items()}
    return [part.numpy() for part in _in_parts(tensors, torch.tensor(X), settings)]


def _device(asked: str) -> str:
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    present = [name for name, is_there in found.items() if is_there]
    if asked not in ("auto", *present):
        raise UserError(f"There is no device {asked!r} here. The choices are: auto, {', '.join(present)}.")
    return present[0] if asked == "auto" else asked


def _initial_weights(inputs: int, layers: int, width: int, generator: torch.Generator) -> Weights:
    weights = {name: 0.3 * torch.randn(inputs, width, generator=generator) for name in ("slope", "identity")}
    weights["favour"] = torch.zeros(inputs)
    # Widths before and after, and a gain. The zeros make training begin from a plain additive model.
    dense = {
        "score_hidden": (width, width, 1),
        "score": (width, 1, 0),
        "hidden": (width, 2 * width, 1),
        "output": (2 * width, 1, 1),
        "direct": (width, 1, 1),
    }
    for layer in range(layers):
        dense[f"project{layer}"], dense[f"mix{layer}"] = (width, 3 * width, 1), (width, width, 0)
        dense[f"feed{layer}"], dense[f"back{layer}"] = (width, width, 1), (width, width, 0)
    for name, (before, after, gain) in dense.items():
        weights[name] = gain * before**-0.5 * torch.randn(after, before, generator=generator)
        weights[f"{name}_bias"] = torch.zeros(after)
    return weights


def _forward(
    weights: Weights, x: torch.Tensor, settings: Settings, drop: Callable = lambda values: values
) -> tuple[torch.Tensor, torch.Tensor]:
    def dense(name: str, values: torch.Tensor) -> torch.Tensor:
        return functional.linear(values, weights[name], weights[f"{name}_bias"])

    favour = _FAVOUR_GAIN * weights["favour"]
    favoured = favour.argsort(descending=True, stable=True)[:_MOST_KEYS]
    tokens = x[..., None] * weights["slope"] + weights["identity"]
    for layer in range(settings.layers):
        # (query, key, value) × rows × heads × inputs × head width
        projected = (
            dense(f"project{layer}", tokens).unflatten(2, (3, settings.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        attended = functional.scaled_dot_product_attention(projected[0], *projected[1:, :, :, favoured])
        tokens = tokens + dense(f"mix{layer}", attended.transpose(1, 2).flatten(2))
        tokens = tokens + dense(f"back{layer}", functional.relu(dense(f"feed{layer}", tokens)))
    scores = dense("score", torch.tanh(dense("score_hidden", tokens)))[..., 0]
    attention = torch.softmax(scores + favour, dim=1)
    pooled = _POOL_GAIN * (attention[:, None] @ tokens)[:, 0]
    predicted = dense("direct", pooled) + dense("output", drop(functional.silu(dense("hidden", pooled))))
    return predicted[:, 0], attention


def _in_parts(weights: Weights, x: torch.Tensor, settings: Settings) -> list[torch.Tensor]:
    parts = [_forward(weights, rows, settings) for rows in x.split(_TOKENS_AT_ONCE // x.shape[1] + 1)]
    return [torch.cat(outputs) for outputs in zip(*parts, strict=True)]
