// How an `immutable` snapshot differs from the last. A changed entry is a new object, so only new objects are read.

import { jsonOf, kindOf } from '../input.js'
import type { Snapshot } from '../snapshot.js'

type List = readonly unknown[]

/** What crates/core/src/read/formats/host/change.rs reads. A number stands for the entry that was at that place. */
interface ListChange {
  list: string
  parent?: string
  length: number
  places: [number, unknown][]
}

const NONE: List = []
const isFlag = (value: unknown) => typeof (value ?? false) === 'boolean'
const isList = (value: unknown): value is List => Array.isArray(value)

export class Changes {
  /** Copies, since a host may change a list in place. */
  #lists = new Map<string, unknown[]>()
  #subCalls = new Map<string, unknown[]>()

  get isEmpty(): boolean {
    return this.#lists.size === 0
  }

  forget(): void {
    this.#lists.clear()
    this.#subCalls.clear()
  }

  /** Undefined for a snapshot that is not made of lists of objects. Only reading it whole can say what it is. */
  to(snapshot: Snapshot): string | undefined {
    const { nodes, partial, runningCalls, codeDispatches, running, hasMore } = snapshot
    const kind = kindOf(codeDispatches ?? {})
    if (!isFlag(running) || !isFlag(hasMore) || 'format' in snapshot || !['Map', 'Object'].includes(kind))
      return undefined
    const dispatches =
      kind === 'Map' ? (codeDispatches as Map<string, unknown>) : new Map(Object.entries(codeDispatches ?? {}))
    const [isFirst, parents, lists] = [this.isEmpty, [...dispatches.keys()], [] as ListChange[]]
    const note = (
      held: Map<string, unknown[]>,
      key: string,
      given: unknown,
      names: Pick<ListChange, 'list' | 'parent'>,
    ): boolean => {
      if (!held.has(key)) held.set(key, [])
      const entries = held.get(key) ?? []
      const before = entries.length
      const places = isList(given) && update(entries, given, names.list === 'parents' ? 'string' : 'object')
      if (places && (places.length > 0 || entries.length !== before))
        lists.push({ ...names, length: entries.length, places })
      return Boolean(places)
    }
    const own = {
      nodes,
      partial: partial === null || partial === undefined ? NONE : [partial],
      runningCalls: runningCalls ?? NONE,
      parents,
    }
    const isRead =
      Object.entries(own).every(([list, given]) => note(this.#lists, list, given, { list })) &&
      parents.every(parent =>
        note(this.#subCalls, parent, dispatches.get(parent) ?? NONE, { list: 'subCalls', parent }),
      )
    if (!isRead) return undefined
    for (const parent of this.#subCalls.size > parents.length ? this.#subCalls.keys() : []) {
      if (!dispatches.has(parent) && note(this.#subCalls, parent, NONE, { list: 'subCalls', parent }))
        this.#subCalls.delete(parent)
    }
    return jsonOf({ isFirst, running, hasMore, lists })
  }
}

/** Makes `held` the same as `given`, and gives the places that differed. Undefined if a new entry is not of the type. */
function update(held: unknown[], given: List, type: string): ListChange['places'] | undefined {
  const changed: number[] = []
  for (let place = 0; place < given.length; place++)
    if (held[place] !== given[place] || place >= held.length) changed.push(place)
  if (changed.length === 0 && held.length === given.length) return []
  if (changed.some(place => typeof given[place] !== type || given[place] === null)) return undefined
  // An entry that has moved has left its place to another, or to none.
  const left = new Map(changed.filter(place => place < held.length).map(place => [held[place], place]))
  for (let place = given.length; place < held.length; place++) left.set(held[place], place)
  held.length = Math.min(held.length, given.length)
  for (const place of changed) held[place] = given[place]
  return changed.map(place => [place, left.get(given[place]) ?? given[place]])
}
