"""What about this case, or this file of cases?"""

from regression.ui import needs, shell, widgets

shell.enter(__file__)
analysis = needs.analysis()

from regression.ui import predicting

tabs = {
    "What if…": predicting.what_if,
    "Score a file": predicting.score_file,
    "Rows with a blank response": predicting.score_blanks,
}
widgets.tabs(tabs, "predict", analysis)
