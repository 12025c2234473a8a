// Written by `make typescript` from the Rust types. Edit those, and not this file.

/** Its figures are the family's: each run's with its subagents'. Times are in milliseconds. */
export type Comparison = {
  time: Change,
  tokens: Change,
  /** An estimate in US dollars. */
  cost: Change,
  failures: Change,
  /** The date of the list prices. */
  pricesOf: string,
  parts: Record<Part, Change>,
  /** The longest first. */
  tools: Array<ComparedTool>,
  /** What the runs were not given alike. */
  differences: Array<Difference>,
  /** In order, each followed by its sub-calls. */
  calls: Array<AlignedCall>,
  /** The place in `calls` of the first that is not `same`, or that failed in only one run. */
  firstDivergence: number | null,
  /** Up to five places in `calls`, the largest change in time first. */
  largestChanges: Array<number>,
  /** The calls were aligned a stretch at a time, so some that match may be unpaired. */
  coarse: boolean,
};

export type Change = {
  /** `null` if the log does not give it. */
  base: Amount | null,
  other: Amount | null,
  /** `other` less `base`. `null` if either is unknown, both are bounds, or a bound leaves its sign open. */
  difference: Amount | null,
  /** The difference as a percentage of `base`. `null` unless both are exact and `base` is above 0. */
  percent: number | null,
  direction: Direction,
};

export type Amount = {
  value: number,
  /** How `value` stands to the true one. `about` is a sum of upper and lower bounds, which is neither. */
  bound: "exact" | "at-most" | "at-least" | "about",
};

export type Direction = "more" | "less" | "same" | "undecided" | "unknown";

/** Each instant is counted under the first of these that fits. */
export type Part = "person" | "retry" | "compaction" | "model" | "tools" | "unattributed" | "program" | "other";

export type ComparedTool = {
  name: string,
  calls: Change,
  failures: Change,
  time: Change,
};

export type Difference = {
  kind: Given,
  /** `null` if the log does not say. */
  base: string | null,
  other: string | null,
};

export type Given = "agent" | "model" | "prompt" | "system-prompt";

export type AlignedCall = {
  /** `changed` is the same tool with another label. */
  kind: Match,
  /** How many calls it is beneath. */
  depth: number,
  base: ComparedCall | null,
  other: ComparedCall | null,
  /** A call that was not made took exactly 0. */
  time: Change,
};

export type Match = "same" | "changed" | "added" | "removed";

export type ComparedCall = {
  /** Its row's `index` in the run's report. `null` for a call of a child session. */
  index: number | null,
  name: string,
  label: string,
  failed: boolean,
};
