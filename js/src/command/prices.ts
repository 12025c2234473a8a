// `--prices`: a table that goes before the built-in list prices.

import { readFileSync } from 'node:fs'
import { PriceTable } from './engine.js'
import { withPathInErrors } from './errors.js'

export interface LoadedPrices {
  table: PriceTable
  /** The file's content, if one was given. */
  content?: Buffer
}

export function readPrices(path: string | undefined): LoadedPrices {
  if (path === undefined) return { table: new PriceTable() }
  const content = withPathInErrors(path, () => readFileSync(path))
  const table = withPathInErrors(path, () => new PriceTable(content))
  return { table, content }
}
