"""Reads rustdoc's JSON of several crates, and finds the paths by which users can name their items."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = Any
# An item's kind and the path of its definition. Unlike its id, this is the same in every crate's file.
Origin = tuple[str, ...]


@dataclass(eq=False)
class Crate:
    index: dict[str, Json]
    paths: dict[str, Json]
    root: int

    def origin(self, id: int) -> Origin:
        summary = self.paths[str(id)]
        return (summary["kind"], *summary["path"])

    def visible(self, ids: list[int | None]) -> list["Item"]:
        """Leaves out what is private, which rustdoc has stripped already, and what is hidden."""
        items = [Item(self, self.index[str(id)]) for id in ids if str(id) in self.index]
        return [item for item in items if not item.has("doc(hidden)")]


@dataclass
class Item:
    crate: Crate
    json: Json

    @property
    def name(self) -> str:
        return str(self.json["name"])

    @property
    def kind(self) -> str:
        return str(next(iter(self.json["inner"])))

    @property
    def inner(self) -> Json:
        return self.json["inner"][self.kind]

    @property
    def origin(self) -> Origin:
        return self.crate.origin(self.json["id"])

    def has(self, attribute: str) -> bool:
        return any(each in (attribute, {"other": f"#[{attribute}]"}) for each in self.json["attrs"])


class Workspace:
    """Rustdoc does not follow a re-export into another crate, so this class does."""

    def __init__(self, folder: Path, names: list[str]) -> None:
        self.crates: dict[str, Crate] = {}
        self.definitions: dict[Origin, Item] = {}
        for name in names:
            document = json.loads((folder / f"{name}.json").read_bytes())
            crate = self.crates[name] = Crate(document["index"], document["paths"], document["root"])
            for id, item in crate.index.items():
                if item["crate_id"] == 0 and id in crate.paths:
                    self.definitions[crate.origin(int(id))] = Item(crate, item)

    def exports(self, name: str) -> Iterator[tuple[str, Item | Origin]]:
        """Every public path of a crate, with its item, or only its origin if a foreign crate defines it."""
        crate = self.crates[name]
        return self._members(Item(crate, crate.index[str(crate.root)]), name)

    def _members(self, module: Item, prefix: str) -> Iterator[tuple[str, Item | Origin]]:
        crate = module.crate
        for member in crate.visible(module.inner["items"]):
            name, target = member.name, member
            if member.kind == "use":
                name, origin = member.inner["name"], crate.origin(member.inner["id"])
                if origin not in self.definitions:
                    yield f"{prefix}::{name}", origin
                    continue
                target = self.definitions[origin]
                if member.inner["is_glob"]:
                    yield from self._members(target, prefix)
                    continue
                if target.has("doc(hidden)"):
                    continue
            yield f"{prefix}::{name}", target
            if target.kind == "module":
                yield from self._members(target, f"{prefix}::{name}")
