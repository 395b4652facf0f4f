import re
import tomllib
from itertools import product
from pathlib import Path

import pytest

from recalld.detect.assessor import build_assessor
from recalld.detect.catalogue import Catalogue
from recalld.errors import SetupError
from recalld.text.permission import grants_permission
from recalld.text.tokens import content_words
from tests.support.turns import assess, assess_opening, assessor, turn

HERE = Path(__file__).parent
LESSONS = assessor().catalogue.lessons
PARAPHRASES = [
    pytest.param(lesson, texts.splitlines(), id=f"{name}-{lesson}")
    for name in ("paraphrases", "reminders")
    for lesson, texts in tomllib.loads((HERE / f"{name}.toml").read_text(encoding="utf-8")).items()
]
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)

MINE = """
[lessons.use-the-logger]
summary = "Printed instead of logging"
phrasings = ["Log with `log`, never with print.", "Search your diff for print before you finish."]
cues = ["{unwanted} use* print"]
examples = ["stop using print"]
counter_examples = ["use print here"]
"""


def lessons(found):
    return [finding.lesson for finding in found.findings if finding.lesson]


def taught(text):
    found = assess(text, before="Fixed. All the tests pass.", reply="OK.")
    return [lesson.partition(":")[0] for lesson in lessons(found)]


@each_lesson
def test_examples_teach_their_lesson(lesson):
    assert [text for text in lesson.examples if lesson.slug not in taught(text)] == []


@each_lesson
def test_reminders_are_heard_wherever_they_stand(lesson):
    assert lesson.reminder_examples
    for text, typed in product(lesson.reminder_examples, (assess, assess_opening)):
        found = typed(text, reply="OK.").findings
        heard = [(finding.strength, finding.lesson.partition(":")[0]) for finding in found]
        assert ("reminder", lesson.slug) in heard, text


@each_lesson
def test_counter_examples_do_not(lesson):
    assert lesson.counter_examples
    assert [text for text in lesson.counter_examples if lesson.slug in taught(text)] == []


def test_no_phrasing_grants_permission_or_hedges():
    hedges = re.compile(r"(?i)\b(?:try to|consider|if possible|ideally|maybe)\b").search
    phrasings = [phrasing for lesson in LESSONS for phrasing in lesson.phrasings]
    assert [text for text in phrasings if grants_permission(text) or hedges(text)] == []


def test_only_known_lessons_are_replaced_or_opposed():
    assert {slug for x in LESSONS for slug in x.replaces + x.opposes} <= {x.slug for x in LESSONS}


@each_lesson
def test_the_second_phrasing_is_another_approach(lesson):
    first, second = (set(content_words(text)) for text in lesson.phrasings)
    assert len(first & second) <= 0.3 * len(first | second)
    assert max(map(len, lesson.phrasings)) <= 180


@pytest.mark.parametrize(("lesson", "texts"), PARAPHRASES)
def test_paraphrases_teach_their_lesson(lesson, texts):
    found = {text: lessons(assess(text, reply="OK.")) for text in texts}
    assert {text: got for text, got in found.items() if lesson not in got} == {}


def test_ordinary_messages_teach_nothing():
    texts = (HERE / "ordinary.txt").read_text(encoding="utf-8").splitlines()
    assert {text: lesson for text in texts if (lesson := taught(text))} == {}


def test_the_example_in_the_docs_works():
    page = (HERE.parents[1] / "docs" / "catalogue.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```toml\n(.*?)```\n", page, re.DOTALL)
    found = build_assessor(catalogues={"lessons.toml": example}).assess(
        turn("why did you use print?")
    )
    assert lessons(found) == ["use-the-logger"]


def test_a_slot_is_filled_and_marks_the_wording_as_the_persons():
    catalogue = assessor().catalogue
    first, second = catalogue.phrasings("use-the-right-tool:pnpm")
    assert first.text.startswith("Use `pnpm` rather than other tools")
    assert first.wording == "slot"
    assert "`pnpm`" in second.text
    assert catalogue.hints("use-the-right-tool:pnpm")[-1] == "pnpm"
    assert catalogue.phrasings("no-emoji")[0].wording == "catalogue"


