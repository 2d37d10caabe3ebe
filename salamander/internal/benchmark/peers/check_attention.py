"""Runs the recording server's attention for GPUs, and its one for CPUs, on the same random input.

Reads a job as JSON, and prints how far apart their outputs are, and their log-sum-exps.
"""

import importlib
import json
import sys
from typing import Any

import torch


def main(job: dict[str, Any]) -> None:
    sys.path.append(job["dir"])
    attention = importlib.import_module("attention")
    torch.manual_seed(0)
    query, key, value = torch.randn(2, 3, 6, 64), torch.randn(2, 3, 40, 64), torch.randn(2, 3, 40, 64)
    options = {"attn_mask": (torch.rand(2, 1, 6, 40) < 0.3) * attention.MASKED, "scale": 0.125}
    plain = attention.attend_plainly(query, key, value, **options)
    fused = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(query, key, value, **options)
    json.dump([(a - b).abs().max().item() for a, b in zip(plain, fused, strict=True)], sys.stdout)


if __name__ == "__main__":
    main(json.load(sys.stdin))
