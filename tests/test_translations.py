"""Every language says all that English says, and a request gets only the one that it asks for."""

import re

import pytest

from backprop_lab.folders import folder
from backprop_lab.lessons.expressions import markdown
from backprop_lab.lessons.library import Library
from nncore.messages import languages, say, speaking
from scripts.translations import VALUE, catalogue, digest, faults, faults_of

CHINESE = re.compile("[\u4e00-\u9fff]")
LESSONS = folder("templates") / "lessons"


@pytest.mark.parametrize("language", languages()[1:])
def test_no_entry_is_missing_or_stale_or_has_other_values(language):
    assert faults_of(language) == []


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ({"a.hi": "Hello {{name}}", "a.bye": "Bye"}, "a.bye: missing"),
        ({}, "a.hi: English has no such entry"),
        ({"a.hi": "Hello {{name, number}}"}, "a.hi: only one side has {{name,number}}, {{name}}"),
        ({"a.hi": "Goodbye {{name}}"}, "a.hi: stale"),
    ],
)
def test_each_fault_of_a_translation_is_found(source, fault):
    (found,) = faults(source, {"a.hi": "你好 {{name}}"}, {"a.hi": digest("Hello {{name}}")})
    assert found.startswith(fault)


def test_no_chinese_entry_is_an_english_sentence():
    left = [
        key
        for key, text in catalogue("zh").items()
        if not CHINESE.search(text) and re.search("[a-z]{3} [a-z]{2}", VALUE.sub("", text))
    ]
    assert left == []


def test_one_thing_is_counted_in_chinese_too():
    with speaking("zh"):
        assert CHINESE.search(say("reading.left_out_above", count=1, row=1, text="x"))


def test_a_lesson_keeps_its_checks_and_a_teachers_keeps_its_words(tmp_path):
    def checks(lesson):
        steps = [planned.step for planned in lesson.steps]
        return [[*each.choices.values(), *each.numbers.values(), each.setup] for each in steps]

    library = Library(LESSONS)
    for name in library.files:
        english = library.lesson(name)
        with speaking("zh"):
            chinese = library.lesson(name)
        assert checks(chinese) == checks(english)
        assert chinese.title != english.title
    (tmp_path / "7-xor.toml").write_text('title = "Ours"\n[[step]]\ntitle = "First"')
    with speaking("zh"):
        assert Library(LESSONS, tmp_path).lesson("7-xor").title == "Ours"


def test_no_markdown_is_left_showing_in_a_chinese_lesson():
    words = {key: text for key, text in catalogue("zh").items() if key.startswith("lessons/")}
    shown = {key: markdown.render(VALUE.sub("−0.5%", text)) for key, text in words.items()}
    assert [key for key, html in shown.items() if "**" in html] == []


def test_a_refusal_keeps_its_code_and_is_in_english_unless_the_address_asks(client):
    request = {"json": {"spec": {"net": {"hiden": [8]}}}, "headers": {"accept-language": "zh"}}
    chinese, english = (
        client.post(f"api/start{query}", **request).json()["error"] for query in ("?lang=zh", "")
    )
    assert chinese["code"] == english["code"] == "invalid"
    assert CHINESE.search(chinese["message"])
    assert not CHINESE.search(english["message"])
    assert "'xx'" in client.post("api/start?lang=xx", json={}).json()["error"]["message"]


def test_what_is_cached_for_one_language_is_not_given_to_another(client):
    def post(name, language, **request):
        response = client.post(f"api/{name}?lang={language}", json=request)
        assert response.status_code == 200, response.text
        return response

    run = post("start", "zh", spec={"data": {"name": "iris", "seed": 41}}).json()["run"]
    requests = {
        "start": {"spec": run["spec"], "views": {"scene": True}},
        "play/step": {"run": run, "step": 0, "views": {"scene": True, "explain": True}},
        "graph": {"run": run},
        "program": {"script": "xor"},
        "lessons/open": {"lesson": "7-xor"},
    }
    for name, request in requests.items():
        replies = [post(name, language, **request).text for language in ("zh", "en", "zh")]
        assert [bool(CHINESE.search(text)) for text in replies] == [True, False, True], name
