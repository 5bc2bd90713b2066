/** Written by make types. Edit the Python. */

export type WireArray =
  | number[]
  | number[][]
  | {
      shape: number[];
      float64: string;
    };

export interface Replies {
  start: Report;
  step: Trace;
  train: Report;
  play: Played;
  "play/step": NamedTrace;
  replay: Replay;
  choices: Choices;
  examples: Examples;
  link: LinkedSpec;
  advise: Advice;
  shapes: Shapes;
  own: UserModelStatus;
  check: NetworkCheck;
  nudge: NumberCheck;
  code: CodeThatRan;
  paths: Paths;
  slopes: Slopes;
  probe: Probe;
  cells: Cells;
  reach: Reach;
  graph: LayerStep;
  program: ProgramReply;
  "program/step": GraphStep;
  "images/wrong": WrongImages;
  "images/read": ReadImage;
  prompt: Prompted;
  unrolled: Unrolled;
  diagnose: Diagnosis;
  preview: UpdatePreview;
  sweep: Sweep;
  "sweep/on": Sweep;
  "sweep/verdicts": SweepVerdicts;
  landscape: Landscape;
  tables: TablePreview;
  "tables/sheets": Sheets;
  "tables/preview": TablePreview;
  open: OpenedRun;
  share: Shared;
  moment: OpenedRun;
  export: NamedFile;
  lessons: LessonList;
  "lessons/source": NamedFile;
  "lessons/open": OpenedStep;
  "lessons/check": CheckedStep;
  "editor/text": FileText;
  "editor/add": Done;
  "editor/check": CheckedFile;
  "editor/output": Output;
  "editor/show": Listing;
  "editor/model": UserModelStatus;
}
export interface Report {
  metrics: Metrics;
  curves: CurveColumns;
  stopped: Stopped | null;
  first_point?: CurveColumns;
  scene?: Scene;
  picture?: Picture;
  glance?: Pass;
  glance_grads?: {
    [k: string]: WireArray | Rounded;
  };
  extra?: ExtraViews;
  run: Run;
}
export interface Metrics {
  train_loss: number | null;
  test_loss: number | null;
  train_accuracy: number | null;
  test_accuracy: number | null;
  train_error: number | null;
  test_error: number | null;
  sampled: boolean;
}
export interface CurveColumns {
  step: number[];
  [k: string]: any[] | number[];
}
export interface Stopped {
  reason: string;
  message: string;
}
export interface Scene {
  input_shape: number[];
  input_axes: string[];
  layers: Layer[];
  work: number;
  stages: Stage[];
  loss: string;
  task: "classification" | "regression";
  input_names: string[];
  output_names: string[];
  image: [number, number] | null;
  text: TextView | null;
  plane: PlaneView;
  target_scale: number;
  train: DrawnPoints;
  test: DrawnPoints;
  rates: {
    [k: string]: number;
  };
  doubt: Doubt | null;
  guessing: Figures | null;
  note: string | null;
}
export interface Layer {
  name: string;
  kind: string;
  width: number;
  shape: number[];
  axes: string[];
  window: Window | null;
  elementwise: boolean;
  activation: boolean;
  bounded: boolean;
  params: string[];
  shapes: {
    [k: string]: number[];
  };
  weights: string | null;
  running: string[];
  shortcut: [number, number] | null;
}
/**
 * It moves `stride` cells at a time, over maps that have `pad` cells added on every side.
 */
export interface Window {
  height: number;
  width: number;
  stride: number;
  pad: number;
}
export interface Stage {
  id: string;
  phase: "batch" | "forward" | "backward" | "update";
  layer: number;
  label: string;
  title: string;
}
/**
 * The tokens' labels are the scene's `output_names`.
 */
