"""Links, from the Share dialog and from the address bar."""

from .release import FIXTURES, Release, Tab, write_json
from .runs import POINTS

SET_UP = (
    "#data.name=circle&data.classes=3&data.features=x1_squared,x2_squared&net.hidden=3,2"
    "&net.activation=relu,tanh&train.optimizer=momentum&train.batch_size=16"
)
INLINE = "#data.name=inline&data.x=0,0;0,1;1,0;1,1&data.t=0,1,1,0&data.test_share=0&net.hidden="


def shared(tab: Tab, label: str) -> str:
    link = tab.press("Share").page.get_by_label(label, exact=True).input_value()
    return link[link.index("#") :]


def embedded(tab: Tab) -> str:
    tab.press("Share").press("Embed in a page…")
    tab.page.locator("#embed-dialog input[value=readouts]").check()
    tab.page.locator("#embed-dialog input[value=reset]").uncheck()
    link = tab.page.get_by_label("Link", exact=True).input_value()
    return link[link.index("#") :]


def fragments(release: Release) -> dict[str, str]:
    def moment(fragment: str, *intents: str) -> str:
        return shared(release.visit(fragment).do(*intents), "Link to this moment")

    lesson = release.visit("#lesson=5-spiral").finish_lesson_step().press("Next")
    lesson.page.wait_for_url("**step=2")
    return {
        "lesson": lesson.page.evaluate("location.hash"),
        "set-up": shared(release.visit(SET_UP), "Link to the set-up"),
        "set-up-inline": shared(release.visit(INLINE), "Link to the set-up"),
        "embed": embedded(release.visit("#data.name=xor&net.hidden=3")),
        "moment-sgd": moment("", "travel(30, 2)"),
        "moment-adam": moment("#data.name=curve&train.optimizer=adam", "travel(40, 6)"),
        "moment-painted": moment(
            "", "travel(10)", f"set({{'data.points': {POINTS}}})", "travel(35, 9)"
        ),
    }


def record(release: Release) -> None:
    for name, fragment in fragments(release).items():
        shown = release.shown(release.visit(fragment))
        write_json(FIXTURES / "links" / f"{name}.json", {"fragment": fragment} | shown)
