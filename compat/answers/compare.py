"""Turns an answer into a pattern that later programs must fit, and finds where an answer does not fit."""

import json
import re
from collections.abc import Iterator
from functools import cache

from .ask import EXPORT, SERVED, Json

ANY = "<any>"
WILDCARDS = {
    "<time>": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{6})?Z",
    "<hash>": r"[0-9a-f]{64}",
    "<tag>": r"(?<=[a-z]-)[0-9a-f]{8}\b",
}
# What the release stored keeps its times and hashes.
STORED = (EXPORT + SERVED).decode() + "0" * 64


def narrowed(answer: Json, question: Json) -> Json:
    """Of a text that is free to change, such as help, only the matches of the question's `only` count."""
    if "only" not in question:
        return answer
    return answer | {"body": sorted(set(re.findall(question["only"], str(answer["body"]))))}


def pattern(value: Json, varying: list[str]) -> Json:
    if isinstance(value, dict):
        return {name: ANY if name in varying else pattern(inner, varying) for name, inner in value.items()}
    if isinstance(value, list):
        return [pattern(inner, varying) for inner in value]
    if isinstance(value, str):
        for wildcard, form in WILDCARDS.items():
            for found in re.findall(form, value):
                if found.removesuffix("Z") not in STORED:
                    value = value.replace(found, wildcard)
    return value


@cache
def regex(text: str) -> re.Pattern[str]:
    escaped = re.escape(text)
    for wildcard, form in WILDCARDS.items():
        escaped = escaped.replace(wildcard, form)
    return re.compile(escaped)


def shown(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)[:300]


def differences(expected: Json, actual: Json, path: str, lists_grow: bool) -> Iterator[str]:
    if expected == ANY:
        return
    if type(expected) is not type(actual):
        yield f"{path}: was {shown(expected)}, is {shown(actual)}"
    elif isinstance(expected, dict):
        for name, inner in expected.items():
            if name in actual:
                yield from differences(inner, actual[name], f"{path}.{name}", lists_grow)
            else:
                yield f"{path}.{name}: is gone"
    elif isinstance(expected, list) and lists_grow:
        for inner in expected:
            if all(any(differences(inner, candidate, path, lists_grow)) for candidate in actual):
                yield f"{path}: has lost {shown(inner)}"
    elif isinstance(expected, list):
        if len(expected) != len(actual):
            yield f"{path}: had {len(expected)} items, has {len(actual)}"
        for index, (inner, other) in enumerate(zip(expected, actual, strict=False)):
            yield from differences(inner, other, f"{path}[{index}]", lists_grow)
    elif isinstance(expected, str) and (path.startswith(".headers.") or path == ".body"):
        # A text may gain words, as a table gains a column or `Allow` a method.
        words = iter(actual.replace(",", " ").split())
        for word in expected.replace(",", " ").split():
            if not any(map(regex(word).fullmatch, words)):
                yield f"{path}: has lost the word {shown(word)}, and is {shown(actual)}"
                return
    elif not (regex(expected).fullmatch(actual) if isinstance(expected, str) else expected == actual):
        yield f"{path}: was {shown(expected)}, is {shown(actual)}"
