/** The words beside a change's mark on the loss curve. */
/** @import {Change} from "../core/types.js" */
import { choiceLabel, choices } from "../core/choices.js";
import { precise, whole } from "../core/format.js";
import { say } from "../core/messages.js";
import { settingName } from "../core/settings.js";
import { paramSymbol } from "../diagram/columns.js";

/** @param {Change} change */
export function changeLabel({ settings = {}, edit }) {
  const [path, value] = Object.entries(settings)[0] ?? [];
  if (!path) return paramSymbol(edit?.name ?? "");
  const name = settingName(path);
  if (typeof value !== "number") return choiceLabel(path, value) ?? name;
  // The sidebar's All is a size that no data reaches.
  if (path === "train.batch_size" && value >= choices.limits.table_rows) {
    return say("loss.full_batch_change");
  }
  const number = Number.isInteger(value) && value < 1e9 ? whole(value) : precise(value, 3);
  if (path === "train.lr") return say("loss.rate_change", { rate: number });
  return say("loss.setting_change", { name, value: number });
}
