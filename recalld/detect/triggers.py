"""What in a message is meant to outlast the task, and how sure that is.

A claim that loads steers every later conversation, so only words that say outright that they are
meant to last are trusted. A hint is kept for more confirmations, or for the user's review.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta

from recalld.detect.doubts import Doubt, doubt_about, is_whole_clause
from recalld.detect.hints import has_request, may_hold_claims
from recalld.model import Claim
from recalld.text import cues
from recalld.text.clauses import is_errand, stands_alone
from recalld.text.prose import as_sentence, own_lines, sentences
from recalld.text.statements import terms, without_reason

OUTRIGHT = 0.95
CONFIRMED = 0.90  # by this many conversations:
CONFIRMATIONS = 3
ONE_SIGNAL = 0.75
DOUBTFUL = 0.50
UNCLEAR = 0.30  # it may be pasted, or makes no sense alone, and repeating it changes neither

_CEILINGS = {Doubt.NONE: OUTRIGHT, Doubt.SOME: DOUBTFUL, Doubt.GRAVE: UNCLEAR}

LONGEST_CLAIM = 300
_LONGEST_MESSAGE = 1_200  # past this, words in the middle are more likely pasted than typed
_MOST_CLAIMS = 3

_QUOTED = re.compile(r"[\"“「][^\"“”「」]{24,1500}[\"”」]")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_RELATIVE_DAY = re.compile(rf"\b(tomorrow|{'|'.join(_DAYS)})\b(?!,? \(?\w* ?\d)", re.IGNORECASE)


def claims_in(message: str, at: float, before: str = "") -> list[Claim]:
    """The claims in what a person typed after the agent had said `before`, the surest first."""
    if not is_promising(message):
        return []
    said = spoken(message)
    found = []
    for number, sentence in enumerate(said):
        is_buried = len(message) > _LONGEST_MESSAGE and 2 <= number < len(said) - 1
        with_lead = " ".join(
            said[max(number - 1, 0) : number + 1]
        )  # as in "Perfect. Keep doing ..."
        if not (has_request(sentence) if is_buried else may_hold_claims(with_lead)):
            continue
        if (claim := _claim_at(said, number, at)) and not _is_limited(said, number):
            if _is_choice(trim(sentence), before):
                claim = replace(claim, confidence=min(claim.confidence, ONE_SIGNAL))
            found.append(replace(claim, confidence=UNCLEAR) if is_buried else claim)
    distinct = {claim.text: claim for claim in sorted(found, key=lambda claim: claim.confidence)}
    return sorted(distinct.values(), key=lambda claim: -claim.confidence)[:_MOST_CLAIMS]


def is_promising(message: str) -> bool:
    """Whether a message is worth searching. Of a long one, only the ends and requests count."""
    if len(message) <= _LONGEST_MESSAGE:
        return may_hold_claims(message)
    return may_hold_claims(f"{message[:LONGEST_CLAIM]} {message[-LONGEST_CLAIM:]}") or has_request(
        message
    )


def spoken(message: str) -> list[str]:
    """The sentences that are the person's own: no logs, code, quotations or announced pastes."""
    text = own_lines(message)
    # Each ends just after a colon, so the rest need not be searched.
    for paste in cues.INTRODUCES_PASTE.pattern.finditer(text, 0, text.rfind(":") + 2):
        if not cues.REMEMBER.match(trim(text[: paste.end()].rpartition("\n")[2])):
            text = text[: paste.start()]
            break
    return sentences(_QUOTED.sub(_unless_dictated, text))


def directives(message: str) -> Iterator[str]:
    """The sentences that tell the agent what to do, and not only for the moment."""
    said = (trim(cues.CORRECTION.cut_from(trim(sentence))) for sentence in spoken(message))
    orders = [text for text in said if cues.DIRECTIVE.match(text) and not text.endswith("?")]
    if orders and not cues.TEMPORARY.search(message):
        yield from (text for text in orders if not cues.DOUBT.search(text))


