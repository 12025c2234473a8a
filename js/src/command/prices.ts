// `--prices`: a table that goes before the built-in list prices.

import { readFileSync } from 'node:fs'
import { PriceTable } from '../engine.js'
import { about } from './words.js'

export interface Prices {
  table: PriceTable
  /** The file's content, if one was given. */
  content?: Buffer
}

export function readPrices(path: string | undefined): Prices {
  if (path === undefined) return { table: new PriceTable() }
  const content = about(path, () => readFileSync(path))
  return { table: about(path, () => new PriceTable(content)), content }
}
