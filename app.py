"""Start with `streamlit run app.py`."""

from pathlib import Path

from regression.ui.shell import frame

frame.run(Path(__file__).parent / "pages")
