"""What about this case, or this file of cases?"""

from regression.ui import widgets
from regression.ui.shell import frame, needs

frame.enter(__file__)
analysis = needs.analysis()

from regression.ui.predict import scoring, what_if

tabs = {
    "What if…": what_if.what_if,
    "Score a file": scoring.score_file,
    "Rows with a blank response": scoring.score_blanks,
}
widgets.tabs(tabs, "predict", analysis)
