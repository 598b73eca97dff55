"""Messages on top of the bus: each kind has its handler, and a question is asked until answered."""

import asyncio
import itertools
import logging
import operator
import time
from collections import ChainMap
from collections.abc import Callable, Coroutine, Set
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, TypeVar

import msgspec

from fowlplay_server.background import spawn
from fowlplay_server.cluster.messages import Message
from fowlplay_server.cluster.redis_bus import RedisBus
from fowlplay_server.storage.store import InDoubt

log = logging.getLogger(__name__)

T = TypeVar("T")
M = TypeVar("M", bound=Message)
Respond = Callable[[Message], None]
_Answerer = Callable[[int, M, Respond], Coroutine[None, None, None]]

_ASK_AGAIN_SECONDS = 1
_CHECK_SECONDS = 0.25
_KEEP_SECONDS = 5  # at least, and longer than a node stays in the cluster without Redis
_KEPT_BYTES = 8192  # a larger answer only reads, so it can be worked out again

# On the wire a message follows a number: n for question n, -n for its answer, or else 0.
_ANY_MESSAGE: Any = reduce(operator.or_, Message.__subclasses__())
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[int, _ANY_MESSAGE]).decode


@dataclass(slots=True)
class _Question:
    node: int
    packed: bytes
    read: Callable[[Any], Any]
    answer: asyncio.Future[Any]
    asked_at: float
    give_up_at: float


class Rpc:
    """Sends and receives `Message`s. Handlers start in the order that their messages were sent."""

    def __init__(self, bus: RedisBus) -> None:
        self.bus = bus
        bus.on_message = self._receive
        self._handlers: dict[type[Message], Callable[[int, Any], None]] = {}
        self._answerers: dict[type[Message], _Answerer[Any]] = {}
        self._numbers = itertools.count(1)
        self._questions: dict[int, _Question] = {}
        self._unanswered: set[tuple[int, int]] = set()
        self._answered: ChainMap[tuple[int, int], bytes] = ChainMap({}, {})  # the newer first

    def on(self, kind: type[M], handle: Callable[[int, M], None]) -> None:
        self._handlers[kind] = handle

    def answer(self, kind: type[M], handle: _Answerer[M]) -> None:
        """Sets a question's handler, which has to respond. A lost response is sent again."""
        self._answerers[kind] = handle

    def send(self, node: int, message: Message) -> None:
        self.bus.send(node, _encode((0, message)))

    def ask(
        self, node: int, message: Message, seconds: float, read: Callable[[Any], T]
    ) -> asyncio.Future[T]:
        """Asks until `seconds` are up, and then fails with `InDoubt`.

        `read` gets the answer before any later message is handled.
        """
        number, now = next(self._numbers), time.monotonic()
        packed, answer = _encode((number, message)), asyncio.get_running_loop().create_future()
        self._questions[number] = _Question(node, packed, read, answer, now, now + seconds)
        self.bus.send(node, packed)
        return answer

    def give_up(self, except_on: Set[int]) -> None:
        for number, question in list(self._questions.items()):
            if question.node not in except_on:
                self._fail(number)

    async def keep_asking(self) -> None:
        for check in itertools.count():
            await asyncio.sleep(_CHECK_SECONDS)
            if check % round(_KEEP_SECONDS / _CHECK_SECONDS) == 0:
                self._answered = ChainMap({}, self._answered.maps[0])
            now = time.monotonic()
            for number, question in list(self._questions.items()):
                if now > question.give_up_at:
                    self._fail(number)
                elif now - question.asked_at > _ASK_AGAIN_SECONDS:
                    question.asked_at = now
                    self.bus.send(question.node, question.packed)

    def _fail(self, number: int) -> None:
        if not (answer := self._questions.pop(number).answer).cancelled():
            answer.set_exception(InDoubt("another node has not answered"))

    def _receive(self, sender: int, packed: bytes) -> None:
        try:
            number, message = _decode(packed)
            if number == 0:
                self._handlers[type(message)](sender, message)
            elif number < 0:
                self._take_answer(-number, message)
            elif (sender, number) in self._answered:
                self.bus.send(sender, self._answered[sender, number])
            elif (sender, number) not in self._unanswered:
                self._unanswered.add((sender, number))
                respond = partial(self._reply, sender, number)
                spawn(self._answerers[type(message)](sender, message, respond))
        except Exception:
            log.exception("a message from node %d failed", sender)

    def _reply(self, sender: int, number: int, message: Message) -> None:
        self._unanswered.discard((sender, number))
        self.bus.send(sender, packed := _encode((-number, message)))
        if len(packed) <= _KEPT_BYTES:
            self._answered[sender, number] = packed

    def _take_answer(self, number: int, message: Message) -> None:
        if (question := self._questions.pop(number, None)) and not question.answer.cancelled():
            try:
                question.answer.set_result(question.read(message))
            except Exception as error:
                question.answer.set_exception(error)
