"""Turns the network's errors into sentences for the user, and tells which are worth waiting out."""

import contextlib
import math
import ssl
import time
from collections.abc import Iterator
from email.utils import mktime_tz, parsedate_tz

import httpx2

from wizard.errors import DownloadFailed, SetupError
from wizard.i18n import _

LONGEST_WAIT = 120
"""Seconds. A server that asks for a longer wait is reported instead."""
_BUSY = (httpx2.codes.TOO_MANY_REQUESTS, httpx2.codes.SERVICE_UNAVAILABLE)


class ProxyUnreachable(httpx2.ConnectError):
    """No connection came about through a proxy."""

    def __init__(self, proxy: str, reason: str) -> None:
        super().__init__(reason)
        self.proxy = proxy
        """Its name and port, with no password."""


@contextlib.contextmanager
def network_explained() -> Iterator[None]:
    """Raise a SetupError that names the server and the cause, in place of any error of the network."""
    try:
        yield
    except httpx2.HTTPStatusError as error:
        raise _refusal(error.response) from None
    except httpx2.RequestError as error:
        raise _broken_connection(error) from None


def sign_in_page(response: httpx2.Response) -> DownloadFailed:
    """The error for a web page that came in place of a file or a list of files."""
    words = _(
        "{server} sent a web page in place of the download. Open a browser, and sign in if the network asks you to. "
        "If you have set a mirror, check its address and its password."
    )
    return DownloadFailed(words.format(server=response.url.host))


def is_about_certificates(error: BaseException) -> bool:
    """Whether a failed certificate check lies behind the error. Its words cannot tell: Windows translates them."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    return cause is not None


def proxy_status(error: Exception) -> int | None:
    """The status with which a proxy has refused to open a tunnel, if that is the error."""
    status = str(error).partition(" ")[0]  # as in "407 Proxy Authentication Required"
    return int(status) if isinstance(error, httpx2.ProxyError) and status.isdecimal() else None


def wait_asked(response: httpx2.Response) -> float:
    """The seconds that a busy server asks to be left alone for, in its Retry-After header; otherwise 0."""
    if response.status_code not in _BUSY:
        return 0
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return int(asked[:9])
    until = _moment(asked)
    now = _moment(response.headers.get("Date", "")) or time.time()  # the PC's own clock may be wrong
    return max(0, until - now)


def _moment(date: str) -> float:
    """An HTTP date in seconds since 1970, or 0 for any other text."""
    try:
        parts = parsedate_tz(date)
        return mktime_tz(parts) if parts else 0
    except (ValueError, OverflowError):
        return 0


def _refusal(response: httpx2.Response) -> SetupError:
    server = response.url.host
    if response.status_code == httpx2.codes.PROXY_AUTHENTICATION_REQUIRED:
        return _proxy_wants_password()
    if response.status_code == httpx2.codes.NETWORK_AUTHENTICATION_REQUIRED:
        return sign_in_page(response)
    if response.status_code == httpx2.codes.UNAUTHORIZED:
        words = _("{server} wants a user name and password. Put them into the mirror's address: {example}")
        return DownloadFailed(words.format(server=server, example=f"{response.url.scheme}://NAME:PASSWORD@{server}/…"))
    if response.status_code == httpx2.codes.FORBIDDEN:
        words = _("{server} answered with error 403 for {name}. Try again later, or ask who runs the network.")
        return DownloadFailed(words.format(server=server, name=response.url.path.rstrip("/").rpartition("/")[2]))
    if wait_asked(response):
        words = _("{server} is busy. It asks you to try again in about {count} min.")
        return DownloadFailed(words.format(server=server, count=math.ceil(wait_asked(response) / 60)))
    words = _("{server} answered with error {status}. Try again later; if you have set a mirror, check it.")
    return DownloadFailed(words.format(server=server, status=response.status_code))


def _broken_connection(error: httpx2.RequestError) -> SetupError:
    server = error.request.url.host
    reason = str(error) or type(error).__name__
    if proxy_status(error) == httpx2.codes.PROXY_AUTHENTICATION_REQUIRED:
        return _proxy_wants_password()
    if isinstance(error, ProxyUnreachable):
        words = _(
            "The connection to {server} through the proxy {proxy} failed ({reason}). "
            "Check this PC's proxy settings, and that its proxy or VPN program is running."
        )
        return SetupError(words.format(server=server, proxy=error.proxy, reason=reason))
    if is_about_certificates(error):
        words = _("The certificate of {server} is not trusted ({reason}). Check this PC's date and its proxy.")
    elif isinstance(error, httpx2.ProxyError):
        words = _("The proxy did not let the wizard through to {server} ({reason}). Ask whoever runs your network.")
    else:
        words = _(
            "The connection to {server} failed ({reason}). Check the network and try again: what has arrived is kept."
        )
    return DownloadFailed(words.format(server=server, reason=reason))


def _proxy_wants_password() -> SetupError:
    words = _("The proxy wants a user name and password. Set this variable, and start the wizard again: {example}")
    return SetupError(words.format(example="HTTPS_PROXY=http://NAME:PASSWORD@PROXY:PORT"))