export interface TextView {
  by: "characters" | "words";
  predicts: "next" | "middle" | "answer";
  pairs: Figures | null;
  masked: number;
}
export interface Figures {
  train_loss: number | null;
  test_loss: number | null;
  train_accuracy: number | null;
  test_accuracy: number | null;
  train_error: number | null;
  test_error: number | null;
}
export interface PlaneView {
  kind: "inputs" | "line" | "components";
  names: string[];
  extent: number[];
  captured: number;
}
export interface DrawnPoints {
  rows: number;
  points: WireArray;
  labels: WireArray;
}
/**
 * Why a network is unlikely to learn.
 */
export interface Doubt {
  text: string;
  label: string;
  cure: {
    [k: string]: any;
  };
}
export interface Picture {
  regions: ByteArray;
  neurons?: {
    [k: string]: ByteArray;
  };
  curve?: WireArray;
}
export interface ByteArray {
  shape: number[];
  uint8: string;
}
/**
 * A batch, forward and backward.
 */
export interface Pass {
  batch: Batch;
  loss: number | null;
  stages: TracedStage[];
}
export interface Batch {
  x: WireArray;
  size: number;
  points: WireArray;
  t: WireArray;
  targets: WireArray;
  scored: number;
}
export interface TracedStage {
  phase: "forward" | "backward" | "update";
  layer: string;
  index?: number;
  output?: WireArray;
  losses?: WireArray;
  dx?: WireArray;
  slope?: WireArray;
  fading?: WireArray;
  lr?: number;
  clipping?: number;
  penalty?: number;
  penalty_grads?: {
    [k: string]: WireArray;
  };
  direction?: {
    [k: string]: WireArray;
  };
}
/**
 * An array as exactly as colour shows it.
 */
export interface Rounded {
  levels: ByteArray;
  scale: number;
}
/**
 * One that doesn't suit the task is None. Those that are for each split are keyed by it.
 */
export interface ExtraViews {
  confusion?: {
    [k: string]: Confusion;
  } | null;
  fit?: {
    [k: string]: Fit;
  } | null;
  bending?: Bending | null;
  samples?: Written[] | null;
  word_map?: WordMap | null;
  through_time?: Fading[] | null;
}
export interface Confusion {
  rows: number;
  counts: WireArray;
}
export interface Fit {
  rows: number;
  true: WireArray;
  predicted: WireArray;
}
export interface Bending {
  lines: number;
  line_points: number;
  labels: WireArray;
  panels: BentPanel[];
}
export interface BentPanel {
  name: string;
  width: number;
  captured: number;
  points: WireArray;
}
export interface Written {
  prompt: string;
  text: string;
  wanted: string | null;
}
export interface WordMap {
  tokens: number[];
  points: WireArray;
  captured: number;
  neighbours: number[][];
  cosines: WireArray;
}
export interface Fading {
  layer: number;
  state: WireArray;
  cell: WireArray | null;
}
export interface Run {
  format: number;
  spec: Spec;
  step: number;
  epoch: number;
  position: number;
  params: {
    [k: string]: WireArray;
  };
  running?: {
    [k: string]: WireArray;
  };
  optimizer: OptimizerState;
}
export interface Spec {
  data: DataSpec;
  net: NetSpec;
  train: TrainSpec;
}
export interface DataSpec {
  name: string;
  size: number;
  test_share: number;
  seed: number;
  noise?: number;
  classes?: number;
  /**
   * @maxItems 5
   */
  features: string[];
  /**
   * @maxItems 2000
   */
  points: number[][];
  x?: WireArray;
  t?: WireArray;
  table?: TableSpec;
  text?: string;
  by?: "characters" | "words";
  context?: number;
  window?: number;
}
/**
 * `hash` is the SHA-256 of the file's bytes, and `roles` has one entry for each column.
 */
export interface TableSpec {
  hash: string;
  name: string;
  reading: Reading;
  roles?: ("feature" | "target" | "ignored")[];
  task?: "classification" | "regression";
  dropped?: number[];
  held_out_share?: number;
  recipe?: Recipe;
}
/**
 * How bytes become columns. `header_row` counts from 1, and 0 means that there is none.
 */
