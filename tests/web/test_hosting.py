"""A server for strangers: what it keeps apart, what it refuses, and ZeroGPU's rules."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from serving import Process, client, settled, start_job, until

import explainable_qe as qe
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.page import Server

ROWS = "src\tmt\napple bread\tappleo zorp\n"
PAIR = "apple bread cloud", "appleo zorp cloudo"


@pytest.fixture
def serve(tiny_models, tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLAINABLE_QE_HOME", str(tmp_path))
    servers = []

    def serve(hosted=True, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"EXPLAINABLE_QE_{name}", str(value))
        hosting = Hosting.read(hosted=hosted)
        servers.append(Server(hosting))
        servers[-1].use(qe.load(models=tiny_models, max_characters=hosting.limits.characters))
        return servers[-1].launch(), servers[-1]

    yield serve
    for server in servers:
        server.close()


@pytest.mark.parametrize(
    ("host", "variables", "hosted"),
    [
        (None, {}, False),
        ("::1", {}, False),
        ("0.0.0.0", {}, True),
        (None, {"GRADIO_SERVER_NAME": "qe.example"}, True),
        ("localhost", {"SPACE_ID": "a/b"}, True),
    ],
)
def test_hosted_mode_turns_itself_on(monkeypatch, host, variables, hosted):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    hosting = Hosting.read(host)
    assert (hosting.hosted, hosting.limits.rows) == (hosted, 5000 if hosted else 200_000)


def test_a_visitor_reaches_no_job_without_its_link_and_no_local_one_at_all(serve, tmp_path):
    (local, _), (public, _) = serve(hosted=False), serve()
    own, theirs = start_job(client(local), ROWS), start_job(client(public), ROWS, "../../../evil")
    assert [job["id"] for job in httpx.get(f"{local}qe/jobs").json()["jobs"]] == [own]
    assert httpx.get(f"{public}qe/jobs").json()["jobs"] == []
    for name in (own, f"..%2Fjobs%2F{own}", theirs[:-1]):
        assert client(public).post(f"/{name}/status", json={}).status_code in (404, 405)
    [upload] = (tmp_path / "hosted-jobs" / theirs / "files").iterdir()
    assert httpx.get(f"{public}gradio_api/file={upload}").status_code == 403


@pytest.mark.parametrize(
    "headers", [{"Host": "qe.example"}, {"X-Forwarded-For": "192.0.2.1"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_local_jobs_are_not_shown_to_another_site_or_through_a_proxy(serve, headers):
    address, _ = serve(hosted=False)
    assert httpx.get(f"{address}qe/jobs", headers=headers).status_code == 403
    assert httpx.post(f"{address}qe/jobs").status_code == 403


def test_each_limit_is_refused_with_its_figure(serve):
    address, _ = serve(MAX_UPLOAD_MB=0.1, MAX_ROWS=3, MAX_DISK_MB=0.5)
    http = client(address)
    for content, message in (
        ("x" * 100_001, "0.1 MB"),
        (iter([b"x" * 60_000] * 2), "0.1 MB"),
        (ROWS + "a\tb\n" * 3, "3 rows"),
    ):
        with pytest.raises(httpx.HTTPStatusError) as refusal:
            start_job(http, content)
        assert message in refusal.value.response.text
        assert "hosted-jobs" not in refusal.value.response.text
    with pytest.raises(AppError, match="the limit is 5,000"):
        Client(address, verbose=False).predict("a" * 5001, "b", api_name="/assess")
    assert httpx.post(f"{address}gradio_api/queue/join", json={"data": ["a" * 1_200_000]}).status_code == 413
    assert httpx.post(f"{address}gradio_api/upload", files={"files": b"x"}).status_code == 403
    answers = [http.post(f"{address}qe/jobs") for _ in range(12)]
    assert "space for jobs is full" in answers[-1].text


def test_a_full_queue_answers_busy_at_once(serve):
    address, server = serve(MAX_QUEUE=2)
    index = next(
        each["id"] for each in httpx.get(f"{address}config").json()["dependencies"] if each["api_name"] == "assess"
    )
    with server.backend.estimator.runner.scheduler.take(), httpx.Client() as http:
        request = {"data": [*PAIR, None, None, False, False], "fn_index": index}
        answers = [
            http.post(f"{address}gradio_api/queue/join", json=request | {"session_hash": str(n)}) for n in range(30)
        ]
    assert answers[-1].status_code == 503
    assert "Queue is full" in answers[-1].text


def test_a_login_from_the_environment_guards_the_jobs_too(serve):
    address, _ = serve(LOGIN="ann:s3:cret bo:other")
    http = client(address)
    assert http.post(f"{address}qe/jobs").status_code == 401
    assert http.post(f"{address}gradio_api/queue/join", json={"data": []}).status_code == 401
    http.post(f"{address}login", data={"username": "ann", "password": "s3:cret"}).raise_for_status()
    assert settled(http, start_job(http, ROWS))["scored"] == 1


def test_a_fault_in_the_models_logs_no_text(serve, monkeypatch, caplog, capfd):
    address, server = serve()
    monkeypatch.setattr(server.backend.estimator, "assess_pairs", lambda rows, *_: {}[rows[0][0].source])
    with pytest.raises(AppError, match="The models failed"):
        Client(address, verbose=False).predict("private", "words", api_name="/assess")
    assert "KeyError" in caplog.text
    assert "private" not in caplog.text + "".join(capfd.readouterr())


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


def test_zero_gpu_gets_few_short_calls_and_a_visitor_out_of_quota_keeps_their_work(tiny_models, tiny, tmp_path):
    scheduler = ThreadingHTTPServer(("127.0.0.1", 0), Scheduler)
    scheduler.asked, scheduler.workers, scheduler.out_of_quota = [], set(), False
    threading.Thread(target=scheduler.serve_forever, daemon=True).start()
    space = {"SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": f"http://127.0.0.1:{scheduler.server_port}"}
    space |= {
        "ZEROGPU_OFFLOAD_DIR": str(tmp_path),
        "ZEROGPU_MMAP_AUTOPRUNE_PATTERN": str(tmp_path / "none"),
        "OMP_NUM_THREADS": "1",
    }
    arguments = "--models", tiny_models, "--device", "cpu", "--hosted"
    with Process(tmp_path, *arguments, program=("-c", WITHOUT_CUDA), **space) as server:
        api, http = Client(server.address, verbose=False), client(server.address)
        assert scheduler.asked == []
        record = api.predict(*PAIR, lime=True, fix=True, api_name="/assess")
        assert record["score"] == pytest.approx(tiny.assess(*PAIR).score, abs=0.5)
        assert record["components"]["transquest"]["explainer"] == "lime"
        with pytest.raises(AppError, match="There is no source"):
            api.predict("", "x", api_name="/assess")
        http.headers["X-IP-Token"] = "visitor"
        assert settled(http, start_job(http, ROWS + "drum\tdrumo\n" * 900))["scored"] == 901
        assert [int(each["durationSeconds"][0]) < 10 for each in scheduler.asked] == [True] * 3
        assert scheduler.asked[-1]["token"] == ["visitor"]
        assert len(scheduler.workers - {server.process.pid}) == 1

        scheduler.out_of_quota = True
        job = start_job(http, ROWS)
        assert "exceeded your ZeroGPU quota" in settled(http, job)["message"]
        with pytest.raises(AppError, match="Your text and saved work are kept"):
            api.predict(*PAIR, api_name="/assess")
        scheduler.out_of_quota = False
        http.post(f"/{job}/scoring", json={"on": True})
        until(lambda: settled(http, job)["scored"] == 1)
    scheduler.shutdown()
