"""The list of the workshop's requests."""

from fowlplay_protocol import requests
from fowlplay_server.net.plugin import Handler
from fowlplay_server.workshop import checks, drafts, entries, runs

HANDLERS = [
    Handler(requests.AskWorkshop, drafts.workshop, read_only=True),
    Handler(requests.Upload, drafts.upload),
    Handler(requests.SaveDraft, drafts.save_draft),
    Handler(requests.CheckBreed, checks.check_draft, slow=True, price=1000),
    Handler(requests.Run, runs.run, slow=True, price=1000),
    Handler(requests.AskOutput, runs.output, read_only=True, bulk=True),
    Handler(requests.Enter, entries.enter, slow=True, price=1000),
    Handler(requests.PutProgram, entries.put_program),
    Handler(requests.EnterFor, entries.enter_for, slow=True),
    Handler(requests.AskEntries, entries.entries, read_only=True, slow=True, bulk=True),
    Handler(requests.OpenWorkshop, entries.open_workshop),
]
