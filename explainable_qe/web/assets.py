"""The page's scripts, served as they are written."""

from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).parent / "static"
# The address is relative to the page's, which a proxy may have put under a path.
LOADER = r'<script>import(`${location.pathname.replace(/\/$/, "")}/qe/static/main.js`)</script>'


class _Scripts(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # or after an upgrade a browser could mix two releases' modules
        return response


def _plotly(_: Request) -> Response:
    script = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(script, headers={"Cache-Control": "max-age=86400"})


ROUTES = [Route("/qe/plotly.js", _plotly), Mount("/qe/static", _Scripts(directory=STATIC))]
