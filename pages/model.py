"""What is the relationship, how strong, how sure?"""

from regression.ui.shell import frame, needs

frame.enter(__file__)
analysis = needs.analysis(predictors=False)

from regression.ui.model import answer, details

answer.answer(analysis)
details.details(analysis)
