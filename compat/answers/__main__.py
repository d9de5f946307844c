"""Fails unless a program gives the release's answers. With --record, it answers the questions that have none yet."""

import argparse
import json
import sys
from pathlib import Path

from . import ask
from .compare import differences, narrowed, pattern
from .openapi import respelled

HERE = Path(__file__).parent


def corrections() -> list[str]:
    """The beginnings of the differences that are allowed, since the release's answer was wrong."""
    allowed = []
    for paragraph in (HERE / "corrected.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]:
        if not paragraph.startswith("#"):
            sys.exit(f"corrected.txt: this needs a reason:\n{paragraph}")
        allowed += [line for line in paragraph.splitlines() if not line.startswith("#")]
    return allowed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()

    allowed = tuple(corrections())
    asked = broken = 0
    for name, answers in [("cli.jsonl", ask.command_line), ("http.jsonl", ask.http)]:
        questions = [json.loads(line) for line in (HERE / name).read_bytes().splitlines()]
        for line, (question, whole) in enumerate(zip(questions, answers(arguments.program, questions), strict=True), 1):
            answer = narrowed(whole, question)
            if arguments.record:
                question.setdefault("answer", pattern(answer, question.get("varies", [])))
            lists_grow = question.get("grows", False) or "only" in question
            found = differences(respelled(question["answer"]), respelled(answer), "", lists_grow)
            faults = [fault for each in found if not (fault := f"{name}:{line} {each}").startswith(allowed)]
            if faults:
                print(question["ask"], *faults[:10], sep="\n    ")
            asked, broken = asked + 1, broken + bool(faults)
        if arguments.record:
            lines = [json.dumps(question, ensure_ascii=False, separators=(",", ":")) + "\n" for question in questions]
            (HERE / name).write_text("".join(lines), encoding="utf-8")
    if broken:
        sys.exit(f"{broken} of {asked} answers are not the release's. See compat/README.md.")
    print(f"All {asked} answers are the release's.")


main()
