"""`Pupil`, one entry of a class folder, and how its failures reach the host and its author."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fowlplay_client import Invite
from fowlplay_client.session.open_room import command_line
from fowlplay_protocol.class_folder import Entry
from fowlplay_protocol.hand_ins import meant_name
from fowlplay_protocol.programs import Fault, Output
from fowlplay_protocol.text import printable

Report = Callable[[str], object]

_MOST_PRINTED = 8_000  # letters, from the end of a duel


@dataclass
class Pupil:
    entry: Entry
    path: Path  # the class folder, its zip, or a single file
    report: Report

    def has_bot(self, if_not: str = "is not entered") -> bool:
        """Says whether there is anything to enter, and tells of whatever is left out."""
        if not self.entry.bot:
            self.tell(f"{if_not}: {self.entry.problem or 'There is a breed, but no bot.'}")
        for note in self.entry.notes:
            self.report(printable(f"{self.entry.name}: {note}"))
        return self.entry.bot is not None

    def tell(self, news: str) -> None:
        self.report(printable(f"{self.entry.name} {news}"))

    def tell_crash(self, round: int, duel: Invite, outputs: Sequence[Output]) -> None:
        """`outputs` are this pupil's own, from one duel. With no fault among them, all is well."""
        if fault := next((output.fault for output in outputs if output.fault), None):
            printed = "".join(output.text for output in outputs)[-_MOST_PRINTED:].rstrip()
            more = [f"To see that duel: {command_line('replay', duel)}"]
            more += [f"It printed:\n{printed}"] if printed else []
            self.tell_fault(f"loses round {round}", fault, *more)

    def tell_fault(self, outcome: str, fault: Fault, *more: str) -> None:
        """Tells the host in a line, and adds the whole of it to a file beside the pupil's own."""
        errors, where = self._errors_file, ""
        lines = f"{self.entry.name} {outcome}: {fault}", fault.traceback, *more
        whole = ("\n".join(filter(None, lines)) + "\n\n").encode(errors="replace")
        if not errors.is_symlink():  # which a hand-in could aim at any of the host's files
            with suppress(OSError), errors.open("a+b") as kept:
                kept.seek(0)
                if whole not in kept.read():  # as it is for a host who has come back
                    kept.write(whole)
                where = f" (see {errors.name})"
        self.tell(f"{outcome}: {fault}{where}")

    @property
    def _errors_file(self) -> Path:
        if file := self.entry.file:
            return file.with_name(f"{Path(meant_name(file.name)).stem}.errors.txt")
        name = re.sub(r"[^\w -]", "-", self.entry.name)  # their file is in a zip
        return (self.path if self.path.is_dir() else self.path.parent) / f"{name}.errors.txt"
