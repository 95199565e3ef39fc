import pytest

from tests.fakes.fixtures import lab, mirror  # noqa: F401
from tests.setup.projects import project  # noqa: F401


@pytest.fixture
def wizard(cli, lab):  # noqa: F811
    """The command line on the lab's PC. Gives the status, and all that was printed."""

    def run(*arguments):
        status, out, err = cli(*arguments, pc=lab)
        return status, out + err

    return run
