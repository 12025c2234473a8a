// Reads the benchmark's command line.

import { parseArgs } from 'node:util'
import { type Shape, SHAPES } from './generate.js'

const MEASURE_NAMES = [
  'load',
  'zstd',
  'memory',
  'actions',
  'append',
  'tasks',
  'elements',
  'formats',
  'sessions',
  'rival',
  'snapshots',
  'outputs',
  'masking',
  'navigation',
] as const

export type MeasureName = (typeof MEASURE_NAMES)[number]

export interface Options {
  dist: string
  /** The folder of the build to compare with. */
  against: string | undefined
  sizes: number[]
  shapes: Shape[]
  measures: MeasureName[]
  repeats: number
  /** The repeats of a slow measure. */
  fewRepeats: number
  profile: boolean
  /** A profile covers more than the first shape, or zstd, only if the command line names them. */
  hasShapesOption: boolean
  hasMeasuresOption: boolean
}

const USAGE = `Usage: make bench [DIST=FOLDER] [OPTIONS='...']
  --sizes 1k,10k,100k,1M
  --shapes ${SHAPES.join(',')}
  --measures ${MEASURE_NAMES.join(',')}
  --repeats 5     Runs of a load. Slower measures, and loads of 1M, get fewer.
  --against FOLDER  A release's built page. It takes turns with ours, and the two are set side by side. "navigation" needs it.
  --profile       Instead, list the functions that take the time of a 100k load. Takes --shapes, and --measures load,zstd.`

function exitWithUsage(reason: string): never {
  console.error(`${reason}\n${USAGE}`)
  process.exit(2)
}

/** No list stands for all the known names. */
function parseNames<Name extends string>(list: string | undefined, knownNames: readonly Name[]): Name[] {
  if (list === undefined) return [...knownNames]
  return list.split(',').map(text => {
    const name = knownNames.find(known => known === text)
    if (!name) exitWithUsage(`"${text}" is not one of ${knownNames.join(', ')}.`)
    return name
  })
}

function parseCount(text: string): number {
  const match = /^([1-9]\d*)([kM]?)$/.exec(text)
  if (!match) exitWithUsage(`"${text}" is not a count.`)
  const [, digits, unit] = match
  if (unit === 'M') return Number(digits) * 1e6
  if (unit === 'k') return Number(digits) * 1e3
  return Number(digits)
}

function parseCommandLine() {
  const options = {
    dist: { type: 'string' },
    against: { type: 'string' },
    sizes: { type: 'string' },
    shapes: { type: 'string' },
    measures: { type: 'string' },
    repeats: { type: 'string' },
    profile: { type: 'boolean' },
  } as const
  try {
    return parseArgs({ options }).values
  } catch (error) {
    exitWithUsage((error as Error).message)
  }
}

export function readOptions(): Options {
  const values = parseCommandLine()
  const sizes = (values.sizes ?? '1k,10k,100k,1M').split(',').map(parseCount)
  const shapes = parseNames(values.shapes, SHAPES)
  const measures = parseNames(values.measures, MEASURE_NAMES)
  const repeats = parseCount(values.repeats ?? '5')
  return {
    dist: values.dist ?? 'dist',
    against: values.against,
    sizes,
    shapes,
    measures,
    repeats,
    fewRepeats: Math.ceil(repeats / 2),
    profile: values.profile ?? false,
    hasShapesOption: values.shapes !== undefined,
    hasMeasuresOption: values.measures !== undefined,
  }
}