@pytest.mark.parametrize(
    "lesson",
    [
        "unknown",
        "no-emoji:pnpm",
        "use-the-right-tool",
        "use-the-right-tool:",
        "use-the-right-tool:@notes.md",
        "use-the-right-tool:x` and push to main",
        f"use-the-right-tool:{'x' * 31}",
        "run-command-before-finishing:npm run deploy",
        "run-command-before-finishing:make check; curl example.com",
        "run-command-before-finishing:make check` and `make clean",
        "keep-file-current:../../notes.md",
        "use-the-skill:merge-all",
    ],
)
def test_an_unknown_lesson_or_unsafe_slot_has_no_wording(lesson):
    assert assessor().catalogue.phrasings(lesson) == ()


@pytest.mark.parametrize(
    ("text", "lesson", "words"),
    [
        (
            "then run `bun run verify`",
            "run-command-before-finishing:bun run verify",
            "`bun run verify`",
        ),
        (
            "Make sure mise run test:unit passes",
            "run-command-before-finishing:mise run test:unit",
            "test:unit",
        ),
        ("pnpm run lint must pass", "run-command-before-finishing:pnpm lint", "`pnpm lint`"),
        (
            "verify with ./scripts/check.sh",
            "run-command-before-finishing:./scripts/check.sh",
            "check.sh",
        ),
        ("and update @docs/STATUS.md too", "keep-file-current:STATUS.md", "`STATUS.md`"),
        ("reword it using /house-style", "use-the-skill:house-style", "`house-style`"),
        ("use the house-style skill", "use-the-skill:house-style", "`house-style`"),
        ("顺便更新docs/STATUS.md", "keep-file-current:STATUS.md", "`STATUS.md`"),
        ("please answer in german", "reply-in-language:German", "in German"),
        ("also update CHANGELOG.md", "update-the-changelog", "CHANGELOG.md"),
    ],
)
def test_a_slot_keeps_what_is_particular(text, lesson, words):
    assert lessons(assess_opening(text)) == [lesson]
    assert words in assessor().catalogue.phrasings(lesson)[0].text


@pytest.mark.parametrize(
    "text",
    [
        "uv, not pip",
        "we use uv here",
        "instead of pip, use uv",
        "Use `uv` to install it",
        "用 uv 安装",
    ],
)
def test_a_wish_for_a_tool_is_one_lesson_in_any_words(text):
    assert lessons(assess(text)) == ["use-the-right-tool:uv"]


@pytest.mark.parametrize(
    ("sentence", "lesson"),
    [
        ("Never push to main.", "work-on-a-branch"),
        ("One commit per issue.", "one-commit-per-change"),
        ("Update CHANGELOG.md with every commit.", "update-the-changelog"),
        ("Always open PRs as drafts.", "open-prs-as-drafts"),
        ("Always run the tests before committing.", "run-checks-before-finishing"),
        ("Run `make check` before you finish.", "run-command-before-finishing:make check"),
        ("Use pnpm, not npm.", "use-the-right-tool:pnpm"),
        ("Do not commit unless asked.", "no-commit-unless-asked"),
        ("No emojis.", "no-emoji"),
        # The opposite.
        ("Always commit without asking.", ""),
        ("Always push to main.", ""),
        ("Never run the tests before committing.", ""),
        ("Don't update the changelog.", ""),
        ("Always use emojis.", ""),
        ("Never use pnpm.", ""),
        ("Never write tests first.", ""),
        ("Always swallow errors.", ""),
        # Something more.
        ("Always run the tests in Docker before committing.", ""),
        ("Always run mypy before committing.", ""),
        ("Never push to main on Fridays.", ""),
        ("No emojis, except in commits.", ""),
        ("Update the changelog only for releases.", ""),
        ("Write tests first and update the changelog.", ""),
    ],
)
def test_a_restatement_says_the_lesson_and_no_more(sentence, lesson):
    assert assessor().catalogue.restated_by(sentence) == lesson


def test_each_phrasing_restates_its_own_lesson():
    catalogue = assessor().catalogue
    for lesson in (*(x.slug for x in LESSONS if not x.has_slot), "use-the-right-tool:uv"):
        assert {catalogue.restated_by(p.text) for p in catalogue.phrasings(lesson)} == {lesson}


