import pytest

from recalld.logs.prompts import own_words, split_pastes


@pytest.mark.parametrize(
    "text",
    [
        "/login is still broken",
        "<div> should be a <span>",
        "why does the <system-reminder> tag show up?",
        "Implement the plan, but leave the tests alone",
        "the stop hook is wrong",
    ],
)
def test_prose_that_resembles_a_clients_text_is_kept(text):
    assert own_words(text) == text


def test_added_context_is_taken_out():
    assert (
        own_words("<ide_selection>a = 1</ide_selection>\nrename it\n<system-reminder>x")
        == "rename it"
    )


@pytest.mark.parametrize("piece", ["a <system-reminder>", "<pasted_content ", "</pasted_content"])
def test_a_long_run_of_unclosed_tags_is_handled(piece):
    text = f"see <pasted_content >{piece * 50_000}"

    assert split_pastes(own_words(text))[0].startswith("see")
