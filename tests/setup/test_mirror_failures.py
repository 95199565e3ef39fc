"""A mirror that fails is named with its cause, and the default source is offered but never taken unasked."""

import ssl
import threading
import time
from dataclasses import replace

import httpx2
import pytest

from tests.fakes.machines import Ubuntu
from tests.fakes.mirror import Mirror
from wizard.errors import Cancelled, DownloadFailed, SetupError
from wizard.setup import sources
from wizard.setup.context import Options, SetupContext
from wizard.setup.download import fetch
from wizard.setup.index import Index
from wizard.setup.mirror_choice import MirrorChoice, checked_address, read_mirror_choice, save_mirror_choice
from wizard.setup.mirrors import mirror_servers, read_mirrors
from wizard.setup.network_errors import network_explained, wait_asked
from wizard.setup.solver import Question, open_solver, platform_of

SIGN_IN = (200, {}, '\ufeff\n<!DOCTYPE html><form action="/login"><input type="password"></form>')


@pytest.fixture
def pin(lab):
    return lab.pin("tensorflow")


@pytest.fixture
def get(lab, pin, tmp_path):
    return lambda **settings: fetch(SetupContext(lab, lab, **settings), [pin], str(tmp_path / "got"))


@pytest.fixture
def default(lab, mirror, monkeypatch):
    """A second server, which stands for both default sources."""
    with Mirror(mirror.folder, mirror.pins) as server:
        monkeypatch.setattr(sources, "default_index", lambda: server.index)
        monkeypatch.setattr(sources, "default_channel", lambda: server.channel)
        yield server


@pytest.mark.parametrize(("package", "flag"), [("tensorflow", "--index-url"), ("python", "--channel")])
def test_the_default_source_is_offered_and_not_taken(wizard, lab, mirror, default, tmp_path, package, flag):
    file = lab.pin(package).file
    mirror.faults[file] = [403] * 9
    status, printed = wizard("download", tmp_path / "stick")
    assert (status, default.requests) == (2, [])
    assert f"answered with error 403 for {file}" in printed
    assert f"To use the default source instead, add: {flag} default" in printed
    assert wizard("download", tmp_path / "stick", flag, "default")[0] == 0
    assert default.starts_of(file) == [0]


def test_a_mirror_is_offered_where_the_default_source_fails(wizard, pin, default, tmp_path):
    default.faults[pin.file] = [403]
    printed = wizard("download", tmp_path / "stick", "--index-url", "default")[1]
    assert "To use a mirror instead, add: --index-url URL" in printed


def test_a_mirror_that_refuses_uv_is_marked_too(lab, mirror):
    mirror.answers["numpy"] = [(400, {}, "")] * 9
    with open_solver(SetupContext(lab, lab)) as solver:
        solver.borrow_python()
        with pytest.raises(DownloadFailed, match="Failed to fetch") as failure:
            solver.versions_for(platform_of(False, "3.11.0", (2, 35)), Question(["numpy"]))
    assert (failure.value.source, failure.value.is_mirror) == ("index", True)


def test_no_mirror_is_offered_for_a_file_that_is_on_no_index(lab, mirror, pin, tmp_path):
    with pytest.raises(DownloadFailed) as failure:
        fetch(SetupContext(lab, lab), [pin], str(tmp_path / "got"), f"{mirror.address}/absent")
    assert failure.value.source is None


@pytest.mark.parametrize(
    "answer",
    [
        SIGN_IN,
        (200, {}, '<div id="app"></div><script src="/login.js"></script>'),
        (302, {"Location": "/welcome"}, ""),
        (511, {}, ""),
        (200, {"Content-Type": "application/vnd.pypi.simple.v1+json"}, "<html>"),
    ],
)
def test_a_sign_in_page_in_place_of_a_list_of_files(lab, mirror, pin, get, answer):
    mirror.answers = {pin.name: [answer] * 2, "welcome": [(200, {}, "<p>Welcome, guest</p>")] * 2}
    with pytest.raises(DownloadFailed, match="sent a web page"):
        get()
    with SetupContext(lab, lab).sources() as opened, pytest.raises(DownloadFailed, match="sent a web page") as failure:
        Index(opened).files(pin.name)
    assert (failure.value.source, failure.value.is_mirror) == ("index", True)


def test_a_sign_in_page_in_place_of_a_file_keeps_what_has_arrived(mirror, pin, get, tmp_path):
    (tmp_path / "got").mkdir()
    (tmp_path / "got" / f"{pin.file}.part").write_bytes((mirror.folder / pin.file).read_bytes()[:1000])
    mirror.answers[pin.file] = [SIGN_IN]
    with pytest.raises(DownloadFailed, match="sent a web page"):
        get()
    get()
    assert mirror.starts_of(pin.file) == [1000, 1000]


def test_a_sign_in_page_in_place_of_the_channels_index(lab, mirror):
    mirror.answers["repodata.json"] = [SIGN_IN]
    with SetupContext(lab, lab).sources() as opened, pytest.raises(DownloadFailed, match="sent a web page") as failure:
        opened.pin_conda([replace(lab.pin("python"), file="")], lambda: None)
    assert failure.value.source == "channel"


