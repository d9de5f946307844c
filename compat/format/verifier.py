"""Verifies an export's chain by docs/format.md alone. It shares no code with turnlog, and can be copied from here.

With FOLDER, it also requires that seals cover every entry, and writes each there as a signed note.
The last adoption is among those notes: see that it is the one that you were told of.

usage: python3 verifier.py EXPORT [FOLDER]
"""

import hashlib
import json
import re
import sys
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

LONGEST_LINE = 8 * 1024 * 1024 + 128
LONGEST_COMMIT = 1024
HIGHEST_VERSION = 2**32 - 1
FIRST_TIME, LAST_TIME = "1970-01-01T00:00:00.000000Z", "9999-12-30T00:00:00.000000Z"
WHITE_SPACE = " \xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
ESCAPED_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\]|\\u00(?!00)[01][0-9a-f])*"'
RULE_SETS = {"object": "character", "troop": "duel"}


def require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(what)


class Reader:
    """Takes an entry's members from its text, in their order."""

    def __init__(self, text: str) -> None:
        self.text, self.offset = text, 0

    def takes(self, literal: str) -> bool:
        is_there = self.text.startswith(literal, self.offset)
        self.offset += len(literal) if is_there else 0
        return is_there

    def match(self, before: str, form: str) -> str:
        require(self.takes(before), f"{before} is missing")
        found = re.compile(form).match(self.text, self.offset)
        if not found:
            raise ValueError(f"what follows {before} is malformed")
        self.offset = found.end()
        return found[0]

    def integer(self, before: str) -> int:
        return int(self.match(before, r"[1-9][0-9]*"))

    def string(self, before: str) -> str:
        return str(json.loads(self.match(before, r'"(?:[^"\\\x00-\x1f]|\\["\\])*"')))

    def object(self, before: str) -> str:
        self.match(before, r"(?=\{)")
        # Numbers stay text, since they need fit no type. NaN and Infinity are Python's, and no JSON.
        decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda word: require(False, word))
        start = self.offset
        _, self.offset = decoder.raw_decode(self.text, start)
        return self.text[start : self.offset]


def label(text: str) -> str:
    require(re.fullmatch(r"[^\x00-\x1f\x7f-\x9f]{1,128}", text), "1 to 128 characters, none a control character")
    return text


def name(text: str) -> str:
    require(label(text) == unicodedata.normalize("NFC", text.strip(WHITE_SPACE)), "a name is not trimmed or in NFC")
    return text


def kind_of(stream: str) -> str:
    kind, _, id = stream.partition("/")
    require(re.fullmatch("_?[a-z][a-z0-9_]*", kind) and name(id), "the stream's kind is malformed")
    return kind


def check_caller(text: str) -> None:
    caller = json.loads(text)
    members = [member for member in ["stream", "seat", "player", "roles", "bot", "timer"] if member in caller]
    written = json.dumps({member: caller[member] for member in members}, separators=(",", ":"), ensure_ascii=False)
    require(members and written == text, "the caller is not written as it must be")
    require(caller.pop("timer", True) is True, "the timer is not true")
    require(isinstance(caller.get("roles", []), list) and caller.get("roles") != [], "the roles are no list")
    names = caller.pop("roles", []) + [caller[member] for member in ["seat", "player", "bot"] if member in caller]
    require(all(isinstance(each, str) and name(each) for each in names), "a name is no string")
    stream = caller.get("stream", "any/any")
    require(isinstance(stream, str) and kind_of(stream), "the stream is no string")


