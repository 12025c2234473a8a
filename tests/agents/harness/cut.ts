// Makes a log fit to keep: the agent's own prose goes, and so do this machine's paths. Stamps and counts stay as they are.

import type { LogRecord } from './scenario.js'

export const CUT = '[cut]'
const NEUTRAL_HOME = '/home/user'
/** A line with more words than this is prose. Status lines, which readers need, have fewer. */
const MOST_WORDS = 14

export const isRecord = (value: unknown): value is LogRecord => typeof value === 'object' && value !== null

/** Empties the fields of these names at any depth. Each keeps its type. */
export function cutFields(value: unknown, names: string[]): void {
  if (!isRecord(value)) return
  for (const [name, field] of Object.entries(value)) {
    if (!names.includes(name)) cutFields(field, names)
    else if (typeof field === 'string') value[name] = cutText(field)
    else if (isRecord(field)) value[name] = Array.isArray(field) ? [] : {}
  }
}

/** Keeps the tag that a text opens with, by which a reader may know it. */
function cutText(text: string): string {
  const tag = /^\s*<([\w -]+)>/.exec(text)?.[1]
  return tag ? `<${tag}>${CUT}</${tag}>` : text && CUT
}

const isProse = (text: string) => text.split(' ').length > MOST_WORDS

/**
 * Of a long line that the scenario did not write, keeps the short sentences that open it, and the tags around it.
 * A text's very first sentence says what happened, and one with a path says where, so those stay even if they are long.
 */
function cutLine(line: string, first: boolean, scripted: string): string {
  if (!isProse(line) || line.startsWith('{') || scripted.includes(JSON.stringify(line).slice(1, -1))) return line
  let kept = /^<[\w-]+>/.exec(line)?.[0] ?? (first ? (line.split(/(?<=\. )/)[0] ?? '') : '')
  for (const sentence of line.slice(kept.length).split(/(?<=\. )|(?= \()/)) {
    if (isProse(kept + sentence) && !line.includes(NEUTRAL_HOME, kept.length)) break
    kept += sentence
  }
  return kept === line ? line : kept + CUT + (/<\/[\w-]+>$/.exec(line)?.[0] ?? '')
}

export function cutProse(record: LogRecord, scripted: string, home: string): string {
  return JSON.stringify(record, (_name, value: unknown) =>
    typeof value === 'string'
      ? neutralPaths(value, home)
          .split('\n')
          .map((line, place) => cutLine(line, place === 0, scripted))
          .join('\n')
      : value,
  )
}

/** Agents also name folders after a path, with dashes for its slashes, and write one without its first slash. */
export function neutralPaths(text: string, home: string): string {
  const dashed = (path: string) => path.slice(1).replaceAll(/[^a-z\d]/gi, '-')
  return text.replaceAll(home.slice(1), NEUTRAL_HOME.slice(1)).replaceAll(dashed(home), dashed(NEUTRAL_HOME))
}