def test_a_file_that_is_only_called_html_is_taken(mirror, pin, get):
    mirror.faults[pin.file] = ["called-html"]
    get()
    assert mirror.starts_of(pin.file) == [0]


def test_a_mirror_that_wants_a_password(mirror, pin, get):
    mirror.answers[pin.name] = [(401, {}, "")]
    with pytest.raises(DownloadFailed, match="wants a user name and password"):
        get()


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(mirror, pin, get):
    busy = (429, {"Retry-After": "1"}, "")
    mirror.answers = {pin.name: [busy], pin.file: [busy]}
    started = time.monotonic()
    get()
    assert time.monotonic() - started >= 2


@pytest.mark.parametrize("asked_for", ["name", "file"])
def test_a_long_wait_is_reported_at_once(mirror, pin, get, asked_for):
    mirror.answers[getattr(pin, asked_for)] = [(503, {"Retry-After": "3600"}, "")]
    with pytest.raises(DownloadFailed, match="try again in about 60 min"):
        get()


def test_cancel_ends_the_wait_of_a_look_up(lab, mirror, pin):
    mirror.answers[pin.name] = [(429, {"Retry-After": "100"}, "")]
    cancel = threading.Event()
    cancel.set()
    with SetupContext(lab, lab, cancel=cancel).sources() as opened, pytest.raises(Cancelled):
        Index(opened).files(pin.name)


@pytest.mark.parametrize(
    ("asked", "seconds"),
    [
        ("Wed, 21 Oct 2015 07:28:45 GMT", 45),
        ("Wed, 21 Oct 2015 07:00:00 GMT", 0),
        ("Wed, 21 Oct 99999 07:00:00 GMT", 0),
        ("soon", 0),
        ("-5", 0),
    ],
)
def test_a_date_to_wait_for_is_read_by_the_servers_clock(asked, seconds):
    headers = {"Retry-After": asked, "Date": "Wed, 21 Oct 2015 07:28:00 GMT"}
    assert wait_asked(httpx2.Response(503, headers=headers)) == seconds


def test_a_certificate_error_is_known_in_any_language(mirror, get, monkeypatch):
    def refuse(*_arguments, **_options):
        raise ssl.SSLCertVerificationError("証明書チェーンは、信頼されていないルート証明書で終了しました。")

    monkeypatch.setattr(ssl.SSLContext, "wrap_socket", refuse)
    with pytest.raises(SetupError, match="Check this PC's date"):
        get(options=Options(index=mirror.index.replace("http:", "https:")))


def test_the_word_certificate_alone_is_no_certificate_error():
    error = httpx2.ConnectError("no route to certificates.example", request=httpx2.Request("GET", "https://a.example"))
    with pytest.raises(SetupError, match="The connection to"), network_explained():
        raise error


@pytest.mark.parametrize(
    "typed", [" https://m.example/simple\n", '"https://m.example/simple/"', "https://m.example/simple//"]
)
def test_an_address_as_it_is_pasted(typed):
    assert checked_address(typed) == "https://m.example/simple/"


@pytest.mark.parametrize(
    "typed", ["https://", "https://m:port/", "https://[m/", "https://a b/", "https://a..b", "http://a/\0"]
)
def test_a_malformed_address_is_refused(typed):
    with pytest.raises(SetupError, match="has a mistake"):
        checked_address(typed)


def test_the_windows_choice_outranks_pip_and_a_flag_outranks_both(lab, mirror):
    save_mirror_choice(lab, "https://sam:secret@chosen.example/simple", " Default ")
    assert mirror_servers(lab) == ["chosen.example"]
    assert read_mirrors(lab).channel is None
    assert read_mirrors(lab, index="https://flag.example").index == "https://flag.example"
    save_mirror_choice(lab, "", " ")
    assert read_mirrors(lab).index == mirror.index
    assert lab.list_folder(lab.state_folder()) == {}


@pytest.mark.parametrize(
    ("stored", "choice"),
    [
        ('{"format": 1, "index": "https://m.example/", "channel": "default"}', ("https://m.example/", "default")),
        ('{"format": 2, "index": "https://m.example/"}', ()),
        ('{"format": 1, "index": 5}', ()),
        ("{", ()),
    ],
)
def test_the_stored_choice_opens_or_is_passed_over(stored, choice):
    pc = Ubuntu()
    pc.write(f"{pc.state_folder()}/mirrors.json", stored)
    assert read_mirror_choice(pc) == MirrorChoice(1, *choice)


def test_an_unreadable_choice_does_not_lead_to_the_default_source(lab, wizard, monkeypatch):
    monkeypatch.setattr(lab, "is_unreadable", lambda path: path.endswith("mirrors.json"))
    status, printed = wizard("setup", "--yes")
    assert (status, lab.mirror.requests) == (2, [])
    assert "You may not read" in printed
