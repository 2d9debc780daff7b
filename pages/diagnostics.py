"""Can I trust it, and if not, what do I do?"""

from regression.ui.shell import frame, needs

frame.enter(__file__)
analysis = needs.analysis()

from regression.ui.diagnostics import checklist

checklist.answer(analysis)
checklist.details(analysis)
