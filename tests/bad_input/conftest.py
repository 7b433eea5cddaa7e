import pytest

from neural_kwic.senses.installation import Installation
from neural_kwic.settings import Settings
from tests.senses.thesaurus import table


@pytest.fixture(scope="session")
def with_thesaurus(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("senses"))
    Installation.of(settings).install(table())
    return settings
