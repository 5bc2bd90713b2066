/** What is known about a picked thing, at the present stage. */
/** @import {Reading} from "../core/stages.js" */
/** @import {Pick, Scene} from "../core/types.js" */
import { short, signed } from "../core/format.js";
import { say } from "../core/messages.js";
import { at } from "../core/tensors.js";
import { tokensOfPick } from "../core/tokens.js";
import { nameOf } from "./columns.js";

/**
 * Each is undefined until its stage is reached.
 * @param {Reading} reading
 * @param {Pick} pick
 * @returns {{value?: number, gradient?: number, updated?: number}}
 */
export function numbersOf(reading, pick) {
  if (pick.kind === "loss") return { value: reading.losses()?.mean };
  if (pick.kind === "value") {
    const [values, gradients] = [reading.values(pick.layer), reading.gradients(pick.layer)];
    return { value: values?.[pick.index], gradient: gradients?.[pick.index] };
  }
  const { name, index } = pick;
  const wires = [
    reading.state.run?.params[name],
    reading.paramGradient(name),
    reading.updated(name),
  ];
  const [value, gradient, updated] = wires.map((wire) => (wire ? at(wire, index) : undefined));
  return { value, gradient, updated };
}

/**
 * The same in words, a line each.
 * @param {Scene} scene  @param {Reading} reading  @param {Pick} pick
 */
export function describe(scene, reading, pick) {
  const { value, gradient, updated } = numbersOf(reading, pick);
  const name = nameOf(scene, pick);
  const given = scene.text
    ? tokensOfPick(scene, reading, pick)
    : pick.kind === "value" && dataName(scene, pick.layer, pick.index);
  const full = given && given !== name ? `${name} (${given})` : name;
  const lines = [
    value === undefined ? say("diagram.not_reached", { name: full }) : `${full} = ${short(value)}`,
  ];
  if (gradient !== undefined) lines.push(`∂L/∂${name} = ${signed(gradient)}`);
  if (updated !== undefined) lines.push(say("diagram.updated_value", { value: short(updated) }));
  const scaled = given && pick.kind === "value" && (pick.layer < 0 || scene.task === "regression");
  if (scaled && reading.state.run?.spec.data.table) lines.push(say("diagram.scaled"));
  return lines;
}

/**
 * The data's own name for an input or an output.
 * @param {Scene} scene  @param {number} layer  @param {number} index
 */
function dataName(scene, layer, index) {
  if (layer < 0) return scene.input_names[index];
  return layer >= scene.layers.length - 1 ? scene.output_names[index] : null;
}
