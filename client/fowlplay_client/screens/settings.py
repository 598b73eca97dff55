"""The form for the colour theme, the animations and the bell."""

import os

from textual.app import ComposeResult

from fowlplay_client.screens.dialog import Field, Form
from fowlplay_client.screens.themes import THEMES, preferences
from fowlplay_client.screens.widgets import Choice, Key, TextView
from fowlplay_client.session.profile import edit_profile

_SWITCH = {"on": True, "off": False}


class SettingsForm(Form):
    AUTO_FOCUS = "Choice"

    def __init__(self) -> None:
        super().__init__("Settings", "save", Key("↑↓", "choose", "app.focus_next"))
        profile, looks = preferences(), list(THEMES.values())
        self._look = Choice(THEMES, looks.index(profile.look) if profile.look in looks else 0)
        self._animations = Choice(_SWITCH, int(not profile.animations))
        self._bell = Choice(_SWITCH, int(not profile.bell))

    def contents(self) -> ComposeResult:
        yield Field("Look", self._look)
        yield Field("Motion", self._animations)
        yield Field("Bell", self._bell)
        notes = [
            "← and → change a setting. Motion animates moves, shots and fates.",
            "The bell rings when a game starts or your turn comes, if you waited.",
        ]
        if "NO_COLOR" in os.environ:
            notes.append("NO_COLOR is set, so no look has colour for now.")
        if os.environ.get("FOWLPLAY_ANIMATIONS") == "0":
            notes.append("FOWLPLAY_ANIMATIONS is 0, so nothing moves for now.")
        yield TextView("\n".join(notes), classes="note")

    def on_choice_changed(self) -> None:
        self.fowlplay.show_theme(self._look.value)  # a preview

    async def submit(self) -> None:
        with edit_profile() as profile:
            profile.look = self._look.value
            profile.animations, profile.bell = self._animations.value, self._bell.value
        self.action_back()

    def action_back(self) -> None:
        self.fowlplay.apply_settings()  # which also takes back a look that was only tried
        super().action_back()
