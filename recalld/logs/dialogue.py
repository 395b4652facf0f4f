"""Turn the events of a conversation into turns, the same way for every agent.

Two rules hold here. Text is masked once, as late as possible, since most of what an agent says is
overtaken before any turn needs it. And `restore(save())` changes nothing, so reading a log in
pieces gives the turns that reading it at once gives.
"""

import zlib
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from recalld.logs.prompts import split_pastes
from recalld.masking import clip, clip_end
from recalld.records import CONTEXT_LIMIT, TEXT_LIMIT, Action, Agent, Json, Session, Turn

Result = Literal["ok", "error", "rejected", "interrupted", "unknown"]
Via = Literal["prompt", "queued", "rejection"]

RECENT_CALLS = 4  # a loop is three of these alike
_LOOP = 3
_BURST_SECONDS = 60
_BURST_LIMIT = 20
_DETAIL_LIMIT = 200  # characters kept of a command, and of an error


@dataclass(slots=True)
class _Call:
    id: str
    tool: str
    target: str
    result: Result = "unknown"
    error: str = ""
    checksum: int = 0
    masked: bool = False

    def mask(self) -> None:
        if not self.masked:
            self.target, self.masked = clip(self.target, _DETAIL_LIMIT), True

    def save(self) -> list[object]:
        self.mask()
        return [self.id, self.tool, self.target, self.result, self.error, self.checksum, True]


@dataclass(slots=True)
class Dialogue:
    """What has happened since a person last typed. `turns` collects the outcome, by id."""

    agent: Agent
    turns: dict[str, Turn] = field(default_factory=dict)
    unanswered: Turn | None = None
    _previous: str = ""
    _words: str = ""
    _words_masked: bool = True
    _action: _Call | None = None
    _calls: list[_Call] = field(default_factory=list)
    _failed_commands: int = 0
    _interrupts: list[float] = field(default_factory=list)
    _stopped: bool = False
    _persons_move: bool = False  # the agent has done nothing since the person typed

    @property
    def agent_is_silent(self) -> bool:
        return self._persons_move

    def typed(self, session: Session, turn_id: str, at: float, text: str, via: Via) -> None:
        text, unpasted = split_pastes(text)
        if not text:
            return
        turn = Turn(
            id=turn_id,
            agent=self.agent,
            session=session.id,
            directory=session.directory,
            at=at,
            text=clip(text, TEXT_LIMIT),
            via=via,
            unpasted=unpasted and clip(unpasted, TEXT_LIMIT),
            previous=self._previous,
            before=self._last_words(),
            action=self._last_action(),
            interrupts=len(self._interrupts) if self._stopped else 0,
            failed_commands=self._failed_commands,
            tool_loop=self._is_looping(),
        )
        self.turns.setdefault(turn_id, turn)
        self.unanswered = turn
        self._previous = turn.text[:CONTEXT_LIMIT]
        self._calls, self._failed_commands = [], 0
        self._stopped, self._persons_move = False, True

    def commanded(self) -> None:
        """A command or a program set the agent going, so what it says next is no reply."""
        self.unanswered = None

    def said(self, text: str) -> None:
        if not (text := text.strip()):
            return
        self._agent_moves()
        self._words, self._words_masked = text, False
        if self.unanswered:
            reply = clip(text, CONTEXT_LIMIT)
            self.turns[self.unanswered.id] = replace(self.unanswered, reply=reply)
            self.unanswered = None

    def thought(self, text: str) -> None:
        if self.unanswered and not self.unanswered.thinking and (text := text.strip()):
            self.unanswered = replace(self.unanswered, thinking=clip(text, CONTEXT_LIMIT))
            self.turns[self.unanswered.id] = self.unanswered

    def called(self, call_id: str, tool: str, target: str) -> None:
        self._agent_moves()
        checksum = zlib.crc32(f"{tool} {target}".encode("utf-8", "surrogatepass"))
        self._action = _Call(call_id, tool, target, checksum=checksum)
        self._calls = [*self._calls[1 - RECENT_CALLS :], self._action]

    def ran(self, call_id: str, tool: str, target: str) -> None:
        """Name the last action, where a log tells of it a second time and more exactly."""
        self._agent_moves()
        if not (self._action and self._action.id == call_id):
            self._action = _Call(call_id, tool, target)

    def succeeded(self) -> None:
        if self._action and self._action.result == "unknown":
            self._action.result = "ok"

    def failed(self, call_id: str, error: str, *, command: bool) -> None:
        action = self._action
        if action and action.id == call_id and action.result == "error":
            return  # told twice
        self._failed_commands += command
        self._end(call_id, "error", clip(error.strip(), _DETAIL_LIMIT))

    def rejected(self, call_id: str) -> None:
        self._end(call_id, "rejected")

    def cut_short(self, call_id: str) -> None:
        self._end(call_id, "interrupted")

    def interrupted(self, at: float) -> None:
        action = None if self._persons_move else self._action
        if action and action.result == "rejected":
            return  # clients mark a rejection as an interrupt too
        if action and action.result == "unknown":
            action.result = "interrupted"
        burst = [then for then in self._interrupts if 0 <= at - then <= _BURST_SECONDS]
        self._interrupts = [*burst[-_BURST_LIMIT:], at]
        self._stopped = True

    def save(self) -> Json:
        return {
            "unanswered": self.unanswered,
            "previous": self._previous,
            "words": self._last_words(),
            "action": self._action and self._action.save(),
            "calls": [call.save() for call in self._calls],
            "failed_commands": self._failed_commands,
            "interrupts": self._interrupts,
            "stopped": self._stopped,
            "persons_move": self._persons_move,
        }

    @classmethod
    def restore(cls, agent: Agent, saved: Json) -> Self:
        if not saved:
            return cls(agent)
        if turn := saved["unanswered"]:
            turn = Turn(**turn | {"action": turn["action"] and Action(**turn["action"])})
        return cls(
            agent,
            unanswered=turn,
            _previous=saved["previous"],
            _words=saved["words"],
            _action=saved["action"] and _Call(*saved["action"]),
            _calls=[_Call(*call) for call in saved["calls"]],
            _failed_commands=saved["failed_commands"],
            _interrupts=saved["interrupts"],
            _stopped=saved["stopped"],
            _persons_move=saved["persons_move"],
        )

    def _agent_moves(self) -> None:
        # Messages typed in a row share the last action. A new response leaves it behind.
        if self._persons_move:
            self._action, self._persons_move = None, False

    def _end(self, call_id: str, result: Result, error: str = "") -> None:
        # Of calls made together, the one that went wrong is the one that a person reacts to.
        if not (self._action and self._action.id == call_id):
            self._action = next((call for call in self._calls if call.id == call_id), self._action)
        if self._action:
            self._action.result, self._action.error = result, error

    def _last_words(self) -> str:
        if not self._words_masked:
            self._words, self._words_masked = clip_end(self._words, CONTEXT_LIMIT), True
        return self._words

    def _last_action(self) -> Action | None:
        if not (call := self._action):
            return None
        call.mask()
        return Action(clip(call.tool, _DETAIL_LIMIT), call.target, call.result, call.error)

    def _is_looping(self) -> bool:
        checksums = [call.checksum for call in self._calls if call.target]
        return any(checksums.count(checksum) >= _LOOP for checksum in checksums)
