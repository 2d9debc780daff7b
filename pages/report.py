"""How do I hand it over, or come back to it?"""

from regression.ui import needs, shell, widgets

shell.enter(__file__)
needs.data()

from regression.ui import reporting

widgets.tabs({"Hand it over": reporting.hand_over, "Save and reopen": reporting.save_and_reopen}, "report")
