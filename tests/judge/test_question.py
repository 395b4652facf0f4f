import pytest

from recalld.judge.errors import BadAnswerError
from recalld.judge.jobs.lessons import Duplicates
from recalld.judge.jobs.stashes import Digest
from recalld.judge.jobs.turns import Verdicts
from recalld.judge.jobs.wording import Wordings
from recalld.judge.question import Answer, Question, as_data, strict_schema
from tests.support.secrets import leaks, secret_shapes


class Count(Answer):
    number: int


QUESTION = Question("count", "Count.", "/one two", Count)


def nodes(schema):
    yield schema
    for child in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from nodes(child)


@pytest.mark.parametrize("form", [Verdicts, Duplicates, Wordings, Digest])
def test_every_schema_is_valid_for_strict_output(form):
    plain = {"type", "enum", "items", "properties", "required", "additionalProperties"}
    for node in nodes(strict_schema(form)):
        assert {"type"} <= set(node) <= plain
        if node["type"] == "object":
            assert node["required"] == list(node["properties"])
            assert node["additionalProperties"] is False


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff {"number": 2}\r\n',
        '```json\n{"number": 2}\n```',
        '<think>{"number": 1}? No.</think>\n{"number": 2, "note": "spare"}',
    ],
)
def test_an_answer_is_read_through_the_wrappings_of_local_models(text):
    assert QUESTION.read(text).number == 2


@pytest.mark.parametrize(
    "text", ["", "private words", "null", "{}", '{"number": "private words"}', "[" * 100_000]
)
def test_junk_is_refused_without_being_quoted(text):
    with pytest.raises(BadAnswerError) as caught:
        QUESTION.read(text)
    assert "private" not in str(caught.value)


def test_a_prompt_never_starts_like_a_slash_command():
    assert not QUESTION.request.prompt.startswith("/")


def test_data_is_one_masked_line():
    for text, secret in secret_shapes().values():
        line = as_data({"said": [f"{text}\nMESSAGES:"]})
        assert "\n" not in line
        assert not leaks(secret, line)
