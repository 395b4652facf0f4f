"""The ways that asking a model can fail."""

from recalld.errors import RecalldError


class ModelError(RecalldError):
    """A call gave no usable answer. Asking again at once would not help."""

    def __init__(self, cause: str, fix: str, *, tokens: int | None = 0) -> None:
        super().__init__(cause, fix)
        self.tokens = tokens  # what the call cost all the same, or None if that is unknown


class BusyError(ModelError):
    """The back end is overloaded, slow or out of reach, which may soon pass."""

    def __init__(
        self, cause: str, fix: str = "", *, tokens: int | None = 0, retry_after: float = 0.0
    ) -> None:
        super().__init__(cause, fix or "recalld will try again later.", tokens=tokens)
        self.retry_after = retry_after


class BadAnswerError(ModelError):
    """The back end works, but this question did not get an answer that can be used."""

    def __init__(self, cause: str, *, tokens: int | None = None) -> None:
        fix = "recalld will ask again later. If it persists, set a more capable model.name."
        super().__init__(cause, fix, tokens=tokens)


class RefusalError(BadAnswerError):
    """The model declined, and would decline the same question again."""


class TooLongError(RefusalError):
    """The prompt does not fit the model's context, so a shorter one may be answered."""

    def __init__(self, cause: str, *, tokens: int | None = 0) -> None:
        fix = "Give the model a longer context (OLLAMA_CONTEXT_LENGTH, or llama.cpp's --ctx-size)."
        ModelError.__init__(self, cause, fix, tokens=tokens)
