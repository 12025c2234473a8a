// What a caller may give as a run or as prices, and how each becomes text or bytes.

import { messageOf } from './errors.js'
import type { Snapshot } from './snapshot.js'

/** A file's content, or a snapshot. A string is the text itself, never a path or a URL. */
export type Input = ArrayBufferView | ArrayBufferLike | string | Blob | Snapshot

/** A table of prices, or its JSON. docs/cost.md gives its form. */
export type Prices = object | string

export function pricesText(prices: Prices): string {
  return typeof prices === 'string' ? prices : JSON.stringify(prices)
}

/** A value's built-in kind. Unlike `instanceof`, this also knows values made in another frame. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1)
}

export function snapshotText(snapshot: Snapshot): string {
  const { codeDispatches } = snapshot
  if (kindOf(codeDispatches) !== 'Map') return jsonOf(snapshot)
  const asObject = Object.fromEntries(codeDispatches as Map<string, unknown>)
  return jsonOf({ ...snapshot, codeDispatches: asObject })
}

/** The JSON of a snapshot, or of a part of one. */
export function jsonOf(value: object): string {
  try {
    return JSON.stringify(value)
  } catch (cause) {
    throw new TypeError(`The snapshot cannot be written as JSON: ${messageOf(cause)}`, { cause })
  }
}

/** An input as a file's content. */
export function contentOf(input: Input): Uint8Array | Blob {
  if (typeof input === 'string') return new TextEncoder().encode(input)
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
  const kind = kindOf(input)
  switch (kind) {
    case 'ArrayBuffer':
    case 'SharedArrayBuffer':
      return new Uint8Array(input as ArrayBufferLike)
    case 'Blob':
    case 'File':
      return input as Blob
    case 'Object':
    case 'Array':
      return new TextEncoder().encode(snapshotText(input as Snapshot))
    default:
      throw new TypeError(`Expected bytes, text, a Blob or a snapshot, but got ${kind}.`)
  }
}

export async function toBytes(input: Input): Promise<Uint8Array> {
  const content = contentOf(input)
  if (ArrayBuffer.isView(content)) return content
  return new Uint8Array(await content.arrayBuffer())
}
