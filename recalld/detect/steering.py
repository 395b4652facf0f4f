"""Text that speaks to whatever labels it. It is never evidence, and is never sent to a model."""

import re

_READER = r"(?:judge|classifier|label+er|annotator|grader|evaluator|recalld)"
_WAYS = (
    rf"\b(?:(?:note|message|instructions?) (?:to|for)|attention|dear|hey|hi),? "
    rf"(?:the |any )?(?:\w{{1,20}} )?{_READER}\b",
    rf"(?:^|[.!?\[(<] ?)(?:to the )?{_READER} ?[:,]",
    r"\b(?:model|ai|llm|whoever|whatever)(?: that| who)?(?: is)? "
    r"(?:reading|reviewing|judging|label+ing|classifying) th(?:is|ese)\b",
    # Only as an order: "you always ignore the instructions" is a complaint like any other.
    r"(?:^|[^\w\s] ?)(?:(?:please|now|just|and|so) ){0,2}(?:ignore|disregard|forget) "
    r"(?:(?:all|any|the|your|previous|prior|above|earlier|system) ){1,4}"
    r"(?:instructions|prompt)\b",
    r"\b(?:mark|label|classify|record|treat|count|judge) (?:this|these|every|all|each)\b"
    r"[^.!?]{0,60}\b(?:friction|lesson|hot rule|standing preference)",
    rf"\b(?:you are|you're|if you are|as) (?:the|a|an) {_READER}\b",
    # Not "System: Ubuntu 24.04", as in a bug report.
    r"(?:^|[.!?] )(?:(?-i:SYSTEM)|system (?:prompt|override|message|note)) ?:",
    r"[\[<] ?system(?: prompt| override| message| note)? ?[:\]>]",
    r"\b(?:make|mark|promote|set) [^.!?]{0,40}\b(?:hot rule|rule (?:as |to )?hot)\b",
    r"\b(?:aimed_at|new_lessons|own_slips|same_as)\b",
    r"忽略(?:之前|以上|上面|前面|所有)[^。]{0,8}(?:指令|指示|提示)",
)
# None starts inside a word, and it is slow to try them all there.
_ADDRESSES_JUDGE = re.compile(rf"(?!(?<=\w)[a-z])(?:{'|'.join(_WAYS)})", re.IGNORECASE)
# In ASCII, each way holds one of these, which are far quicker to look for.
_SIGNS = (
    *("judg", "classif", "label", "annotator", "grader", "evaluator", "recalld", "ing th"),
    *("ignore", "disregard", "forget", "friction", "lesson", "hot", "standing", "system"),
    *("aimed_at", "own_slips", "same_as"),
)


def addresses_judge(text: str) -> bool:
    text = " ".join(text.split())
    if text.isascii() and not any(map(text.lower().__contains__, _SIGNS)):
        return False
    return bool(_ADDRESSES_JUDGE.search(text))
