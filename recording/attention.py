"""Attention over a pool of keys and values that sequences share.

A step packs the new tokens of many sequences into one. Each stretch of keys is read once, for all the queries that
share it, and a query's stretches are joined by their log-sum-exp.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

GRAIN = 16  # tokens; sequences are compared only this often
MASKED = -1e30  # finite, so that a padded query gives no NaN


@dataclass
class Stretch:
    """Consecutive keys from a position on, and the packed tokens that attend to them."""

    position: int
    slots: list[int]
    queries: list[int]


def stretches(sequences: list[tuple[list[int], int]]) -> list[Stretch]:
    """Cut sequences where they part from each other. Each is its slots, and how many of the last are new."""
    users = Counter(slot for slots, _ in sequences for slot in slots[GRAIN - 1 :: GRAIN])
    found: dict[tuple[int, int], Stretch] = {}
    packed = 0
    for slots, new in sequences:
        counts = [users[slot] for slot in slots[GRAIN - 1 :: GRAIN]] + [1]
        cuts = {GRAIN * i for i in range(1, len(counts)) if counts[i - 1] != counts[i]}
        packed += new
        for start, end in pairwise(sorted(cuts | {0, len(slots)})):
            stretch = found.setdefault((slots[start], slots[end - 1]), Stretch(start, slots[start:end], []))
            stretch.queries += range(packed - min(new, len(slots) - start), packed)
    return list(found.values())


def tiles(parts: list[Stretch], slack: int, most_keys: int) -> list[list[Stretch]]:
    """Batch stretches of like shape, while padding wastes no more than slack pairs of a query and a key."""

    def cost(queries: int, keys: int) -> int:
        return (queries + 4) * keys  # fetching a key costs about as much as four queries

    batches: list[list[Stretch]] = []
    queries = keys = needed = 0
    for part in sorted(parts, key=lambda p: (len(p.queries).bit_length(), len(p.slots))):
        shape = len(part.queries), len(part.slots)
        queries, keys, needed = max(queries, shape[0]), max(keys, shape[1]), needed + cost(*shape)
        count = len(batches[-1]) + 1 if batches else 0
        if not count or count * cost(queries, keys) > needed + slack or count * keys > most_keys:
            batches.append([])
            (queries, keys), needed = shape, cost(*shape)
        batches[-1].append(part)
    return batches


def padded(rows: list[list[int]], device: torch.device) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), -1)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table).to(device)


class Step:
    """The indices of one forward pass, which all layers use. The pool is [layer, slot, key or value, head, size]."""

    def __init__(self, pool: Tensor, heads: int, sequences: list[tuple[list[int], int]]) -> None:
        device, kv_heads = pool.device, pool.shape[3]
        self.pool = pool
        self.written = torch.tensor([slot for slots, new in sequences for slot in slots[-new:]], device=device)
        self.positions = torch.tensor([len(s) + i for s, new in sequences for i in range(-new, 0)], device=device)
        self.tiles: list[tuple[Tensor, Tensor]] = []
        # The heads that share a key become further queries of it.
        head = torch.arange(heads, device=device).view(1, kv_heads, 1, -1)
        picks = []
        # The slack is about what one more call costs. A CPU is fastest if a tile's keys stay in its cache.
        slack, most_keys = (1000, 1500) if pool.is_cpu else (500_000, pool.shape[1])
        for tile in tiles(stretches(sequences), slack, most_keys):
            queries, slots = padded([p.queries for p in tile], device), padded([p.slots for p in tile], device)
            starts = torch.tensor([[p.position] for p in tile], device=device)
            last = (self.positions[queries] - starts).repeat_interleave(heads // kv_heads, 1)
            hidden = (torch.arange(slots.shape[1], device=device) > last[:, :, None]) | (slots < 0)[:, None]
            self.tiles.append((slots.clamp(min=0).flatten(), (hidden[:, None] * MASKED).to(pool.dtype)))
            picks.append((queries[:, None, :, None] * heads + head).flatten())
        self.sizes = [len(pick) for pick in picks]
        self.sources = torch.cat(picks).clamp(min=0)
        self.targets = torch.cat(picks).clamp(min=-1) + 1  # padding goes to row 0


def attend_plainly(query: Tensor, key: Tensor, value: Tensor, *, attn_mask: Tensor, scale: float) -> list[Tensor]:
    """Return attention's output and its log-sum-exp, on any device."""
    scores = (query.float() @ key.float().mT) * scale + attn_mask
    return [scores.softmax(-1).to(value.dtype) @ value, scores.logsumexp(-1)]


def attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _: None, *, scaling: float, step: Step, **options: Any
) -> tuple[Tensor, None]:
    """Store the new keys and values, and attend. This is the function that transformers calls in each layer."""
    if any(options.get(name) is not None for name in ("sliding_window", "softcap", "s_aux")):
        raise NotImplementedError("this model's attention is not plain causal attention")
    _batch, heads, count, size = query.shape
    pool = step.pool[module.layer_idx]
    pool.index_copy_(0, step.written, torch.stack([key[0].transpose(0, 1), value[0].transpose(0, 1)], 1))
    queries = query[0].transpose(0, 1).reshape(-1, size).index_select(0, step.sources).split(step.sizes)
    kernel = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu if pool.is_cpu else attend_plainly
    outputs, sums = [], []
    for asked, (slots, mask) in zip(queries, step.tiles, strict=True):
        keys, values = pool.index_select(0, slots).unflatten(0, (len(mask), -1)).permute(2, 0, 3, 1, 4)
        output, log_sum = kernel(asked.view(*keys.shape[:2], -1, size), keys, values, attn_mask=mask, scale=scaling)
        outputs.append(output.reshape(-1, size))
        sums.append(log_sum.flatten())

    log_sum, rows = torch.cat(sums), 1 + count * heads
    most = log_sum.new_full((rows,), MASKED).scatter_reduce_(0, step.targets, log_sum, "amax")
    weights = (log_sum - most[step.targets]).exp()
    weights /= weights.new_zeros(rows).index_add_(0, step.targets, weights)[step.targets]
    joined = weights.new_zeros(rows, size).index_add_(0, step.targets, torch.cat(outputs) * weights[:, None])
    return joined[1:].view(1, count, heads, size).to(query.dtype), None
