from dataclasses import asdict
from itertools import chain

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor, QFontDatabase
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QScrollArea, QToolButton, QWidget

from tests.fakes.machines import working_windows
from tests.fakes.tensorflow import behaves
from tests.ui.tour import tour_before_the_test, tour_of_home, tour_of_the_test, tour_of_the_troubles, tour_of_the_wishes
from wizard.i18n import LANGUAGES, _, set_language
from wizard.ui.glossary import GLOSSARY
from wizard.ui.language import apply_language
from wizard.ui.pages import verify
from wizard.ui.theme import THEMES, apply_theme

# What a window can have of 1366x768 at 100% and of 1920x1080 at 150%, and of 1920x1080 at 200%.
SIZES = ((1120, 640), (940, 460))
# A tour takes half a minute, so the quick tier has one of each script, in the smaller window.
QUICK = (("en", SIZES[1]), ("ja", SIZES[1]))


def clipped(root):
    for widget in root.findChildren(QWidget):
        if not widget.isVisible() or isinstance(widget, QToolButton):
            continue
        if isinstance(widget, QLabel) and widget.wordWrap():
            if widget.text() and widget.height() < widget.heightForWidth(widget.width()):
                yield widget.text()
        elif isinstance(widget, QLabel | QAbstractButton):
            if widget.text() and widget.width() < widget.sizeHint().width() and widget.maximumWidth() > 1000:
                yield widget.text()
        elif isinstance(widget, QScrollArea) and widget.widget().width() > widget.viewport().width():
            yield f"{type(widget).__name__} is {widget.widget().width()} wide"


def nameless(root):
    for widget in root.findChildren(QWidget):
        takes_keys = widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if takes_keys and not QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name):
            yield type(widget).__name__


@pytest.mark.parametrize(
    ("language", "size"),
    [
        pytest.param(language, size, marks=() if (language, size) in QUICK else pytest.mark.full)
        for language in LANGUAGES
        for size in SIZES
    ],
    ids=str,
)
def test_no_text_is_clipped_and_every_control_has_a_name(qapp, monkeypatch, language, size):
    if not QFontDatabase.families():
        pytest.skip("Qt has no fonts off screen on Windows")
    monkeypatch.setattr(verify, "ADVANCE_MILLISECONDS", 600_000)
    set_language(language)
    apply_language()
    apply_theme()
    faults = {}
    tours = (tour_before_the_test, tour_of_the_wishes, tour_of_home, tour_of_the_test)
    if (language, size) not in QUICK:
        tours += (tour_of_the_troubles,)
    for name, screen in chain.from_iterable(tour(size) for tour in tours):
        faults[name] = [*clipped(screen), *nameless(screen)]
        assert screen.width() <= size[0]
        assert screen.height() <= size[1], name
    assert len(faults) == (29 if (language, size) in QUICK else 40)
    assert not any(faults.values()), repr(faults)


@pytest.mark.parametrize("theme", list(filter(None, THEMES.values())))
def test_text_stands_out_from_its_background(theme):
    def luminance(shade):
        parts = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in QColor(shade).getRgbF()[:3])
        return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), parts, strict=True)) + 0.05

    light = {name: luminance(shade) for name, shade in asdict(theme).items()}
    pairs = [(ink, paper) for ink in ("text", "muted", "accent_text") for paper in ("page", "card", "sunken")]
    pairs += [(tone, f"{tone}_soft") for tone in ("warning", "error")]
    pairs += [("ok", "card"), ("on_accent", "accent"), ("side_muted", "side"), ("side_text", "side_current")]
    assert [(a, b) for a, b in pairs if max(light[a], light[b]) / min(light[a], light[b]) < 4.5] == []  # WCAG AA


def test_the_first_page_explains_the_five_words(open_wizard):
    assert set(GLOSSARY) == {"Driver", "CUDA", "cuDNN", "PATH", "Environment"}
    user = open_wizard(working_windows())
    user.presses("What are CUDA, cuDNN and an environment?")
    user.sees(*GLOSSARY, *GLOSSARY.values())


def test_the_keyboard_alone_reaches_the_chart_and_every_tool(open_wizard, qtbot):
    pc = working_windows()
    pc.run_tensorflow = behaves()
    user = open_wizard(pc)
    window = user.window
    window.activateWindow()
    for label in ("Check my PC", "Run the live test", "Continue"):
        qtbot.waitUntil(lambda: window.primary.text() == label and window.primary.hasFocus(), timeout=30_000)  # noqa: B023
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    user.sees("TensorFlow is ready")
    reached = set()
    for _press in range(60):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert {*window.sidebar.tools, window.sidebar.language, window.sidebar.theme, window.back} <= reached


def test_language_and_theme_switch_live_and_lose_nothing(open_wizard):
    pc, runs = working_windows(), []
    run = behaves()
    pc.run_tensorflow = lambda *details: runs.append(1) or run(*details)
    user = open_wizard(pc)
    user.presses("Check my PC", "Run the live test")
    user.sees_the_proof("RTX 3060")
    count = len(runs)
    user.window.sidebar.language.activated.emit(list(LANGUAGES).index("ja"))
    user.window.sidebar.theme.activated.emit(3)
    assert _("Back") != "Back"
    user.presses(_("Back"), _("Back"))
    user.sees(_("A Keras model learns"), "RTX 3060")
    assert (user.page, len(runs)) == ("verify", count)
    user.presses(_("Support report"), _("Write it in English"))
    user.sees("It works: TensorFlow computes on")
