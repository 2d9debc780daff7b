"""“Close this file”: its rows leave memory at once."""

from regression.present.exports.saved import SavedAnalysis
from regression.ui import cache, state
from regression.ui.visit import internals
from regression.ui.visit.work import Work


def close_file() -> None:
    tab, source = state.tab(), state.work().source
    if source is None:
        return
    cache.clear()
    earlier = tab.journal.forget(source, tab.step)
    tab.step = tab.journal.write(Work(closed=SavedAnalysis(source.name, source.digest, state.plan())), earlier)
    tab.inbox.forget_widgets()
    internals.close_departed()
    internals.return_memory_soon()
    state.tell(
        f"{source.name} is closed, and its rows are gone from memory. Open it again here to carry on.", "success"
    )
    if earlier and earlier.work.source:
        state.tell(f"Undo goes back to {earlier.work.source.name}.")
    state.go_to("data")
