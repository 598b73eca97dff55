"""Shows the forms that set a game up, which `fowlplay_protocol.forms` describes."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input

from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import Field, entry
from fowlplay_client.screens.forms import NEXT_FIELD, FieldsForm, RulesChoice
from fowlplay_client.screens.game_screens import MenuEntry
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.widgets import Choice
from fowlplay_client.session.answers import read_answer
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.rule_sets import remember_rules
from fowlplay_protocol import forms

Start = Callable[..., Awaitable[OpenRoom | Page]]
"""Starts a game. It takes a form's options as keywords."""


def setup_entry(name: str, about: str, start: Start) -> MenuEntry:
    """Returns the menu's entry for one of `FORMS`."""
    form = forms.FORMS[name]
    return MenuEntry(form.title, about, partial(setup_page, form, start))


def setup_page(form: forms.Form, start: Start) -> Page:
    """The list of breeds goes below the other fields, or on a second page if only some need it."""
    fields, verb = _Fields(form), form.button.lower()

    async def enter(breed: str | None) -> OpenRoom | Page:
        return await start(**fields.options(breed))

    async def go_on() -> OpenRoom | Page:
        if "breed" in (options := fields.options()):
            return BreedForm("Your breed", verb, enter, options["rules"])
        return await start(**options)

    if any(field.kind == "breed" and not field.unless for field in form.fields):
        return BreedForm(form.title, verb, enter, above=fields, note=form.note)
    return FieldsForm(form.title, verb, {}, go_on, NEXT_FIELD, intro=[fields], note=form.note)


class _Fields(VerticalGroup):
    """A form's fields other than the breed. Only those that apply are shown."""

    def __init__(self, form: forms.Form) -> None:
        super().__init__(classes="setup")
        self._form = form
        self._asked = [(field, _widget(field)) for field in form.fields if field.kind != "breed"]

    def compose(self) -> ComposeResult:
        for field, widget in self._asked:
            yield Field(field.short or field.label, widget)

    def on_mount(self) -> None:
        self.on_choice_changed()

    def on_choice_changed(self) -> None:
        applying = self._form.applying(self._chosen())
        for (field, _), row in zip(self._asked, self.children, strict=True):
            row.display = field.name in applying

    def _chosen(self) -> dict[str, Any]:
        return {field.name: each.value for field, each in self._asked if isinstance(each, Choice)}

    def options(self, breed: str | None = None) -> dict[str, Any]:
        """Returns what the answers ask for. A wrong one gets the focus, and raises ValueError."""
        answers = self._form.applying(self._chosen() | {"breed": breed})
        for field, widget in self._asked:
            if field.kind == "rules":
                remember_rules(widget.value)
            elif isinstance(widget, Input) and field.name in answers:
                try:
                    answers[field.name] = read_answer(field, answers, widget.value)
                except ValueError:
                    widget.focus()
                    raise
        return self._form.options(answers)


def _widget(field: forms.Field) -> Choice[Any] | Input:
    if field.kind == "rules":
        return RulesChoice()
    if field.kind == "choice":
        values = {choice.label: choice.value for choice in field.choices}
        return Choice(values, list(values.values()).index(field.default))
    return entry(field.hint, str(field.default or ""), needed=False)
