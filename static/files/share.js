/** The Share dialog: a link to the set-up or to the moment, or the reason why there is none. */
/** @import {Shown} from "../core/lab.js" */
/** @import {Lab, Settings} from "../core/types.js" */
import { fragmentFor } from "../core/address.js";
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { el, loadStyle } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { askedAt } from "../core/history.js";
import { say } from "../core/messages.js";
import { flattened } from "../core/settings.js";
import { copyButton } from "./copy.js";
import { saveFile } from "./save.js";

const LONG_LINK = 2000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @param {Settings} settings  @param {[string, string][]} others */
function linkTo(settings, others) {
  const { fragment, omitted } = fragmentFor(settings, others);
  if (omitted.length) {
    const isTable = omitted.includes("data.table");
    const message = isTable
      ? say("files.share_table_too_large")
      : say("files.share_data_too_large");
    throw new CallError("too_large", message, false);
  }
  // An address with no fragment would bring back a tab's own run.
  return new URL(`#${fragment || "data.name=spiral"}`, location.href).href;
}

/** It spells out every setting, so that it outlasts a change of defaults. @param {Shown} shown */
async function momentLink({ run, cursor }) {
  const spelled = Object.entries(flattened(run.spec)).filter(
    ([path, value]) => value.length !== 0 || path === "net.hidden",
  );
  const settings = Object.fromEntries(spelled);
  linkTo(settings, []);
  const reply = await call("share", { run, cursor });
  return linkTo(settings, [["moment", reply.moment]]);
}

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
  const asked = askedAt(shown.history, shown.run.step);
  const [now, setUp] = await Promise.all([
    section(
      say("files.share_moment"),
      say("files.share_moment_about", { update: shown.run.step }),
      () => momentLink(shown),
    ),
    section(say("files.share_setup"), say("files.share_setup_about"), async () =>
      linkTo(asked, []),
    ),
    loadStyle(new URL("./files.css", import.meta.url)),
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
  const local = own ? say("files.share_local_own_model") : say("files.share_local");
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
