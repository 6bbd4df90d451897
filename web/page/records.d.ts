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

interface Dealt {
  question: string;
  cards: string;
  role: string;
  score: string | null;
}

interface Answers {
  throws: { cards: string[]; roles: RankedThrows[]; key: string };
  why: Block[];
  "why not": Block[];
  card: {
    headline: string;
    standing: string;
    role: string | null;
    /** As it stands now, mine first. */
    score: number[] | null;
    first: Block[];
    more: Block[];
  };
  deal: Dealt;
  grade: { verdict: string; table: TableBlock; entry: object };
  record: { summary: string; log: string };
  /** These two are for the worker alone. */
  start: null;
  "fetch models": null;
}

/** What the worker says: how far a download has got, or how a question ended. */
type News =
  Progress | { answer: unknown } | { error: string } | { missing: Missing } | { crash: string };
