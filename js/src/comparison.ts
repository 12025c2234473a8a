// What `compare` gives. Times are in milliseconds, and cost is an estimate in US dollars.

export interface Amount {
  value: number
  /** How `value` stands to the true one. `about` is a sum of upper and lower bounds, which is neither. */
  bound: 'exact' | 'at-most' | 'at-least' | 'about'
}

export interface Change {
  /** Null if the log does not give it. */
  base: Amount | null
  other: Amount | null
  /** `other` less `base`. Null if either is unknown, both are bounds, or a bound leaves its sign open. */
  difference: Amount | null
  /** The difference as a percentage of `base`. Null unless both are exact and `base` is above 0. */
  percent: number | null
  direction: 'more' | 'less' | 'same' | 'undecided' | 'unknown'
}

export interface ComparedCall {
  /** Its row's `index` in the run's report. Null for a call of a child session. */
  index: number | null
  name: string
  label: string
  failed: boolean
}

export interface AlignedCall {
  /** `changed` is the same tool with another label. */
  kind: 'same' | 'changed' | 'added' | 'removed'
  /** How many calls it is beneath. */
  depth: number
  base: ComparedCall | null
  other: ComparedCall | null
  /** A call that was not made took exactly 0. */
  time: Change
}

/** Its figures are the family's: each run's with its subagents'. */
export interface Comparison {
  time: Change
  tokens: Change
  cost: Change
  failures: Change
  /** The date of the list prices. */
  pricesOf: string
  parts: Record<'person' | 'retry' | 'compaction' | 'model' | 'tools' | 'unattributed' | 'program' | 'other', Change>
  /** The longest first. */
  tools: { name: string; calls: Change; failures: Change; time: Change }[]
  /** What the runs were not given alike. Null means that the log does not say. */
  differences: { kind: 'agent' | 'model' | 'prompt' | 'system-prompt'; base: string | null; other: string | null }[]
  /** In order, each followed by its sub-calls. */
  calls: AlignedCall[]
  /** The place in `calls` of the first that is not `same`, or that failed in only one run. */
  firstDivergence: number | null
  /** Up to five places in `calls`, the largest change in time first. */
  largestChanges: number[]
  /** The calls were aligned a stretch at a time, so some that match may be unpaired. */
  coarse: boolean
}
