// How an `immutable` snapshot differs from the last. A changed entry is a new object, so only new objects are read.

import { jsonOf, kindOf } from '../input.js'
import type { Snapshot } from '../snapshot.js'

interface ListName {
  list: string
  /** For `subCalls`, the key in `codeDispatches`. */
  parent?: string
}

/** A number as the entry stands for the entry that was at that index before. */
type ChangedEntry = [index: number, entry: unknown]

/** What crates/core/src/read/formats/host/change.rs reads. */
interface ListChange extends ListName {
  length: number
  places: ChangedEntry[]
}

/** The last snapshot's lists, by name or by parent. Each is a copy, since a host may change a list in place. */
type ListCopies = Map<string, unknown[]>

const NO_ENTRIES: readonly unknown[] = []

export class SnapshotDiffer {
  readonly #ownLists: ListCopies = new Map()
  readonly #subCalls: ListCopies = new Map()

  reset(): void {
    this.#ownLists.clear()
    this.#subCalls.clear()
  }

  /** The change as JSON. Undefined for a snapshot that is not made of lists of objects, which must be read whole. */
  changeTo(snapshot: Snapshot): string | undefined {
    const { nodes, partial, runningCalls, codeDispatches, running, hasMore } = snapshot
    if (!isOptionalBoolean(running) || !isOptionalBoolean(hasMore) || 'format' in snapshot) return undefined
    const dispatches = asMap(codeDispatches ?? {})
    if (!dispatches) return undefined

    const isFirst = this.#ownLists.size === 0
    const parents = [...dispatches.keys()]
    const ownLists = {
      nodes,
      partial: partial === null || partial === undefined ? NO_ENTRIES : [partial],
      runningCalls: runningCalls ?? NO_ENTRIES,
      parents,
    }
    const changes: ListChange[] = []
    for (const [list, entries] of Object.entries(ownLists)) {
      const isValid = diffList(this.#ownLists, { list }, entries, changes)
      if (!isValid) return undefined
    }
    for (const parent of parents) {
      const entries = dispatches.get(parent) ?? NO_ENTRIES
      const isValid = diffList(this.#subCalls, { list: 'subCalls', parent }, entries, changes)
      if (!isValid) return undefined
    }
    if (this.#subCalls.size > parents.length) this.#dropRemovedParents(dispatches, changes)
    return jsonOf({ isFirst, running, hasMore, lists: changes })
  }

  #dropRemovedParents(dispatches: Map<string, unknown>, changes: ListChange[]): void {
    for (const parent of this.#subCalls.keys()) {
      if (dispatches.has(parent)) continue
      diffList(this.#subCalls, { list: 'subCalls', parent }, NO_ENTRIES, changes)
      this.#subCalls.delete(parent)
    }
  }
}

function isOptionalBoolean(value: unknown): boolean {
  return value === undefined || value === null || typeof value === 'boolean'
}

/** Undefined for a value that is neither a Map nor a plain object. */
function asMap(value: object): Map<string, unknown> | undefined {
  const kind = kindOf(value)
  if (kind === 'Map') return value as Map<string, unknown>
  if (kind === 'Object') return new Map(Object.entries(value))
  return undefined
}

/** Updates a list's copy, and adds any difference to `changes`. False if `entries` is no list of the right type. */
function diffList(copies: ListCopies, name: ListName, entries: unknown, changes: ListChange[]): boolean {
  const key = name.parent ?? name.list
  let copy = copies.get(key)
  if (!copy) {
    copy = []
    copies.set(key, copy)
  }
  if (!Array.isArray(entries)) return false
  const oldLength = copy.length
  const entryType = name.list === 'parents' ? 'string' : 'object'
  const changed = updateCopy(copy, entries, entryType)
  if (!changed) return false
  if (changed.length > 0 || copy.length !== oldLength) changes.push({ ...name, length: copy.length, places: changed })
  return true
}

/** Makes `copy` the same as `entries`, and gives those that differed. Undefined if a new entry is not of the type. */
function updateCopy(copy: unknown[], entries: unknown[], entryType: 'string' | 'object'): ChangedEntry[] | undefined {
  const changedIndexes: number[] = []
  for (let index = 0; index < entries.length; index++) {
    if (copy[index] !== entries[index] || index >= copy.length) changedIndexes.push(index)
  }
  if (changedIndexes.length === 0 && copy.length === entries.length) return []
  const hasWrongEntry = changedIndexes.some(index => typeof entries[index] !== entryType || entries[index] === null)
  if (hasWrongEntry) return undefined

  // An entry can have moved only from an index that now holds another entry, or that is past the new end.
  const oldIndexes = new Map<unknown, number>()
  for (const index of changedIndexes) {
    if (index < copy.length) oldIndexes.set(copy[index], index)
  }
  for (let index = entries.length; index < copy.length; index++) {
    oldIndexes.set(copy[index], index)
  }

  copy.length = Math.min(copy.length, entries.length)
  for (const index of changedIndexes) copy[index] = entries[index]
  return changedIndexes.map(index => [index, oldIndexes.get(entries[index]) ?? entries[index]])
}
