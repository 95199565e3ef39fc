"""The benchmark's figures in a beginner's words, for the chart, the terminal and the report."""

from wizard.i18n import N_, Text, _
from wizard.verify.results import TASK_NAMES, Limit, Timing, Verification

_REASONS: dict[Limit, str] = {
    "battery": N_("The PC is running on its battery. Plug in the charger."),
    "heat": N_("The card is slowing itself down because it is too hot. Clear its fans and vents."),
    "other-program": N_("Another program is using the card. Close games and other notebooks."),
    "power": N_("The card is held back by its power limit. Choose the PC's fastest power mode."),
    "narrow-link": N_("The card's PCIe link is narrow. Check that it sits in the main slot."),
}
_SMALLEST_GAIN = 1.1  # below this, two timings differ by no more than their noise


def rate_text(timing: Timing) -> Text:
    """A measured timing as images a second, or as GFLOPS."""
    rate = timing.rate or 0
    words = N_("{rate} GFLOPS") if timing.task == "matmul" else N_("{rate} images a second")
    return Text(words, rate=f"{rate:,.0f}" if rate >= 10 else f"{rate:.1f}")


def factor_text(factor: float) -> str:
    return f"{factor:.0f}" if factor >= 10 else f"{factor:.1f}"


def headline(state: Verification) -> Text:
    """The speed-up. That of training leads, since training is what people wait for."""
    if not state.device_computed:
        return Text(N_("This is your processor's speed"))
    speed_ups = {task: factor for task in TASK_NAMES if (factor := state.speed_up(task))}
    if not speed_ups:
        return Text(N_("The benchmark did not finish"))
    if speed_ups.get("training", 0) >= _SMALLEST_GAIN:
        words = N_("Your card trains {factor} times faster than your processor")
        return Text(words, factor=factor_text(speed_ups["training"]))
    if max(speed_ups.values()) >= _SMALLEST_GAIN:
        words = N_("Your card is up to {factor} times faster than your processor")
        return Text(words, factor=factor_text(max(speed_ups.values())))
    return Text(N_("Your card works, but is no faster than your processor at these tasks"))


def meaning(state: Verification) -> Text | None:
    """What the speed-up does to an hour of training. None where training is no faster."""
    factor = state.speed_up("training")
    if factor is None or factor < _SMALLEST_GAIN:
        return None
    seconds = 3600 / factor
    if seconds >= 120:
        return Text(N_("An hour of training like this becomes {minutes} minutes."), minutes=round(seconds / 60))
    return Text(N_("An hour of training like this becomes {seconds} seconds."), seconds=max(2, round(seconds)))


def judgement(state: Verification) -> list[Text]:
    """Whether the speed is normal for this card and, where it is far too slow, the reasons that NVML showed."""
    if state.speed is None:
        return []
    if state.speed == "normal" and "other-program" in state.limits:
        return [Text(N_("Another program was using the card, so these figures are off. Close it and test again."))]
    if state.speed == "normal":
        return [Text(N_("That is a normal speed for this card."))]
    reasons = [_REASONS[limit] for limit in state.limits] or [N_("The driver shows no reason. Test again later.")]
    return [Text(N_("That is far too slow for this card.")), *map(Text, reasons)]


def notes(state: Verification) -> list[Text]:
    """The sentences that go under the figures."""
    return [*judgement(state), state.benchmark_note()]


def mixed_precision_advice(state: Verification) -> Text | None:
    """The sentence that leads to the line of code. None where mixed precision was not timed."""
    plain = state.timing("training", "device")
    if not (state.mixed_precision_code and state.mixed and state.mixed.median and plain and plain.median):
        return None
    gain = plain.median / state.mixed.median
    if gain < _SMALLEST_GAIN:
        return Text(N_("Mixed precision did not help this small network, but often helps large ones. To turn it on:"))
    return Text(N_("Mixed precision trained {factor} times faster still. To turn it on:"), factor=factor_text(gain))


def measured(state: Verification) -> list[tuple[str, Timing]]:
    """Every timing that has a result, with the name of what it was measured on."""
    names = {"cpu": state.cpu_name or "CPU", "device": state.device_name}
    rows = [(names[timing.side], timing) for timing in state.timings]
    if state.mixed:
        rows.append((_("Mixed precision"), state.mixed))
    return [(name, timing) for name, timing in rows if timing.runs]
