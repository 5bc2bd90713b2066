import httpx

from tests.lessons.test_built_in import FILES
from tests.servers import running


def test_a_claim_is_judged_on_the_run_that_is_sent(api):
    step = {"lesson": "6-rate", "step": 3}
    opened = api("lessons/open", **step)
    trained = api("train", run=opened["run"], steps=opened["goal"]["update"])["run"]
    assert api("lessons/check", **step, run=trained)["claims"][0]["holds"]
    untrained = trained | {"params": opened["run"]["params"]}
    assert not api("lessons/check", **step, run=untrained)["claims"][0]["holds"]


def test_another_set_up_is_not_judged(api, refusal):
    run = api("start")["run"]
    assert "Set the step up again" in refusal("lessons/check", lesson="7-xor", run=run)


def test_a_step_of_another_version_of_the_file_is_not_judged(api, refusal):
    opened = api("lessons/open", lesson="7-xor")
    asked = {"lesson": "7-xor", "run": opened["run"]}
    assert api("lessons/check", **asked, version=opened["version"])["update"] == 0
    assert "has changed" in refusal("lessons/check", **asked, version="older")


def test_an_unknown_lesson_or_step_is_refused(refusal):
    assert "no lesson 'tenth'" in refusal("lessons/open", lesson="tenth")
    assert "from 1 to 4" in refusal("lessons/open", lesson="7-xor", step=0)


def test_a_teachers_folder_adds_and_replaces_lessons_and_a_bad_file_spoils_no_other(tmp_path):
    (tmp_path / "broken.toml").write_text("title = ", encoding="utf-8")
    (tmp_path / "folder.toml").mkdir()
    with (
        running("serve", "--lessons", str(tmp_path)) as server,
        httpx.Client(base_url=f"{server.url}api/", trust_env=False) as client,
    ):
        source = client.get("lessons/7-xor.toml").text
        for name in ("7-xor", "my copy"):
            changed = source.replace("Why xor needs a hidden layer", f"Our {name}")
            (tmp_path / f"{name}.toml").write_text(changed, encoding="utf-8")
        listed = {each["name"]: each for each in client.get("lessons").json()["lessons"]}
        opened = client.post("lessons/open", json={"lesson": "my copy"}).json()
    assert len(listed) == len(FILES) + 3
    assert [name for name in listed if not listed[name]["own"]].index("7-xor") == 6
    assert listed["7-xor"]["title"] == "Our 7-xor"
    assert opened["lesson"] == "Our my copy"
    assert [name for name in listed if "problem" in listed[name]] == ["broken", "folder"]
    assert listed["broken"]["problem"].startswith("broken.toml: It isn't valid TOML")
