"""Mark a written answer in nbgrader's own formgrader, in Chromium."""

import contextlib
import json
import os
import subprocess
import sys
import time

from playwright.sync_api import expect

from tests.grading.toy import NAME, SECRETS

PROSE = "So $a<b$. <img src=x onerror='window.ran = 1'> <script>window.ran = 1</script>"


@contextlib.contextmanager
def jupyter(folder, runtime):
    """The address of a Jupyter server of our own, and its token."""
    options = ["--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root"]
    environment = {**os.environ, "JUPYTER_RUNTIME_DIR": str(runtime)}
    command = [sys.executable, "-m", "jupyter_server", *options]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while not list(runtime.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            yield info["url"], info["token"]
        finally:
            server.kill()


def test_a_mark_and_comment_from_the_formgrader_reach_the_student(term, browser, tmp_path):
    files = {"s1/toy.ipynb": term.right().set(why=PROSE), "s1/my proof.pdf": b"%PDF mine"}
    assert term.grade(files)["s1"]["final"] == "false"
    with jupyter(term.out, tmp_path / "runtime") as (address, token):
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}api/status?token={token}")
        page.goto(f"{address}formgrader/gradebook/{NAME}/{NAME}")
        page.goto(address + page.get_by_text("Submission #1").get_attribute("href").lstrip("/"))
        expect(page.locator("input#double-hidden")).to_have_attribute(
            "placeholder", "2", timeout=120_000
        )
        assert "MODEL PROSE" in page.inner_text("body")
        assert "window.ran = 1" in page.inner_text("body")
        assert page.evaluate("window.ran") is None
        link = page.get_by_role("link", name="my-proof.pdf").evaluate("link => link.href")
        assert page.request.get(link).body() == b"%PDF mine"
        for field, value in (("input#why", "1.5"), ("#why-comment", "Nearly.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, value)
                page.locator(field).blur()
    row = term.grade()["s1"]
    assert (row["score"], row["final"]) == ("11.5", "true")
    assert "Nearly." in term.feedback("s1")


def test_even_nbgraders_own_feedback_shows_nothing_hidden(term):
    term.grade({"s1": term.right().set(double="def double(x):\n    return 0")})
    command = [sys.executable, "-m", "nbgrader", "generate_feedback", NAME, "--force"]
    subprocess.run(command, cwd=term.out, check=True, capture_output=True)
    page = term.feedback("s1")
    assert "Test cell" in page
    assert [secret for secret in SECRETS if secret in page] == []
