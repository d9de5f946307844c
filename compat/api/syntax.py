"""Writes rustdoc's types as Rust, without what callers cannot depend on: parameters' names and defining modules."""

from collections.abc import Iterable
from dataclasses import dataclass

from .rustdoc import Crate, Json, Origin

# Stands before the name of a type of this workspace that users cannot name.
UNNAMED = "unnamed::"


def angled(parts: Iterable[str]) -> str:
    text = ", ".join(parts)
    return f"<{text}>" if text else ""


@dataclass
class Syntax:
    crate: Crate
    public_names: dict[Origin, str]
    self_type: str = "Self"

    def name(self, origin: Origin) -> str:
        if origin in self.public_names:
            return self.public_names[origin]
        _, crate, *modules, name = origin
        if crate.startswith("turnlog"):
            return UNNAMED + name
        # Foreign crates move their items between private modules, and between a crate and its `_core`.
        if crate not in ("std", "core", "alloc"):
            return f"{crate.removesuffix('_core')}::{name}"
        return f"{modules[0]}::{name}" if name == "Error" else name

    def path(self, path: Json) -> str:
        return self.name(self.crate.origin(path["id"])) + self.arguments(path["args"])

    def arguments(self, arguments: Json) -> str:
        match arguments:
            case None:
                return ""
            case {"parenthesized": {"inputs": inputs, "output": output}}:
                return self.call(inputs, output)
            case {"angle_bracketed": {"args": given, "constraints": constraints}}:
                return angled([*map(self.term, given), *map(self.constraint, constraints)])
        raise ValueError(f"unknown arguments: {arguments}")

    def term(self, term: Json) -> str:
        match term:
            case {"type": inner}:
                return self.type(inner)
            case {"lifetime": text} | {"const": {"expr": text}} | {"constant": {"expr": text}}:
                return str(text)
        raise ValueError(f"unknown term: {term}")

    def constraint(self, constraint: Json) -> str:
        binding = constraint["binding"]
        if "equality" in binding:
            return f"{constraint['name']} = {self.term(binding['equality'])}"
        return f"{constraint['name']}: {self.bounds(binding['constraint'])}"

    def call(self, inputs: list[Json], output: Json) -> str:
        return f"({', '.join(map(self.type, inputs))})" + (f" -> {self.type(output)}" if output else "")

    def bound(self, bound: Json) -> str:
        match bound:
            case {"trait_bound": {"trait": trait, "modifier": modifier}}:
                return ("?" if modifier == "maybe" else "") + self.path(trait)
            case {"outlives": lifetime}:
                return str(lifetime)
            case {"use": captured}:
                return f"use<{', '.join(name for each in captured for name in each.values())}>"
        raise ValueError(f"unknown bound: {bound}")

    def bounds(self, bounds: list[Json]) -> str:
        return " + ".join(sorted(map(self.bound, bounds)))

    def type(self, type: Json) -> str:
        match type:
            case {"generic": "Self"}:
                return self.self_type
            case {"generic": name} | {"primitive": name}:
                return str(name)
            case {"resolved_path": path}:
                return self.path(path)
            case {"tuple": parts}:
                return f"({', '.join(map(self.type, parts))}{',' if len(parts) == 1 else ''})"
            case {"slice": inner}:
                return f"[{self.type(inner)}]"
            case {"array": {"type": inner, "len": length}}:
                return f"[{self.type(inner)}; {length}]"
            case {"borrowed_ref": {"lifetime": lifetime, "is_mutable": mutable, "type": inner}}:
                return "&" + (f"{lifetime} " if lifetime else "") + ("mut " if mutable else "") + self.type(inner)
            case {"impl_trait": bounds}:
                return f"impl {self.bounds(bounds)}"
            case {"dyn_trait": {"traits": traits, "lifetime": lifetime}}:
                names = sorted(self.path(each["trait"]) for each in traits)
                return "dyn " + " + ".join([*names, lifetime] if lifetime else names)
            case {"function_pointer": {"sig": {"inputs": inputs, "output": output}}}:
                return "fn" + self.call([inner for _, inner in inputs], output)
            case {"qualified_path": {"name": name, "self_type": owner, "args": arguments}}:
                return f"{self.type(owner)}::{name}{self.arguments(arguments)}"
        raise ValueError(f"unknown type: {type}")

    def generics(self, generics: Json) -> tuple[str, str]:
        """The parameters, and a `where` clause with all their bounds, wherever the source has them."""
        parameters: list[str] = []
        bounds: set[str] = set()
        for parameter in generics["params"]:
            name = parameter["name"]
            match parameter["kind"]:
                case {"type": {"is_synthetic": True}}:
                    pass
                case {"type": {"bounds": own, "default": default}}:
                    parameters.append(f"{name} = {self.type(default)}" if default else name)
                    bounds.update(f"{name}: {self.bound(each)}" for each in own)
                case {"const": {"type": inner}}:
                    parameters.append(f"const {name}: {self.type(inner)}")
                case {"lifetime": {"outlives": others}}:
                    parameters.append(name)
                    bounds.update(f"{name}: {other}" for other in others)
        for predicate in generics["where_predicates"]:
            match predicate:
                case {"bound_predicate": {"type": inner, "bounds": own}}:
                    bounds.update(f"{self.type(inner)}: {self.bound(each)}" for each in own)
                case {"lifetime_predicate": {"lifetime": name, "outlives": others}}:
                    bounds.update(f"{name}: {other}" for other in others)
                case _:
                    raise ValueError(f"unknown predicate: {predicate}")
        return angled(parameters), f" where {', '.join(sorted(bounds))}" if bounds else ""
