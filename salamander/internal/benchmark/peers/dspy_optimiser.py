"""Runs DSPy's few-shot optimiser, and prints the shots that it picks."""

import contextlib
import json
import re
import sys
from typing import Any

import dspy


class PlainAdapter(dspy.Adapter):  # type: ignore[misc]
    """Asks as SalaMAnder does, so that only the choice of shots differs. A small model cannot follow DSPy's markup."""

    def __init__(self) -> None:
        super().__init__()
        self.prompts: set[str] = set()

    def __call__(
        self, lm: Any, lm_kwargs: dict[str, Any], signature: Any, demos: list[Any], inputs: dict[str, Any]
    ) -> list[dict[str, str]]:
        shots = "".join(f"Question: {demo['question']}\nAnswer: {demo['reasoning']}\n\n" for demo in demos)
        prompt = f"{shots}Question: {inputs['question']}\nAnswer:"
        self.prompts.add(prompt)
        text = (lm(prompt)[0] or "").split("\nQuestion:")[0].strip()
        numbers = re.findall(r"-?\d[\d,]*(?:\.\d+)?", text)
        return [{"reasoning": text, "answer": numbers[-1].replace(",", "") if numbers else "nan"}]


def is_right(example: Any, prediction: Any, trace: Any = None) -> bool:
    return abs(float(example.answer) - float(prediction.answer)) < 1e-4


def main() -> None:
    job = json.load(sys.stdin)
    adapter = PlainAdapter()
    server = {"api_base": job["url"], "api_key": job["key"], "model_type": "chat"}
    lm = dspy.LM("openai/" + job["model"], temperature=0, max_tokens=512, stop=["\nQuestion:"], **server)
    dspy.configure_cache(enable_disk_cache=False)
    dspy.configure(lm=lm, adapter=adapter)
    problems = [dspy.Example(question=p["question"], answer=p["answer"]) for p in job["problems"]]
    problems = [p.with_inputs("question") for p in problems]

    # The original demo only teaches: DSPy replaces shots, and does not edit them.
    teacher = dspy.ChainOfThought("question -> answer")
    teacher.predict.demos = [dspy.Example(question=s["question"], reasoning=s["answer"]) for s in job["shots"]]
    teacher._compiled = True
    train, validation = problems[: len(problems) // 4], problems[len(problems) // 4 :]
    candidates = max(1, round((job["requests"] - len(train)) / len(validation)) - 2)  # it adds two of its own
    with contextlib.redirect_stdout(sys.stderr):
        best = dspy.BootstrapFewShotWithRandomSearch(
            is_right, max_labeled_demos=0, num_candidate_programs=candidates, num_threads=8
        ).compile(dspy.ChainOfThought("question -> answer"), teacher=teacher, trainset=train, valset=validation)
    shots = [{"question": demo["question"], "answer": demo["reasoning"]} for demo in best.predict.demos]
    json.dump({"shots": shots, "requests": len(adapter.prompts)}, sys.stdout)


if __name__ == "__main__":
    main()