export interface Reading {
  encoding?: string;
  sheet?: string;
  separator?: "tab" | "semicolon" | "bar" | "comma" | "spaces" | "aligned";
  decimal?: "." | ",";
  header_row?: number;
}
/**
 * The preprocessing, learned from the training rows. `features` are in file order.
 *
 * A number target is in its own units again as output × scale + center. `learned_for` is a
 * digest of the file, the choices and the split: when one changes, the recipe is learned again.
 */
export interface Recipe {
  features: (NumberColumn | CategoryColumn)[];
  target: NumberColumn | CategoryColumn;
  image?: number[];
  learned_for: string;
  test_rows?: string;
  held_out_rows?: string;
}
/**
 * One value, (cell − center) / scale. A missing cell counts as `fill`.
 */
export interface NumberColumn {
  kind: "number";
  column: number;
  name: string;
  fill: number;
  center: number;
  scale: number;
  decimal: "." | ",";
}
/**
 * One value for each of `categories`: 1 where the cell is that text, else 0.
 *
 * A cell is stripped, then looked up in `aliases`, which mends other spellings. A missing cell
 * counts as `fill`, which may be the empty text: then a gap is a category like any other.
 */
export interface CategoryColumn {
  kind: "category";
  column: number;
  name: string;
  fill: string;
  categories: string[];
  aliases: {
    [k: string]: string;
  };
}
export interface NetSpec {
  /**
   * @maxItems 12
   */
  hidden: number[];
  activation: string | string[];
  layers?: LayerSpec[];
  loss: string;
  init: string;
  dropout: number;
  /**
   * @maxItems 1000
   */
  frozen: string[];
  seed: number;
  slip?: string;
}
export interface LayerSpec {
  kind: string;
  size?: number;
  heads?: number;
  filters?: number;
  stride?: number;
  pad?: number;
  layers?: LayerSpec[];
}
export interface TrainSpec {
  optimizer: string;
  lr: number;
  batch_size: number;
  l1: number;
  l2: number;
  schedule: string;
  period: number;
  clip?: number;
}
/**
 * `state` holds, for each thing that the rule remembers, arrays keyed like the parameters.
 */
export interface OptimizerState {
  name: string;
  count: number;
  state: {
    [k: string]: {
      [k: string]: WireArray;
    };
  };
}
export interface Trace {
  metrics: Metrics;
  curves: CurveColumns;
  stopped: Stopped | null;
  first_point?: CurveColumns;
  scene?: Scene;
  picture?: Picture;
  glance?: Pass;
  glance_grads?: {
    [k: string]: WireArray | Rounded;
  };
  extra?: ExtraViews;
  run: Run;
  batch: Batch;
  loss: number | null;
  stages: TracedStage[];
  grads: {
    [k: string]: WireArray;
  };
  explain?: Explanations;
}
export interface Explanations {
  layers: LayerExplanation[];
  update: ExplainedTopic;
  penalty: ExplainedTopic;
  clipping: ExplainedTopic;
  frozen: ExplainedTopic;
  penalised: string[];
}
export interface LayerExplanation {
  forward: ExplainedTopic[];
  backward: ExplainedTopic[];
  variables: {
    [k: string]: FormulaVariable;
  };
  curves?: ActivationCurve[];
  own: boolean;
  known: boolean;
  by_cell: boolean;
  hop: string;
  mixes_neurons: boolean;
  mixes_samples: boolean;
}
export interface ExplainedTopic {
  sentence: string;
  steps: Equation[];
  formulas: Equation[];
  details: Equation[];
  safe: Equation[];
  matrices: string[];
  curve: boolean;
  indexed?: (number | string | any[])[];
}
export interface Equation {
  target: string;
  tree: number | string | any[];
}
/**
 * It is a layer's `output`, a `param`, or a value in between that brings its own `data`.
 */
