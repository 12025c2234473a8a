// Makes a log fit to keep: the agent's own prose goes, and so do local paths. Stamps and counts stay as they are.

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
    if (!names.includes(name)) {
      cutFields(field, names)
    } else if (typeof field === 'string') {
      value[name] = cutText(field)
    } else if (isRecord(field)) {
      value[name] = Array.isArray(field) ? [] : {}
    }
  }
}

/** Keeps the tag that a text opens with, by which a reader may know it. */
function cutText(text: string): string {
  if (text === '') return ''
  const tag = /^\s*<([\w -]+)>/.exec(text)?.[1]
  return tag ? `<${tag}>${CUT}</${tag}>` : CUT
}

const isProse = (text: string) => text.split(' ').length > MOST_WORDS

function isInScenario(line: string, scenarioJson: string): boolean {
  const escapedLine = JSON.stringify(line).slice(1, -1)
  return scenarioJson.includes(escapedLine)
}

/** What stays however long it is: an opening tag, or else a text's very first sentence, which says what happened. */
function keptOpening(line: string, lineIndex: number): string {
  const openingTag = /^<[\w-]+>/.exec(line)?.[0]
  if (openingTag) return openingTag
  if (lineIndex > 0) return ''
  return line.split(/(?<=\. )/)[0] ?? ''
}

/** Of a long line that the scenario did not write, keeps the short sentences that open it, and the tags around it. */
function cutLine(line: string, lineIndex: number, scenarioJson: string): string {
  if (!isProse(line) || line.startsWith('{') || isInScenario(line, scenarioJson)) return line
  let kept = keptOpening(line, lineIndex)
  const sentences = line.slice(kept.length).split(/(?<=\. )|(?= \()/)
  for (const sentence of sentences) {
    // A path says where something happened, so all up to the last one stays, even if that is long.
    const hasPathAhead = line.includes(NEUTRAL_HOME, kept.length)
    if (isProse(kept + sentence) && !hasPathAhead) break
    kept += sentence
  }
  if (kept === line) return line
  const closingTag = /<\/[\w-]+>$/.exec(line)?.[0] ?? ''
  return kept + CUT + closingTag
}

/** The record as JSON, with the prose in its strings cut. */
export function cutProse(record: LogRecord, scenarioJson: string, home: string): string {
  return JSON.stringify(record, (_name, value: unknown) => {
    if (typeof value !== 'string') return value
    const lines = neutralPaths(value, home).split('\n')
    return lines.map((line, index) => cutLine(line, index, scenarioJson)).join('\n')
  })
}

const withoutFirstSlash = (path: string) => path.slice(1)
const dashed = (path: string) => withoutFirstSlash(path).replaceAll(/[^a-z\d]/gi, '-')

/** Agents also name folders after a path, with dashes for its slashes, and write one without its first slash. */
export function neutralPaths(text: string, home: string): string {
  return text
    .replaceAll(withoutFirstSlash(home), withoutFirstSlash(NEUTRAL_HOME))
    .replaceAll(dashed(home), dashed(NEUTRAL_HOME))
}
