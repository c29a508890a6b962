"""Write docs/spec.md from the spec's models: python docs/make_reference.py"""

import json
from pathlib import Path

from reportgen.analyses.base import Analysis
from reportgen.data.keys import Spelling
from reportgen.spec.places import MOST_BYTES
from reportgen.spec.schema import Schema, alternatives, describe, model_schema
from reportgen.spec.tree import MOST_DEPTH, MOST_VALUES

BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
INTRODUCTION = f"""\
# Spec reference

<!-- Written by make_reference.py from the models. Edit the keys' descriptions, and run it again. -->

A spec is a YAML file. The smallest useful one makes no statistical choice:

```yaml
title: Returns to schooling
data: {{source: data/wage1.csv}}
analyses:
  schooling: {{kind: curve, y: wage, x: educ}}
```

- Paths are relative to the spec. The file's name, without `.yaml`, names its output folder.
- A value stays as typed until its key converts it, so `no`, `010` and `12:30` need no quotes. Text that starts with
  `{{` or holds `: ` does.
- Anchors, aliases and `<<` work. A key given twice is an error.
- A spec may have {MOST_BYTES:,} bytes, {MOST_DEPTH} levels and {MOST_VALUES:,} values.

`reportgen check` lists all of a spec's faults, each with its line. For completion in an editor, save
`reportgen schema > reportgen.schema.json` and start the spec with
`# yaml-language-server: $schema=reportgen.schema.json`.
"""


def mappings(key: Schema, name: str) -> list[tuple[str, Schema]]:
    """The mappings that a key may hold, directly or in a list or by name, each with its heading."""
    found = []
    for form in alternatives(key):
        if "properties" in form:
            tags = [f"{tag}: {keys['const']}" for tag, keys in form["properties"].items() if "const" in keys]
            found.append((f"`{name}` with `{tags[0]}`" if tags else f"`{name}`", form))
        elif isinstance(inner := form.get("additionalProperties"), dict):
            found += mappings(inner, f"{name}.NAME")
        elif "items" in form:
            found += mappings(form["items"], name)
    return found


def row(name: str, key: Schema, required: bool) -> str:
    forms = alternatives(key)
    bounds = dict.fromkeys(f"{sign} {form[b]:,}" for form in forms for b, sign in BOUNDS.items() if b in form)
    values = describe(forms, quote="`") + (f" ({', '.join(bounds)})" if bounds else "")
    if items := [item for form in forms if "items" in form for item in alternatives(form["items"]) if "enum" in item]:
        values += f" of {describe(items, quote='`')}"
    default = key.get("default")
    shown = (
        ""
        if default in (None, [], {}) or isinstance(default, dict)
        else f"`{json.dumps(default).replace(chr(34), '')}`"
    )
    cells = (f"`{name}`", values, "required" if required else shown, key.get("description", ""))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _is_shared(name: str, model: Schema) -> bool:
    """A model's own keys come before those that it shares with others."""
    return any(name in base.model_fields for base in (Analysis, Spelling)) and model is not model_schema()


def reference() -> str:
    """One table for each mapping, where it is first met."""
    lines, seen, waiting = [INTRODUCTION], [], [("Top level", model_schema())]
    while waiting:
        heading, model = waiting.pop(0)
        if model in seen:
            continue
        seen.append(model)
        keys = model["properties"]
        ordered = sorted(keys.items(), key=lambda item: _is_shared(item[0], model))
        lines += [f"## {heading}\n", model.get("description", "").partition("\n\n")[0] + "\n"]
        lines += ["| Key | Value | Default | Meaning |", "| --- | --- | --- | --- |"]
        lines += [*(row(name, key, name in model.get("required", ())) for name, key in ordered), ""]
        waiting[:0] = [found for name, key in keys.items() for found in mappings(key, name)]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("spec.md").write_text(reference(), encoding="utf-8")
