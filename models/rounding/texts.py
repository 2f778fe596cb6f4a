"""Inputs like those that each model gets in use, from the training examples."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MODELS = Path(__file__).resolve().parent.parent

Input = str | tuple[str, str]


def lines(pattern: str) -> Iterator[Any]:
    for file in sorted(MODELS.glob(pattern)):
        yield from map(json.loads, file.read_text().splitlines())


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in [*value.keys(), *value.values()] if isinstance(value, dict) else value:
            yield from strings(each)


def all_texts() -> list[str]:
    """The examples, the charts and Faultfinder's own words. No test set is among them."""
    files = [*MODELS.glob("examples/charts/*.json"), *MODELS.parent.glob("charts/*.json")]
    values = [*lines("examples/**/*.jsonl"), *lines("wording.jsonl"), *(json.loads(f.read_text()) for f in files)]
    rules = (MODELS.parent / "engine/src/respond/built-in.rules").read_text()
    return sorted({*strings(values), *rules.splitlines()})


def messages() -> list[Input]:
    return [text for text in all_texts() if text.count(" ") > 1]


def pairs(shows_question: bool) -> list[Input]:
    """Worded as in `engine/src/interpret/pairs.rs`. Only the larger reader sees questions and guides."""
    found: list[Input] = []
    for line in lines("examples/owners/*.jsonl"):
        if "answers" in line:
            question = line["question"]
            for text in strings([list(line["answers"].values()), line.get("open", [])]):
                label = random.choice(list(line["answers"]))
                before, claim = (f"Question: {question} ", "The answer is:") if shows_question else ("", question)
                found.append((f"{before}Answer: {text}", line.get("statement") or f"{claim} {label}."))
        elif claims := [*line.get("settles", []), *line.get("open", [])]:
            found.append((line["message"], random.choice(claims)))
        elif shows_question and "guide" in line:
            found.extend((f"Problem: {text}", line["guide"]) for text in line["covers"] + line["beside"])
    return found


def chart_pairs(shows_question: bool) -> list[Input]:
    """The example charts' answers and side questions. Only the small reader sees the latter."""
    found: list[Input] = []
    for file in sorted(MODELS.glob("examples/charts/*.json")):
        chart = json.loads(file.read_text())
        nodes, entries = {node["id"]: node for node in chart["nodes"]}, chart.get("faqs")
        for line in lines(f"examples/{file.stem}.jsonl"):
            node = nodes.get(line.get("node"), {})
            for text in line["texts"] if node else []:
                question = node["text"]
                if "faq" in line and entries and not shows_question:
                    asked = [entry for entry in entries if entry["id"] == line["faq"]] + [random.choice(entries)]
                    found.append((f"Topic: {question} Question: {text}", random.choice(asked)["question"]))
                elif "statement" in node:
                    before = f"Question: {question} " if shows_question else ""
                    found.append((f"{before}Answer: {text}", node["statement"]))
    return found


def with_intents() -> list[Input]:
    return in_any_setting([text for line in lines("examples/intents/*.jsonl") for text in line["texts"]])


def in_any_setting(messages: list[Input]) -> list[Input]:
    return [("".join(text), random.choice(["Start", "Question", "Confirm", "Advice"])) for text in messages]


def wordings() -> list[Input]:
    return [f"{line['prompt']} {line['reply']}\n" for line in lines("wording.jsonl")]
