/** The Share dialog: a link to the set-up or to the moment, or the reason why there is none. */
/** @import {Lab, Moment, Settings} from "../core/types.js" */
import { fragmentFor } from "../core/address.js";
import { ApiError, post } from "../core/api.js";
import { el, loadStyle } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { whole } from "../core/format.js";
import { askedAt } from "../core/history.js";
import { flattened } from "../core/settings.js";
import { copyButton } from "./copy.js";
import { runOf } from "./moments.js";
import { saveFile } from "./save.js";

const LONG_LINK = 2000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @param {Settings} settings  @param {[string, string][]} others */
function linkTo(settings, others) {
  const { fragment, omitted } = fragmentFor(settings, others);
  if (omitted.length) {
    const cause = omitted.includes("data.table") ? "Your table" : "This much data";
    throw new ApiError("too_large", `${cause} can't go in a link. Send the file instead.`, false);
  }
  // An address with no fragment would bring back a tab's own run.
  return new URL(`#${fragment || "data.name=spiral"}`, location.href).href;
}

/** It spells out every setting, so that it outlasts a change of defaults. @param {Moment} moment */
async function momentLink(moment) {
  const run = runOf(moment);
  const spelled = Object.entries(flattened(run.spec)).filter(
    ([path, value]) => value.length !== 0 || path === "net.hidden",
  );
  const settings = Object.fromEntries(spelled);
  linkTo(settings, []);
  const reply = await post("share", { run, cursor: moment.cursor });
  return linkTo(settings, [["moment", reply.moment]]);
}

/** @param {string} link  @param {string} title */
function copyable(link, title) {
  const field = el("input", { type: "text", readonly: true, value: link, "aria-label": title });
  field.dataset.tip = "The link. You can also select it and copy it yourself.";
  field.addEventListener("focus", () => field.select());
  const button = copyButton(field, "Put this link on the clipboard.");
  button.className = "primary";
  const warning = `It has ${whole(link.length)} characters, and some chat programs cut long links.`;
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
    if (!(error instanceof ApiError)) throw error;
    node.append(el("p", { class: "failure" }, error.message));
  }
  return node;
}

/** @param {Lab} lab */
export async function openShare(lab) {
  lab.pause();
  const { moment } = lab;
  if (!moment) return;
  const asked = askedAt(moment.history, moment.step);
  const [now, setUp] = await Promise.all([
    section(
      "Link to this moment",
      `Update ${whole(runOf(moment).step)}, at this stage and with these very weights.`,
      () => momentLink(moment),
    ),
    section("Link to the set-up", "The same data, network and settings, untrained.", async () =>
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
    file: "Download one file with the run, its history and its data. Anyone can Open it.",
    embed: "Get the code that puts this lab inside a page of your own.",
  };
  const own = moment.history.spec.data.name === "own";
  const local = own
    ? "These links work on this computer only, while it shows your model: they don't hold its code."
    : "These links work on this computer only. To serve others, use --host 0.0.0.0.";
  const fileClass = now.querySelector("input") ? null : "primary";
  const dialog = openDialog(
    "Share",
    now,
    linkable && setUp,
    linkable && LOOPBACK.test(location.hostname) && el("p", { class: "note" }, local),
    el(
      "footer",
      {},
      el(
        "button",
        { class: fileClass, "data-tip": tips.file, onclick: () => saveFile(lab) },
        "Save the file",
      ),
      linkable &&
        !own &&
        el("button", { "data-tip": tips.embed, onclick: embed }, "Embed in a page…"),
    ),
  );
  dialog.classList.add("files");
}