def may_object(message: str, telltales: Iterable[str]) -> bool:
    """A quick test for whether a message could go against claims with these `probes`."""
    if len(message) > _LONGEST_MESSAGE:
        return False
    lowered = message.lower()
    return any(word in lowered for word in telltales)


def is_universal(claim: str, message: str) -> bool:
    """Whether a claim, or its sentence in a message, says that it holds in every project."""
    opening = claim[:12].lower()
    said = sentences(message[:_LONGEST_MESSAGE])
    place = next((n for n, sentence in enumerate(said) if opening in sentence.lower()), None)
    around = [] if place is None else said[place : place + 2]
    # As in "Never amend. That goes for all my projects."
    if len(around) == 2 and not cues.EXTENDS_TO_ALL.match(around[1]):
        around.pop()
    return any(cues.UNIVERSAL.search(text) for text in (claim, *around))


def is_dictated(message: str) -> bool:
    """Whether a message asks in so many words for something to be remembered."""
    return any(cues.REMEMBER.match(trim(sentence)) for sentence in spoken(message))


def trim(sentence: str) -> str:
    """A sentence without the interjections that open it."""
    sentence = sentence[: 4 * LONGEST_CLAIM]
    while found := cues.FILLER.match(sentence) or cues.CORRECTING.match(sentence):
        sentence = sentence[found.end() :]
    return sentence


def kind_of(text: str) -> str:
    """Which type of memory a statement is."""
    if cues.ROLE.match(text) or re.match(r"(?i)my (?:name|time ?zone|team|title)\b", text):
        return "user"
    if cues.POINTER.search(text) or "://" in text:
        return "reference"
    if cues.PROJECT_DATE.search(text) or cues.DECIDED.search(text):
        return "project"
    instructs = cues.DIRECTIVE.match(text) and not text.lower().startswith("we ")
    return "feedback" if instructs or cues.BEHAVIOUR.search(text) else "project"


def with_dates(text: str, today: date) -> str:
    """Add the date to "tomorrow" or "Thursday", which mean nothing a month later."""

    def dated(found: re.Match[str]) -> str:
        word = found[1].lower()
        ahead = 1 if word == "tomorrow" else (_DAYS.index(word) - today.weekday() - 1) % 7 + 1
        return f"{found[1]} ({today + timedelta(days=ahead)})"

    # Which day "next Friday" means differs from one person to another.
    vague = re.search(r"(?i)\b(?:every|each|next|last) \w+day\b", text)
    return text if vague else _RELATIVE_DAY.sub(dated, text)


def last_date(text: str) -> date | None:
    """The latest of the ISO dates in a deadline."""
    found = re.findall(r"\b\d{4}-\d\d-\d\d\b", text) if cues.PROJECT_DATE.search(text) else ()
    try:
        return date.fromisoformat(max(found))
    except ValueError:
        return None


def _unless_dictated(quotation: re.Match[str]) -> str:
    lead = trim(quotation.string[max(0, quotation.start() - 80) : quotation.start()])
    return quotation[0][1:-1] if cues.REMEMBER.pattern.fullmatch(lead) else "…"


def _is_choice(sentence: str, before: str) -> bool:
    """Whether "I prefer" picks among what is at hand, as in answer to the agent's question."""
    at_hand = "?" in before[-200:] or re.search(
        r"(?i)\b(?:the|this|that|it|here)\b", without_reason(sentence)[0]
    )
    return bool(at_hand and cues.A_CHOICE.match(sentence))


def _is_limited(said: list[str], number: int) -> bool:
    """Whether "for now" covers a sentence, from within it or as an aside next to it."""
    asides = [text for text in said[max(number - 1, 0) : number + 2] if len(text) < 32]
    return any(map(cues.TEMPORARY.search, [said[number], *asides]))


