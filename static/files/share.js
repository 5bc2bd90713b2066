/** The Share dialog: a link to the set-up or to the moment, or the reason why there is none. */
/** @import {Lab} from "../core/types.js" */
import { onSite } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { el } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { say } from "../core/messages.js";
import { copyButton } from "./copy.js";
import { momentLink, setUpLink } from "./links.js";
import { saveFile } from "./save.js";

const LONG_LINK = 2000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @param {string} link  @param {string} title */
function copyable(link, title) {
  const field = el("input", { type: "text", readonly: true, value: link, "aria-label": title });
  field.dataset.tip = say("files.share_link_tip");
  field.addEventListener("focus", () => field.select());
  const button = copyButton(field, say("files.share_copy_tip"));
  button.className = "primary";
  const warning = say("files.share_long_link", { length: link.length });
  return [
    el("div", { class: "link" }, field, button),
    ...(link.length > LONG_LINK ? [el("p", { class: "note" }, warning)] : []),
  ];
}

/** @param {string} title  @param {string} about  @param {() => Promise<string>} make */
async function section(title, about, make) {
  const node = el("section", {}, el("h3", {}, title));
  try {
    node.append(el("p", { class: "note" }, about), ...copyable(await make(), title));
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    node.append(el("p", { class: "failure" }, error.message));
  }
  return node;
}

/** @param {Lab} lab */
export async function openShare(lab) {
  lab.pause();
  const { shown } = lab;
  if (!shown) return;
  const { lesson } = lab.state;
  const aboutSetUp = lesson ? say("files.share_lesson_about") : say("files.share_setup_about");
  const [now, setUp] = await Promise.all([
    section(
      say("files.share_moment"),
      say("files.share_moment_about", { update: shown.run.step }),
      () => momentLink(shown, lesson),
    ),
    section(say("files.share_setup"), aboutSetUp, async () => setUpLink(lab)),
  ]);
  const linkable = !!setUp.querySelector("input");
  const embed = async () => {
    dialog.close();
    (await import("../setup/embed-dialog.js")).openEmbedDialog(lab);
  };
  const tips = {
    file: say("files.share_file_tip"),
    embed: say("files.share_embed_tip"),
  };
  const own = shown.history.spec.data.name === "own";
  const toOthers = onSite ? say("site.share_local") : say("files.share_local");
  const local = own ? say("files.share_local_own_model") : toOthers;
  const fileClass = now.querySelector("input") ? null : "primary";
  const dialog = openDialog(
    say("files.share"),
    now,
    linkable && setUp,
    linkable && LOOPBACK.test(location.hostname) && el("p", { class: "note" }, local),
    el(
      "footer",
      {},
      el(
        "button",
        { class: fileClass, "data-tip": tips.file, onclick: () => saveFile(lab) },
        say("files.share_file"),
      ),
      linkable &&
        !own &&
        el("button", { "data-tip": tips.embed, onclick: embed }, say("files.share_embed")),
    ),
  );
  dialog.classList.add("files");
}
