import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fowlplay_client.session.profile import (
    Identity,
    ProfileError,
    edit_profile,
    read_profile,
    save_warning,
)


def add_identity(name):
    with edit_profile() as profile:
        profile.identities.append(Identity(None, name, name, "a-token"))


def test_clients_that_edit_at_once_lose_none_of_each_other():
    names = [f"player {n}" for n in range(8)]

    with ThreadPoolExecutor(8) as clients:
        list(clients.map(add_identity, names))

    assert sorted(identity.name for identity in read_profile().identities) == names


@pytest.mark.skipif(sys.platform == "win32", reason="the user's folder is private there")
def test_tokens_are_for_their_owner_alone(home):
    add_identity("Ann")

    assert stat.S_IMODE((home / "profile.json").stat().st_mode) == 0o600
    assert "a-token" not in repr(read_profile())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 1, "identi', "damaged"),
        ('{"version": 99}', "newer"),
        ('{"version": 1, "x": ' + "[" * 1_000_000, "profile.json is damaged.*nested"),
        ('{"version": 1}' + " " * 2**22, "profile.json is larger than the 4 MiB"),
        ('{"version": 1, "servers": ["ws://["]}', "damaged.*not a server's address"),
        ('{"version": 1, "servers": [' + '"a",' * 100 + '"a"]}', "damaged.*servers"),
    ],
    ids=range(6),
)
def test_a_profile_that_cannot_be_read_is_refused_and_left_alone(home, content, cause):
    home.mkdir()
    (home / "profile.json").write_text(content)

    with pytest.raises(ProfileError, match=cause):
        add_identity("Ann")

    assert (home / "profile.json").read_text() == content


def deny(monkeypatch, method, times):
    """Makes a method of `Path` fail as it does on Windows while another client has the file."""
    real, denials = getattr(Path, method), iter(range(times))

    def denying(*arguments):
        if next(denials, None) is not None:
            raise PermissionError(13, "Access is denied")
        return real(*arguments)

    monkeypatch.setattr(Path, method, denying)
    monkeypatch.setattr("time.sleep", lambda seconds: None)


@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_profile_that_is_briefly_in_use_is_still_saved(home, monkeypatch, method):
    with monkeypatch.context() as patch:
        deny(patch, method, times=3)
        add_identity("Ann")

    assert save_warning() is None
    assert "Ann" in (home / "profile.json").read_text()


def test_a_late_save_keeps_the_tokens_of_this_client_and_of_others(home, monkeypatch):
    add_identity("Bob")
    stored_by_another = (path := home / "profile.json").read_text()
    path.unlink()
    with monkeypatch.context() as patch:
        deny(patch, "replace", times=1000)
        add_identity("Ann")
    assert "Access is denied" in save_warning()
    path.write_text(stored_by_another)

    add_identity("Cy")

    assert save_warning() is None
    assert [identity.name for identity in read_profile().identities] == ["Ann", "Bob", "Cy"]
