"""What about this case, or this file of cases?"""

from regression.ui import widgets
from regression.ui.shell import frame, needs

frame.enter(__file__)
analysis = needs.analysis()

from regression.ui.predict import cases

tabs = {
    "What if…": cases.what_if,
    "Score a file": cases.score_file,
    "Rows with a blank response": cases.score_blanks,
}
widgets.tabs(tabs, "predict", analysis)
