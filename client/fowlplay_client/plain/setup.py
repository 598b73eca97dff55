"""Asks the questions of the forms that set a game up, which `fowlplay_protocol.forms` describes."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from fowlplay_client.plain.menu import MenuItem, ask_breed, ask_rules
from fowlplay_client.plain.terminal import ask, choose, is_typed, say
from fowlplay_client.session.answers import read_answer
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.rule_sets import remember_rules
from fowlplay_protocol.forms import FORMS, Field, Form


def setup_item(name: str, about: str, start: Callable[..., Awaitable[OpenRoom | None]]) -> MenuItem:
    """Returns the menu's entry for one of `FORMS`. `start` takes a launcher, and the options."""

    async def run(launcher: Launcher) -> OpenRoom | None:
        return await start(launcher, **await _ask_options(launcher, FORMS[name]))

    return about, run


async def _ask_options(launcher: Launcher, form: Form) -> dict[str, Any]:
    """Asks the usual questions, and then lists the other settings until none is to be changed."""
    answers: dict[str, Any] = {}
    for field in form.fields:
        if field.usual and field.name in form.applying(answers):
            answers[field.name] = await _ask_field(launcher, field, answers)
    while True:
        settings = form.applying(answers)
        others = [field for field in form.fields if field.name in settings and not field.usual]
        for number, field in enumerate(others, 1):
            say(f"{number:>2}. {field.label}: {_shown(field, settings[field.name])}")
        by_name = {field.name: field for field in others}
        question = f"A number to change, or Enter to {form.button.lower()}"
        if not (others and (name := await choose(question, list(by_name), optional=True))):
            return form.options(answers)
        answers[name] = await _ask_field(launcher, by_name[name], settings)


async def _ask_field(launcher: Launcher, field: Field, earlier: Mapping[str, Any]) -> Any:
    if field.kind == "breed":
        return await ask_breed(await launcher.info(), earlier["rules"])
    if field.kind == "rules":
        rules = await ask_rules(launcher, None if is_typed() else field.default)
        if is_typed():
            remember_rules(rules)
        return rules
    if field.kind == "choice" and not field.bounds:
        for number, (_, label, about) in enumerate(field.choices, 1):
            say(f"{number:>2}. {label}" + f": {about}" * bool(about))
        values = {label: value for value, label, _ in field.choices}
        return values[await choose(field.label, list(values), _shown(field, field.default))]
    hint = "{} to {}".format(*field.bounds) if field.bounds else field.hint
    if field.choices and field.default is None:
        hint += f", or nothing for {_shown(field, None)}"
    default = "" if field.default is None else str(field.default)
    return await ask(f"{field.label}, {hint}", partial(read_answer, field, earlier), default)


def _shown(field: Field, answer: Any) -> str:
    labels = (choice.label for choice in field.choices if choice.value == answer)
    return next(labels, "none" if answer is None else str(answer))
