"""Opening data. The work changes only once the new file has been read, so a bad file loses nothing."""

import hashlib
from collections.abc import Callable

import streamlit as st

from regression.messages import RegressionError
from regression.reading.preparation import Preparation
from regression.ui import state, text, widgets
from regression.ui.samples import SAMPLES, sample_bytes
from regression.ui.shell import address
from regression.ui.state import Source

PASTED = "pasted-cells.txt"


def open_file(name: str, content: bytes) -> None:
    """Data or a saved analysis, in either order."""
    if name.lower().endswith(".json"):
        from regression.present.exports.saved import from_json

        work = state.work()
        work.saved, work.waiting = from_json(content), {}
        if work.source:
            _reopen(work.source)
    else:
        open_data(name, content)


def open_data(name: str, content: bytes, sample: str | None = None) -> None:
    from regression.ui.cache import load

    source, work = Source(name, content, hashlib.sha256(content).hexdigest(), sample), state.work()
    if work.saved and _reopen(source):
        return
    try:
        load(source, Preparation())
    except RegressionError as error:
        kept = f" You are still working on {work.source.name}." if work.source else ""
        raise RegressionError(f"{name} was not opened. {error}{kept}") from error
    _start_on(source, Preparation())
    if sample and not work.waiting:
        work.waiting = {"model": SAMPLES[sample].formula, "errors": SAMPLES[sample].errors}
    apply_waiting_model()


def _start_on(source: Source, preparation: Preparation) -> None:
    work = state.work()
    work.source, work.preparation, work.spec, work.pinned, work.history = source, preparation, None, (), []


def _reopen(source: Source) -> bool:
    """Apply the waiting saved analysis to this data. If it does not fit, it keeps waiting."""
    from regression.ui.cache import load

    work = state.work()
    assert work.saved is not None
    saved, preparation = work.saved, work.saved.preparation_for(source.digest)
    try:
        saved.require_columns(load(source, preparation).table.data)
    except RegressionError as error:
        state.tell(f"The saved analysis was not applied. {error} It was made with {saved.file_name}.", "warning")
        return False
    if source is not work.source:
        _start_on(source, preparation)
    state.change(preparation=preparation, spec=saved.spec)
    work.pinned, work.saved = tuple(dict.fromkeys([*work.pinned, *saved.pinned])), None
    if source.digest == saved.sha256:
        state.tell("The analysis is restored, on the same data as before.", "success")
    else:
        dropped = " The rows excluded there are not excluded here." * bool(saved.preparation.excluded_rows)
        state.tell(f"This is not the file that the analysis was saved with, so the model is refitted.{dropped}")
    state.go_to("model")
    return True


def open_sample(name: str) -> None:
    open_data(f"{name}.csv", sample_bytes(name), name)
    state.work().history.clear()


def apply_waiting_model() -> None:
    from regression.ui.cache import current_data

    work = state.work()
    if not work.waiting:
        return
    try:
        state.change(spec=address.from_parameters(work.waiting, current_data().table.data))
        work.waiting = {}
    except RegressionError as error:
        state.tell(f"The model in the link, {work.waiting['model']}, does not fit this data. {error}")


def uploader(label: str) -> None:
    upload = st.file_uploader(label, key=f"upload {st.session_state.get('upload round', 0)}")
    if upload is not None:
        _open_then_redraw(lambda: open_file(upload.name, upload.getvalue()))


def picker() -> None:
    """Upload, paste or choose a sample."""
    uploader("Your own data (CSV or other text, Excel, OpenDocument, Parquet), or a saved analysis")
    with st.expander("Or paste cells from a spreadsheet"), st.form("paste", border=False):
        pasted = st.text_area("Copy the cells with their header row, and paste them here")
        is_pasted = st.form_submit_button("Use these cells")
    if is_pasted:
        _open_then_redraw(lambda: open_data(PASTED, pasted.encode()))

    st.subheader("Or start from a sample", anchor=False)
    for column, (name, sample) in zip(st.columns(len(SAMPLES), border=True), SAMPLES.items(), strict=True):
        with column:
            st.markdown(f"**{sample.title}**  \n{sample.question}")
            widgets.button(f"Open {name}", _start_from_sample, name, width="stretch")
            text.caption(sample.credit)


def _open_then_redraw(opener: Callable[[], None]) -> None:
    # Not a callback: reading a large file should show its progress in the page.
    widgets.guarded(opener)()
    st.session_state["upload round"] = st.session_state.get("upload round", 0) + 1
    st.rerun()


def _start_from_sample(name: str) -> None:
    work = state.work()
    work.waiting, work.saved = {}, None
    open_sample(name)
    state.go_to("model")
