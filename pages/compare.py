"""Would KNN, or another model of mine, predict better?"""

from regression.ui import needs, shell

shell.enter(__file__)
analysis = needs.analysis()

from regression.ui import contest_view

contest_view.show(analysis)
