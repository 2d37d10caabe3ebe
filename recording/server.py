"""Serves a model on loopback, with as much of vLLM's variant of the OpenAI API as SalaMAnder uses."""

import argparse
import json
import os
import threading
import traceback
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from typing import Any

import torch
from engine import Engine, Row
from transformers import AutoTokenizer

Json = dict[str, Any]

FIELDS = set(
    "model prompt messages chat_template_kwargs reasoning_effort max_tokens temperature seed stop logprobs "
    "top_logprobs echo repetition_penalty repetition_detection skip_special_tokens".split()
)


def loops(tokens: list[int], min_pattern_size: int, max_pattern_size: int, min_count: int) -> bool:
    """Report whether the tokens end with one passage, min_count times over."""
    sizes = range(min_pattern_size, min(max_pattern_size, len(tokens) // min_count) + 1)
    return any(tokens[-n * min_count :] == tokens[-n:] * min_count for n in sizes if tokens[-1] == tokens[-1 - n])


class Api:
    def __init__(self, name: str, engine: Engine) -> None:
        self.name, self.engine = name, engine
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name, clean_up_tokenization_spaces=False)
        ends = engine.model.generation_config.eos_token_id
        self.end_tokens = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self.build = f"recording-{engine.pool.device.type}-{str(engine.pool.dtype).removeprefix('torch.')}"
        # The owner tells a client which variant of the API to speak. The version and the build say what this is.
        listed = {"id": name, "root": name, "owned_by": "vllm", "max_model_len": engine.context}
        self.routes: dict[str, Callable[[Json], Json]] = {
            "/v1/models": lambda _: {"data": [listed]},
            "/version": lambda _: {"version": "recording-server"},
            "/tokenize": lambda body: {"tokens": self.encode(body)},
            "/detokenize": lambda body: {"prompt": self.tokenizer.decode(body["tokens"])},
            "/v1/completions": self.complete,
            "/v1/chat/completions": self.complete,
        }

    def encode(self, body: Json) -> list[int]:
        if "messages" in body:
            settings = {"add_generation_prompt": True, "tokenize": False, **body.get("chat_template_kwargs", {})}
            text = self.tokenizer.apply_chat_template(body["messages"], **settings)
            return list(self.tokenizer.encode(text, add_special_tokens=False))
        if isinstance(body["prompt"], str):
            return list(self.tokenizer.encode(body["prompt"], add_special_tokens=body.get("add_special_tokens", True)))
        if not all(type(token) is int and 0 <= token < self.engine.model.config.vocab_size for token in body["prompt"]):
            raise ValueError("a prompt must be one text, or a list of this model's token ids")
        return list(body["prompt"])

    def complete(self, body: Json) -> Json:
        if unknown := sorted(name for name in body.keys() - FIELDS if body[name] is not False):
            raise ValueError(f"the recording server does not support {', '.join(unknown)}")
        if body.get("model", self.name) != self.name or body.get("repetition_penalty", 1) != 1:
            raise ValueError(f"the recording server serves only {self.name}, with no repetition_penalty")
        prompt, context = self.encode(body), self.engine.context
        start, temperature = len(prompt), float(body.get("temperature", 1))
        most = int(body.get("max_tokens", max(1, context - start)))
        if start + most > context:
            raise ValueError(f"the maximum context length is {context} tokens, but the request needs {start + most}")
        if not prompt or most < 1 or not (temperature == 0 or temperature > 1e-6):
            raise ValueError("a request needs a prompt, max_tokens of 1 or more, and a temperature of 0 or over 1e-6")
        stops = body.get("stop") or []
        stops = [stops] if isinstance(stops, str) else stops
        reach = max((len(str.encode(stop)) + 1 for stop in stops), default=1)  # a token is at least a byte
        loop = body.get("repetition_detection")
        pattern = [max(1, int(loop[k])) for k in ("min_pattern_size", "max_pattern_size", "min_count")] if loop else []

        def spell(tokens: list[int]) -> str:
            tokens = [token for token in tokens if token not in self.end_tokens]
            return str(self.tokenizer.decode(tokens, skip_special_tokens=bool(body.get("skip_special_tokens", True))))

        def ends(tokens: list[int]) -> str:
            reply = tokens[start:]
            if reply[-1] in self.end_tokens or any(stop in spell(reply[-reach:]) for stop in stops):
                return "stop"
            return "length" if len(reply) == most else "repetition" if pattern and loops(reply, *pattern) else ""

        row = Row(prompt, ends, temperature, Random(body.get("seed")), bool(body.get("echo")))
        self.engine.run(row)

        text, made = spell(row.tokens[start:]), len(row.tokens) - start
        text = text[: min((text.find(stop) for stop in stops if stop in text), default=len(text))]
        shown = range(0 if row.echo else start, len(row.tokens)) if body.get("logprobs") else range(0)
        names, values = [self.tokenizer.decode([row.tokens[i]]) for i in shown], [row.logprobs.get(i) for i in shown]
        choice: Json
        if "messages" in body:
            content = [{"token": name, "logprob": value} for name, value in zip(names, values, strict=True)]
            choice = {"message": {"role": "assistant", "content": text}, "logprobs": {"content": content}}
        else:
            echoed = self.tokenizer.decode(row.tokens[:start]) if row.echo else ""
            choice = {"text": echoed + text, "logprobs": {"tokens": names, "token_logprobs": values}}
        cached = {"cached_tokens": max(0, start + made - 1 - row.computed)}
        return {
            "model": self.name,
            "system_fingerprint": self.build,
            "choices": [{"index": 0, "finish_reason": row.finish, **choice}],
            "usage": {"prompt_tokens": start, "completion_tokens": made, "prompt_tokens_details": cached},
        }


def serve(api: Api, port: int) -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            try:
                body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
                route = api.routes.get(self.path)
                status, reply = (200, route(body)) if route else (404, {"error": {"message": "no such route"}})
            except Exception as error:  # the model runs on other threads, so the request is at fault
                status, reply = 400, {"error": {"message": f"{type(error).__name__}: {error}"}}
            data = json.dumps(reply).encode()
            self.send_response_only(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

    ThreadingHTTPServer.request_queue_size = 4096
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    print(f"{api.name} ({api.build}) is at http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    gpu = torch.cuda.is_available()
    halves = torch.cuda.is_bf16_supported(False) if gpu else torch.cpu._is_avx512_bf16_supported()
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="a hub name, or a folder")
    parser.add_argument("--port", type=int, default=8360, help="on loopback")
    parser.add_argument("--dtype", default="bfloat16" if halves else "float32", help="of the weights and the cache")
    parser.add_argument("--cache", type=float, default=16 if gpu else 4, help="gigabytes of keys and values")
    parser.add_argument("--workers", type=int, default=1 if gpu else 2, help="batches at once, which share the cores")
    args = parser.parse_args()

    def crash(failure: threading.ExceptHookArgs) -> None:  # or a failed worker's requests would wait for ever
        traceback.print_exception(failure.exc_value)
        os._exit(1)

    threading.excepthook = crash
    torch.set_num_threads(max(1, torch.get_num_threads() // args.workers))
    engine = Engine(args.model, "cuda" if gpu else "cpu", args.dtype, args.cache * 1e9, args.workers)
    for _ in range(args.workers):
        threading.Thread(target=engine.work, daemon=True).start()
    serve(Api(args.model, engine), args.port)


if __name__ == "__main__":
    main()
