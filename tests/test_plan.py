import pytest

from tests.fakes.machines import (
    GT_630,
    GTX_750,
    GTX_1080,
    RTX_3060,
    RTX_5070,
    Ubuntu,
    Windows,
    working_ubuntu,
    working_windows,
)
from wizard.catalog.builds import builds, newest_release
from wizard.plan.routes import guided_routes
from wizard.plan.steps import progress
from wizard.quoting import command_line
from wizard.scan import scan
from wizard.versions import show


def routes_of(pc):
    return guided_routes(scan(pc))


def text_of(route):
    return "\n".join(f"{each.text} {each.link} {each.command}" for step in route.steps for each in step.instructions)


def keys(route):
    return [step.key for step in route.steps]


def test_a_working_pc_has_one_route_with_no_steps():
    assert [route.steps for route in routes_of(working_windows())] == [()]


def test_a_blank_windows_pc_gets_every_step_with_official_links():
    (route,) = routes_of(Windows("田中 太郎", vc_runtime=False).fit_card(RTX_3060))
    assert keys(route) == ["driver", "vcredist", "cuda", "cudnn", "python", "tensorflow"]
    assert route.admin
    assert route.target.prefix == r"C:\tf-gpu-2.10"
    for expected in (
        "cuda_11.2.2_461.33_win10.exe",
        "cudnn-11.2-windows-x64-v8.1.0.77.zip",
        "python-31011",
        "Untick Driver",
        "not need Visual Studio",
        '"tensorflow==2.10.1" "numpy<2"',
    ):
        assert expected in text_of(route)


def test_both_ways_out_of_a_mismatch():
    routes = routes_of(working_windows(cuda="10.1", cudnn="7.6.5", python="3.8.10", card=GTX_1080))
    assert [(route.key, route.target.build.name, keys(route)) for route in routes] == [
        ("keep-tensorflow", "2.10", ["cuda", "cudnn"]),
        ("keep-libraries", "2.3", ["tensorflow"]),
    ]
    assert "pip uninstall tensorflow" in text_of(routes[1])


def test_after_the_cut_off_a_new_environment_leaves_the_old_one_alone():
    pc = working_windows("2.16.1", python="3.12.1")
    route = routes_of(pc)[0]
    assert keys(route) == ["python", "tensorflow"]
    assert pc.python not in text_of(route)


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        (RTX_3060, f"'tensorflow[and-cuda]=={show(newest_release())}."),
        (GTX_1080, "'tensorflow[and-cuda]==2.15.1' 'numpy<2'"),
        (GTX_750, "'tensorflow[and-cuda]==2.15.1' 'numpy<2'"),
        (RTX_5070, "'tensorflow[and-cuda]==2.21.0'"),
    ],
)
def test_ubuntu_needs_only_a_driver_and_pip(card, expected):
    pc = Ubuntu().fit_card(card)
    pc.install_python("3.10.12")
    route = routes_of(pc)[0]
    assert keys(route) == ["driver", "tensorflow"]
    assert expected in text_of(route)


def test_wsl_is_sent_to_the_windows_driver():
    text = text_of(routes_of(Ubuntu("wsl"))[0])
    assert "Do this in Windows" in text
    assert "ubuntu-drivers" not in text


def test_wheels_are_mended_with_pip_or_one_link():
    assert "nvidia-cudnn-cu12==9.10.2.21" in text_of(routes_of(working_ubuntu(card=GTX_1080))[0])
    assert keys(routes_of(working_ubuntu("2.21.0", unsearched=["cusolver"]))[0]) == ["link"]


@pytest.mark.parametrize("pc", [Windows(), Windows().fit_card(GT_630)])
def test_without_a_usable_card_nothing_is_fetched_for_one(pc):
    (route,) = routes_of(pc)
    assert (route.key, keys(route)) == ("cpu", ["python", "tensorflow"])


@pytest.mark.parametrize("build", builds("windows"), ids=lambda build: build.name)
def test_every_windows_release_has_a_download_or_an_archive_entry(build):
    pc = Windows().fit_card(GTX_1080).install_driver()
    pc.install_tensorflow(pc.install_python(show(build.python_max) + ".0"), build.install)
    cuda, cudnn = routes_of(pc)[0].steps
    assert ".nvidia.com/" in cuda.instructions[0].link
    first = cudnn.instructions[0]
    assert first.link.endswith(".zip") or "needs a login" in str(first.text)


def test_a_step_is_not_done_just_because_its_probe_failed():
    pc = Windows().fit_card(RTX_3060)
    route = routes_of(pc)[0]
    pc.cuda = None
    assert not progress(route.steps, scan(pc), route.target)[0].done


def test_commands_keep_odd_paths_as_one_word():
    assert (
        command_line("windows", r"C:\a & b\%OS%\python.exe", "numpy<2") == r'"C:\a & b\"^%"OS"^%"\python.exe" "numpy<2"'
    )
    assert command_line("linux", "/a b/$(x)") == "'/a b/$(x)'"