def _claim_at(said: list[str], number: int, at: float) -> Claim | None:
    found = _requested(said, number) or _stated(said, number)
    if found is None:
        return None
    text, confidence = found
    text, why = without_reason(trim(text))
    following = said[number + 1] if number + 1 < len(said) else ""
    if not why and (
        reason := re.match(r"(?i)(?:because|(?:the )?reason(?: is(?: that)?|:)|why:) ", following)
    ):
        why = following[reason.end() :]
    text = as_sentence(text)
    if not terms(text) or len(text) < 8 or len(text) > LONGEST_CLAIM or text.endswith(("?", "？")):
        return None
    if not stands_alone(text) or cues.DOUBT.search(text) or "…" in text:
        confidence = UNCLEAR
    elif is_errand(text) and kind_of(text) != "reference" and not cues.PROJECT_DATE.search(text):
        confidence = min(confidence, DOUBTFUL)
    sentence = trim(said[number])
    earlier = list(map(trim, said[max(number - 3, 0) : number]))
    later = list(map(trim, said[number + 1 : number + 3]))
    doubt = doubt_about(sentence, earlier, later, is_explicit=_is_explicit(sentence))
    confidence = min(confidence, _CEILINGS[doubt])
    return Claim(text, kind_of(text), confidence, "verbatim", at, at, as_sentence(why))


def _is_explicit(sentence: str) -> bool:
    asked = cues.REMEMBER.match(sentence)
    return not _is_bare(asked[0]) if asked else bool(cues.FROM_NOW_ON.search(sentence))


def _is_bare(lead: str) -> bool:
    """Whether "remember" comes with no "that", "this" or colon."""
    return lead.lower().rstrip().endswith(("remember", "memorise", "memorize", "forget"))


def _requested(said: list[str], number: int) -> tuple[str, float] | None:
    """What the person asks in so many words to have remembered."""
    sentence = trim(said[number])
    if asked := cues.REMEMBER.match(sentence):
        text = sentence[asked.end() :]
        is_request = bool(re.match(r"(?i)(?:can|could|will) you", sentence))
        if sentence.endswith("?") and not is_request:
            return None
        if cues.NAMES_MORE_PLACES.match(text) and not stands_alone(trim(text)):
            return None  # "put it in your memory and the wiki" has no claim after it
        if not text:
            beside = number + 1 if sentence.endswith(":") or number == 0 else number - 1
            text = "".join(said[beside : beside + 1])
            return None if cues.TEMPORARY.search(text) else (text, OUTRIGHT)
        weight = _weight_of_reminder(asked[0].lower().rstrip(), text)
        # Amid a task, a bare "remember" mostly recalls what that task needs.
        is_aside = len(said) > 1 and _is_bare(asked[0].rstrip(", ")) and not _instructs(text)
        return text.rstrip("?"), min(weight, ONE_SIGNAL) if is_aside else weight
    if after := cues.REMEMBER_AFTER.search(sentence):
        return sentence[: after.start()], OUTRIGHT
    if saved := cues.SAVE_TO_MEMORY.match(sentence):
        place = sentence[saved.end(1) :].lower()
        is_ours = "your memory" in place or ("memory" in place and is_whole_clause(saved[1]))
        return saved[1], OUTRIGHT if is_ours else DOUBTFUL
    if rule := cues.ASKS_FOR_RULE.search(sentence):
        return sentence[rule.end() :].rstrip("?"), OUTRIGHT
    return None


def _instructs(text: str) -> bool:
    return bool(cues.DIRECTIVE.match(text) or cues.BEHAVIOUR.search(text))


def _weight_of_reminder(lead: str, text: str) -> float:
    """Tell a standing request from an errand: "remember to update the tests too"."""
    if cues.ALWAYS.search(text) or lead.startswith(("always", "never")):
        return OUTRIGHT
    if lead.endswith(" to"):
        habit = re.search(r"(?i)^(?:not|use)\b|\b(?:before|after|when|whenever|every)\b", text)
        return OUTRIGHT if habit and not cues.FOR_THE_TASK.search(text) else DOUBTFUL
    if _is_bare(lead) and not is_whole_clause(text):
        return UNCLEAR
    return ONE_SIGNAL if "forget" in lead or cues.LOOKS_BACK.search(text) else OUTRIGHT


