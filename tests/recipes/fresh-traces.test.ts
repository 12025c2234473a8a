// Runs each recipe with its real SDK under `sublane record`, against the scripted model.
// With SUBLANE_REWRITE_TRACES=1, each run replaces its kept trace.

import assert from 'node:assert/strict'
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { COMMAND, readReport } from '../agents/check/report.js'
import type { Scenario } from '../agents/harness/scenario.js'
import { installed, Stage } from '../agents/harness/stage.js'
import { readWork } from '../agents/harness/work.js'
import { checkReport, type Recipe, recipePath, RECIPES, type RecipeTruth, TOOL } from './recipes.js'

const SCENARIO: Scenario = {
  name: 'recipe',
  prompt: 'Build the project.',
  replies: [{ calls: [{ tool: TOOL, input: {} }] }, { text: 'The build passed.' }],
}

async function record(stage: Stage, { program }: Recipe, trace: string): Promise<void> {
  copyFileSync(recipePath(`programs/${program}`), join(stage.project, program))
  copyFileSync(recipePath('package.json'), join(stage.project, 'package.json'))
  symlinkSync(installed('recipes/node_modules'), join(stage.project, 'node_modules'))
  const interpreter = installed(program.endsWith('.py') ? 'recipes/python/bin/python' : 'node24/bin/node')
  const recorder = [process.execPath, COMMAND, 'record', '--no-open', '--output', trace, '--']
  const { url } = stage.model
  const child = stage.startProgram([...recorder, interpreter, program], {
    OPENAI_API_KEY: 'scripted',
    OPENAI_BASE_URL: url,
    ANTHROPIC_API_KEY: 'scripted',
    ANTHROPIC_BASE_URL: url,
  })
  await stage.untilExit()
  assert.equal(child.exitCode, 0, stage.lastOutput)
  assert.ok(stage.model.finished, stage.lastOutput)
}

function keep(stage: Stage, { name }: Recipe, trace: string, truth: RecipeTruth): void {
  const text = readFileSync(trace, 'utf8')
    .replaceAll(stage.home, '/home/user')
    .replaceAll(installed('recipes'), '/opt/recipes')
    .replaceAll(installed('node24'), '/opt/node')
    .replaceAll(`"${hostname()}"`, '"host"')
  writeFileSync(recipePath(`traces/${name}.jsonl`), text)
  writeFileSync(recipePath(`traces/${name}.truth.json`), `${JSON.stringify(truth, null, 2)}\n`)
}

for (const recipe of RECIPES) {
  test(`${recipe.heading}: a fresh trace has the call and the requests`, async context => {
    const stage = new Stage(recipe.protocol, SCENARIO)
    context.after(() => stage.remove())
    await stage.model.start()
    const trace = join(stage.home, 'trace.jsonl')
    await record(stage, recipe, trace)

    const [work] = readWork(stage.home)
    assert.ok(work, `The tool did not run. The program printed:\n${stage.lastOutput}`)
    const truth = { call: { start: work.start, end: work.end }, requests: stage.model.requests }
    if (process.env.SUBLANE_REWRITE_TRACES) keep(stage, recipe, trace, truth)
    checkReport(readReport(trace, stage.home), truth)
  })
}
