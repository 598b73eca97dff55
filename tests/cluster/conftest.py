import pytest

from tests.cluster.rig import Cluster


@pytest.fixture
def database(postgres):
    return postgres.url(postgres.new_database())


@pytest.fixture
async def cluster(postgres, redis, tmp_path):
    async with Cluster(tmp_path, postgres, redis) as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def no_tracebacks(caplog):
    """A node survives its own mistakes, so they would show nowhere else."""
    yield
    assert not [record for record in caplog.get_records("call") if record.exc_info], caplog.text
