// The shapes of what build.py and cribstats/web give the page.

/** A download. Each is gzipped, and its address has a digest of it. */
interface Download {
  url: string;
  size: number;
  /** What it is, in words that follow "Downloading". */
  what: string;
}

interface Progress {
  what: string;
  size: number;
  loaded: number;
}

/** How far the download for games has got, and why it stopped if it did. */
interface Background {
  size: number;
  loaded: number;
  cause?: string;
}

interface Missing {
  what: string;
  size: number;
  cause: string;
}

interface Build {
  id: string;
  /** The page's own files. */
  shell: string[];
  /** By name: Python's parts, and the models. */
  downloads: Record<string, Download>;
  /** The names of those that the first answer needs. */
  first: string[];
  /** The others that a game needs. */
  forGames: string[];
}

/** All that the page knows of cribbage. */
interface Facts {
  /** By name, as in "5H": how it is shown, and how it is said. */
  cards: Record<string, { face: string; spoken: string; red: boolean }>;
  cardPattern: string;
  oldestBrowsers: string;
  /** The names in an address that the throw and the play both take. */
  shared: string[];
  /** By variant: how many cards. */
  sizes: Record<string, { dealt: number; kept: number; thrown: number }>;
}

interface TableBlock {
  header: string[];
  rows: string[][];
  left: number[];
  footnote: string;
}

type Block = { text: string } | { heading: string; remarks: string[] } | TableBlock;

interface RankedThrows {
  role: string;
  headline: string;
  /** For each row of the table, what the play is to be told. */
  splits: { hand: string; discard: string }[];
  table: TableBlock;
  picture: { parts: string[]; caption: string; figures: string[]; bars: number[][][] };
}

/** A deal, by the columns of the log. */
type Row = Record<string, string>;

/** What one choice cost. Only Python reads it. */
type Grade = object;

interface Entry {
  row: Row;
  grades?: Grade[];
  /** The date, if it was that day's hand. */
  today?: string;
}

/** A drill, by the names of an address. Today's hand has a `date`, and that `day` in words. */
type Drill = Record<string, string>;

/** Where a game started, and its moves. Its `name` is the `game` of its rows. */
interface GameRecord {
  name: string;
  date: string;
  opponent: string;
  variant: string;
  by: string;
  seed: number;
  muggins: boolean;
  moves: string[];
}

interface Stored {
  entries: Entry[];
  /** The drill that has not been answered yet. */
  dealt?: Drill;
  game?: GameRecord;
  /** Which mistakes the coach stops. */
  coached?: string;
  /** By kind of combination: how often it is still being miscounted. */
  slips?: Record<string, number>;
}

/** One picture of the table. */
interface Frame {
  /** The player's comes first. Its pegs are the back one, then the front one. */
  sides: { name: string; pegs: number[]; crib: string }[];
  board: { last_hole: number; skunk_line: number };
  starter: string | null;
  heading: string;
  table: { card: string; mine: boolean }[];
  /** With null where a card has been laid. */
  hand: (string | null)[];
  /** How many cards they hold. */
  theirs: number;
  earlier: string[];
  said: string[];
}

type Turn = { prompt: string } & (
  | { kind: "theirs" | "deal" | "claim" }
  | { kind: "throw"; choose: number }
  | { kind: "lay"; legal: string[] }
  | { kind: "warned"; choice: string }
  | { kind: "over"; seed: string }
);

interface GameAnswer {
  record: GameRecord;
  opening: string;
  /** The player taps to go from one to the next. The turn comes with the last. */
  frames: Frame[];
  turn: Turn;
  rows: Row[];
  /** How many of the rows are complete. */
  deals_over: number;
}

interface Graph {
  caption: string;
  line: string;
  /** Where each starts, and its width. */
  deals: number[][];
  /** Across, down and radius. */
  mistakes: number[][];
}

interface Mistake {
  heading: string;
  cost: string;
  reason: string;
  again: Drill;
}

interface Bar {
  label: string;
  text: string;
  width: number;
}

/** By the function of cribstats/web that gives each. */
interface Answers {
  "throws.throws": { cards: string[]; roles: RankedThrows[]; key: string };
  "throws.why": Block[];
  "throws.why_not": Block[];
  "play.card": {
    headline: string;
    standing: string;
    role: string | null;
    /** As it stands now, mine first. */
    score: number[] | null;
    first: Block[];
    more: Block[];
  };
  "game.new_game": GameRecord;
  "game.resume": GameAnswer | null;
  "game.move": GameAnswer;
  "game.hint": { cards: string[]; blocks: Block[] };
  "game.ponder": null;
  "review.grades": Grade[];
  "review.review": {
    headline: string;
    graph: Graph | null;
    worst: Mistake[];
    luck: string;
    notes: string[];
  };
  "practice.deal": Drill;
  "practice.todays_hand": Drill;
  "practice.drill": {
    question: Block[];
    prompt: string;
    action: string;
    hand: string[];
    legal: string[];
    choose: number;
  };
  "practice.grade": {
    verdict: string;
    why: string;
    table: TableBlock;
    entry: Entry;
    more: Record<string, string>;
    to_share: string | false;
  };
  "practice.hint": string;
  "practice.to_count": { question: string; hint: string; hand: string[]; starter: string };
  "practice.count": { verdict: string; blocks: Block[]; slips: Record<string, number> };
  "progress.progress": {
    summary: string;
    trend: string;
    over_time: { heading: string; bars: Bar[] }[];
    habits: Bar[];
    games: { game: string; text: string }[];
  };
  "progress.log": string;
  "progress.load": { entries: Entry[]; told: string[] };
  /** These are for the worker alone. */
  start: null;
  "fetch models": null;
  "fetch for games": null;
}

/** What the worker says: how far a download has got, or how a question ended. */
type News =
  | Progress
  | { background: Background }
  | { answer: unknown }
  | { error: string }
  | { missing: Missing }
  | { crash: string };
