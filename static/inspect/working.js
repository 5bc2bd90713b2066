/** Fills a topic's formulas with the numbers at one place of a trace. */
/** @import {Equation, Filled, Place, Term, Topic, Tree, Variable} from "./types.js" */
/** @import {Variables} from "./variables.js" */
import { say } from "../core/messages.js";
import { at, flattenedTo, largest, shapeOf } from "../core/tensors.js";
import { RESULT_DIGITS, calculate, digitsNeeded } from "./calculator.js";

const LONGEST_SUM = 8;
/** Cells of maps have long names, and their pictures show the rest. */
const KEPT_OF_A_LONG_SUM = { neurons: 6, cells: 3 };

/**
 * @typedef {object} Line
 * @property {Term} result
 * @property {Filled | null} tree Null where the rule isn't known.
 * @property {number} [shown] The result's digits.
 */

/** The variables and operations in a tree. @param {Tree} tree  @returns {string[]} */
export function namesIn(tree) {
  if (typeof tree === "number") return [];
  return typeof tree === "string" ? [tree] : tree.flatMap(namesIn);
}

/**
 * What a formula adds up over the samples, if it is such a sum, or their mean.
 * @param {Tree} tree  @returns {Tree | undefined}
 */
export function addedOverSamples(tree) {
  if (!Array.isArray(tree)) return undefined;
  if (tree[0] === "/" && tree[2] === "N") return addedOverSamples(tree[1]);
  return tree[0] === "sum_n" ? tree[1] : undefined;
}

/**
 * A sum over samples from a tape has the chosen sample's part, and then every sample's share.
 * @param {Tree} tree  @returns {Tree | undefined}
 */
function chosenPart(tree) {
  if (!Array.isArray(tree)) return undefined;
  return tree[0] === "sum_n" && tree.length > 2 ? tree[1] : tree.map(chosenPart).find(Boolean);
}

/** Whether it is the largest or smallest of some terms. @param {Tree} tree */
export const chooses = (tree) => Array.isArray(tree) && /^(max|min)_/.test(tree[0]);

/** A variable that only a formula defines: m_hat is m̂. @param {string} name */
export const plainSymbol = (name) => name.replace("_hat", "\u0302").replace("pi", "π");

/**
 * The nearest place that a variable has. A user's layer may have arrays of any shape.
 * @param {Variable} variable  @param {Place} place
 */
function within({ data, axes }, place) {
  const shape = typeof data === "object" ? flattenedTo(shapeOf(data), axes.length) : [];
  const nearest = { ...place };
  shape.forEach((size, k) => (nearest[axes[k]] = Math.min(place[axes[k]], size - 1)));
  return nearest;
}

export class Working {
  /**
   * How a sum over the samples is written: as the chosen one and the rest, as each one's share, or
   * as the factors of each share.
   * @type {"chosen" | "shares" | "factors"}
   */
  overSamples = "shares";

  /**
   * @param {Topic} topic  @param {Variables} variables  @param {Place} place
   * @param {number} samples
   */
  constructor(topic, variables, place, samples, unfolded = false) {
    this.topic = topic;
    this.variables = variables;
    this.place = place;
    this.samples = samples;
    this.unfolded = unfolded;
  }

  /** Whether the pass got as far as everything in `equation`. @param {Equation} equation */
  has({ target, tree }) {
    const used = [target, ...namesIn(tree)].filter((name) => name in this.variables);
    return used.every((name) => this.variables[name].data !== undefined);
  }

  /** The topic's details that its formulas use, or that the update keeps for later. */
  get details() {
    const { formulas, details } = this.topic;
    const used = [...formulas, ...details].flatMap(({ tree }) => namesIn(tree));
    const needed = details.filter(
      ({ target }) => used.includes(target) || target === "g" || target.endsWith("_new"),
    );
    return needed.filter((equation) => this.has(equation));
  }

  /** How many values an index takes. @param {string} axis */
  size(axis) {
    const sizes = [];
    for (const { axes, data } of Object.values(this.variables)) {
      if (!axes.includes(axis) || typeof data !== "object") continue;
      sizes.push(flattenedTo(shapeOf(data), axes.length)[axes.indexOf(axis)]);
    }
    // Large arrays are sent for fewer samples than small ones.
    return (axis === "n" && sizes.length ? Math.min(...sizes) : sizes[0]) ?? 0;
  }

  /** @param {string} variable  @returns {Term} */
  term(variable, wanted = this.place) {
    const known = this.variables[variable];
    if (!known) return this.#defined(variable, wanted);
    const place = within(known, wanted);
    const { data = NaN, axes, tip } = known;
    return {
      value:
        typeof data === "number"
          ? data
          : at(
              data,
              axes.map((axis) => place[axis]),
            ),
      // A wide layer has thousands of terms, and few of them are ever printed.
      get name() {
        return known.name(place);
      },
      ...{ tip, source: known.source?.(place), gradient: !!known.of, cell: { variable, place } },
      inner: known.inner,
    };
  }

