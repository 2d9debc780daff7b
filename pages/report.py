"""How do I hand it over, or come back to it?"""

from regression.ui import widgets
from regression.ui.shell import frame, needs

frame.enter(__file__)
needs.data()

from regression.ui.report import downloads

widgets.tabs({"Hand it over": downloads.hand_over, "Save and reopen": downloads.save_and_reopen}, "report")
