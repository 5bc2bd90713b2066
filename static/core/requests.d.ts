/** Written by make types. Edit the Python. */

export type WireArray =
  | number[]
  | number[][]
  | {
      shape: number[];
      float64: string;
    };

export interface Requests {
  start: StartRequest;
  step: StepRequest;
  train: TrainRequest;
  play: PlayRequest;
  "play/step": NamedRequest;
  replay: ReplayRequest;
  choices: EmptyRequest;
  examples: EmptyRequest;
  link: LinkRequest;
  advise: AdviseRequest;
  shapes: ShapesRequest;
  own: EmptyRequest;
  check: CheckRequest;
  nudge: NudgeRequest;
  code: CodeRequest;
  paths: PathsRequest;
  slopes: SlopesRequest;
  probe: ProbeRequest;
  cells: CellsRequest;
  reach: ReachRequest;
  graph: LayerRequest;
  program: ProgramRequest;
  "program/step": ProgramStepRequest;
  "images/wrong": WrongRequest;
  "images/read": ReadRequest;
  prompt: PromptRequest;
  unrolled: UnrollRequest;
  diagnose: DiagnoseRequest;
  preview: PreviewRequest;
  sweep: SweepRequest;
  "sweep/on": SweepOnRequest;
  "sweep/verdicts": VerdictsRequest;
  landscape: LandscapeRequest;
  tables: UploadRequest;
  "tables/sheets": TableFile;
  "tables/preview": TableRequest;
  open: OpenRequest;
  share: ShareRequest;
  moment: MomentRequest;
  export: ExportRequest;
  lessons: EmptyRequest;
  "lessons/source": LessonRequest;
  "lessons/open": LessonStepRequest;
  "lessons/check": AnswerRequest;
  "editor/text": CodeFile;
  "editor/add": CodeFile;
  "editor/check": MainFile;
  "editor/output": MainFile;
  "editor/show": MainFile;
  "editor/model": MainFile;
}
export interface StartRequest {
  spec?: Spec;
  views?: Views;
}
export interface Spec {
  data?: DataSpec;
  net?: NetSpec;
  train?: TrainSpec;
}
export interface DataSpec {
  name?: string;
  size?: number;
  test_share?: number;
  seed?: number;
  noise?: number | null;
  classes?: number | null;
  /**
   * @maxItems 5
   */
  features?: string[];
  /**
   * @maxItems 2000
   */
  points?: number[][];
  x?: WireArray | null;
  t?: WireArray | null;
  table?: TableSpec | null;
  text?: string | null;
  by?: ("characters" | "words") | null;
  context?: number | null;
  window?: number | null;
}
/**
 * `hash` is the SHA-256 of the file's bytes, and `roles` has one entry for each column.
 */
export interface TableSpec {
  hash: string;
  name?: string;
  reading?: Reading;
  roles?: ("feature" | "target" | "ignored")[] | null;
  task?: ("classification" | "regression") | null;
  dropped?: number[] | null;
  held_out_share?: number | null;
  recipe?: Recipe | null;
}
/**
 * How bytes become columns. `header_row` counts from 1, and 0 means that there is none.
 */
export interface Reading {
  encoding?: string | null;
  sheet?: string | null;
  separator?: ("tab" | "semicolon" | "bar" | "comma" | "spaces" | "aligned") | null;
  decimal?: ("." | ",") | null;
  header_row?: number | null;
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
  image?: number[] | null;
  learned_for: string;
  test_rows?: string | null;
  held_out_rows?: string | null;
}
/**
 * One value, (cell − center) / scale. A missing cell counts as `fill`.
 */
export interface NumberColumn {
  kind?: "number";
  column: number;
  name: string;
  fill: number;
  center: number;
  scale: number;
  decimal?: "." | ",";
}
/**
 * One value for each of `categories`: 1 where the cell is that text, else 0.
 *
 * A cell is stripped, then looked up in `aliases`, which mends other spellings. A missing cell
 * counts as `fill`, which may be the empty text: then a gap is a category like any other.
 */
