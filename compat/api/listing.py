"""Lists the public API as one line for each fact that a program can rely on.

An addition only adds lines. What cannot grow without breaking a program is one line as a whole: the variants of an
exhaustive enum, the fields of a struct that has a literal, and the items that a trait requires.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from .rustdoc import Crate, Item, Json, Origin, Workspace
from .syntax import UNNAMED, Syntax

PUBLIC_CRATES = ["turnlog", "turnlog_cli", "turnlog_server", "turnlog_testkit"]
UNSTABLE_TRAITS = {"Freeze", "UnsafeUnpin", "StructuralPartialEq", "TrivialClone"}


def listing(workspace: Workspace, released: set[str]) -> set[str]:
    exports = [export for crate in PUBLIC_CRATES for export in workspace.exports(crate)]
    # Of an item's several paths, signatures use the one that they used in the release.
    exports.sort(key=lambda export: (f"path {export[0]}" not in released, export[0].count("::"), export[0]))
    names: dict[Origin, str] = {}
    for path, item in exports:
        if isinstance(item, Item):
            names.setdefault(item.origin, path)

    lines: set[str] = set()
    for path, item in exports:
        if not isinstance(item, Item):
            lines.add(f"use {'::'.join(item[1:])} as {path}")
        elif names[item.origin] != path:
            lines.add(f"use {names[item.origin]} as {path}")
        else:
            lines.add(f"path {path}")
            lines.update(describe(item, path, Syntax(item.crate, names)))
    for crate in workspace.crates.values():
        lines.update(implementations(crate, Syntax(crate, names)))
    return lines


def describe(item: Item, path: str, syntax: Syntax, where: str = "") -> Iterator[str]:
    inner = item.inner
    has_generics = isinstance(inner, dict) and "generics" in inner
    parameters, own_where = syntax.generics(inner["generics"]) if has_generics else ("", "")
    where = own_where + where
    match item.kind:
        case "module" | "macro":
            yield f"{item.kind} {path}"
        case "constant" | "static" | "assoc_const":
            yield f"const {path}: {syntax.type(inner['type'])}{where}"
        case "type_alias" | "assoc_type":
            bounds = f": {syntax.bounds(inner['bounds'])}" if inner.get("bounds") else ""
            value = f" = {syntax.type(inner['type'])}" if inner["type"] else ""
            yield f"type {path}{parameters}{bounds}{value}{where}"
        case "function":
            inputs = inner["sig"]["inputs"]
            call = syntax.call([type for _, type in inputs], inner["sig"]["output"])
            if inputs and inputs[0][0] == "self":
                call = "(self: " + call[1:]
            yield f"{'async ' if inner['header']['is_async'] else ''}fn {path}{parameters}{call}{where}"
            if inner["header"]["is_const"]:
                yield f"const fn {path}"
        case "struct":
            yield f"struct {path}{parameters}{where}"
            yield from fields(item, path, syntax)
        case "enum":
            yield f"enum {path}{parameters}{where}"
            variants = item.crate.visible(inner["variants"])
            for variant in variants:
                yield f"variant {path}::{variant.name}"
                yield from fields(variant, f"{path}::{variant.name}", syntax)
            if not item.has("non_exhaustive"):
                names = [item.crate.index[str(id)]["name"] for id in inner["variants"]]
                yield f"exhaustive {path}: {' | '.join(names)}"
        case "trait":
            yield f"trait {path}{parameters}{': ' if inner['bounds'] else ''}{syntax.bounds(inner['bounds'])}{where}"
            for member in item.crate.visible(inner["items"]):
                yield from describe(member, f"{path}::{member.name}", syntax)
            members = [Item(item.crate, item.crate.index[str(id)]) for id in inner["items"]]
            yield f"required {path}: {', '.join(sorted(each.name for each in members if is_required(each)))}".strip()
            if inner["is_dyn_compatible"]:
                yield f"dyn {path}"
        case _:
            raise ValueError(f"{path} is of the unknown kind {item.kind}")


def is_required(member: Item) -> bool:
    return not member.inner[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[member.kind]]


def fields(item: Item, path: str, syntax: Syntax) -> Iterator[str]:
    ids: list[int | None]
    match item.inner["kind"]:
        case {"tuple": ids}:
            brackets, has_private = "({})", False
        case {"plain": shape} | {"struct": shape}:
            ids, brackets, has_private = shape["fields"], " {{ {} }}", shape["has_stripped_fields"]
        case _:
            ids, brackets, has_private = [], "", False
    visible = item.crate.visible(ids)
    for field in visible:
        yield f"field {path}.{field.name}: {syntax.type(field.inner)}"
    if not has_private and len(visible) == len(ids) and not item.has("non_exhaustive"):
        yield f"literal {path}" + brackets.format(", ".join(sorted(field.name for field in visible)))


def implementations(crate: Crate, syntax: Syntax) -> Iterator[str]:
    for json in crate.index.values():
        block: Json = json["inner"].get("impl")
        if not block or block["blanket_impl"] or block["is_negative"] or Item(crate, json).has("doc(hidden)"):
            continue
        owner = syntax.type(block["for"])
        trait = syntax.path(block["trait"]) if block["trait"] else ""
        if UNNAMED in owner + trait or "turnlog" not in owner + trait or trait in UNSTABLE_TRAITS:
            continue
        if not trait:
            owner = re.sub(r"'(?!static)\w+", "'_", owner)
        inside = replace(syntax, self_type=owner)
        parameters, where = inside.generics(block["generics"])
        if trait:
            yield f"impl{parameters} {trait} for {owner}{where}"
        for member in crate.visible(block["items"]):
            if not trait:
                yield from describe(member, f"{owner}::{member.name}", inside, where)
            # The scene of a built-in command is no part of the API.
            elif member.kind == "assoc_type" and (trait, member.name) != ("turnlog::Command", "Scene"):
                yield from describe(member, f"<{owner} as {trait}>::{member.name}", inside)