export interface FormulaVariable {
  axes: string[];
  output?: number;
  param?: string;
  data?: WireArray | number;
  gradient_of?: string;
  symbol?: string;
  phase?: "forward" | "backward";
  state?: "old" | "new" | "held";
}
export interface ActivationCurve {
  reach: number;
  y: number[];
}
export interface Played {
  metrics: Metrics;
  curves: CurveColumns;
  stopped: Stopped | null;
  first_point?: CurveColumns;
  scene?: Scene;
  picture?: Picture;
  glance?: Pass;
  glance_grads?: {
    [k: string]: WireArray | Rounded;
  };
  extra?: ExtraViews;
  name: string;
  step: number;
  epoch: number;
  replayed: number;
  run?: Run;
  params?: {
    [k: string]: WireArray | Rounded;
  };
}
export interface NamedTrace {
  metrics: Metrics;
  curves: CurveColumns;
  stopped: Stopped | null;
  first_point?: CurveColumns;
  scene?: Scene;
  picture?: Picture;
  glance?: Pass;
  glance_grads?: {
    [k: string]: WireArray | Rounded;
  };
  extra?: ExtraViews;
  run: Run;
  batch: Batch;
  loss: number | null;
  stages: TracedStage[];
  grads: {
    [k: string]: WireArray;
  };
  explain?: Explanations;
  name: string;
}
export interface Replay {
  metrics: Metrics;
  curves: CurveColumns;
  stopped: Stopped | null;
  first_point?: CurveColumns;
  scene?: Scene;
  picture?: Picture;
  glance?: Pass;
  glance_grads?: {
    [k: string]: WireArray | Rounded;
  };
  extra?: ExtraViews;
  run: Run;
  checkpoint?: Checkpoint;
}
/**
 * A run without its spec, from before the changes of its step.
 */
export interface Checkpoint {
  step: number;
  epoch: number;
  position: number;
  params: {
    [k: string]: WireArray;
  };
  running?: {
    [k: string]: WireArray;
  };
  optimizer: OptimizerState;
}
export interface Choices {
  examples: ExampleChoice[];
  datasets: DataChoice[];
  features: FeatureChoice[];
  activations: Choice[];
  layers: LayerChoice[];
  losses: LossChoice[];
  inits: Choice[];
  optimizers: Choice[];
  schedules: Choice[];
  rates: number[];
  defaults: {
    [k: string]: any;
  };
  limits: {
    [k: string]: number;
  };
}
export interface ExampleChoice {
  name: string;
  label: string;
  about: string;
  group: string;
  settings: {
    [k: string]: any;
  };
}
export interface DataChoice {
  name: string;
  label: string;
  about: string;
  classes: number | null;
  most_classes: number | null;
  generated: boolean;
  fixed_split: boolean;
  inputs: number;
  thumbnail: Thumbnail;
}
export interface Thumbnail {
  levels: number;
  pixels?: ByteArray;
  points?: ByteArray;
}
export interface FeatureChoice {
  name: string;
  label: string;
  coordinates: number;
}
export interface Choice {
  name: string;
  label: string;
  about: string;
}
export interface LayerChoice {
  name: string;
  label: string;
  about: string;
  fields: LayerField[];
  holds: boolean;
  normalises: boolean;
}
/**
 * A key of a layer that takes a whole number.
 */
export interface LayerField {
  name: string;
  label: string;
  about: string;
  min: number;
  max: number;
  required: boolean;
  usual: number;
}
export interface LossChoice {
  name: string;
  label: string;
  about: string;
  probabilities: boolean;
}
export interface Examples {
  examples: {
    [k: string]: {
      [k: string]: {
        [k: string]: any;
      };
    };
  };
}
export interface LinkedSpec {
  spec: {
    [k: string]: {
      [k: string]: any;
    };
  };
}
export interface Advice {
  settings: {
    [k: string]: any;
  };
  notes: string[];
}
export interface Shapes {
  input: number[];
  layers: LayerShape[];
  weights: number;
  fault: LayerFault | null;
}
export interface LayerShape {
  shape: number[];
  weights: number;
  window: Window | null;
}
export interface LayerFault {
  place: number;
  cause: string;
}
export interface UserModelStatus {
  name: string;
  notes: string[];
  slips: string[];
  file?: string;
  version?: number;
  error?: string;
}
export interface NetworkCheck {
  rows: CheckRow[];
  samples: number;
}
export interface CheckRow {
  size: number;
  verdicts: {
    [k: string]: number;
  };
  error: number | null;
  layer: string;
  index: number;
  of: string;
}
export interface NumberCheck {
  verdict: "right" | "zero" | "wrong" | "kink" | "unmeasurable";
  epsilon: number;
  above: number | null;
  below: number | null;
  slope: number | null;
  backpropagated: number;
  error: number | null;
}
export interface CodeThatRan {
  stages: StageCode[];
}
export interface StageCode {
  methods: Method[];
}
export interface Method {
  name: string;
  tokens: [string, string][];
  variables: {
    [k: string]: string;
  };
}
export interface Paths {
  paths: Hop[][];
  share: number;
  total: number;
}
/**
 * It arrives at a cell of a layer's flattened output. One layer past the last is the loss.
 */
