"""Fails unless every line of the released API is still true. With --record, today's API becomes the released one."""

import json
import os
import subprocess
import sys
from pathlib import Path

from .listing import PUBLIC_CRATES, listing
from .rustdoc import Workspace

HERE = Path(__file__).parent
RELEASED = HERE / "released.txt"


def todays_api(released: set[str]) -> set[str]:
    metadata = json.loads(subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version", "1"]))
    packages = {each["name"].replace("-", "_"): each for each in metadata["packages"] if each["publish"] != []}
    flags = "-Z unstable-options --output-format json --document-hidden-items --cap-lints allow"
    environment = os.environ | {"RUSTDOC": str(HERE / "unstable-rustdoc"), "RUSTDOCFLAGS": flags}
    subprocess.run(["cargo", "doc", "--quiet", "--workspace", "--lib", "--no-deps"], env=environment, check=True)

    lines = listing(Workspace(Path(metadata["target_directory"]) / "doc", list(packages)), released)
    for crate in PUBLIC_CRATES:
        features = packages[crate]["features"]
        lines.update(f"feature {crate}/{name}" for name in features)
        lines.update(f"default feature {crate}/{name}" for name in features.get("default", []))
    return lines


def compatible_changes() -> dict[str, str]:
    """Released lines, each with the line that may stand in its place."""
    changes = {}
    for paragraph in (HERE / "compatible.txt").read_text().strip().split("\n\n")[1:]:
        lines = paragraph.splitlines()
        pairs = [line for line in lines if not line.startswith("#")]
        if pairs == lines or [line[:2] for line in pairs] != ["- ", "+ "] * (len(pairs) // 2):
            sys.exit(f"compatible.txt: this needs a reason, and then pairs of `- OLD` and `+ NEW`:\n{paragraph}")
        changes.update({old[2:]: new[2:] for old, new in zip(pairs[::2], pairs[1::2], strict=True)})
    return changes


def main() -> None:
    released = set(RELEASED.read_text().splitlines())
    today = todays_api(released)
    if sys.argv[1:] == ["--record"]:
        RELEASED.write_text("".join(f"{line}\n" for line in sorted(today)))
        return

    changes = compatible_changes()
    lost = sorted({changes.get(line, line) for line in released} - today)
    added = sorted(today - released)
    if sys.argv[1:] == ["--added"]:
        print(*added, sep="\n")
    for line in lost:
        print(f"- {line}")
        start = " ".join(line.split()[:2]).split("(")[0]
        for similar in (new for new in added if new.startswith(start) and not line.startswith("impl")):
            print(f"+ {similar}")
    if lost:
        sys.exit(f"The API has lost {len(lost)} of the release's lines. See compat/README.md.")
    print(f"The API has the release's {len(released)} lines, and {len(added)} more.")


main()
