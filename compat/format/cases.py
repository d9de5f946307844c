"""Logs at the edges of what docs/format.md allows. Each is two entries, with one change to the second."""

import hashlib
from collections.abc import Iterator

TIME = "2026-01-05T10:00:00.000000Z"
SEED = "5e" * 32
EVENT = '{"stream":"toy/a","version":1,"type":"toy.spun","schema":1,"data":{"d":1}}'
FIRST = (
    f'{{"position":1,"time":"{TIME}","key":"first","rules":2,"command":{{"type":"troop.spin"}},'
    f'"events":[{EVENT.replace("toy/a", "toy/first")}]}}'
)
SECOND = (
    f'{{"position":2,"time":"{TIME}","actor":"lobby","key":"second","meta":{{"m":1}},"seed":"{SEED}","rules":1,'
    f'"command":{{"type":"toy.spin","c":1}},"events":[{EVENT}]}}'
)
LINE_BYTES_TO_SPARE = 8 * 1024 * 1024 + 128 - 84 - len(SECOND)

LABELS = ["😀" * 128, "a b", r"\"\\", "a\u2028b", "\u200b", "\ufeffa", "a/b", "é"]
NO_LABELS = ["", "😀" * 129, "é" * 64 + "x" * 65, "a\x7fb", "a\x85b", "a\x9fb", r"a\u0001b", r"a\nb", r"\u0061", r"\/"]
UNCLEAN = [" a", "a ", "\xa0a", "a\u2003", "a\u2028", "\u3000a", "e\u0301"]
MEMBERS = [' "x" :\t[ 1 , 2 ] ', '"x":1,"x":2', '"x":1E+400', '"x":-0', '"x":"\\u0000\\ud800\\/"', '"x":' + "9" * 5000]
MEMBERS += ['"x":' + "[" * 200 + "]" * 200]
NO_MEMBERS = ['"x":NaN', '"x":01', '"x":1,', '"x":\r1', '"x":\n1', '"x":\xa01', '"x":"\t"', '"x":"\\x"', '"x":1}']
CALLERS = ['{"player":"é \\""}', '{"stream":"toy/a","seat":"Ann","player":"p"}', '{"stream":"_toy/a","timer":true}']
CALLERS += ['{"player":"p","roles":["b","a"]}', '{"stream":"toy/a","seat":"Ann","bot":"random"}', '{"seat":"Ann"}']
NO_CALLERS = ["{}", "null", '"host"', '{"player":"p","seat":"Ann"}', '{"player": "p"}', '{"player":" p"}', '{"x":"p"}']
NO_CALLERS += ['{"roles":[]}', '{"roles":"a"}', '{"timer":false}', '{"stream":"toy"}', '{"bot":1}', '{"bot":null}']

SEAL = '{"seal":{"position":2,"kind":"commit","after":0,"signature":"host AAAA"}}\n'
ADOPTION, FORK = SEAL.replace("commit", "adoption"), SEAL.replace("commit", "fork")
SEALS = [SEAL, ADOPTION + SEAL + FORK, FORK.replace("host AAAA", ""), SEAL.replace(":0", ":2")]
NO_SEALS = [SEAL + SEAL, SEAL + ADOPTION, SEAL.replace(":2", ":1"), SEAL.replace(":2", ":3"), SEAL.replace(":0", ":3")]
NO_SEALS += [SEAL.replace(*change) for change in [("commit", "other"), (",", ", "), ("AA", "\x7f"), ("}}", ',"x":1}}')]]

ERASED = '{"personal":{"position":2,"ordinal":1,"player":"p"}}\n'
VALUE = ERASED.replace(':1,"player":"p"', f':2,"player":"p","salt":"{SEED}","value":"\\"é\\""')
VALUES = [ERASED, VALUE, ERASED + VALUE + SEAL]
NO_VALUES = [VALUE + ERASED, ERASED + ERASED, SEAL + VALUE, ERASED.replace(":2", ":1"), ERASED.replace(",", ", ")]
NO_VALUES += [VALUE.replace("é", r"\u0000"), ERASED.replace(":1", ":0"), ERASED.replace("}}", ',"x":1}}')]

