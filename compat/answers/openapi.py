"""Spells an OpenAPI document in one way, so that two which mean the same compare as equal."""

from .ask import Json

SCHEMAS = "#/components/schemas/"


def respelled(answer: Json) -> Json:
    """Any other answer is left as it is."""
    document = answer.get("body")
    if not isinstance(document, dict) or "openapi" not in document:
        return answer
    schemas = document["components"]["schemas"]
    paths = {
        path: with_rows_inlined(operations, schemas) if path.startswith("/v1/tables/") else operations
        for path, operations in document["paths"].items()
    }
    return answer | {"body": with_enums(document | {"paths": paths})}


def with_enums(value: Json) -> Json:
    """A choice among constants becomes an `enum`."""
    if isinstance(value, list):
        return [with_enums(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    rest = {name: with_enums(inner) for name, inner in value.items()}
    choices = value.get("oneOf")
    if choices and all("const" in choice or "enum" in choice for choice in choices):
        del rest["oneOf"]
        rest["enum"] = [constant for choice in choices for constant in choice.get("enum", [choice.get("const")])]
    return rest


def with_rows_inlined(value: Json, schemas: Json) -> Json:
    """A list's items that refer to a schema become that schema."""
    if not isinstance(value, dict):
        return value
    rest = {name: with_rows_inlined(inner, schemas) for name, inner in value.items()}
    if value.get("type") == "array" and "$ref" in value.get("items", {}):
        rest["items"] = schemas[value["items"]["$ref"].removeprefix(SCHEMAS)]
    return rest
