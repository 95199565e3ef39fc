"""Which packages a project takes from GitHub."""

import pytest

from tests.project.conftest import notebook


def taken(needs):
    return [(each.name, each.repository, each.revision, each.folder) for each in needs.from_github]


@pytest.mark.parametrize(
    ("line", "name", "revision", "subdirectory"),
    [
        ("git+https://github.com/lab/neat.py", "neat-py", "HEAD", ""),
        ("git+https://www.github.com/lab/neat.py.git", "neat-py", "HEAD", ""),
        ("git+git://github.com/lab/neat.py.git@fix/shapes", "neat-py", "fix/shapes", ""),
        ("-e git+ssh://git@github.com/lab/neat.py.git@v1.2#egg=Neat[all]", "neat", "v1.2", ""),
        ("tidy @ git+https://token@github.com/lab/neat.py@0a1b2c#subdirectory=lib/", "tidy", "0a1b2c", "lib"),
        ("https://github.com/lab/neat.py/archive/refs/tags/v1.tar.gz", "neat-py", "refs/tags/v1", ""),
        ("https://github.com/lab/neat.py/zipball/master", "neat-py", "master", ""),
    ],
)
def test_every_usual_form_of_address(read, line, name, revision, subdirectory):
    assert taken(read({"requirements.txt": f"tensorflow\n{line}"})) == [(name, "lab/neat.py", revision, subdirectory)]


@pytest.mark.parametrize(
    "line",
    [
        "git+https://github.com.example/lab/neat",
        "git+https://github.com/lab/neat@../../other/thing",
        "https://github.com/lab/neat/releases/download/v1/neat-1.0-py3-none-any.whl",
        "git+https://github.com/tensorflow/tensorflow",
        'neat @ git+https://github.com/lab/neat ; sys_platform == "darwin"',
    ],
)
def test_other_addresses_are_not_taken(read, line):
    assert taken(read({"requirements.txt": f"keras\n{line}"})) == []


@pytest.mark.parametrize("file", ["README.md", "requirements-dev.txt"])
def test_instructions_and_side_lists_count_only_for_a_module_that_is_missing(read, file):
    text = "".join(f"pip install git+https://github.com/lab/{name}\n" for name in ("Neat-Layers", "theme", "own"))
    needs = read({"requirements.txt": "tensorflow", file: text, "own.py": "", "a.py": "import neat_layers, own, odd"})
    assert [each.name for each in needs.from_github] == ["neat-layers"]
    assert [each.module for each in needs.unknown_imports] == ["odd"]
    assert "git+https://github.com/lab/Neat-Layers" in [each.address for each in needs.sources]


def test_a_notebooks_command_counts(read):
    needs = read({"a.ipynb": notebook("!pip install -q git+https://github.com/lab/neat.git", "import tensorflow")})
    assert taken(needs) == [("neat", "lab/neat", "HEAD", "")]


def test_a_well_known_module_gets_a_fixed_commit_unless_the_project_says_otherwise(read):
    (known,) = read({"a.py": "from keras_contrib.layers import CRF"}).from_github
    assert (known.repository, len(known.revision)) == ("keras-team/keras-contrib", 40)
    (fork,) = read({"README.md": "pip install git+https://github.com/lab/keras-contrib"}).from_github
    assert fork.repository == "lab/keras-contrib"
    assert read({"keras_contrib/__init__.py": ""}).from_github == ()


def test_a_readmes_link_counts_only_if_it_is_named_like_a_missing_module(read):
    text = "Needs [the gym](https://github.com/lab/DoomGym). See also https://github.com/lab/numpy."
    assert taken(read({"README.md": text, "a.py": "import doomgym, numpy"})) == [("doomgym", "lab/DoomGym", "HEAD", "")]
