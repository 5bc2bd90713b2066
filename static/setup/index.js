/** The sidebar, and embed mode. */
/** @import {Lab} from "../core/types.js" */
import { pageKeys } from "../core/address.js";
import { byId } from "../core/dom.js";
import { dataSection } from "./data.js";
import { examplesSection } from "./examples.js";
import { Form } from "./form.js";
import { networkSection } from "./network.js";
import { trainingSection } from "./training.js";

/** @param {Lab} lab */
async function followEmbed(lab) {
  const { body } = document;
  if (!pageKeys().has("embed") && !body.classList.contains("embedded")) return;
  // The parts that are left out must not flash by first.
  if (!body.classList.contains("embedded")) body.style.opacity = "0";
  try {
    const { applyEmbed } = await import("./embed.js");
    await applyEmbed(lab, pageKeys().get("embed"));
  } finally {
    body.style.opacity = "";
  }
}

/** @param {Lab} lab */
export function mountSetup(lab) {
  const form = new Form(lab);
  const sections = [examplesSection, dataSection, networkSection, trainingSection];
  byId("settings").append(...sections.map((make) => make(form)));
  addEventListener("hashchange", () => {
    followEmbed(lab);
  });
  followEmbed(lab);
}