export interface CategoryColumn {
  kind?: "category";
  column: number;
  name: string;
  fill: string;
  categories: string[];
  aliases?: {
    [k: string]: string;
  };
}
export interface NetSpec {
  /**
   * @maxItems 12
   */
  hidden?: number[];
  activation?: string | string[];
  layers?: LayerSpec[] | null;
  loss?: string | null;
  init?: string;
  dropout?: number;
  /**
   * @maxItems 1000
   */
  frozen?: string[];
  seed?: number;
  slip?: string | null;
}
export interface LayerSpec {
  kind: string;
  size?: number | null;
  heads?: number | null;
  filters?: number | null;
  stride?: number | null;
  pad?: number | null;
  layers?: LayerSpec[] | null;
}
export interface TrainSpec {
  optimizer?: string;
  lr?: number | null;
  batch_size?: number;
  l1?: number;
  l2?: number;
  schedule?: string;
  period?: number;
  clip?: number | null;
}
export interface Views {
  scene?: boolean;
  picture?: number;
  glance?: boolean;
  health?: boolean;
  first_point?: boolean;
  sample?: boolean;
  explain?: boolean;
  /**
   * @maxItems 8
   */
  extra?: string[];
}
export interface StepRequest {
  run: Run;
  views?: Views;
}
export interface Run {
  format?: number;
  spec: Spec;
  step?: number;
  epoch?: number;
  position?: number;
  params: {
    [k: string]: WireArray;
  };
  running?: {
    [k: string]: WireArray;
  } | null;
  optimizer?: OptimizerState | null;
}
/**
 * `state` holds, for each thing that the rule remembers, arrays keyed like the parameters.
 */
export interface OptimizerState {
  name: string;
  count?: number;
  state?: {
    [k: string]: {
      [k: string]: WireArray;
    };
  };
}
export interface TrainRequest {
  run: Run;
  views?: Views;
  steps: number;
  seconds?: number;
  until?: Breakpoint | null;
}
export interface Breakpoint {
  kind: "update" | "epoch" | "loss_under" | "loss_over" | "gradient_under" | "gradient_over";
  value: number;
}
export interface PlayRequest {
  name?: string | null;
  run?: Run | null;
  step: number;
  views?: Views;
  steps: number;
  seconds?: number;
  until?: Breakpoint | null;
  whole?: boolean;
  queue?: string | null;
}
export interface NamedRequest {
  name?: string | null;
  run?: Run | null;
  step: number;
  views?: Views;
}
export interface ReplayRequest {
  spec: Spec;
  checkpoint: Checkpoint;
  /**
   * @maxItems 50000
   */
  changes?: Change[];
  step: number;
  seconds?: number;
  views?: Views;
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
  } | null;
  optimizer: OptimizerState;
}
/**
 * Something that the user did, just before update `step` + 1.
 */
export interface Change {
  step: number;
  settings?: {
    [k: string]: any;
  } | null;
  suggested?: {
    [k: string]: any;
  } | null;
  edit?: Edit | null;
}
export interface Edit {
  name: string;
  /**
   * @maxItems 4
   */
  index: number[];
  value: number;
}
export interface EmptyRequest {}
export interface LinkRequest {
  fragment: string;
}
export interface AdviseRequest {
  before: {
    [k: string]: any;
  };
  wanted: {
    [k: string]: any;
  };
  ends: Ends;
  wishes?: Wishes;
}
/**
 * What a network has to fit.
 */
export interface Ends {
  inputs: number;
  outputs: number;
  power?: number;
  image?: number[] | null;
  predicts?: ("next" | "middle" | "answer") | null;
}
/**
 * What to put in every hidden layer. One that is left out stays as it is.
 */
export interface Wishes {
  norm?: string | null;
  shortcuts?: boolean | null;
}
export interface ShapesRequest {
  /**
   * @maxItems 60
   */
  layers: LayerSpec[];
  ends: Ends;
}
export interface CheckRequest {
  run: Run;
}
export interface NudgeRequest {
  run: Run;
  name: string;
  /**
   * @maxItems 4
   */
  index: number[];
}
export interface CodeRequest {
  run: Run;
  sample?: number;
  name?: string;
  /**
   * @maxItems 4
   */
  index?: number[];
}
export interface PathsRequest {
  run: Run;
  name: string;
  /**
   * @maxItems 4
   */
  index: number[];
  sample?: number;
}
export interface SlopesRequest {
  run: Run;
  sample?: number;
}
export interface ProbeRequest {
  run: Run;
  point?: number[] | null;
  x?: number[] | null;
}
export interface CellsRequest {
  run: Run;
  point?: number[] | null;
  x?: number[] | null;
  layer: number;
  phase: "forward" | "backward";
  sample?: number;
  /**
   * @maxItems 16
   */
  cells: Cell[];
}
export interface Cell {
  array: string;
  index: number;
}
export interface ReachRequest {
  run: Run;
  array: number | string;
  index: number;
}
export interface LayerRequest {
  step?: number;
  cell?: Cell1 | null;
  /**
   * @maxItems 64
   */
  opened?: number[];
  unfolded?: boolean;
  sample?: number;
  lanes?: number;
  run?: Run | null;
  name?: string;
  layer?: number;
  backward?: boolean;
}
/**
 * One number of an array, or of its true gradient. With no `index`, a telling one is chosen.
 */
