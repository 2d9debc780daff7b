"""What is least squares actually doing?"""

from regression.ui.shell import frame

frame.enter(__file__)

from regression.ui.learn import columns, lessons

lessons.lessons(columns.choose_pair())
