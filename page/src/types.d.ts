// What the server sends and takes. `view.rs` and `action.rs` in `src/frontends/ui` are the other side.

type PartName = "curve" | "playthrough" | "network" | "tower" | "findings" | "changes";

interface Topics {
  session: Session;
  curve: Part<Curves>;
  playthrough: Part<Playthrough>;
  tower: Part<Tower>;
  findings: Part<Checked>;
  network: Part<Network>;
  changes: Part<Changes>;
}

interface Session {
  mods: Mod[];
  games: string[];
  /** The version that the author has chosen, if any. */
  game: string | null;
  default_game: string;
  range: Ranges;
  /** The mods are a player's: they run as in the game, and in one version of it. */
  is_player: boolean;
  /** Grows with each change that a mod could notice. `set` answers with it. */
  edition: number;
  /** A part is up to date when its own revision is the one given here. */
  revisions: Record<PartName, number>;
}

interface Ranges {
  first_floor: number;
  last_floor: number;
  base: number;
  days: number;
  runs: number;
}

interface Mod {
  id: string;
  version: string | null;
  path: string;
  on: boolean;
  /** False too if the game would take another mod of its id. */
  is_loaded: boolean;
  is_zip: boolean;
  /** How many parameters its metadata.yaml lists. */
  declared: number;
  settings: Setting[];
}

interface Setting {
  name: string;
  label: string;
  description: string;
  kind: "boolean" | "integer" | "number" | "text" | "expression";
  min: number | null;
  max: number | null;
  step: number | null;
  options: string[];
  /** The file's value, unless the block lacks the key. */
  saved: string | null;
  /** The value that is being tried in its place. */
  draft: string | null;
  /** Whether the file's value is within the parameter's range. */
  is_allowed: boolean;
}

interface Part<Result> {
  revision: number;
  result: Result | null;
  /** Whether `result` is from before the errors or the failure. */
  is_last_good: boolean;
  errors: Finding[];
  failure: string | null;
}

interface Curves {
  lines: CurveLine[];
  remarks: string[];
}

interface CurveLine {
  role: "current" | "file" | "before_save" | "pinned";
  name: string;
  points: { floor: number; rate: number | null; multiplier: number | null; band: [number, number] | null }[];
}

interface Playthrough {
  /** Without the mods, and then with them. */
  series: { days: Day[]; remarks: string[]; ledger: [string, number][] }[];
  assumptions: string;
  is_provisional: boolean;
}

interface Day {
  day: number;
  floors: number;
  users: number;
  income: number;
  income_band: [number, number];
  cash: number;
  cash_band: [number, number];
  profit: number;
  profit_band: [number, number];
  service: number;
  service_band: [number, number];
  alive: number;
  ratio: number | null;
}

interface Network {
  days: { cash: number; service: number; is_alive: boolean; floors: NetworkFloor[] }[];
  things: Thing[];
}

type Gear = "Routers" | "DnsServers" | "Switches" | "Links";

interface NetworkFloor {
  number: number;
  name: string;
  /** Each an index among the things, and the share of its requests that was served. */
  users: [number, number][];
  devices: number[];
  /** Each with its load and its capacity. */
  hops: [Gear, number, number][];
  failed: string[];
}

interface Changes {
  /** Each mod's heading, with rows of kind, name, before and after. */
  mods: [string, string[][]][] | null;
}

interface ScreenControl {
  class: string;
  look: string;
  name: string;
  text: string;
  values: [string, string][];
  least_size: [number | null, number | null];
  items: string[];
  children: ScreenControl[];
}

interface Tower {
  day: string;
  cash: number;
  income: number;
  income_without_mods: number;
  floors: { number: number; things: Thing[] }[];
  /** What the mods changed outside the floors. */
  elsewhere: Thing[];
  unlisted_things: number;
  buttons: string[];
  controls: ScreenControl[];
  completions: Record<string, string[]>;
  commands: string[];
  takes_keys: boolean;
  steps: number;
  log: LogLine[];
  dropped_lines: number;
}

interface Thing {
  kind: "floor" | "resident" | "device" | "control" | "other";
  name: string;
  values: Property[];
}

interface Property {
  object: string;
  name: string;
  before: string;
  after: string;
  writes: Write[];
  has_earlier_writes: boolean;
  is_from_console: boolean;
}

interface Write {
  /** Null for what no mod did. The hook then says who did. */
  mod: string | null;
  hook: string;
  file: string | null;
  line: number | null;
  source: string | null;
  from: string;
  to: string;
}

interface LogLine {
  kind: "input" | "print" | "change" | "note" | "warning" | "error";
  mod: string | null;
  text: string;
}

interface Checked {
  shortcuts: string[];
  findings: Finding[];
  /** Each mod's path, with its verdicts. */
  verdicts: [string, Verdict[]][];
}

interface Verdict {
  game: string;
  errors: number;
  warnings: number;
}

interface Finding {
  code: string;
  severity: "note" | "warning" | "error";
  mod: string | null;
  file: string | null;
  line: number | null;
  column?: number;
  end_line?: number;
  end_column?: number;
  message: string;
  help: string | null;
  source?: string;
  scenario?: string;
  games?: string[];
  related?: { mod: string | null; file: string; line: number; message: string }[];
  fix?: { title: string; safe: boolean; edits: { file: string }[] };
}

interface Places {
  mods_folder: string | null;
  installed: { id: string; version: string | null; path: string }[];
  problems: string[];
  home: string;
}

interface Installation {
  is_installed: boolean;
  summary: string;
  advice: string[];
  errors: Finding[];
}

interface Solved {
  value: string;
  got: number | null;
  reached: boolean;
  has_effect: boolean;
  tried: [number, number];
  is_bounded: boolean;
  /** A value past its Min or Max that would do. */
  outside: number | null;
  uncounted: string[];
}

type Target = { floor: number; rate: number } | { day: number; goal: Goal; wanted: number };
type Goal = "income" | "profit" | "cash" | "survival";

/** Each action's fields, and its answer. A `mod` is an opened mod's path. */
interface Actions {
  places: [object, Places];
  open: [{ paths: string[]; as_player?: boolean }, null];
  create: [{ parent: string; name: string }, null];
  set: [{ mod: string; name: string; value: string | null }, number];
  save: [object, null];
  revert: [object, null];
  solve: [{ mod: string; name: string; target: Target }, Solved];
  switch: [{ mod: string; on: boolean }, null];
  game: [{ version: string | null }, null];
  range: [Ranges, null];
  refresh: [{ part: PartName }, null];
  pin: [object, null];
  unpin: [{ name: string }, null];
  step: [{ lua: string }, null];
  start_over: [object, null];
  stop: [object, null];
  fix: [{ revision: number; index: number }, null];
  install: [{ mod: string }, Installation];
}

type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>;

/** A tab's content. `draw` is called when it is shown, and then whenever a topic has changed. */
interface Panel {
  title: string;
  part: PartName;
  element: HTMLElement;
  draw(session: Session): void;
}

interface PlotLine {
  name: string;
  /** The class that gives it its colour and its dashes. */
  look: string;
  points: { x: number; y: number | null; band?: [number, number] | null; remark?: string }[];
}
