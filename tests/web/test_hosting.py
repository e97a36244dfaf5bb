"""A server for strangers: what it keeps apart, and what it refuses."""

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect
from serving import client, settled, start_job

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
    assert [job["id"] for job in httpx.get(f"{local}qe/jobs").json()] == [own]
    assert httpx.get(f"{public}qe/jobs").json() == []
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
    assert http.post(f"{address}qe/check", json={"source": "a", "translation": "b"}).status_code == 401
    assert [http.get(f"{address}{path}openapi.json").is_success for path in ("", "gradio_api/")] == [False, False]
    assert http.post(f"{address}gradio_api/queue/join", json={"data": []}).status_code == 401
    http.post(f"{address}login", data={"username": "ann", "password": "s3:cret"}).raise_for_status()
    assert settled(http, start_job(http, ROWS))["scored"] == 1


def test_a_visitor_can_log_out(serve, tabs):
    address, _ = serve(LOGIN="ann:secret")
    page = tabs(address)
    page.request.post(f"{address}login", form={"username": "ann", "password": "secret"})
    page.reload()
    page.get_by_role("link", name="Log out").click()
    expect(page.locator("input[type=password]")).to_be_visible()
    assert page.request.get(f"{address}qe/jobs").status == 401


def test_a_fault_in_the_models_logs_no_text(serve, monkeypatch, caplog, capfd):
    address, server = serve()
    monkeypatch.setattr(server.backend.estimator, "assess_pairs", lambda rows, *_: {}[rows[0][0].source])
    with pytest.raises(AppError, match="The models failed"):
        Client(address, verbose=False).predict("private", "words", api_name="/assess")
    assert "KeyError" in caplog.text
    assert "private" not in caplog.text + "".join(capfd.readouterr())
