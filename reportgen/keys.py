"""The base of every mapping in a spec."""

from pydantic import BaseModel, ConfigDict


class Keys(BaseModel):
    """Fields are YAML keys, and their descriptions feed the JSON Schema and the reference.

    Every scalar arrives as the text that was typed, so `no` and `010` stay what they are until a field converts them.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
