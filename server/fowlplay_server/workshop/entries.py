"""Entering code in a tournament, by its author or by the host, and the host's copy of it all."""

import base64
from functools import partial

import msgspec

from fowlplay_protocol import requests
from fowlplay_protocol.class_folder import Entry, class_zip
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.programs import MOST_BYTES, MOST_FILES, Program
from fowlplay_protocol.replies import ExportPage
from fowlplay_protocol.text import clean_name
from fowlplay_protocol.workshop import Checked, StoredProgram
from fowlplay_server.net.frozen_tables import FrozenTable
from fowlplay_server.net.handlers.exports import as_pieces, page_of
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.hosted import Newcomer
from fowlplay_server.tournament.plugin import as_tournament
from fowlplay_server.workshop.access import is_owner, require_workshop
from fowlplay_server.workshop.checks import check_entry, store
from fowlplay_server.workshop.drafts import as_program, drafts_of, too_large, whole_text


async def enter(session: Session, request: requests.Enter) -> Checked:
    require_workshop(session, request.key)
    async with session.enter(request.room) as live:  # which is not held while the code is checked
        room = as_tournament(live.room)
        room.require_may_enter(session.player, has_bot=not request.by_hand)
    session.payer.spend("seats_per_minute")
    drafts = await drafts_of(session)
    bot = None if request.by_hand else as_program("bot", drafts["bot"])
    breed = request.breed or as_program("breed", drafts["breed"])
    checked, key = await check_entry(session, room.options, bot, breed)
    if not checked.fault:
        revisions = {
            "bot": drafts["bot"].revision if bot else None,
            "breed": None if request.breed else drafts["breed"].revision,
        }
        version = await store(session, bot) if bot else None
        entrant = Newcomer(session.player, key, version, revisions)
        async with session.enter(request.room) as live:
            await live.apply(partial(as_tournament(live.room).enter, entrant))
    return checked


async def put_program(session: Session, request: requests.PutProgram) -> StoredProgram:
    require_workshop(session, request.key)
    text = whole_text(session, request.text, request.parts)
    try:
        program = msgspec.msgpack.decode(base64.b64decode(text, validate=True), type=Program)
    except (ValueError, msgspec.DecodeError):
        raise Refusal(Code.BAD_MESSAGE, "That is not a program's msgpack in base64.") from None
    if sum(map(len, program.files.values())) > MOST_BYTES:
        raise too_large()
    if len(program.files) > MOST_FILES:
        raise Refusal(Code.LIMIT_REACHED, f"A bot or a breed can have {MOST_FILES} files.")
    if program.main not in program.files or not all(map(_is_inside, program.files)):
        raise Refusal(Code.BAD_MESSAGE, "A program needs its `main`, and paths inside its folder.")
    if is_owner(session, request.key):  # it is their own disk, so a class need not wait for it
        return StoredProgram(await session.manager.programs.put(program))
    return StoredProgram(await store(session, program))


def _is_inside(path: str) -> bool:
    has_odd_part = any(not part.strip(". ") for part in path.split("/"))
    return not (has_odd_part or len(path) > 200 or set(path) & set("\\:\0"))


async def enter_for(session: Session, request: requests.EnterFor) -> Checked:
    require_workshop(session, request.key)
    try:
        name = clean_name(request.name, session.manager.limits.name_length)
    except ValueError as error:
        raise Refusal(Code.BAD_MESSAGE, str(error)) from None
    async with session.enter(request.room) as live:
        room = as_tournament(live.room)
        pupil = room.stand_in_for(name, session.player)
    bot = await _uploaded(session, request.bot)
    own = await _uploaded(session, request.own_breed) if request.own_breed else None
    checked, key = await check_entry(session, room.options, bot, own or request.breed or "plain")
    if not checked.fault:
        async with session.enter(request.room) as live:
            await live.apply(
                partial(as_tournament(live.room).enter, Newcomer(pupil, key, request.bot))
            )
    return checked


async def _uploaded(session: Session, version: str) -> Program:
    if (program := await session.manager.programs.get(version)) is None:
        raise Refusal(Code.INVALID_OPTIONS, "No program has that version. Put it first.")
    return program


async def entries(session: Session, request: requests.AskEntries) -> ExportPage:
    async with session.enter(request.room) as live:
        versions = as_tournament(live.room).entries_for(session.player)
    programs = session.manager.programs

    async def freeze() -> FrozenTable:
        found = [
            Entry(name, await programs.get(bot or ""), await programs.get(breed or ""))
            for name, (bot, breed) in versions.items()
        ]
        return await session.manager.engine.build_file(partial(_zip, found), session.payer)

    return await page_of(session, ("entries", live.code), request.after, freeze)


def _zip(found: list[Entry]) -> FrozenTable:
    return as_pieces(class_zip(found))


async def open_workshop(session: Session, request: requests.OpenWorkshop) -> None:
    if is_owner(session, request.key):
        async with session.enter(request.room) as live:
            await live.apply(as_tournament(live.room).open_workshop)
    elif session.context.owner or not session.context.has_workshop():  # or else it is always on
        reason = "Only this server's operator can turn its workshop on: `serve --workshop`."
        raise Refusal(Code.NOT_ALLOWED, reason)