def _stated(said: list[str], number: int) -> tuple[str, float] | None:
    """What a sentence shows, by its wording, to be more than a step of the task."""
    sentence = trim(said[number])
    if sentence.endswith(("?", "？")):
        return None
    if found := _preference(sentence):
        return found
    if (
        cues.ROLE.match(sentence)
        or cues.POINTER.search(sentence)
        or cues.PROJECT_DATE.search(sentence)
    ):
        return sentence, OUTRIGHT
    if cues.DECIDED.search(sentence):
        return sentence, OUTRIGHT if cues.GIVES_REASON.search(sentence) else ONE_SIGNAL
    if praise := cues.PRAISE.match(sentence):
        return _praised(praise, said, number)
    if cues.ALWAYS.search(sentence):
        return sentence, _weight_of_always(sentence, said, number)
    return None


def _weight_of_always(sentence: str, said: list[str], number: int) -> float:
    """A bare "always" or "never" is usually about the task. It needs a second sign."""
    # "The total must NEVER be negative" is a requirement of the program, however loud.
    is_conduct = cues.ALWAYS.match(sentence) or cues.OF_THE_AGENT.search(sentence)
    in_capitals = re.search(r"\b(?:ALWAYS|NEVER)\b", sentence) and not sentence.isupper()
    stressed = is_conduct and (in_capitals or sentence.endswith("!!"))
    corrects = any(cues.CORRECTING.match(text) for text in said[max(number - 1, 0) : number + 1])
    if stressed or (corrects and cues.REASON.search(sentence)):
        return OUTRIGHT
    return ONE_SIGNAL if corrects else DOUBTFUL


def _preference(sentence: str) -> tuple[str, float] | None:
    if cues.FROM_NOW_ON.search(sentence):
        text = trim(cues.FROM_NOW_ON.cut_from(sentence))
        instructs = _instructs(text)
        # Elsewhere in a sentence, it as often says what the program will do.
        if not (instructs or cues.FROM_NOW_ON.match(sentence)):
            return None
        describes = re.match(r"(?i)(?:the|users?|let'?s|in the|with|you are|i'?m) ", text)
        return text, DOUBTFUL if describes and not instructs else OUTRIGHT
    if cues.NEXT_TIME.search(sentence):
        text = trim(cues.NEXT_TIME.cut_from(sentence))
        is_plan = re.match(r"(?i)we |let'?s |make sure |add |write ", text)
        return (text, OUTRIGHT) if cues.DIRECTIVE.match(text) and not is_plan else None
    if told := cues.TOLD_BEFORE.match(sentence):
        text = re.sub(r"(?i)^not to ", "do not ", sentence[told.end() :])
        return (text, OUTRIGHT) if cues.ALWAYS.match(text) else None
    if cues.PAST_HARM.search(sentence) and cues.DIRECTIVE.match(sentence):
        return sentence, OUTRIGHT
    habits = (cues.EVERY_TIME, cues.PREFERS, cues.AS_A_HABIT, cues.CONVENTION)
    everywhere = cues.UNIVERSAL.search(sentence) and cues.ALWAYS.search(sentence)
    return (sentence, OUTRIGHT) if everywhere or any(c.search(sentence) for c in habits) else None


def _praised(praise: re.Match[str], said: list[str], number: int) -> tuple[str, float] | None:
    if not praise["habit"]:
        return praise.string[praise.start("approach") if praise["approach"] else 0 :], ONE_SIGNAL
    approves = re.match(
        r"(?i)yes|yeah|yep|exactly|perfect|great|good|nice", said[max(number - 1, 0)]
    )
    if not approves or praise["habit"].lower().startswith(("going", "working", "trying")):
        return None
    return f"keep {praise['habit']}", ONE_SIGNAL
