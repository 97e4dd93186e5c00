from functools import partial

import pytest

from tests.support.stories import open_story


@pytest.fixture
def story(cli, tmp_path_factory):
    return partial(open_story, tmp_path_factory)