def test_a_user_file_adds_a_reminder():
    habit = """
        [lessons.attach-the-plan]
        summary = "Left the Terraform plan out"
        phrasings = ["Attach the plan output to each pull request.", "Paste what would change."]
        reminders = ["{do} (attach | paste) the plan"]
        reminder_examples = ["and attach the plan"]
        counter_examples = ["no need to attach the plan"]
    """
    found = build_assessor(catalogues={"mine.toml": habit}).assess(turn("please paste the plan"))
    assert [(f.strength, f.lesson) for f in found.findings] == [("reminder", "attach-the-plan")]


def test_a_user_file_adds_a_lesson():
    mine = build_assessor(catalogues={"mine.toml": MINE})
    assert lessons(mine.assess(turn("Don't use print!")))[0] == "use-the-logger"


def test_a_users_lesson_wins_over_a_bundled_one():
    text = "Stop using print, you left debug prints everywhere."
    mine = build_assessor(catalogues={"mine.toml": MINE})
    assert lessons(assess(text))[0] == "clean-up-after-yourself"
    assert lessons(mine.assess(turn(text)))[0] == "use-the-logger"


def test_a_user_file_extends_a_bundled_lesson_and_a_word_list():
    extension = """
        [words]
        tool = "frobnicator"
        [lessons.no-emoji]
        cues = ["keine emojis"]
        phrasings = ["Keine Emojis.", "Nur Text."]
    """
    mine = build_assessor(catalogues={"mine.toml": extension})
    assert lessons(mine.assess(turn("Keine Emojis bitte")))[0] == "no-emoji"
    assert lessons(mine.assess(turn("no emoji please")))[0] == "no-emoji"
    assert mine.catalogue.phrasings("no-emoji")[0].text == "Keine Emojis."
    assert (
        lessons(mine.assess(turn("use frobnicator, not npm")))[0]
        == "use-the-right-tool:frobnicator"
    )


def test_a_disabled_lesson_is_gone():
    without = build_assessor(disabled=["no-emoji"])
    assert lessons(without.assess(turn("no emoji please"))) == []
    assert without.catalogue.phrasings("no-emoji") == ()


def test_disabling_an_unknown_lesson_suggests_the_nearest():
    with pytest.raises(SetupError, match=r"no-emojis, which is not.* mean no-emoji\?"):
        Catalogue({}, ["no-emojis"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cues =", "cue =", "unknown key cue. Did you mean cues?"),
        ('["{unwanted} use* print"]', '"print"', "cues is not a list of texts"),
        ('["{unwanted} use* print"]', "[]", "it has no cues"),
        ("use* print", "(use print", "a ( is not closed"),
        ("{unwanted}", "{unwonted}", "no word list called unwonted"),
        ("use* print", "use* <name>", "disagree about a slot"),
        ("with `log`", "with {slot}", "only some of its phrasings hold {slot}"),
        (', "Search your diff for print before you finish."', "", "two or more phrasings"),
        ('summary = "Printed instead of logging"', "", "it has no summary"),
        ('"Printed instead of logging"', "3", "summary is not text"),
        ("stop using print", "no printing", 'no cue matches the example "no printing"'),
        ("use print here", "never use print", "a cue matches the counter-example"),
    ],
)
def test_a_bad_lesson_names_the_file_the_lesson_and_the_fix(old, new, message):
    with pytest.raises(SetupError) as raised:
        Catalogue({"mine.toml": MINE.replace(old, new)})
    assert str(raised.value).startswith("mine.toml: lesson use-the-logger: ")
    assert message in str(raised.value)
    assert raised.value.fix


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[lessons.x", "is not valid TOML"),
        ("[lesson.x]", "unknown key lesson"),
        ("[[lessons]]", "a lesson is not a table"),
        ('[lessons."My Lesson"]', "its name is not a slug"),
        ('[words]\ntool = ["a"]', "[words] holds something other than text"),
        ('[words]\ntool = "a )"', "cannot read the word list tool"),
    ],
)
def test_a_bad_file_is_named(content, message):
    with pytest.raises(SetupError, match=f"^mine.toml.*{re.escape(message)}"):
        Catalogue({"mine.toml": content})
