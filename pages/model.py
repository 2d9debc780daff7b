"""What is the relationship, how strong, how sure?"""

from regression.ui.shell import frame, needs

frame.enter(__file__)
data = needs.data()

import streamlit as st

from regression.ui.model import answer, details
from regression.ui.search import building, ranking

with st.container():
    building.build_if_asked(data)
analysis = needs.analysis(predictors=False, folds=True)
with st.container():
    if not analysis.fit.spec.terms:
        ranking.what_matters(analysis)
tested = answer.answer(analysis)
details.details(analysis)
# Last, as it runs the search five more times.
if analysis.fit.spec.search and analysis.fit.spec.terms:
    with tested:
        building.show_fair_error(analysis)