# What is replaced, by what the page allows, and by what it does not.
CHANGES: list[tuple[str, list[str], list[str]]] = [
    ('"position":2', [], ['"position":1', '"position":3', '"position":2.0', '"position":"2"', '"position": 2']),
    (
        TIME,
        ["1970-01-01T00:00:00.000000Z", "9999-12-30T00:00:00.000000Z", "2024-02-29T23:59:59.999999Z"],
        ["1969-12-31T23:59:59.999999Z", "9999-12-30T00:00:00.000001Z", "2026-02-29T00:00:00.000000Z"]
        + ["2016-12-31T23:59:60.000000Z", "2026-01-05T24:00:00.000000Z", "2026-01-05T10:00:00Z", TIME.lower()],
    ),
    ("lobby", LABELS + UNCLEAN, NO_LABELS),
    ("second", LABELS + UNCLEAN, NO_LABELS + ["first"]),
    ('"actor":"lobby",', [""], ['"actor":null,', '"actor":"lobby","actor":"lobby",', '"other":1,']),
    ('"actor":"lobby","key":"second"', [], ['"key":"second","actor":"lobby"']),
    (
        '"lobby"',
        [f'"lobby","caller":{caller}' for caller in CALLERS],
        [f'"lobby","caller":{caller}' for caller in NO_CALLERS],
    ),
    *[(f'"{name}":1', MEMBERS, NO_MEMBERS) for name in "mcd"],
    ('{"m":1}', ["{}", "{ }"], ["null", "[]", " {}", "{} "]),
    ('{"d":1}', ["{}"], ["null", "[]", " {}"]),
    ('"m"', ['"m' + "x" * LINE_BYTES_TO_SPARE + '"'], ['"mx' + "x" * LINE_BYTES_TO_SPARE + '"', '"\udcff"']),
    (SEED, [], [SEED.upper(), SEED[1:], ""]),
    ('"rules":1', ['"rules":4294967295'], ['"rules":0', '"rules":4294967296', '"rules":1e0', '"rules":01']),
    ('"schema":1', ['"schema":4294967295'], ['"schema":0', '"schema":4294967296']),
    ("toy.spin", ["toy", "Toy Spin!", "game.spin", ".spin"], ["", "troop.spin", "duel.spin", "duel"]),
    ('{"type":"toy.spin"', ['{"type":"toy.spin" '], ['{ "type":"toy.spin"', '{"type": "toy.spin"', '{"a":1']),
    ("toy/a", [f"toy/{id}" for id in LABELS], [f"toy/{id}" for id in NO_LABELS + UNCLEAN] + ["toy", "toy/first"]),
    (
        EVENT,
        ["", EVENT.replace("toy", "t_9"), EVENT.replace("toy", "_t")]
        + [EVENT + "," + EVENT.replace('"version":1', '"version":2')],
        [EVENT.replace("toy", kind) for kind in ["Toy", "9t", "t-y", " toy", "", "_", "__t"]]
        + [f"{EVENT},{EVENT}", f"{EVENT},"],
    ),
    ('"version":1', [], ['"version":0', '"version":2']),
    ("toy.spun", ["toy.Spun 2.é", "toy.a\x85"], ["toy.", "toy", "top.spun", "toy.a\x7f", r"toy.a\u0001"]),
]


def chained(*entries: str) -> bytes:
    export, hash = b"", bytes(32)
    for entry in entries:
        stored = entry.encode(errors="surrogateescape")
        hash = hashlib.sha256(hash + stored).digest()
        export += b'{"hash":"%s","entry":%s}\n' % (hash.hex().encode(), stored)
    return export


def cases() -> Iterator[tuple[str, bytes, bool]]:
    """A name, an export, and whether the page allows it."""
    yield "no entries", b"", True
    yield "no change", chained(FIRST, SECOND), True
    yield "a change under the same hash", chained(FIRST, SECOND).replace(b"lobby", b"hobby"), False
    yield "a seal before its entry", SEAL.encode() + chained(FIRST, SECOND), False
    for version in [1, 2]:
        activation = FIRST.replace("troop.spin", "_rules.activate")
        activation = activation.replace('{"d":1}', f'{{"rules":"toy","version":{version}}}')
        yield f"version 1 after the activation of {version}", chained(activation, SECOND), version == 1
    for seals in SEALS + NO_SEALS:
        yield f"the seals {seals!a}", chained(FIRST, SECOND) + seals.encode(), seals in SEALS
    for values in VALUES + NO_VALUES:
        yield f"the personal values {values!a}", chained(FIRST, SECOND) + values.encode(), values in VALUES
    for old, allowed, forbidden in CHANGES:
        assert SECOND.count(old) == 1, old
        for new in allowed + forbidden:
            yield f"{old[:30]} as {new[:80]!a}", chained(FIRST, SECOND.replace(old, new)), new in allowed
