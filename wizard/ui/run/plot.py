"""The live plots of the card's load and memory."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from wizard.i18n import _
from wizard.run.history import Point
from wizard.run.verdict import size_text
from wizard.ui.brush import Brush, Lettering
from wizard.ui.theme import colours
from wizard.ui.widgets.basics import Card

_SHORTEST_SPAN = 10
_TEXT_HEIGHT = 18
_AXIS_WIDTH = 54


class Curve(NamedTuple):
    values: Sequence[tuple[float, float | None]]
    """Seconds, and the value then. The line has a gap where there is none."""
    is_main: bool = True


class Plot(QWidget):
    """Curves over time, under a title and the latest value."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setMinimumHeight(84)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._title = title
        self.show_curves([], 1, "", "")

    def show_curves(self, curves: Sequence[Curve], top: float, top_label: str, latest: str, legend: str = "") -> None:
        """`top` is the value at the plot's upper edge, and `legend` names the grey curve."""
        self._curves = [each for each in curves if any(value is not None for _seconds, value in each.values)]
        self._top = top
        self._top_label = top_label
        self._latest = latest
        self._legend = legend
        self.setAccessibleDescription(latest or _("Not measured"))
        self.update()

    @property
    def has_curves(self) -> bool:
        return bool(self._curves)

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme = colours()
        small = Lettering(11, theme.muted)
        with QPainter(self) as painter:
            brush = Brush(painter)
            head = QRectF(0, 0, self.width(), _TEXT_HEIGHT)
            taken = brush.line(self._latest, head, Lettering(14, theme.text, bold=True), to_right=True)
            brush.line(self._title, head.adjusted(0, 0, -taken - 8, 0), Lettering(12, theme.muted, bold=True))
            area = QRectF(self.rect()).adjusted(0, _TEXT_HEIGHT + 8, -1, -_TEXT_HEIGHT)
            if not self._curves:
                area.setBottom(self.height())
                brush.box(area, theme.sunken, 6)
                inset = max(0, (area.width() - brush.width_of(_("Not measured"), small)) / 2)
                brush.line(_("Not measured"), area.adjusted(inset, 0, 0, 0), small)
                return
            area.setLeft(_AXIS_WIDTH)
            span = max(_SHORTEST_SPAN, *(curve.values[-1][0] for curve in self._curves))
            self._draw_axes(brush, area, span, small)
            for curve in self._curves:
                self._draw_curve(painter, area, span, curve)

    def _draw_axes(self, brush: Brush, area: QRectF, span: float, lettering: Lettering) -> None:
        for height, label in ((area.top(), self._top_label), (area.center().y(), ""), (area.bottom(), "0")):
            brush.box(QRectF(area.left(), round(height), area.width(), 1), colours().line, 0)
            place = QRectF(0, height - _TEXT_HEIGHT / 2, _AXIS_WIDTH - 6, _TEXT_HEIGHT)
            brush.line(label, place, lettering, to_right=True)
        foot = QRectF(area.left(), area.bottom() + 2, area.width(), _TEXT_HEIGHT - 2)
        taken = brush.line(_clock(span), foot, lettering, to_right=True)
        if self._legend:
            brush.box(QRectF(foot.left(), foot.center().y() - 1, 12, 2), colours().cpu, 1)
            brush.line(self._legend, foot.adjusted(17, 0, -taken - 8, 0), lettering)

    def _draw_curve(self, painter: QPainter, area: QRectF, span: float, curve: Curve) -> None:
        colour = QColor(colours().accent_text if curve.is_main else colours().cpu)
        shade = QColor(colour)
        shade.setAlpha(45)
        for _is_gap, stretch in groupby(curve.values, key=lambda pair: pair[1] is None):
            points = [
                QPointF(area.left() + area.width() * seconds / span, area.bottom() - area.height() * value / self._top)
                for seconds, value in stretch
                if value is not None
            ]
            if points and curve.is_main:
                floor = [QPointF(points[-1].x(), area.bottom()), QPointF(points[0].x(), area.bottom())]
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(shade)
                painter.drawPolygon([*points, *floor])
            painter.setPen(QPen(colour, 1.6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(points)


class CardPlots(Card):
    """The card's load above its memory."""

    def __init__(self) -> None:
        self.load = Plot(_("The card's load"))
        self.memory = Plot(_("TensorFlow's memory on the card"))
        super().__init__(self.load, self.memory, padding=12, spacing=10)

    @property
    def has_readings(self) -> bool:
        return self.load.has_curves or self.memory.has_curves

    def show_points(self, points: Sequence[Point]) -> None:
        loads = Curve([(each.seconds, each.load) for each in points])
        load = _latest(loads)
        self.load.show_curves([loads], 100, "100%", "" if load is None else f"{load:.0f}%")
        everyone = Curve([(each.seconds, each.card_memory) for each in points], is_main=False)
        own = Curve([(each.seconds, each.tensorflow_memory) for each in points])
        highest = max((value or 0 for _seconds, value in (*everyone.values, *own.values)), default=0)
        top = max(1 << 20, 1 << int(highest).bit_length())
        size = _latest(own)
        latest = "" if size is None else size_text(size)
        legend = "" if _latest(everyone) is None else _("Reserved by all programs")
        self.memory.show_curves([everyone, own], top, size_text(top), latest, legend)


def _latest(curve: Curve) -> float | None:
    return next((value for _seconds, value in reversed(curve.values) if value is not None), None)


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
