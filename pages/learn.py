"""What is least squares actually doing?"""

from regression.ui import shell

shell.enter(__file__)

from regression.ui import lesson_data, lessons

lessons.lessons(lesson_data.choose_pair())