  /** @param {string} variable  @param {Place} place  @returns {Term} */
  #defined(variable, place) {
    const name = plainSymbol(variable);
    if (variable === "pi") return { value: Math.PI, name };
    const { formulas, details } = this.topic;
    const tree = [...formulas, ...details].find(({ target }) => target === variable)?.tree ?? NaN;
    return { value: calculate(this.fill(tree, place)), name, source: {} };
  }

  /** @param {Tree} tree  @param {number} [total] Of a sum over samples.  @returns {Filled} */
  fill(tree, place = this.place, total = NaN) {
    if (typeof tree === "number") return tree;
    if (typeof tree === "string") return this.term(tree, place);
    const [operation, ...operands] = tree;
    if (operation === "sum_n") return ["+", ...this.#samplesOf(operands.at(-1), place, total)];
    const [gathering, axis] = operation.split("_");
    if (!axis) {
      return [operation, ...operands.map((operand) => this.fill(operand, place, total))];
    }
    const term = (/** @type {number} */ k) => this.fill(operands[0], { ...place, [axis]: k });
    const terms = Array.from({ length: this.size(axis) }, (_, k) => term(k));
    if (terms.length === 1) return terms[0];
    if (gathering !== "sum") return [gathering, ...terms];
    const inMaps = namesIn(operands[0]).some((name) => {
      const { cells, shape = [] } = this.variables[name] ?? {};
      return cells || shape.length > 2;
    });
    const kept = KEPT_OF_A_LONG_SUM[inMaps ? "cells" : "neurons"];
    return ["+", ...(this.unfolded ? terms : folded(terms, place[axis], kept))];
  }

  /** @param {Tree} body  @param {Place} place  @param {number} total  @returns {Filled[]} */
  #samplesOf(body, place, total) {
    const shares = this.shares(body, total);
    if (this.overSamples === "factors" && Array.isArray(body)) {
      const sent = this.size("n");
      return shares.map((share, n) => (n < sent ? this.fill(body, { ...place, n }) : share));
    }
    if (this.overSamples !== "chosen" || shares.length <= 2) return aligned(shares);
    const rest = together(
      shares.toSpliced(place.n, 1),
      say("inspect.more_samples", { count: this.samples - 1 }),
    );
    return aligned([shares[place.n], rest]);
  }

  /**
   * Each sample's part in a sum, and one term for those that weren't sent.
   * @param {Tree} body  @param {number} total
   */
  shares(body, total) {
    /** @type {Term[]} */
    const terms = Array.from({ length: this.size("n") }, (_, n) => {
      const filled = this.fill(body, { ...this.place, n });
      const single = typeof filled === "object" && !Array.isArray(filled) ? filled : null;
      const source = single?.source ?? { sample: n };
      return {
        value: calculate(filled),
        name: say("inspect.sample_term", { number: n + 1 }),
        source,
        isSampleShare: true,
      };
    });
    if (terms.length === this.samples) return terms;
    const name = say("inspect.unsent_samples", { count: this.samples - terms.length });
    const tip = say("inspect.unsent_samples_tip", { count: terms.length });
    const all = (typeof body === "string" ? this.variables[body]?.total : undefined) ?? total;
    return [...terms, { value: all - calculate(["+", ...terms]), name, tip }];
  }

  /** The worked lines of one formula. @param {Equation} equation  @returns {Line[]} */
  lines({ target, tree }) {
    const result = this.term(target);
    if (namesIn(tree).includes("f")) return [{ result, tree: null }];
    const total =
      Array.isArray(tree) && tree[0] === "/" ? result.value * this.samples : result.value;
    const safe = this.topic.safe.find((each) => each.target === target);
    let filled = this.fill(tree, this.place, total);
    if (safe && digitsNeeded(filled, result.value) === null) filled = this.fill(safe.tree);
    const shown = target === "w_new" ? digitsToSee(this.term("w").value, result.value) : undefined;
    return [...this.#thisSample(tree), { result, tree: filled, shown }];
  }

  /**
   * For a sum of products over samples, the line of the chosen one.
   * @param {Tree} tree  @returns {Line[]}
   */
  #thisSample(tree) {
    const body = chosenPart(tree) ?? addedOverSamples(tree);
    if (!Array.isArray(body)) return [];
    const filled = this.fill(body);
    const name = say("inspect.sample_term", { number: this.place.n + 1 });
    return [{ result: { value: calculate(filled), name }, tree: filled }];
  }
}

/** The parts of a sum, to be printed with the same decimals. @param {Term[]} terms */
export function aligned(terms) {
  const scale = largest(terms.map(({ value }) => value));
  return terms.map((term) => ({ ...term, scale }));
}

/** One term that stands for several. @param {Filled[]} terms  @param {string} name */
const together = (terms, name) => ({ value: calculate(["+", ...terms]), name, folded: true });

/**
 * A long sum as its largest terms other than 0, the one at `chosen`, and one for the rest.
 * @param {Filled[]} terms  @param {number} chosen  @param {number} most
 */
function folded(terms, chosen, most) {
  if (terms.length <= LONGEST_SUM) return terms;
  const sizes = terms.map((term, k) => (k === chosen ? Infinity : Math.abs(calculate(term))));
  const nonzero = [...sizes.keys()].filter((k) => sizes[k] !== 0);
  const kept = nonzero.sort((a, b) => sizes[b] - sizes[a]).slice(0, most);
  const rest = terms.filter((_, k) => !kept.includes(k));
  const others = together(rest, say("inspect.more_terms", { count: rest.length }));
  return [...terms.filter((_, k) => kept.includes(k)), others];
}

/** Enough digits to show a small move. @param {number} old  @param {number} moved */
function digitsToSee(old, moved) {
  const hidden = moved === old ? 0 : Math.log10(Math.abs(old / (moved - old)));
  return Math.min(12, Math.max(RESULT_DIGITS, Math.ceil(hidden) + 3));
}
