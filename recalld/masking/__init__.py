"""Secrets out, and user text made inert.

`mask` runs on every string before it is stored, logged or sent. Every pattern is linear, and sits
behind a cheap test so that ordinary text rarely meets one.

`inert` runs on text that is about to be written where an agent will load it.
"""

from recalld.masking.labels import mask_labelled
from recalld.masking.markup import inert, printable, shorten
from recalld.masking.patterns import MASK, pattern, well_formed
from recalld.masking.places import mask_placed
from recalld.masking.private import blank_private, without_private
from recalld.masking.tokens import mask_tokens

__all__ = [
    "MASK",
    "VERSION",
    "blank_private",
    "clip",
    "clip_end",
    "inert",
    "lower_case",
    "mask",
    "printable",
    "shorten",
]

# Raise it whenever `mask` comes to hide more. What is already stored is then masked again.
VERSION = 3


def mask(text: str) -> str:
    """Replace each secret with `[masked]`, drop what is private, and mend lone surrogates."""
    if not text:
        return text
    text = well_formed(text)
    # Masking one secret can bring the next within reach of a label.
    for _ in range(4):
        masked = mask_tokens(_mask_by_context(without_private(text)))
        if masked == text:
            break
        text = masked
    return text


def _mask_by_context(text: str) -> str:
    lowered = lower_case(text)
    placed = mask_placed(text, lowered)
    return mask_labelled(placed, lowered if placed == text else lower_case(placed))


def lower_case(text: str) -> str:
    """With every character in its place, for a search several times quicker than ignoring case."""
    # İ alone grows when it is lowered.
    return text.replace("İ", "i").lower()


# A cut is made this far outside what is kept, so that a secret on the edge is seen whole. Masking
# shortens a text and draws the cut nearer, so one that has a secret is cut again, further out.
_MARGINS = (128, 4_096)


def clip(text: str, limit: int) -> str:
    """The masked start of a text. The rest is searched only for private tags."""
    text = without_private(text)
    for margin in _MARGINS:
        window = text[: limit + margin]
        masked = mask(window)
        if window in (text, masked):
            break
    end = len(masked) - (0 if window == text else _cut_word(masked[:-300:-1], MASK[::-1]))
    return masked[: min(limit, end)]


def clip_end(text: str, limit: int) -> str:
    """The masked end of a text. The rest is searched only for private tags."""
    text = without_private(text)
    for margin in _MARGINS:
        window = text[-limit - margin :]
        masked = mask(window)
        if window in (text, masked):
            break
    start = 0 if window == text else _cut_word(masked, MASK)
    return masked[max(len(masked) - limit, start) :]


def _cut_word(text: str, harmless: str) -> int:
    """The length of the word that a text starts in, which may be half of a secret.

    Half of a longer word is long enough to be judged by its looks.
    """
    word = pattern(r"[!-~]{1,256}+(?![!-~])").match(text)
    return word.end() if word and not text.startswith(harmless) else 0