export interface Hop {
  layer: number;
  index: number;
  slope: number;
}
export interface Slopes {
  layers: {
    [k: string]: WireArray;
  };
}
/**
 * A pass with no target, and so with no loss and no backward stages.
 */
export interface Probe {
  batch: Inputs;
  loss: null;
  stages: TracedStage[];
  layers: LayerExplanation[];
}
export interface Inputs {
  x: WireArray;
  size: number;
  points: WireArray;
}
export interface Cells {
  workings: CellWorking[];
}
export interface CellWorking {
  equations: Equation[];
  terms: {
    [k: string]: WorkedTerms;
  };
  arrays: {
    [k: string]: WorkedArray;
  };
  sentence: string;
}
/**
 * One number of an array, or one for each term of a sum.
 */
export interface WorkedTerms {
  array: string;
  cells: number[];
  values: WireArray;
  axis: string;
  role: "value" | "gradient" | "slope";
  total?: number;
}
export interface WorkedArray {
  shape: number[];
  symbol: string;
  phase: ("forward" | "backward") | null;
}
export interface Reach {
  sees: {
    [k: string]: number[];
  };
  feeds: {
    [k: string]: number[];
  };
}
export interface LayerStep {
  step: number;
  steps: number;
  phase: "start" | "forward" | "backward" | "update";
  title: string;
  sentence: string;
  code: string;
  drawing: Drawing;
  lines: WorkedLine[];
  note: string;
  choices: NamedCell[];
  name: string;
}
export interface Drawing {
  width: number;
  height: number;
  circles: Circle[];
  tiles: Tile[];
  wires: DrawnWire[];
  focus: [number, number] | null;
}
export interface Circle {
  x: number;
  y: number;
  width: number;
  label: string;
  about: string;
  opens: number[];
  step: number;
  state: "done" | "current" | "ahead";
}
export interface Tile {
  label: string;
  shape: number[];
  corner: Cell;
  values: WireArray | null;
  overflows: boolean;
  is_gradient: boolean;
  verdict: GradientVerdict | null;
  x: number;
  y: number;
  above: boolean;
  width: number;
  height: number;
}
/**
 * One number of an array, or of its true gradient. With no `index`, a telling one is chosen.
 */
export interface Cell {
  array: number;
  gradient: boolean;
  index?: number[];
}
export interface GradientVerdict {
  right: boolean;
  text: string;
}
export interface DrawnWire {
  points: [number, number][];
  branches: boolean;
  ends: boolean;
  forward: boolean;
  backward: boolean;
}
export interface WorkedLine {
  whose: ("yours" | "true") | null;
  result: WorkedTerm;
  tree: any;
  window: ArrayWindow;
  cell: Cell;
}
export interface WorkedTerm {
  value: number;
  name: string;
  gradient?: boolean;
  folded?: boolean;
  source?: Cell;
}
/**
 * An array, or as much of its last two axes as is shown.
 */
