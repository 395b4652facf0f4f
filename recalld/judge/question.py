"""A question for the model, and the form of its answer."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from recalld.judge.budget import BYTES_PER_TOKEN
from recalld.judge.errors import BadAnswerError
from recalld.judge.own_calls import MARK
from recalld.masking import mask
from recalld.model import Json


class Answer(BaseModel):
    """The base of every answer's form. Strict output allows no optional fields and no limits."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)


A = TypeVar("A", bound=Answer)


@dataclass(frozen=True)
class Request:
    """All that a back end is given."""

    system: str
    prompt: str
    schema: Json
    answer_tokens: int  # the most that the answer may take

    def as_json(self) -> Json:
        return {"system": self.system, "prompt": self.prompt, "schema": self.schema}

    @property
    def prompt_tokens(self) -> int:
        return estimate_tokens(self.system + self.prompt + json.dumps(self.schema))

    @property
    def most_tokens(self) -> int:
        return self.prompt_tokens + self.answer_tokens


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: int | None = None  # as the back end reported them


@dataclass(frozen=True)
class Question(Generic[A]):
    """`check` raises ValueError for an answer that fits the form but not the question."""

    job: str
    system: str
    prompt: str
    form: type[A]
    answer_tokens: int = 1_000
    check: Callable[[A], None] | None = None

    @property
    def request(self) -> Request:
        # The mark also keeps a prompt from starting with `/`, which a CLI takes for a command.
        prompt = f"{MARK}\n{self.prompt}"
        return Request(self.system, prompt, strict_schema(self.form), self.answer_tokens)

    def read(self, text: str) -> A:
        """The answer in a reply. Errors quote none of it, since it may repeat a person's words."""
        if not text.strip():
            raise BadAnswerError("The model's answer was empty.")
        try:
            answer = self.form.model_validate_json(_unwrapped(text))
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                raise BadAnswerError("The model's answer was not JSON.") from None
            place = ".".join(map(str, first["loc"])) or "top level"
            raise BadAnswerError(
                f"The model's answer did not fit the schema ({place}: {first['msg']})."
            ) from None
        try:
            if self.check:
                self.check(answer)
        except ValueError as error:
            raise BadAnswerError(f"The model's answer {error}.") from None
        return answer


def estimate_tokens(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)


def as_data(value: object) -> str:
    """Quote a value as one line of JSON, which nothing inside it can break out of."""
    return json.dumps(_masked(value), ensure_ascii=False, separators=(",", ":"))


def strict_schema(form: type[Answer]) -> Json:
    """A form's JSON Schema, in the plain subset that every structured-output API takes."""
    schema = form.model_json_schema()

    def plain(node: Json) -> Json:
        if "$ref" in node:
            return plain(schema["$defs"][node["$ref"].rpartition("/")[2]])
        kept: Json = {key: node[key] for key in ("type", "enum") if key in node}
        if "anyOf" in node:
            kept["anyOf"] = [plain(option) for option in node["anyOf"]]
        if "items" in node:
            kept["items"] = plain(node["items"])
        if "properties" in node:
            fields = {name: plain(field) for name, field in node["properties"].items()}
            kept |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        return kept

    return plain(schema)


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(item) for item in value]
    return mask(value) if isinstance(value, str) else value


def _unwrapped(text: str) -> str:
    """Drop the reasoning block and the code fence that local models put around JSON."""
    text = text.lstrip("\ufeff").strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    if text.startswith("```"):
        text = text.partition("\n")[2].removesuffix("```")
    return text
