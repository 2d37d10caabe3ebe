"""Continues prompts greedily with transformers' own generate, one at a time and in float32.

Reads a job as JSON. For each prompt, prints the reply and the log-probability of every token but the prompt's first.
"""

import json
import sys
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


def main(job: dict[str, Any]) -> None:
    torch.set_num_threads(1)  # more spin while they wait for each other, which is slow on a busy machine
    tokenizer = AutoTokenizer.from_pretrained(job["model"], clean_up_tokenization_spaces=False)
    model = AutoModelForCausalLM.from_pretrained(job["model"], dtype=torch.float32)
    replies = []
    for prompt in job["prompts"]:
        inputs = tokenizer(prompt, return_tensors="pt")
        with torch.inference_mode():
            ids = model.generate(**inputs, max_new_tokens=job["max_tokens"], do_sample=False)
            logprobs = model(ids).logits[0, :-1].log_softmax(-1).gather(1, ids[0, 1:, None])[:, 0]
        text = tokenizer.decode(ids[0, inputs.input_ids.shape[1] :], skip_special_tokens=True)
        replies.append({"text": text, "logprobs": logprobs.tolist()})
    json.dump(replies, sys.stdout)


if __name__ == "__main__":
    main(json.load(sys.stdin))
