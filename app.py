"""Start with `streamlit run app.py`."""

from pathlib import Path

from regression.ui import shell

shell.run(Path(__file__).parent / "pages")
