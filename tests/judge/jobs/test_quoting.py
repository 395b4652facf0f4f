from recalld.judge.jobs.quoting import both_ends_of, most_relevant


def test_a_long_message_keeps_the_words_after_its_paste():
    quote = both_ends_of("look:\n" + "trace " * 500 + "so stop guessing", 90)
    assert quote.startswith("look: trace")
    assert quote.endswith("so stop guessing")
    assert len(quote) <= 93


def test_a_bounded_list_keeps_the_strongest_and_the_most_relevant():
    lessons = [f"lesson{number}" for number in range(100)] + ["sign commits"]
    kept = most_relevant(lessons, str, "you forgot to sign the commits", 4)
    assert kept[:3] == ["lesson0", "lesson1", "sign commits"]
    assert len(kept) == 4
