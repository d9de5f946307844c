"""Puts questions to a program, on the command line and over HTTP, in a scratch folder."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from string import Template
from typing import Any

Json = Any
FIXTURE = Path(__file__).parents[2] / "crates/turnlog/tests/fixtures/format-1"
EXPORT = (FIXTURE / "export.jsonl").read_bytes()
# The fixture's last two entries open a duel whose deadline a server would keep. These open it without a deadline.
SERVED = b"".join(EXPORT.splitlines(keepends=True)[:-2]) + Path(__file__).with_name("open-duel.jsonl").read_bytes()
TOKENS = {"host": "the-host-token-of-the-recordings", "viewer": "the-viewer-token-of-the-recordings"}
HEADERS = ["content-type", "allow", "location", "retry-after", "www-authenticate", "access-control-allow-origin"]
HEADERS += ["access-control-allow-headers", "access-control-allow-methods"]
PATIENCE_SECONDS = 120


def parsed(text: str) -> Json:
    try:
        return json.loads(text)
    except ValueError:
        return text


def prepare(folder: str, program: Path) -> dict[str, str]:
    """Lays out the program, a world that the release stored and its export. Returns the environment to run in."""
    Path(folder, "turnlog").symlink_to(program.resolve())
    shutil.copy(FIXTURE / "world.db", Path(folder, "turnlog.db"))
    shutil.copy(FIXTURE / "export.jsonl", folder)
    return {"PATH": f"{folder}:{os.environ['PATH']}", "HOME": folder}


def command_line(program: Path, questions: list[Json]) -> Iterator[Json]:
    with tempfile.TemporaryDirectory() as folder:
        environment = prepare(folder, program)
        for question in questions:
            done = subprocess.run(
                ["sh", "-c", question["ask"]],
                input=question.get("input", ""),
                cwd=folder,
                env=environment,
                capture_output=True,
                encoding="utf-8",
                timeout=PATIENCE_SECONDS,
                check=False,
            )
            whole = parsed(done.stdout)
            lines = [whole] if isinstance(whole, dict) else [parsed(line) for line in done.stdout.split("\n") if line]
            is_json = all(isinstance(line, dict) for line in lines)
            yield {"status": done.returncode, "body": lines if is_json else done.stdout}


def http(program: Path, questions: list[Json]) -> Iterator[Json]:
    command = ["turnlog", "serve", "--json", "--listen", "127.0.0.1:0", "--allow-origin", "https://game.example"]
    command += ["--max-connections", "100", "--max-event-streams", "100"]
    with tempfile.TemporaryDirectory() as folder:
        environment = prepare(folder, program)
        environment |= {"TURNLOG_TOKEN": TOKENS["host"], "TURNLOG_VIEWER_TOKEN": TOKENS["viewer"]}
        environment |= {"TURNLOG_DB": "served.db"}
        subprocess.check_output(["turnlog", "import", "-"], input=SERVED, cwd=folder, env=environment)
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                address = json.loads(server.stdout.readline())["url"].removeprefix("http://").rstrip("/")
                kept = dict(TOKENS)
                for question in questions:
                    yield request_until_settled(address, question, kept)
            finally:
                server.terminate()
        if server.returncode != 0:
            raise SystemExit(f"serve ended with the status {server.returncode}")


def request_until_settled(address: str, question: Json, kept: dict[str, str]) -> Json:
    answer = request(address, question, kept)
    end = time.monotonic() + PATIENCE_SECONDS
    while question.get("await_job") and answer["body"].get("state") == "running" and time.monotonic() < end:
        time.sleep(0.05)
        answer = request(address, question, kept)
    for name, field in question.get("keep", {}).items():
        kept[name] = str(answer["body"].get(field))
    return answer


def request(address: str, question: Json, kept: dict[str, str]) -> Json:
    token, method, path = Template(question["ask"]).substitute(kept).split(" ")
    headers = question.get("headers", {}) | ({} if token == "-" else {"Authorization": f"Bearer {token}"})
    body = question.get("input", "")
    connection = HTTPConnection(address, timeout=PATIENCE_SECONDS)
    try:
        connection.request(method, path, body.encode() or None, headers)
        response = connection.getresponse()
        is_stream = response.getheader("content-type", "").startswith("text/event-stream")
        return {
            "status": response.status,
            "headers": {name: response.getheader(name) for name in HEADERS if response.getheader(name)},
            "body": events(response, question.get("events", 0)) if is_stream else parsed(response.read().decode()),
        }
    finally:
        connection.close()


def events(response: HTTPResponse, count: int) -> list[Json]:
    heard: list[Json] = []
    event: Json = {}
    end = time.monotonic() + PATIENCE_SECONDS
    while len(heard) < count and time.monotonic() < end and (line := response.readline().decode()):
        name, _, value = line.rstrip("\n").partition(": ")
        if name:
            event[name] = parsed(value) if name == "data" else value
        elif line == "\n" and "data" in event:
            heard.append(event)
            event = {}
    return heard
