import re
import sys

import httpx
import nbformat
import numpy as np
from nbclient import NotebookClient

from backprop_lab.graph.shown import UserCode
from backprop_lab.notebook import servers, show_inline
from backprop_lab.user_code.user_model import UserModel
from nncore import Affine
from tests.own.files import EXAMPLES, LAYERS, write
from tests.servers import running

OWN = {"spec": {"data": {"name": "own"}}}
FROM_A_SCRIPT = """
import backprop_lab
x = np.random.randn(30, 6)
backprop_lab.show(TwoLayerNet(6, 4, 3), x, x[:, :3].argmax(axis=1), browser=False)
"""
LAST_CELL = f"""
import httpx
other = backprop_lab.show([Affine(np.ones((2, 3)), np.zeros(3))])
for url in (address, other):
    run = httpx.post(url + "api/start", json={OWN}, trust_env=False).json()["run"]
    reply = httpx.post(url + "api/step", json=dict(run=run), trust_env=False).json()
    print(reply["stages"][1]["layer"], reply["stopped"])
"""


def test_a_script_serves_its_model_on_loopback_and_sweeps_it_one_run_at_a_time(tmp_path):
    with (
        running(write(tmp_path, LAYERS + FROM_A_SCRIPT), command=[sys.executable]) as server,
        httpx.Client(base_url=f"{server.url}api/", trust_env=False, timeout=60) as client,
    ):
        run = client.post("start", json=OWN).json()["run"]
        swept = client.post("sweep", json={"run": run, "rates": [0.1, 0.3], "steps": 20}).json()
        run["spec"]["train"]["lr"] = 0.3
        alone = client.post("train", json={"run": run, "steps": 20}).json()
    assert server.url.startswith("http://127.0.0.1:")
    assert len(run["params"]["W1"]) == 6
    assert swept["results"][1]["metrics"] == alone["metrics"]
    assert swept["results"][0]["metrics"] != alone["metrics"]


def test_the_example_notebook_finds_the_slip_and_each_cell_shows_its_own_model():
    notebook = nbformat.read(EXAMPLES / "own_layer.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))
    NotebookClient(notebook, timeout=100).execute()
    wrong, right, shown, last = (cell.outputs for cell in notebook.cells if "outputs" in cell)
    assert "Swish: wrong" in wrong[0].data["text/plain"]
    assert "(1 + self.x" in wrong[0].data["text/plain"]
    assert "Swish: right" in right[0].data["text/plain"]
    assert 'src="http://127.0.0.1:' in shown[0].data["text/html"]
    assert '<a href="http://127.0.0.1:' in shown[0].data["text/html"]
    assert "http://127.0.0.1:" in shown[0].data["text/plain"]
    assert "".join(output.get("text", "") for output in last) == "Swish None\nLoss None\n"


def test_only_the_notebook_that_has_the_frames_address_may_frame_it_from_anywhere(monkeypatch):
    shown = {}
    monkeypatch.setattr("IPython.display.publish_display_data", shown.update)
    url = show_inline(UserCode(UserModel([Affine(np.ones((2, 3)), np.zeros(3))])), 0)
    frame = re.search(r'src="(.*?)"', shown["text/html"])[1]
    policies = [
        httpx.get(each, trust_env=False, timeout=60).headers["content-security-policy"]
        for each in (frame, url, f"{url}?frame=guess")
    ]
    servers.pop().should_exit = True
    assert ["frame-ancestors" in policy for policy in policies] == [False, True, True]
