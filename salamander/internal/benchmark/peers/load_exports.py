"""Loads a folder of SalaMAnder's exports with DSPy and pandas, and prints what they make of them."""

import json
import sys

import dspy
import pandas
from dspy.datasets import DataLoader

folder = json.load(sys.stdin)["folder"]
examples = DataLoader().from_json(f"{folder}/demo.jsonl", input_keys=("question",))
program = dspy.LabeledFewShot().compile(dspy.ChainOfThought("question -> answer"), trainset=examples, sample=False)
program.save(f"{folder}/program.json")
values = pandas.read_csv(f"{folder}/values.csv")
answers = pandas.read_csv(f"{folder}/answers.csv")
loaded = {
    "means": values.groupby("number")["value"].mean().tolist(),
    "accuracy": answers[answers["prompt"] == "demo"]["correct"].mean(),
}
json.dump(loaded, sys.stdout)
