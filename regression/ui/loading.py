"""Opening data. The work changes only once the new file has been read, so a bad file loses nothing."""

import hashlib
from collections.abc import Callable

import streamlit as st

from regression.messages import RegressionError
from regression.reading.preparation import Preparation
from regression.ui import address, state, text, widgets
from regression.ui.samples import SAMPLES, sample_bytes
from regression.ui.state import Source


def open_data(name: str, content: bytes, sample: str | None = None) -> None:
    from regression.ui.cache import load

    source, work = Source(name, content, hashlib.sha256(content).hexdigest(), sample), state.work()
    try:
        load(source, Preparation())
    except RegressionError as error:
        kept = f" You are still working on {work.source.name}." if work.source else ""
        raise RegressionError(f"{name} was not opened. {error}{kept}") from error
    work.source, work.preparation, work.spec, work.pinned, work.history = source, Preparation(), None, (), []
    if sample and not work.waiting:
        work.waiting = {"model": SAMPLES[sample].formula}
    apply_waiting_model()


def open_sample(name: str) -> None:
    open_data(f"{name}.csv", sample_bytes(name), name)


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


def picker() -> None:
    """Upload, paste or choose a sample."""
    round_ = st.session_state.get("upload round", 0)
    upload = st.file_uploader(
        "Your own data: CSV or other text, Excel, OpenDocument or Parquet", key=f"upload {round_}"
    )
    with st.expander("Or paste cells from a spreadsheet"), st.form(f"paste {round_}", border=False):
        pasted = st.text_area("Copy the cells with their header row, and paste them here")
        is_pasted = st.form_submit_button("Use these cells")
    if upload is not None:
        _open_then_redraw(lambda: open_data(upload.name, upload.getvalue()))
    if is_pasted:
        _open_then_redraw(lambda: open_data("Pasted cells", pasted.encode()))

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
    state.work().waiting = {}
    open_sample(name)
    state.go_to("model")
