"""How a node keeps its copy of another node's public rooms."""

from types import SimpleNamespace

from fowlplay_protocol.replies import RoomSummary
from fowlplay_server.clock import Clock
from fowlplay_server.cluster.lobby import ClusterLobby
from fowlplay_server.limits import Limits
from fowlplay_server.rooms.index import RoomIndex


def lobby_with(index, ask=None):
    manager = SimpleNamespace(
        public_rooms=index,
        permanent={},
        clock=Clock(),
        limits=Limits(),
        require_open=lambda: None,
        rpc=SimpleNamespace(answer=lambda kind, handle: None, ask=ask),
    )
    return ClusterLobby(manager, SimpleNamespace(others={2}))


async def test_a_node_fetches_the_list_in_parts_and_then_only_what_has_changed():
    def fill(numbers, watchers):
        for code in map("{:04}".format, numbers):
            index.put(code, RoomSummary(code, "duel", "playing", ["Ann"], watchers, 1))

    async def ask(node, question, seconds, read):
        await owner._answer(1, question, answers.append)
        return answers[-1]

    async def rooms_fetched():
        answers.clear()
        assert (await lobby.page()).rooms == index.after("", 100)
        assert (await lobby.page("2450")).rooms == index.after("2450", 100)
        return [len(answer.rooms) for answer in answers]

    index, answers = RoomIndex(), []
    owner, lobby = lobby_with(index), lobby_with(RoomIndex(), ask)
    fill(range(2500), watchers=0)
    assert await rooms_fetched() == [1000, 1000, 500]
    fill([1, 2499], watchers=1), index.put("0000", None)
    assert await rooms_fetched() == [2]
    fill(range(2500), watchers=2)  # more changes than the owner remembers
    assert await rooms_fetched() == [1000, 1000, 500]
