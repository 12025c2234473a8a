// A job is one of a host's inputs, checked and copied, so that nothing the host does to it later changes the run.

import { contentOf, type Input, kindOf, snapshotText } from '../input.js'
import type { Snapshot } from '../snapshot.js'

/** One event, several, or whole JSON lines. */
export type Events = object | readonly object[] | string

/** A call's id, a row's number, or null for no row. */
export type SelectTarget = string | number | null

const LARGEST_ROW_NUMBER = 2 ** 32 - 1

const EXPORT_KINDS = ['chrome', 'svg', 'snapshot'] as const
export type ExportKind = (typeof EXPORT_KINDS)[number]

/** What is shown for a snapshot of null. */
export const EMPTY_SNAPSHOT: Snapshot = { nodes: [] }

type JobContent =
  // An `immutable` snapshot needs no copy, and has no JSON.
  | { kind: 'snapshot'; field: 'snapshot' | 'load'; json: string | undefined; value: Snapshot | null }
  | { kind: 'file'; field: 'src' | 'load'; blob: Blob; name: string }
  | { kind: 'address'; field: 'src'; address: string }
  | { kind: 'refused'; field: 'src' | 'load' }
  | { kind: 'events'; field: 'append' | 'prepend'; lines: string }
  | { kind: 'select'; field: 'select'; callId?: string; number?: number }
  | { kind: 'export'; field: 'export'; exportKind: ExportKind; keepsSecrets: boolean; onText: (text: string) => void }

export type Job = JobContent & {
  /** Set while the host awaits the outcome. */
  onSettled?: (error?: unknown) => void
  /** The job's outcome has been reported. The job is kept only to show the run again. */
  isDone?: boolean
}

export function replacesRun({ kind }: Job): boolean {
  return kind === 'snapshot' || kind === 'file' || kind === 'address'
}

export function isImmutableSnapshot(job: Job): boolean {
  return job.kind === 'snapshot' && job.json === undefined
}

/** Gives the outcome to a host that awaits it, once. */
export function settle(job: Job, error?: unknown): void {
  job.onSettled?.(error)
  job.onSettled = undefined
}

export function snapshotJob(value: Snapshot | null, field: 'snapshot' | 'load', { isImmutable = false } = {}): Job {
  if (value !== null && kindOf(value) !== 'Object') throw new TypeError(`Expected an object, but got ${kindOf(value)}.`)
  const json = value && isImmutable ? undefined : snapshotText(value ?? EMPTY_SNAPSHOT)
  return { kind: 'snapshot', field, json, value }
}

export function loadJob(input: Input): Job {
  const isSnapshot = kindOf(input) === 'Object' && 'nodes' in (input as object)
  if (isSnapshot) return snapshotJob(input as Snapshot, 'load')
  const content = contentOf(input)
  // A Blob cannot be made from shared memory, hence the copy.
  const blob = ArrayBuffer.isView(content) ? new Blob([content.slice()]) : content
  const name = (blob as Partial<File>).name ?? ''
  return { kind: 'file', field: 'load', blob, name }
}

export function selectJob(target: SelectTarget | undefined): Job {
  if (target === null || target === undefined) return { kind: 'select', field: 'select' }
  if (typeof target === 'string') return { kind: 'select', field: 'select', callId: target }
  if (Number.isInteger(target) && target >= 1 && target <= LARGEST_ROW_NUMBER) {
    return { kind: 'select', field: 'select', number: target }
  }
  const actual = typeof target === 'number' ? target : kindOf(target)
  throw new TypeError(`Expected a call's id, a row's number from 1, or null, but got ${actual}.`)
}

export function exportJob(exportKind: ExportKind, keepsSecrets: boolean, onText: (text: string) => void): Job {
  if (!EXPORT_KINDS.includes(exportKind)) {
    const actual = typeof exportKind === 'string' ? JSON.stringify(exportKind) : kindOf(exportKind)
    throw new TypeError(`Expected "chrome", "svg" or "snapshot", but got ${actual}.`)
  }
  return { kind: 'export', field: 'export', exportKind, keepsSecrets, onText }
}

/** Undefined if there are no events. */
export function eventsJob(field: 'append' | 'prepend', events: Events): Job | undefined {
  const lines = typeof events === 'string' ? linesOfText(events) : linesOfObjects(events)
  return lines ? { kind: 'events', field, lines } : undefined
}

function linesOfText(text: string): string {
  if (text.trim() === '') return ''
  // A bad line among good ones is left to the reader, which warns of it and reads on.
  const hasEvent = text.split('\n').some(holdsEvent) || holdsEvent(text)
  if (!hasEvent) throw new TypeError('No line of the text is an event: a JSON object with a `type`.')
  return `${text.trimEnd()}\n`
}

function linesOfObjects(events: object): string {
  const list: unknown[] = Array.isArray(events) ? events : [events]
  const wrongIndex = list.findIndex(event => !isEvent(event))
  if (wrongIndex >= 0) {
    const name = Array.isArray(events) ? `events[${wrongIndex}]` : 'events'
    throw new TypeError(`\`${name}\` should be an object with a \`type\`.`)
  }
  return list.map(event => `${JSON.stringify(event)}\n`).join('')
}

/** Whether the JSON is an event, or a list with an event in it. */
function holdsEvent(json: string): boolean {
  try {
    const value: unknown = JSON.parse(json)
    return Array.isArray(value) ? value.some(isEvent) : isEvent(value)
  } catch {
    return false
  }
}

function isEvent(value: unknown): boolean {
  return kindOf(value) === 'Object' && typeof (value as { type?: unknown }).type === 'string'
}
