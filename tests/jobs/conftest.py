import pytest
from pydantic import SecretStr

from neural_kwic.services.workspace import Workspace
from neural_kwic.settings import Settings
from tests.postgresql import postgresql


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def settings(request, tmp_path):
    url = SecretStr(postgresql().new_database()) if request.param == "PostgreSQL" else None
    return Settings(data_dir=tmp_path / "data", database_url=url)


@pytest.fixture
def workspace(settings):
    """With no server, so its jobs stay queued."""
    workspace = Workspace(settings)
    yield workspace
    workspace.database.engine.dispose()
