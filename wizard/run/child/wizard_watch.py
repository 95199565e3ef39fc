"""Reports, from inside the user's program, what TensorFlow does with the card.

It only looks at what the program has already loaded and started. It is valid from Python 3.5, and imports only
modules that Python has built in or loaded anyway, so that it hides no random.py or json.py of the user's.
"""

import _thread
import atexit
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_driver = []  # type: list[Any]
_INTERVAL = 0.25
_LONGEST_WAIT_AT_EXIT = 2


def start(folder: str) -> None:
    """Watch this process, and leave each report as a file in the folder."""
    watch = _Watch(folder)
    watch.send({})
    sys.meta_path.insert(0, watch)
    if "tensorflow" in sys.modules:  # a .pth file has imported it
        watch.find_spec("tensorflow")


class _Watch:
    """An import finder that finds nothing. The first search for TensorFlow starts its reports."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._lock = _thread.allocate_lock()
        self._begun = False
        self._ended = False
        self._sent = 0
        self._last = {"sought": True}  # type: dict[str, object]

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "tensorflow" and not self._begun:
            self._begun = True
            self.send(self._last)
            atexit.register(self._end)
            self._end_before_sudden_exit()
            if hasattr(os, "register_at_fork"):
                os.register_at_fork(after_in_child=self._after_fork)
            # Unlike a threading.Thread, this one is not met by a program that joins all of its threads.
            _thread.start_new_thread(self._report_regularly, ())

    def invalidate_caches(self) -> None:
        pass

    def send(self, report: "dict[str, object]") -> None:
        """Write one report. It gets its last name only once it is whole."""
        self._sent += 1
        path = os.path.join(self._folder, "{}-{:09}".format(os.getpid(), self._sent))
        try:
            with open(path, "wb") as file:
                file.write(ascii(dict(report, pid=os.getpid())).encode())
            os.replace(path, path + ".report")
        except OSError:  # the wizard has gone, and the program carries on
            pass

    def _report_regularly(self) -> None:
        while not self._ended:
            time.sleep(_INTERVAL)
            with self._lock:
                if not self._ended:
                    self._report(final=False)

    def _report(self, final: bool) -> None:
        try:
            report = _look(final)
        except Exception:  # nothing of ours may disturb the program
            report = {"unreadable": True}
        if report != self._last:
            self._last = report
            self.send(report)

    def _end(self) -> None:
        """Send the last report, and keep the thread out of TensorFlow while Python shuts down."""
        if not self._ended and self._lock.acquire(timeout=_LONGEST_WAIT_AT_EXIT):
            self._ended = True
            self._report(final=True)
            self._lock.release()

    def _end_before_sudden_exit(self) -> None:
        """Report before os._exit too, which skips atexit. Every forked worker of multiprocessing ends with it."""
        exit_now = os._exit

        def report_and_exit(status: int) -> None:
            try:
                self._end()
            finally:
                exit_now(status)

        os._exit = report_and_exit  # type: ignore[assignment]

    def _after_fork(self) -> None:
        """Watch a forked worker too, unless its parent had started TensorFlow or CUDA, which do not survive a fork."""
        self._lock = _thread.allocate_lock()
        if _started_context() or self._last.get("opened"):
            self._ended = True
        if not self._ended:
            _thread.start_new_thread(self._report_regularly, ())


def _look(final: bool) -> "dict[str, object]":
    """What this process has done so far, with the keys of wizard.run.reports.Report."""
    tensorflow = sys.modules.get("tensorflow")
    # Its version appears once its native code has loaded.
    if tensorflow is None or not (final or "__version__" in vars(tensorflow)):
        return {"sought": True}
    report = {"imported": True, "final": final}  # type: dict[str, object]
    report["opened"] = _opened_cards()
    report["visible_devices"] = os.environ.get("CUDA_VISIBLE_DEVICES")
    if getattr(_context(), "_physical_devices", None) is not None:
        report["listed"] = len(tensorflow.config.experimental.list_physical_devices("GPU"))
    if _started_context():
        report.update(_memory(tensorflow.config.experimental))
        report["memory_limit"] = _memory_limit(tensorflow.config.experimental)
    return report


def _context() -> object:
    """TensorFlow's eager context, if it has made one.

    Its public functions start the context, and with it the card, and none says whether it has started. So three of
    its private names are read, never called. A release that lacks them gives no figures, and is left alone.
    """
    module = sys.modules.get("tensorflow.python.eager.context")
    return vars(module).get("_context") if module else None


def _started_context() -> bool:
    return getattr(_context(), "_initialized", False) is True


def _memory(config: "Any") -> "dict[str, object]":
    """The bytes that TensorFlow's allocator holds on its fullest card. Releases before 2.5 do not say."""
    read = getattr(config, "get_memory_info", None)
    cards = config.list_logical_devices("GPU")
    if not read or not cards:
        return {}
    figures = [read("GPU:{}".format(index)) for index in range(len(cards))]
    return {"peak": max(each["peak"] for each in figures), "current": max(each["current"] for each in figures)}


def _memory_limit(config: "Any") -> int:
    """The most megabytes that the program has allowed TensorFlow on a card; 0 where it has set no limit."""
    read = getattr(config, "get_virtual_device_configuration", None)
    parts = [part for card in config.list_physical_devices("GPU") for part in read(card) or ()] if read else []
    return int(max([part.memory_limit or 0 for part in parts], default=0))


def _opened_cards() -> "list[str]":
    """The PCI addresses of the cards on which this process has a CUDA context. It neither loads nor starts CUDA."""
    import ctypes  # TensorFlow has imported it already

    if not _driver:
        try:
            if sys.platform != "win32":
                _driver.append(ctypes.CDLL("libcuda.so.1", mode=os.RTLD_NOLOAD))
            elif ctypes.WinDLL("kernel32").GetModuleHandleW("nvcuda.dll"):
                _driver.append(ctypes.WinDLL("nvcuda.dll"))
        except OSError:  # not loaded
            pass
    opened = []
    for cuda in _driver:
        count = ctypes.c_int()
        cuda.cuDeviceGetCount(ctypes.byref(count))  # before cuInit this fails, and leaves 0
        for index in range(count.value):
            device = ctypes.c_int()
            active = ctypes.c_int()
            address = ctypes.create_string_buffer(32)
            cuda.cuDeviceGet(ctypes.byref(device), index)
            cuda.cuDevicePrimaryCtxGetState(device, ctypes.byref(ctypes.c_uint()), ctypes.byref(active))
            if active.value:
                cuda.cuDeviceGetPCIBusId(address, len(address), device)
                opened.append(address.value.decode().lower())
    return opened
