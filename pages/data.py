"""Was my file read right? What is in it?"""

from regression.ui import loading, needs, shell, widgets

shell.enter(__file__)
data = needs.data()

from regression.ui import data_view, reading_options, steps

data_view.headline(data)
tabs = {
    "Preview": data_view.preview,
    "Columns": data_view.columns,
    "Correlations": data_view.correlations,
    "How your file was read": reading_options.reading_options,
    "New columns": steps.new_columns,
    "Merge levels": steps.merges,
    "Filter rows": steps.filters,
    "Open other data": lambda _: loading.picker(),
}
widgets.tabs(tabs, f"data {data.source.digest}", data)
