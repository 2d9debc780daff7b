"""What is the relationship, how strong, how sure?"""

from regression.ui import needs, shell

shell.enter(__file__)
analysis = needs.analysis(predictors=False)

from regression.ui import model_tabs, model_view

model_view.answer(analysis)
model_tabs.details(analysis)
