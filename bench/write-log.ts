// Streams a generated log to a file.

import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { generate, SHAPES } from './generate.js'

const [file, count, shapeName = SHAPES[0], seedText = '1'] = process.argv.slice(2)
const subCalls = Number(count)
const seed = Number(seedText)
const shape = SHAPES.find(name => name === shapeName)

if (!file || !shape || !Number.isInteger(subCalls) || subCalls < 0 || !Number.isInteger(seed)) {
  console.error(`Usage: npx tsx bench/write-log.ts FILE SUB_CALLS [${SHAPES.join('|')}] [SEED]`)
  process.exit(2)
}

await pipeline(generate({ subCalls, shape, seed }), createWriteStream(file, { highWaterMark: 1 << 20 }))
