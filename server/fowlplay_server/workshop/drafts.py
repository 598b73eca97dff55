"""A player's drafts, which begin as starters that work, and texts that come in several messages."""

from fowlplay_protocol import requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import MOST_BYTES, Program
from fowlplay_protocol.workshop import MOST_DRAFT_BYTES, Draft, Kind, SavedDraft, Workshop
from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_server.net.session import Session
from fowlplay_server.workshop.access import require_workshop

STARTERS: dict[Kind, str] = {
    "bot": """\
from fowlplay_client import Fire, Move, Turn, Special

def choose(state):
    me, rival = state.chickens[state.turn], state.chickens[1 - state.turn]
    print("I have", me.hp, "hit points, and my rival has", rival.hp)
    if me.on_target:
        return Fire()
    way = "down" if rival.row > me.row else "up"  # towards my rival
    if abs(rival.col - me.col) > abs(rival.row - me.row):
        way = "right" if rival.col > me.col else "left"
    return Move() if way == me.facing else Turn(way)
""",
    "breed": """\
from fowlplay_server.duel import Chicken

class Ninja(Chicken):
    breed = "ninja"
    description = "Frail, but does double damage from behind."
    max_hp = 4

    def damage_to(self, enemy):
        return 2 if enemy.facing == self.facing else 1
""",
}

_LONGEST_UPLOAD = MOST_BYTES * 3 // 2  # a program in base64, with the names of its files
_MOST_PARTS = 4000  # which is enough at the smallest `message_bytes`


async def drafts_of(session: Session) -> dict[Kind, Draft]:
    saved = await session.manager.store.drafts.of(session.player.id)
    return {kind: Draft(*saved.get(kind, (starter, 0))) for kind, starter in STARTERS.items()}


def as_program(kind: Kind, draft: Draft) -> Program:
    return Program(f"{kind}.py", {f"{kind}.py": draft.text.encode()})


async def workshop(session: Session, request: requests.AskWorkshop) -> Workshop:
    require_workshop(session, request.key)
    drafts = await drafts_of(session)
    if is_ready := session.manager.programs.is_ready():
        session.manager.engine.warm_up(load_the_starter)
    return Workshop(drafts["bot"], drafts["breed"], is_ready, STARTERS)


def load_the_starter() -> None:
    SandboxedBot(as_program("bot", Draft(STARTERS["bot"], 0)), seed="").load()


async def save_draft(session: Session, request: requests.SaveDraft) -> SavedDraft:
    require_workshop(session, request.key)
    manager, text = session.manager, whole_text(session, request.text, request.parts)
    if (size := len(text.encode())) > MOST_DRAFT_BYTES:
        reason = f"That is {size:,} bytes of code, and a draft can have {MOST_DRAFT_BYTES:,}."
        raise Refusal(Code.LIMIT_REACHED, reason)
    if await manager.store.drafts.save(session.player.id, request.kind, text, request.revision):
        session.payer.charge_disk(size, manager.clock.now())
        return SavedDraft(request.revision + 1)
    if (stored := (await drafts_of(session))[request.kind]).text == text:  # as after a repeat
        return SavedDraft(stored.revision)
    raise Refusal(Code.STALE, f"Your {request.kind} has been changed in another tab or device.")


async def upload(session: Session, request: requests.Upload) -> None:
    require_workshop(session, request.key)
    before = _uploaded(session, request.part)
    if len(before) >= _MOST_PARTS or sum(map(len, before)) + len(request.text) > _LONGEST_UPLOAD:
        raise too_large()
    session.upload = (*before, request.text)


def whole_text(session: Session, end: str, parts: int) -> str:
    """Returns a request's text with the uploads that go in front of it, and forgets those."""
    before, session.upload = _uploaded(session, parts), ()
    return "".join((*before, end))


def too_large() -> Refusal:
    reason = f"A bot or a breed can have {MOST_BYTES // 1024} KiB, with its helpers and data."
    return Refusal(Code.LIMIT_REACHED, reason)


def _uploaded(session: Session, parts: int) -> tuple[str, ...]:
    if parts and parts != len(session.upload):
        raise Refusal(Code.STALE, "Part of that upload was lost. Send it again from its start.")
    return session.upload[:parts]
