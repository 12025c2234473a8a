// A host's values, checked and copied, so that nothing the host does to them later changes the run.

import { contentOf, type Input, kindOf, snapshotText } from '../input.js'
import type { Snapshot } from '../snapshot.js'

/** One event, several, or whole JSON lines. */
export type Events = object | readonly object[] | string

const EXPORT_KINDS = ['chrome', 'svg', 'snapshot'] as const
export type ExportKind = (typeof EXPORT_KINDS)[number]

/** What a run starts from. An `immutable` snapshot needs no copy, and has no JSON. */
export type Base =
  | { kind: 'snapshot'; field: 'snapshot' | 'load'; json: string | undefined; value: Snapshot | null }
  | { kind: 'file'; field: 'src' | 'load'; blob: Blob; name: string }

export type Job = (
  | Base
  | { kind: 'address'; field: 'src'; address: string }
  | { kind: 'refused'; field: 'src' | 'load' }
  | { kind: 'events'; field: 'append' | 'prepend'; lines: string }
  | { kind: 'export'; field: 'export'; as: ExportKind; deliver: (text: string) => void }
) & {
  /** Someone awaits the outcome. */
  settle?: (error?: unknown) => void
  /** The host has heard of it. It is kept only to show the run again. */
  isDone?: boolean
}

export function snapshotJob(value: Snapshot | null, field: 'snapshot' | 'load', isImmutable = false): Job {
  if (value !== null && kindOf(value) !== 'Object') throw new TypeError(`Expected an object, but got ${kindOf(value)}.`)
  return {
    kind: 'snapshot',
    field,
    json: value && isImmutable ? undefined : snapshotText(value ?? { nodes: [] }),
    value,
  }
}

export function loadJob(input: Input): Job {
  if (kindOf(input) === 'Object' && 'nodes' in (input as object)) return snapshotJob(input as Snapshot, 'load')
  const content = contentOf(input)
  // A Blob cannot be made from shared memory, hence the copy.
  const blob = ArrayBuffer.isView(content) ? new Blob([content.slice()]) : content
  return { kind: 'file', field: 'load', blob, name: (blob as Partial<File>).name ?? '' }
}

export function exportJob(as: ExportKind, deliver: (text: string) => void): Job {
  if (EXPORT_KINDS.includes(as)) return { kind: 'export', field: 'export', as, deliver }
  throw new TypeError(
    `Expected "chrome", "svg" or "snapshot", but got ${typeof as === 'string' ? JSON.stringify(as) : kindOf(as)}.`,
  )
}

function isEvent(value: unknown): boolean {
  return kindOf(value) === 'Object' && typeof (value as { type?: unknown }).type === 'string'
}

function holdsEvent(json: string): boolean {
  try {
    return [JSON.parse(json) as unknown].flat().some(isEvent)
  } catch {
    return false
  }
}

function linesOf(events: Events): string {
  if (typeof events === 'string') {
    if (events.trim() === '') return ''
    // A bad line among good ones is left to the reader, which warns of it and reads on.
    if (events.split('\n').some(holdsEvent) || holdsEvent(events)) return `${events.trimEnd()}\n`
    throw new TypeError('No line of the text is an event: a JSON object with a `type`.')
  }
  const list: unknown[] = Array.isArray(events) ? events : [events]
  const wrong = list.findIndex(event => !isEvent(event))
  if (wrong >= 0)
    throw new TypeError(`\`events${list === events ? `[${wrong}]` : ''}\` should be an object with a \`type\`.`)
  return list.map(event => `${JSON.stringify(event)}\n`).join('')
}

export function eventsJob(field: 'append' | 'prepend', events: Events): Job | undefined {
  const lines = linesOf(events)
  return lines ? { kind: 'events', field, lines } : undefined
}
