"""Fails unless a program's audit takes exactly the logs that docs/format.md allows.

usage: python3 -m compat.format PROGRAM
"""

import io
import json
import subprocess
import sys
from pathlib import Path

from .cases import cases
from .verifier import chain_of

ROOT = Path(__file__).parents[2]


def verified_head(export: bytes) -> str | None:
    try:
        return chain_of(io.BytesIO(export)).head()
    except ValueError:
        return None


def audited_head(program: str, export: bytes) -> str | None:
    audit = [program, "audit", "-", "--skip-replay", "--json"]
    report = json.loads(subprocess.run(audit, input=export, capture_output=True, check=False).stdout)
    return "{position}:{hash}".format(**report["head"]) if report["ok"] else None


def main() -> None:
    page = (ROOT / "docs/format.md").read_bytes()
    example = b"".join(line for line in io.BytesIO(page) if line.startswith((b'{"hash":"', b'{"seal":')))
    fixtures = sorted(ROOT.glob("crates/turnlog/tests/fixtures/*/export.jsonl"))
    assert example and fixtures
    logs = [("the page's example", example, True), *((str(path), path.read_bytes(), True) for path in fixtures)]
    logs += cases()

    disagreements = 0
    for name, export, is_allowed in logs:
        verified, audited = verified_head(export), audited_head(sys.argv[1], export)
        if verified != audited or bool(verified) != is_allowed:
            print(f"{name}: allowed {is_allowed}, the verifier finds the head {verified}, the audit {audited}")
            disagreements += 1
    if disagreements:
        sys.exit(f"docs/format.md and the audit disagree on {disagreements} of {len(logs)} logs.")
    print(f"docs/format.md and the audit agree on {len(logs)} logs.")


main()
