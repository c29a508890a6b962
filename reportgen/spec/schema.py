"""The JSON Schema of a spec, for editors, the reference and error messages."""

import json
from functools import cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from reportgen.spec.model import Spec

Schema = dict[str, Any]

_NOUNS = {"string": "text", "number": "a number", "integer": "a whole number", "array": "a list", "object": "a mapping"}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


@cache
def model_schema() -> Schema:
    """The schema of the models, in which text is text."""
    return Spec.model_json_schema(schema_generator=_Generator)


def editor_schema() -> Schema:
    """What people may type. An editor's YAML parser makes numbers of `title: 2027` and `levels: [1, 2]`."""

    def widen(schema: Schema) -> Schema:
        if schema.get("type") == "string" and not {"const", "enum"} & schema.keys():
            return schema | {"type": ["string", "number", "boolean"]}
        return schema

    widened = json.loads(json.dumps(model_schema()), object_hook=widen)
    return {"$schema": _Generator.schema_dialect, **widened, "title": "reportgen spec"}


def alternatives(schema: Schema) -> list[Schema]:
    """The forms that a value may take, with references followed and unions flattened."""
    if "$ref" in schema:
        return alternatives(model_schema()["$defs"][schema["$ref"].rpartition("/")[2]])
    if members := schema.get("anyOf") or schema.get("oneOf"):
        return [form for member in members for form in alternatives(member)]
    return [] if schema.get("type") == "null" else [schema]


def choices(forms: list[Schema]) -> list[str]:
    """The fixed values among these forms."""
    values = (value for form in forms for value in form.get("enum", [form["const"]] if "const" in form else []))
    return list(dict.fromkeys(map(str, values)))


def describe(forms: list[Schema], quote: str = "'") -> str:
    """The forms in words: `'auto' or a number`."""
    words = [f"{quote}{value}{quote}" for value in choices(forms)]
    for form in forms:
        if form.get("type") == "boolean":
            words += [f"{quote}true{quote}", f"{quote}false{quote}"]
        elif not choices([form]):
            size = form.get("minItems")
            exact = f" of {size}" if size and size == form.get("maxItems") else ""
            words.append(_NOUNS.get(form.get("type", ""), "a value") + exact)
    *others, last = dict.fromkeys(words or ["a value"])
    return f"{', '.join(others)} or {last}" if others else last
