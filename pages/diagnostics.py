"""Can I trust it, and if not, what do I do?"""

from regression.ui import needs, shell

shell.enter(__file__)
analysis = needs.analysis()

from regression.ui import diagnostics_view

diagnostics_view.answer(analysis)
diagnostics_view.details(analysis)
