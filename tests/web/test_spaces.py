"""A Hugging Face Space: ZeroGPU's forked worker and quota, and the frame that the page is shown in."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
from browsing import VERDICT, launched
from gradio.context import LocalContext
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect
from serving import Process, client, settled, start_job, until

from explainable_qe.review.scorer import Scorer
from explainable_qe.web import page as page_module

ROWS = "src\tmt\napple bread\tappleo zorp\n"
PAIR = "apple bread cloud", "appleo zorp cloudo"


class Scheduler(BaseHTTPRequestHandler):
    """Stands in for the service that lends a Space its GPU."""

    def do_POST(self):
        address, status, answer = urlsplit(self.path), 200, {}
        if address.path == "/schedule":
            self.server.asked.append(parse_qs(address.query))
            answer = {"idle": True, "nvidiaIndex": 0, "nvidiaUUID": "GPU-0", "allowToken": "t"}
            if self.server.out_of_quota:
                status, answer = 429, {"left": 0, "wait": 3600}
        elif address.path == "/allow":
            self.server.workers.add(int(parse_qs(address.query)["pid"][0]))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


# The real `spaces` package forks its worker and pickles for it. Only CUDA, which is not here, is left out.
WITHOUT_CUDA = """
import sys, torch
torch.version.cuda, torch._C._cuda_init, torch.cuda._is_in_bad_fork = "12.8", None, bool
import spaces.utils, spaces.zero.torch as gpu
torch.version.cuda, gpu.init, gpu.move = None, lambda _: None, lambda **_: None
spaces.utils.self_cgroup_device_path = lambda: "/"
from explainable_qe.cli import main
sys.exit(main())
"""


class Parent(Scheduler):
    """Stands in for the Space's page on the Hub. Its query is the address of the app."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"""<iframe width=1100 height=700></iframe><script>
            document.querySelector("iframe").src = location.search.slice(1) + location.hash;
            onmessage = ({ data, source, ports }) => {
              if (data === "supports-zerogpu-headers") source.postMessage(data, "*");
              if (data === "zerogpu-headers") ports[0].postMessage({ "x-ip-token": "visitor" });
              if (data.hash !== undefined) history.replaceState(null, "", `#${data.hash}`);
            };</script>""")


@pytest.fixture
def stand_in(request):
    with ThreadingHTTPServer(("127.0.0.1", 0), request.param) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.address = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


@pytest.mark.parametrize("stand_in", [Scheduler], indirect=True)
def test_zero_gpu_gets_few_calls_and_a_visitor_out_of_quota_keeps_their_work(stand_in, tiny_models, tiny, tmp_path):
    stand_in.asked, stand_in.workers, stand_in.out_of_quota = [], set(), False
    space = {
        "SPACES_ZERO_GPU": "true",
        "SPACES_ZERO_DEVICE_API_URL": stand_in.address,
        "ZEROGPU_OFFLOAD_DIR": str(tmp_path),
        "ZEROGPU_MMAP_AUTOPRUNE_PATTERN": str(tmp_path / "none"),
        "OMP_NUM_THREADS": "1",
    }
    arguments = "--models", tiny_models, "--device", "cpu", "--hosted"
    with Process(tmp_path, *arguments, program=("-c", WITHOUT_CUDA), **space) as server:
        api, http = Client(server.address, verbose=False), client(server.address)
        assert stand_in.asked == []
        http.headers["X-IP-Token"] = "visitor"
        assert settled(http, start_job(http, ROWS + "drum\tdrumo\n" * 99))["scored"] == 100
        assert [each["token"] for each in stand_in.asked] == [["visitor"]]
        # A worker that a file forked must not keep the server's sockets, or later requests hang.
        [worker] = stand_in.workers - {server.process.pid}
        assert urlsplit(server.address).port not in {
            each.laddr.port for each in psutil.Process(worker).net_connections()
        }

        record = api.predict(*PAIR, lime=True, fix=True, api_name="/assess")
        assert record["score"] == pytest.approx(tiny.assess(*PAIR).score, abs=0.5)
        assert record["components"]["transquest"]["explainer"] == "lime"
        with pytest.raises(AppError, match="There is no source"):
            api.predict("", "x", api_name="/assess")
        frames = http.post(f"{server.address}qe/check", json={"source": PAIR[0], "translation": PAIR[1]}).text
        assert json.loads(frames.splitlines()[-1]).keys() == {"finished", "components", "matrix"}
        assert stand_in.asked[-1]["token"] == ["visitor"]
        assert [15 < int(each["durationSeconds"][0]) < 30 for each in stand_in.asked] == [True] * 5

        stand_in.out_of_quota = True
        job = start_job(http, ROWS)
        assert "exceeded your ZeroGPU quota" in settled(http, job)["message"]
        with pytest.raises(AppError, match="Your text and saved work are kept"):
            api.predict(*PAIR, api_name="/assess")
        stand_in.out_of_quota = False
        http.post(f"/{job}/scoring", json={"on": True})
        until(lambda: settled(http, job)["scored"] == 1)


def test_a_long_job_goes_on_with_the_token_of_the_latest_look_at_it(address, monkeypatch):
    tokens = []
    monkeypatch.setattr(Scorer, "_step", lambda *_: tokens.append(token()) or threading.Event().wait(0.05))

    def token():
        return LocalContext.request.get().headers["x-ip-token"]

    http = client(address)
    http.headers["X-IP-Token"] = "first"
    job = start_job(http, ROWS)
    until(lambda: "first" in tokens, 30)
    http.post(f"/{job}/status", json={}, headers={"X-IP-Token": "second"})
    until(lambda: "second" in tokens, 30)
    http.delete(f"/{job}")


@pytest.mark.parametrize("stand_in", [Parent], indirect=True)
def test_in_a_frame_the_parent_keeps_the_address_and_gives_the_quota(stand_in, tabs, tiny, monkeypatch):
    monkeypatch.setattr(page_module, "ENDPOINT", stand_in.address)
    for name in ("in_space", "on_zero_gpu"):
        monkeypatch.setattr(page_module, name, lambda: True)
    with launched(tiny) as address:
        page = tabs(f"{stand_in.address}/?{address}")
        frame = page.frame_locator("iframe")
        with page.expect_request("**/qe/check") as request:
            frame.get_by_role("button", name="Clean").click()
        assert request.value.headers["x-ip-token"] == "visitor"
        page.wait_for_url("**/*#source=*")
        translation = frame.locator(VERDICT).text_content()
        page.reload()
        expect(frame.locator(VERDICT)).to_have_text(translation)
