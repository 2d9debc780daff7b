"""The page that one would write first: Streamlit, statsmodels and px.scatter."""

import os

import pandas as pd
import plotly.express as px
import statsmodels.formula.api as smf
import streamlit as st

st.set_page_config(layout="wide")
data = st.cache_resource(pd.read_csv)(os.environ["BENCH_FILE"])
names = [f"x{i}" for i in range(5)]
squares = [f"I({name}**2)" for name in names if st.sidebar.pills(name, ["Squared"], selection_mode="multi")]
fit = smf.ols("y ~ " + " + ".join(names + squares), data).fit()
line = data[names].median().to_frame().T.iloc[[0] * 50].assign(x0=data.x0.quantile([i / 49 for i in range(50)]).values)
st.plotly_chart(px.scatter(data, "x0", "y").add_scatter(x=line.x0, y=fit.predict(line)), key="fit")
st.dataframe(fit.summary2().tables[1])
