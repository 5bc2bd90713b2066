/** The words and numbers over the blocks, and the keyboard's ways into them. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {Tiles} from "../core/tiles.js" */
/** @import {Pick, Scene} from "../core/types.js" */
/** @import {Block, BlockLayout, Group} from "./block-layout.js" */
/** @import {Overlay} from "./overlay.js" */
import { el, setText } from "../core/dom.js";
import { short, signed } from "../core/format.js";
import { say } from "../core/messages.js";
import { flattens, outputShape } from "../core/shapes.js";
import { boxesAround } from "../core/tiles.js";
import { pickIn, shownLayer, sidesOf } from "./block-contents.js";
import { TITLE, TITLE_LETTER, titledLayers } from "./block-layout.js";
import { box, middle } from "./boxes.js";
import { paramSymbol, shortName, symbolOf } from "./columns.js";
import { numbersOf } from "./describe.js";
import { addLoss } from "./labels.js";
import { addTokenLabels } from "./token-labels.js";

const CAPTION_LETTER = 5.6;

/** @param {Overlay<BlockLayout>} overlay */
export function addBlockLabels(overlay) {
  const { groups } = overlay.layout;
  const inFull = groups.every(
    ({ blocks, box: { width } }) =>
      lengthOf(namesOf(overlay.scene, blocks[blocks.length - 1], true)) <= width + 10,
  );
  for (const group of groups) {
    addTitle(overlay, group, inFull);
    for (const block of group.blocks) {
      addCaption(overlay, block, group);
      if (block.listed) addList(overlay, block);
      else addEntries(overlay, block);
    }
  }
  addLoss(overlay, lossBox(overlay.layout));
  if (overlay.scene.text) addTokenLabels(overlay, groups[0].blocks[0]);
}

/** Under the predictions, which have no gradient of their own. @param {BlockLayout} layout */
export function lossBox({ groups, rows }) {
  const { x, width } = groups[groups.length - 1].box;
  const [across, down] = [Math.min(width + 8, 84), Math.min(rows[1].height, 96)];
  return box(x + (width - across) / 2, middle(rows[1]) - down / 2, across, down);
}

/** The middle of the first tile, where a picture has something to show. @param {Tiles} tiles */
const centreOf = ({ rows, columns }) => (rows >> 1) * columns + (columns >> 1);

/** @param {Scene} scene  @param {Block} block  @param {boolean} inFull */
function namesOf(scene, block, inFull) {
  return titledLayers(scene, block).map((place) => {
    const layer = scene.layers[place];
    if (layer) return inFull ? layer.name : shortName(scene, place);
    return place < 0 ? say("diagram.column_input") : say("diagram.prediction");
  });
}

/** @param {string[]} names */
const lengthOf = (names) => TITLE_LETTER * names.join("  ").length;

/** Where layers take turns, their names choose between them.
 * @param {Overlay<BlockLayout>} overlay  @param {Group} group  @param {boolean} inFull */
function addTitle(overlay, { blocks, box: { x, y, width } }, inFull) {
  const [{ scene }, block] = [overlay, blocks[blocks.length - 1]];
  const layers = titledLayers(scene, block);
  const names = namesOf(scene, block, inFull);
  if (names.length === 1) return overlay.text("title", names[0], box(x - 6, y, width + 12, TITLE));
  let left = x + (width - lengthOf(names)) / 2 - TITLE_LETTER;
  layers.forEach((layer, k) => {
    const place = box(left, y, TITLE_LETTER * (names[k].length + 2), TITLE);
    left += place.width;
    const pick = pickIn(block, layer, centreOf(block.values));
    const node = overlay.button(
      { ...pick, side: { gradient: false } },
      "title turn",
      place,
      names[k],
    );
    overlay.follow((reading) => {
      const shown = shownLayer(block, reading);
      node.classList.toggle("shown", layer === shown - Number(flattens(scene, shown)));
    });
  });
}

/** Its symbol, and its shape if there is room.
 * @param {Overlay<BlockLayout>} overlay  @param {Block} block  @param {Group} group */
function addCaption(overlay, block, group) {
  const [{ scene }, { param, slot }] = [overlay, block];
  const own = slot.width - (block.beside ?? 0);
  const room = group.blocks.length > 1 ? own + 2 : group.box.width + 10;
  const node = overlay.text("caption", "", {
    ...slot,
    x: slot.x + (own - room) / 2,
    width: room,
  });
  overlay.follow((reading) => {
    const layer = shownLayer(block, reading);
    const symbol = param ? paramSymbol(param) : symbolOf(scene, layer);
    const shape = (param ? block.shape : outputShape(scene, layer)).join("×");
    const texts = [`${symbol} · ${shape}`, `${symbol} ${shape}`];
    setText(node, texts.find((text) => CAPTION_LETTER * text.length < room) ?? symbol);
    node.title = texts[0];
    node.classList.toggle("updated", !!param && !!reading.updated(param));
  });
}

/** @param {Overlay<BlockLayout>} overlay  @param {Block} block */
function addEntries(overlay, block) {
  for (const layer of block.param ? [NaN] : block.layers) {
    const pick = pickIn(block, layer, centreOf(block.values));
    for (const gradient of sidesOf(block)) {
      const tiles = gradient ? block.gradients : block.values;
      const node = overlay.button({ ...pick, side: { gradient } }, "keyboard-entry", tiles);
      overlay.follow(
        (reading) => (node.hidden = !block.param && shownLayer(block, reading) !== layer),
      );
    }
  }
}

/** The scores with their gradients, or the predictions with their names.
 * @param {Overlay<BlockLayout>} overlay  @param {Block} block */
function addList(overlay, block) {
  const [{ scene }, [layer]] = [overlay, block.layers];
  const { isPrediction } = block;
  for (const gradient of sidesOf(block)) {
    for (let index = 0; index < block.shape[0]; index++) {
      /** @type {Pick} */
      const pick = { kind: "value", layer, index, side: { gradient } };
      const [place] = boxesAround(gradient ? block.gradients : block.values, [index]);
      const name = isPrediction && el("span", { class: "name" }, scene.output_names[index]);
      const number = el("span", { class: gradient ? "gradient" : null });
      const node = overlay.button(pick, "listed", place, name, number);
      node.style.fontSize = `${Math.min(0.95, place.height / 12.5)}em`;
      overlay.follow((reading) => {
        const value = numbersOf(reading, pick)[gradient ? "gradient" : "value"];
        const share = isPrediction && scene.task === "classification";
        const format = gradient
          ? signed
          : share
            ? (/** @type {number} */ y) => y.toFixed(2)
            : short;
        setText(number, value === undefined ? "" : format(value));
        node.classList.toggle("true", share && !!reading.targets()?.[index]);
      });
    }
  }
}
