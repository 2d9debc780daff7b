"""Was my file read right? What is in it?"""

from regression.ui import widgets
from regression.ui.data import picker
from regression.ui.shell import frame, needs

frame.enter(__file__)
data = needs.data()

from regression.ui.data import naming, new_columns, overview, reading_options, steps

overview.headline(data)
tabs = {
    "Preview": overview.preview,
    "Columns": overview.columns,
    "Names and units": naming.names_and_units,
    "Plot": overview.scatter,
    "Correlations": overview.correlations,
    "How your file was read": reading_options.reading_options,
    "New columns": new_columns.new_columns,
    "Merge levels": steps.merges,
    "Filter rows": steps.filters,
    "Open other data": lambda _: picker.picker(),
}
widgets.tabs(tabs, f"data {data.source.digest}", data)
