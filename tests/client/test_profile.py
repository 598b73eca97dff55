import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from fowlplay_client.profile import Identity, ProfileError, edit_profile, read_profile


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
    ("content", "cause"), [('{"version": 1, "identi', "damaged"), ('{"version": 99}', "newer")]
)
def test_a_profile_that_cannot_be_read_is_refused_and_left_alone(home, content, cause):
    home.mkdir()
    (home / "profile.json").write_text(content)

    with pytest.raises(ProfileError, match=cause):
        add_identity("Ann")

    assert (home / "profile.json").read_text() == content
