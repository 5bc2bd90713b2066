/** The sidebar, and embed mode. */
import { byId, loadStyle } from "../core/dom.js";
import { dataSection } from "./data.js";
import { Form } from "./form.js";
import { networkSection } from "./network.js";
import { trainingSection } from "./training.js";

/** @param {import("../core/types.js").Lab} lab */
export function mountSetup(lab) {
  loadStyle(new URL("./setup.css", import.meta.url));
  const form = new Form(lab);
  byId("settings").append(dataSection(form), networkSection(form), trainingSection(form));
}