export interface ArrayWindow {
  label: string;
  shape: number[];
  corner: Cell;
  values: WireArray | null;
  overflows: boolean;
  is_gradient: boolean;
  verdict: GradientVerdict | null;
}
export interface NamedCell {
  label: string;
  cell: Cell;
}
export interface ProgramReply {
  listing: Listing | null;
}
export interface Listing {
  version: string;
  name: string;
  verdict: "right" | "wrong" | "unchecked";
  summary: string;
  files: ListedFile[];
  steps: (ListedStep | null)[];
  culprit: number | null;
  findings: ListedFinding[];
  warnings: ListedFinding[];
  notes: string[];
  loss: number | null;
}
export interface ListedFile {
  name: string;
  path: string;
  lines: [string, string][][];
  cells: [number, number][];
}
export interface ListedStep {
  file: number;
  line: number;
  last_line: number;
  mark: ("right" | "wrong") | null;
}
export interface ListedFinding {
  file: number;
  line: number;
  place: string;
  message: string;
  fix: string | null;
}
export interface GraphStep {
  step: number;
  steps: number;
  phase: "start" | "forward" | "backward" | "update";
  title: string;
  sentence: string;
  code: string;
  drawing: Drawing;
  lines: WorkedLine[];
  note: string;
  choices: NamedCell[];
}
export interface WrongImages {
  split: "train" | "test";
  rows: number;
  wrong: number | null;
  shown: Misread[];
  pixels: ByteArray;
}
export interface Misread {
  row: number;
  truth: string;
  guess: string;
}
export interface ReadImage {
  x: WireArray;
  pixels: ByteArray;
  guess: string;
  probability: number | null;
  truth: string | null;
}
export interface Prompted {
  x: number[];
  place: number;
  chances: WireArray;
  continuations: string[];
}
export interface Unrolled {
  values: {
    [k: string]: WireArray;
  };
  gradients: {
    [k: string]: WireArray;
  };
  share_lengths: {
    [k: string]: WireArray;
  };
  shares: WireArray | null;
}
export interface Diagnosis {
  step: number;
  findings: Finding[];
  trials: Trial[];
}
export interface Finding {
  fault: string;
  cause: string | null;
  title: string;
  evidence: string;
  meaning: string;
  cure: Cure | null;
}
/**
 * One new setting, by path, or none if it is enough to start again or to go back.
 *
 * It takes effect at step `back_to`, where 0 is a new start, or else at the present step.
 */
export interface Cure {
  label: string;
  about: string;
  settings: {
    [k: string]: any;
  };
  back_to: number | null;
  kept_rate: number | null;
}
/**
 * One change that was tried, and where the loss settled. It is None if training overflowed.
 */
export interface Trial {
  settings: {
    [k: string]: any;
  };
  back_to?: number;
  start: number;
  end: number;
  train_loss?: number;
  test_loss?: number;
  timed_out: boolean;
}
export interface UpdatePreview {
  before: number | null;
  losses: (number | null)[];
  train_losses: (number | null)[] | null;
  share: number;
}
export interface Sweep {
  results: SweepResult[];
}
export interface SweepResult {
  lr: number;
  step: number;
  metrics: Metrics;
  stopped: Stopped | null;
  curves: CurveColumns;
  run: Run;
  picture?: Picture;
}
export interface SweepVerdicts {
  verdicts: ("crawls" | "learns" | "bounces" | "diverges")[];
  best: number | null;
  first_loss: number;
  guessing?: number;
}
export interface Landscape {
  x: number[];
  y: number[];
  losses: (number | null)[][];
  sampled: boolean;
  here: number[];
  loss: number | null;
  gradient: number[] | null;
  path: number[][];
  captured: number | null;
  directions: {
    [k: string]: WireArray;
  }[];
  weights: string[] | null;
  movers: string[];
}
export interface TablePreview {
  rows: number;
  task: ("classification" | "regression") | null;
  guessed: boolean;
  classes: string[] | null;
  class_counts?: number[];
  columns: ColumnSummary[];
  notes: string[];
  table: TableSpec;
  cells: string[][];
  row_numbers: number[];
  outlying: number[];
  top: string[][];
  sheets: string[];
  images?: SomeImages;
  inputs?: number;
  outputs?: number;
  spec: {
    [k: string]: {
      [k: string]: any;
    };
  } | null;
  problem: Problem | null;
}
export interface ColumnSummary {
  name: string;
  role: "feature" | "target" | "ignored";
  missing: number;
  mean: number | null;
  kind: "number" | "text" | "date" | "empty";
  distinct: number;
  reason: string | null;
  bars: number[];
}
export interface SomeImages {
  pixels: ByteArray;
  labels: string[];
}
export interface Problem {
  code: string;
  message: string;
}
export interface Sheets {
  sheets: string[];
}
/**
 * A saved file, with a history and without its table's bytes, which the page has already.
 */
