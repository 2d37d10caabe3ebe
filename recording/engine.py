"""Continuous batching over a prefix cache, on transformers' own model code."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

import torch
from attention import Step, attend
from torch import Tensor
from transformers import AttentionInterface, AutoModelForCausalLM

AttentionInterface.register("pooled", attend)

LONG_REPLY = 96  # tokens


@dataclass(eq=False)
class Row:
    """One request. Its tokens grow until ends gives a reason to finish."""

    tokens: list[int]
    ends: Callable[[list[int]], str]
    temperature: float
    random: Random
    echo: bool  # the prompt's tokens need log-probabilities too
    logprobs: dict[int, float] = field(default_factory=dict)  # by position
    slots: list[int] = field(default_factory=list)  # of the tokens that have been read
    computed: int = 0
    busy: bool = False
    finish: str = ""
    done: threading.Event = field(default_factory=threading.Event)
    made: int = 0  # tokens of the reply
    guessed: int = 0  # tokens at the end that the step under way has yet to confirm

    def guess(self) -> list[int]:
        """Return what last followed the end of a long greedy reply. It may be running away, and holding up a round."""
        if self.made < LONG_REPLY or self.temperature:
            return []
        for n in (9, 3):  # a guess after a shorter match costs more than it saves
            for end in range(len(self.tokens) - 1, len(self.tokens) - LONG_REPLY + n, -1):
                if self.tokens[end - n : end] == self.tokens[-n:]:
                    return self.tokens[end : end + n]
        return []


class Prefixes:
    """A trie of the tokens whose keys and values are in the pool, one to a slot."""

    def __init__(self, size: int) -> None:
        self.children: dict[tuple[int, int], int] = {}  # by the parent's slot and the token
        self.edges: dict[int, tuple[int, int]] = {}
        self.logprobs: dict[int, dict[int, float]] = {}  # of the tokens that have followed a slot
        self.users = [0] * size
        self.idle = OrderedDict.fromkeys(range(size))  # oldest first, and so a child before its parent

    def edge(self, row: Row) -> tuple[int, int]:
        return row.slots[-1] if row.slots else -1, row.tokens[len(row.slots)]

    def extend(self, row: Row) -> None:
        """Give the row's next token its slot, or else the one that has been idle the longest."""
        edge = self.edge(row)
        if edge not in self.children:
            slot = next(iter(self.idle))
            if slot in self.edges:
                del self.children[self.edges[slot]]
            self.children[edge], self.edges[slot], self.logprobs[slot] = slot, edge, {}
        slot = self.children[edge]
        self.idle.pop(slot, None)
        self.users[slot] += 1
        row.slots.append(slot)

    def skip(self, row: Row) -> None:
        """Pass over the row's stored tokens, bar its last, and bar any whose prediction it needs and lacks."""
        while (slot := self.children.get(self.edge(row))) is not None and len(row.slots) + 1 < len(row.tokens):
            if row.echo and (position := len(row.slots) + 1) not in row.logprobs:
                if row.tokens[position] not in self.logprobs[slot]:
                    break
                row.logprobs[position] = self.logprobs[slot][row.tokens[position]]
            self.extend(row)

    def release(self, row: Row, keep: int = 0) -> None:
        while len(row.slots) > keep:
            slot = row.slots.pop()
            self.users[slot] -= 1
            if not self.users[slot]:
                self.idle[slot] = None


def prepack(linear: Any) -> None:
    """Lay a layer's weights out once for the CPU's kernels. Float32 is stored as float16, if that loses nothing."""
    weight = linear.weight.detach()
    if weight.dtype == torch.bfloat16 and torch.cpu._is_avx512_bf16_supported():
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, 64)
        linear.forward = lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, linear.bias, "none", [], "")
        del linear.weight
    elif (
        weight.dtype == torch.float32
        and "fbgemm" in torch.backends.quantized.supported_engines
        and (weight.half() - weight).abs().max() < 1e-7
    ):
        packed = torch.ops.quantized.linear_prepack_fp16(weight, linear.bias)
        linear.forward = lambda x: torch.ops.quantized.linear_dynamic_fp16(x, packed)
        del linear.weight


