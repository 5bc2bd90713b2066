/** The page's state before the first run has come. types.js says what each part means. */

/** @type {import("./types.js").State} */
export const FIRST_STATE = {
  history: null,
  run: null,
  ahead: null,
  metrics: null,
  scene: null,
  picture: null,
  extra: {},

  trace: null,
  glance: null,
  cursor: 0,
  sample: 0,
  pick: null,
  lit: [],
  probe: null,
  painting: false,
  blank: false,

  starting: null,
  travelling: null,
  settled: false,
  playing: false,
  speed: "normal",
  until: null,

  stopped: null,
  loading: false,
  trouble: null,
  notice: null,
  canUndo: false,
  canRedo: false,
  lesson: null,
  aside: null,
  page: "network",
  tab: "explain",
  program: false,
  inner: null,
};

/** The run as far as it is drawn. @param {import("./types.js").State} state */
export const drawnRun = ({ ahead, run }) => ahead ?? run;
