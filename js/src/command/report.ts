// The `analyze` report of a file.

import { readFile } from 'node:fs/promises'
import { analyze, type Report } from '../index.js'
import type { Log } from './find.js'
import { causeOf, Refusal } from './words.js'

export async function reportOf({ path }: Log): Promise<Report> {
  try {
    return await analyze(await readFile(path))
  } catch (error) {
    throw new Refusal(`${path}: ${causeOf(error)}`)
  }
}