class Engine:
    """Runs rows on several workers, which share the weights and the cache but never wait for each other's steps."""

    def __init__(self, name: str, device: str, dtype: str, cache_bytes: float, workers: int) -> None:
        self.model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=dtype, attn_implementation="pooled")
        self.model.to(device)
        config = self.model.config
        size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        layers, heads = config.num_hidden_layers, config.num_key_value_heads
        slots = int(cache_bytes / (layers * 2 * heads * size * self.model.dtype.itemsize))
        self.pool = torch.zeros(layers, slots, 2, heads, size, dtype=self.model.dtype, device=device)
        if device == "cpu":
            for module in self.model.modules():
                if isinstance(module, torch.nn.Linear):
                    prepack(module)
        self.context: int = min(config.max_position_embeddings, slots // 2)
        self.step_tokens = 128 if self.pool.is_cpu else 8192  # of prompts
        self.workers = workers
        self.prefixes = Prefixes(slots)
        self.rows: list[Row] = []  # oldest first
        self.unwritten: set[int] = set()  # the slots that steps under way are filling
        self.changed = threading.Condition()

    def run(self, row: Row) -> None:
        with self.changed:
            self.rows.append(row)
            self.changed.notify_all()
        row.done.wait()

    def work(self) -> None:
        while True:
            with self.changed:
                batch = self.changed.wait_for(self.schedule)
                written = {slot for row, new in batch.items() for slot in row.slots[-new:]} - self.unwritten
                self.unwritten |= written
            with torch.inference_mode():
                predictions = self.forward(batch)
            with self.changed:
                self.unwritten -= written
                self.advance(batch, predictions)
                self.changed.notify_all()

    def schedule(self) -> dict[Row, int]:
        """Take a worker's share of the rows, each with the number of its tokens to compute."""
        batch: dict[Row, int] = {}
        room, idle = self.step_tokens, self.prefixes.idle
        for row in self.rows:
            if len(batch) * self.workers >= len(self.rows):
                break
            # A row starts only if a quarter of the pool is left for those under way.
            if row.busy or not row.slots and 4 * len(idle) < self.pool.shape[1]:
                continue
            self.prefixes.skip(row)
            unread = len(row.tokens) - len(row.slots)
            if unread > 1 and not room or row.slots and row.slots[-1] in self.unwritten:
                continue
            new = min(unread, room + 1)
            for younger in reversed(self.rows):  # they start again later, from what is left in the cache
                if len(idle) >= new or younger is row:
                    break
                if not younger.busy:
                    self.prefixes.release(younger)
            if len(idle) < new:
                break
            if unread == 1:
                guess = row.guess()[: min(room, len(idle) - 1)]
                row.tokens += guess
                row.guessed, new = len(guess), 1 + len(guess)
            for _ in range(new):
                self.prefixes.extend(row)
            room -= new - 1
            batch[row], row.busy = new, True
        return batch

    def forward(self, batch: dict[Row, int]) -> list[tuple[Row, int, int, float]]:
        """Return the tokens that were drawn or scored, each with its row, its position and its log-probability."""
        tokens: list[int] = []
        wanted: dict[int, tuple[Row, int]] = {}  # by the packed token that predicts it
        for row, new in batch.items():
            for position in range(len(row.slots) - new + 1, len(row.slots) + 1):
                if row.echo or position >= len(row.tokens) - row.guessed:
                    wanted[len(tokens)] = row, position
                tokens.append(row.tokens[position - 1])

        def tensor(values: list[int] | list[float]) -> Tensor:
            return torch.tensor(values, device=self.pool.device)

        step = Step(self.pool, self.model.config.num_attention_heads, [(row.slots, n) for row, n in batch.items()])
        inputs = {"input_ids": tensor(tokens)[None], "position_ids": step.positions[None], "use_cache": False}
        logits = self.model(**inputs, step=step, logits_to_keep=tensor([*wanted] or [0])).logits[0].float()
        if not wanted:
            return []
        places = list(wanted.values())
        chosen = logits.argmax(-1)
        if sampled := {i: row for i, (row, at) in enumerate(places) if row.temperature and at == len(row.tokens)}:
            temperatures = tensor([row.temperature for row in sampled.values()])[:, None]
            sums = (logits[[*sampled]] / temperatures).softmax(-1).cumsum(-1)
            draws = tensor([row.random.random() for row in sampled.values()])[:, None] * sums[:, -1:]
            chosen[[*sampled]] = torch.searchsorted(sums, draws)[:, 0]
        given = tensor([row.tokens[at] if at < len(row.tokens) - row.guessed else -1 for row, at in places])
        chosen = chosen.where(given < 0, given)
        logprobs = logits.log_softmax(-1).gather(1, chosen[:, None])[:, 0]
        return [(*place, t, p) for place, t, p in zip(places, chosen.tolist(), logprobs.tolist(), strict=True)]

    def advance(self, batch: dict[Row, int], predictions: list[tuple[Row, int, int, float]]) -> None:
        for row in batch:
            del row.tokens[len(row.tokens) - row.guessed :]
        for row, position, token, logprob in predictions:
            slot = row.slots[position - 1]
            if row.finish or row.tokens[position - 1 : position] != [self.prefixes.edges[slot][1]]:
                continue  # it follows a wrong guess
            row.logprobs[position] = self.prefixes.logprobs[slot][token] = logprob
            if position == len(row.tokens):
                row.tokens.append(token)
                row.made, row.finish = row.made + 1, row.ends(row.tokens)
        for row, new in batch.items():
            wrong = max(0, len(row.slots) + 1 - len(row.tokens))
            self.prefixes.release(row, len(row.slots) - wrong)
            row.computed, row.guessed = row.computed + new - wrong, 0
            row.busy = False
            if row.finish:
                self.prefixes.release(row)
                self.rows.remove(row)
                row.done.set()
