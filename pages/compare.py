"""Would KNN, or another model of mine, predict better?"""

from regression.ui.shell import frame, needs

frame.enter(__file__)
analysis = needs.analysis()

from regression.ui.compare import verdict

verdict.show(analysis)
