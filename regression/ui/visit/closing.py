"""“Close this file”: its rows leave memory at once."""

from regression.present.exports.saved import SavedAnalysis
from regression.ui import cache, state
from regression.ui.visit import internals, shelf
from regression.ui.visit.journal import Journal
from regression.ui.visit.work import Work


def close_file() -> None:
    tab, source = state.tab(), state.work().source
    if source is None:
        return
    cache.clear()
    tab.closed = SavedAnalysis(source.name, source.digest, state.plan())
    shelf.remove(tab.journal)
    tab.journal = Journal(tab.journal.owner)
    tab.step = tab.journal.write(Work(), None)
    tab.inbox.forget_widgets()
    internals.close_departed()
    state.tell(
        f"{source.name} is closed, and its rows are gone from memory. Open it again here to carry on.", "success"
    )
    state.go_to("data")
