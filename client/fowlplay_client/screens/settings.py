"""The form for the look, the animations and the bell."""

import os

from textual.app import ComposeResult

from fowlplay_client.profile import edit_profile
from fowlplay_client.screens.dialog import Form, Labelled
from fowlplay_client.screens.looks import LOOKS, apply_look, preferences, show_look
from fowlplay_client.screens.widgets import Choice, Key, Words

_SWITCH = {"on": True, "off": False}


class _LookChoice(Choice[str]):
    """Each look is shown as soon as it is picked."""

    def action_step(self, by: int) -> None:
        super().action_step(by)
        show_look(self.query_ancestor(SettingsForm).fowlplay, self.value)


class SettingsForm(Form):
    AUTO_FOCUS = "Choice"

    def __init__(self) -> None:
        super().__init__("Settings", "save", Key("↑↓", "choose", "app.focus_next"))
        profile, looks = preferences(), list(LOOKS.values())
        self._look = _LookChoice(LOOKS, looks.index(profile.look) if profile.look in looks else 0)
        self._animations = Choice(_SWITCH, int(not profile.animations))
        self._bell = Choice(_SWITCH, int(not profile.bell))

    def contents(self) -> ComposeResult:
        yield Labelled("Look", self._look)
        yield Labelled("Motion", self._animations)
        yield Labelled("Bell", self._bell)
        notes = [
            "← and → change a setting. Motion animates moves, shots and fates.",
            "The bell rings when a long wait ends with your turn.",
        ]
        if "NO_COLOR" in os.environ:
            notes.append("NO_COLOR is set, so no look has colour for now.")
        if os.environ.get("FOWLPLAY_ANIMATIONS") == "0":
            notes.append("FOWLPLAY_ANIMATIONS is 0, so nothing moves for now.")
        yield Words("\n".join(notes), classes="note")

    async def submit(self) -> None:
        with edit_profile() as profile:
            profile.look = self._look.value
            profile.animations, profile.bell = self._animations.value, self._bell.value
        self.action_back()

    def action_back(self) -> None:
        apply_look(self.fowlplay)  # which also takes back a look that was only tried
        super().action_back()
