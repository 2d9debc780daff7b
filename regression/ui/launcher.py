"""The `regression-workbench` command."""

import argparse
import os
from pathlib import Path

import regression

FILE_VARIABLE = "REGRESSION_WORKBENCH_FILE"


def main() -> None:
    parser = argparse.ArgumentParser(prog="regression-workbench", description="Start Regression Workbench.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="data to open at the start")
    parser.add_argument("--port", type=int, metavar="N", help="the port to listen on (default: 8501 or the next free)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    arguments = parser.parse_args()
    if arguments.file:
        if not arguments.file.is_file():
            parser.error(f"there is no file at {arguments.file}")
        os.environ[FILE_VARIABLE] = str(arguments.file.resolve())

    from streamlit.web import cli

    # A wheel holds the app inside the package; a checkout holds it alongside.
    package = Path(regression.__file__).parent
    app = package / "site" / "app.py" if (package / "site").is_dir() else package.parent / "app.py"
    port = [] if arguments.port is None else [f"--server.port={arguments.port}"]
    cli.main(["run", str(app), *port, *["--server.headless=true"] * arguments.no_browser], prog_name="streamlit")
