// Checks the command on the recipes' kept traces, and docs/recipes.md against the programs. Needs no SDK.

import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { readReport } from '../agents/check/report.js'
import { checkReport, recipePath, RECIPES } from './recipes.js'

function read(path: string): string {
  return readFileSync(recipePath(path), 'utf8')
}

const manual = read('../../docs/recipes.md')

/** The blocks of Python or TypeScript in a text. */
function codeBlocks(text: string): string[] {
  return [...text.matchAll(/^```(?:python|ts)\n(.*?)^```/gms)].map(match => match[1] ?? '')
}

for (const { name, heading, program } of RECIPES) {
  test(`${heading}: the kept trace has the call and the requests`, context => {
    const home = mkdtempSync(join(tmpdir(), 'sublane-recipe-'))
    context.after(() => rmSync(home, { recursive: true }))
    const report = readReport(recipePath(`traces/${name}.jsonl`), home)
    checkReport(report, JSON.parse(read(`traces/${name}.truth.json`)))
  })

  test(`${heading}: the manual's code is in the program`, () => {
    const section = manual.split(/^## /m).find(text => text.startsWith(`${heading}\n`))
    const blocks = codeBlocks(section ?? '')
    assert.ok(blocks.length > 0, 'The manual has no code under this heading.')
    const source = read(`programs/${program}`)
    for (const block of blocks) {
      assert.ok(source.includes(block), `${program} lacks:\n${block}`)
    }
  })
}

test('the manual names only versions that are pinned', () => {
  const requirements = read('requirements.txt').split('\n')
  const { dependencies } = JSON.parse(read('package.json'))
  const versions = [...manual.matchAll(/`(\S+)` (\d+\.\d+\.\d+)/g)]
  assert.ok(versions.length > 0)
  for (const [text, name = '', version] of versions) {
    assert.ok(requirements.includes(`${name}==${version}`) || dependencies[name] === version, `${text} is not pinned.`)
  }
})
