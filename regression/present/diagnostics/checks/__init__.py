"""The words and plot of each check, as its VIEW.

Scripts ask for sentences without Plotly, so each plot imports what it draws with when it is called.
"""