class Chain:
    def __init__(self) -> None:
        self.position, self.hash = 0, bytes(32)
        self.versions: dict[str, int] = {}
        self.rules: dict[str, int] = {}
        self.keys: set[str] = set()
        self.heads = {0: self.head()}
        self.last_seal, self.last_value = (0, ""), (0, 0)
        self.covered, self.is_sealed = 0, True
        self.notes: list[str] = []

    def head(self) -> str:
        return f"{self.position}:{self.hash.hex()}"

    def add_seal(self, seal: Reader) -> None:
        place = seal.integer('{"seal":{"position":'), seal.match(',"kind":"', "adoption|commit|fork")
        after, signature = int(seal.match('","after":', "0|[1-9][0-9]*")), seal.string(',"signature":')
        require(seal.takes("}}") and seal.offset == len(seal.text), "something follows the signature")
        require(after <= self.position == place[0] and place > self.last_seal, "the seal is out of place")
        require(not re.search(r"[\x7f-\x9f]", signature), "the signature has a control character")
        self.last_seal = place
        if place[1] == "adoption":
            self.is_sealed, self.covered = after == 0, self.position
            self.notes = [f"turnlog adoption\nthrough {self.head()}\n\n— {signature}\n"]
        elif place[1] == "commit" and self.covered < self.position:
            self.is_sealed, self.covered = self.is_sealed and after <= self.covered, self.position
            self.notes.append(f"turnlog seal\nafter {self.heads.get(after)}\nthrough {self.head()}\n\n— {signature}\n")

    def add_value(self, value: Reader) -> None:
        """Checks its form and its place. The chain does not depend on it."""
        place = value.integer('{"personal":{"position":'), value.integer(',"ordinal":')
        value.match(',"player":', ESCAPED_STRING)
        if value.takes(',"salt":'):
            value.match("", f'{ESCAPED_STRING},"value":{ESCAPED_STRING}')
        require(value.takes("}}") and value.offset == len(value.text), "something follows the value")
        require(self.last_seal[0] < self.position == place[0] and place > self.last_value, "the value is out of place")
        self.last_value = place

    def add_line(self, line: bytes) -> None:
        if line.startswith(b'{"personal":'):
            return self.add_value(Reader(line.decode("utf-8")))
        if line.startswith(b'{"seal":'):
            return self.add_seal(Reader(line.decode("utf-8")))
        entry = line[83:-1]
        self.position, self.hash = self.position + 1, hashlib.sha256(self.hash + entry).digest()
        require(len(line) <= LONGEST_LINE and b"\r" not in line, "the line is too long, or holds a CR")
        require(line == b'{"hash":"%s","entry":%s}' % (self.hash.hex().encode(), entry), "the hash is wrong")
        self.add_entry(Reader(entry.decode("utf-8")))
        self.heads[self.position] = self.head()
        self.heads.pop(self.position - LONGEST_COMMIT - 1, None)

    def add_entry(self, entry: Reader) -> None:
        require(entry.integer('{"position":') == self.position, "the position is out of turn")
        time = entry.match(',"time":"', r"(?a)\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:\d\d\.\d{6}Z")
        require(entry.takes('"') and datetime.fromisoformat(time) and FIRST_TIME <= time <= LAST_TIME, "time")
        if entry.takes(',"actor":'):
            label(entry.string(""))
        if entry.takes(',"caller":'):
            check_caller(entry.object(""))
        if entry.takes(',"key":'):
            key = label(entry.string(""))
            require(key not in self.keys, "the key is repeated")
            self.keys.add(key)
        if entry.takes(',"meta":'):
            entry.object("")
        if entry.takes(',"seed":'):
            entry.match("", '"[0-9a-f]{64}"')

        rules = entry.integer(',"rules":')
        command_type = Reader(entry.object(',"command":')).match('{"type":"', '[^"]+')
        family = command_type.partition(".")[0]
        rule_set = RULE_SETS.get(family, family)
        require(self.rules.get(rule_set, 1) <= rules <= HIGHEST_VERSION, "the rules version falls, or is too high")
        self.rules[rule_set] = rules

        require(entry.takes(',"events":['), "the events are missing")
        before = '{"stream":'
        while not entry.takes("]}"):
            data = self.add_event(entry.string(before), entry)
            if command_type == "_rules.activate" and before == '{"stream":':
                self.activate(json.loads(data))
            before = ',{"stream":'
        require(entry.offset == len(entry.text), "something follows the entry")

    def activate(self, data: dict[str, object]) -> None:
        rule_set, version = data.get("rules"), data.get("version")
        if isinstance(rule_set, str) and isinstance(version, int):
            self.rules[rule_set] = max(version, self.rules.get(rule_set, 1))

    def add_event(self, stream: str, event: Reader) -> str:
        """Gives its data."""
        kind = kind_of(stream)
        self.versions[stream] = self.versions.get(stream, 0) + 1
        require(event.integer(',"version":') == self.versions[stream], "the version is out of turn")
        require(re.fullmatch(rf"{kind}\.[^\x7f]+", event.string(',"type":')), "the type is not its stream's")
        require(event.integer(',"schema":') <= HIGHEST_VERSION, "the schema is too high")
        data = event.object(',"data":')
        require(event.takes("}"), "something follows the data")
        return data


def chain_of(lines: Iterable[bytes]) -> Chain:
    """Raises a ValueError that names the first fault."""
    chain = Chain()
    for line in lines:
        try:
            chain.add_line(line.removesuffix(b"\n"))
        except ValueError as fault:
            raise ValueError(f"entry {chain.position}: {fault}") from None
    return chain


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as export:
        verified = chain_of(export)
    for folder in sys.argv[2:]:
        require(verified.is_sealed and verified.covered == verified.position, "seals do not cover every entry")
        for number, note in enumerate(verified.notes):
            Path(folder, f"{number}.note").write_bytes(note.encode())
    print(verified.head())