export interface Cell1 {
  array: number;
  gradient?: boolean;
  index?: number[] | null;
}
export interface ProgramRequest {
  script?: string | null;
  known?: string;
}
export interface ProgramStepRequest {
  step?: number;
  cell?: Cell1 | null;
  /**
   * @maxItems 64
   */
  opened?: number[];
  unfolded?: boolean;
  sample?: number;
  lanes?: number;
  script?: string | null;
  version?: string | null;
}
export interface WrongRequest {
  run: Run;
}
export interface ReadRequest {
  run: Run;
  strokes?: number[][][];
  row?: number;
}
export interface PromptRequest {
  run: Run;
  prompt?: string;
  temperature?: number;
  count?: number;
  seed?: number;
}
export interface UnrollRequest {
  run: Run;
  layer: number;
  sample?: number;
  name?: string;
  index?: number;
}
export interface DiagnoseRequest {
  run: Run;
  past?: Past;
}
/**
 * Columns of the curves, as replies gave them. Points after the run's step are ignored.
 */
export interface Past {
  /**
   * @maxItems 5000
   */
  step?: number[];
  /**
   * @maxItems 5000
   */
  rate?: number[];
  /**
   * @maxItems 5000
   */
  train_loss?: number[];
  /**
   * @maxItems 5000
   */
  test_loss?: number[];
  changed?: number;
  /**
   * @maxItems 8
   */
  showing?: string[];
  /**
   * @maxItems 64
   */
  trials?: Trial[];
}
/**
 * One change that was tried, and where the loss settled. It is None if training overflowed.
 */
export interface Trial {
  settings: {
    [k: string]: any;
  };
  back_to?: number | null;
  start: number;
  end: number;
  train_loss?: number | null;
  test_loss?: number | null;
  timed_out?: boolean;
}
export interface PreviewRequest {
  run: Run;
  /**
   * @maxItems 256
   */
  rates: number[];
  seconds?: number;
}
export interface SweepRequest {
  every?: number;
  seconds?: number;
  sample?: boolean;
  picture?: number;
  run: Run;
  /**
   * @maxItems 128
   */
  rates: number[];
  steps: number;
}
export interface SweepOnRequest {
  every?: number;
  seconds?: number;
  sample?: boolean;
  picture?: number;
  /**
   * @maxItems 128
   */
  runs: Run[];
  steps: number;
}
export interface VerdictsRequest {
  run: Run;
  /**
   * @maxItems 128
   */
  outcomes: Outcome[];
}
export interface Outcome {
  lr: number;
  /**
   * @maxItems 5000
   */
  losses: number[];
  overflowed?: boolean;
}
export interface LandscapeRequest {
  run: Run;
  /**
   * @maxItems 500
   */
  path?: {
    [k: string]: WireArray;
  }[];
  weights?: string[] | null;
  aspect?: number;
}
export interface UploadRequest {
  file?: Blob;
  encoding?: string | null;
  sheet?: string | null;
  separator?: ("tab" | "semicolon" | "bar" | "comma" | "spaces" | "aligned") | null;
  decimal?: ("." | ",") | null;
  header_row?: number | null;
  name?: string;
  target?: string | null;
  task?: ("classification" | "regression") | null;
}
export interface TableFile {
  file?: Blob;
}
export interface TableRequest {
  table: TableSpec;
  target?: string | null;
}
export interface OpenRequest {
  file?: Blob;
  name?: string;
}
export interface ShareRequest {
  run: Run;
  cursor?: number;
  sample?: number;
}
export interface MomentRequest {
  fragment: string;
  moment: string;
}
export interface ExportRequest {
  run: Run;
  to: "numpy" | "pytorch" | "onnx" | "predictions" | "curves";
  curves?: {
    [k: string]: (number | (number | null)[] | null)[];
  };
}
export interface LessonRequest {
  lesson: string;
}
export interface LessonStepRequest {
  lesson: string;
  step?: number;
}
export interface AnswerRequest {
  lesson: string;
  step?: number;
  run: Run;
  /**
   * @maxItems 8
   */
  guesses?: number[];
  version?: string | null;
}
export interface CodeFile {
  file?: Blob;
  name: string;
}
export interface MainFile {
  name: string;
}
