// Streams a generated log to a file.

import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { DEFAULT_SEED, generate, SHAPES } from './generate.js'
import { WRITE_BUFFER_BYTES } from './logs.js'

const [file, countText, shapeName = SHAPES[0], seedText = String(DEFAULT_SEED)] = process.argv.slice(2)
const subCalls = Number(countText)
const seed = Number(seedText)
const shape = SHAPES.find(name => name === shapeName)
const isValidCount = Number.isInteger(subCalls) && subCalls >= 0

if (!file || !shape || !isValidCount || !Number.isInteger(seed)) {
  console.error(`Usage: npx tsx bench/write-log.ts FILE SUB_CALLS [${SHAPES.join('|')}] [SEED]`)
  process.exit(2)
}

await pipeline(generate({ subCalls, shape, seed }), createWriteStream(file, { highWaterMark: WRITE_BUFFER_BYTES }))