export interface OpenedRun {
  format: number;
  spec: Spec;
  step: number;
  epoch: number;
  position: number;
  params: {
    [k: string]: WireArray;
  };
  running?: {
    [k: string]: WireArray;
  };
  optimizer: OptimizerState;
  history: History;
  cursor: number;
  sample?: number;
  lesson?: LessonStep;
}
export interface History {
  spec: Spec;
  asked: {
    [k: string]: any;
  };
  /**
   * @maxItems 50000
   */
  changes: Change[];
  /**
   * @maxItems 2048
   */
  checkpoints: Checkpoint[];
  curves: {
    step: number[];
    [k: string]: any[] | number[];
  };
}
/**
 * Something that the user did, just before update `step` + 1.
 */
export interface Change {
  step: number;
  settings?: {
    [k: string]: any;
  };
  suggested?: {
    [k: string]: any;
  };
  edit?: Edit;
}
export interface Edit {
  name: string;
  /**
   * @maxItems 4
   */
  index: number[];
  value: number;
}
export interface LessonStep {
  name: string;
  step: number;
}
export interface Shared {
  moment: string;
}
export interface NamedFile {
  name: string;
  file: string;
}
export interface LessonList {
  lessons: ListedLesson[];
}
/**
 * A file with a mistake has its `problem` in place of the rest.
 */
export interface ListedLesson {
  name: string;
  own: boolean;
  title?: string;
  summary?: string;
  steps?: number;
  problem?: string;
}
export interface OpenedStep {
  text: string;
  question: string;
  hint: string;
  choices: string[];
  numbers: string[];
  lesson: string;
  version: string;
  titles: string[];
  run: Run;
  curves: CurveColumns;
  asked: {
    [k: string]: any;
  };
  changes: Change[];
  start: LessonPoint;
  goal: LessonPoint;
  pick: PickedValue | PickedParam | null;
  tab: string;
  script: ScriptSteps | null;
}
export interface LessonPoint {
  update: number;
  cursor: number;
}
export interface PickedValue {
  kind: "value";
  layer: number;
  index: number;
}
export interface PickedParam {
  kind: "param";
  name: string;
  index: number[];
}
export interface ScriptSteps {
  name: string;
  start: number;
  goal: number;
}
export interface CheckedStep {
  update: number;
  choices: boolean[];
  answers: string[];
  marks: ("right" | "sign" | "wrong")[];
  claims: CheckedClaim[];
  why: string;
}
export interface CheckedClaim {
  says: string;
  holds: boolean;
}
export interface FileText {
  text: string;
}
export interface Done {}
export interface CheckedFile {
  name: string;
  verdict: "right" | "wrong" | "unchecked";
  summary: string;
  findings: Remark[];
  warnings: Remark[];
  trained: string[];
  layers: CheckedPart[];
  notes: string[];
  has_model: boolean;
}
/**
 * A finding, a note or an error. With no line, it is about the whole.
 */
export interface Remark {
  file: string | null;
  cell: number | null;
  line: number | null;
  message: string;
  fix: string | null;
}
export interface CheckedPart {
  name: string;
  verdict: "right" | "wrong" | "unchecked";
  summary: string;
  findings: Remark[];
  warnings: Remark[];
}
export interface Output {
  text: string;
  stopped: Remark | null;
  error: Remark | null;
  out_of_memory: boolean;
}
