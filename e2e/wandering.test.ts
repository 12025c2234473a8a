// A seeded walk through all that can move a list, with what must hold after each step.

import assert from 'node:assert/strict'
import { Random } from '../bench/random.js'
import { LiveLog } from './support/live-log.js'
import { pageTest } from './support/page-test.js'

const STEPS = 45

/** The list's position: whether it is at its end, and the place of each row that is wholly in view. */
function look(viewer) {
  return viewer.list.evaluate(list => {
    const box = list.getBoundingClientRect()
    const rows = {}
    for (const row of list.querySelectorAll('[role=treeitem]')) {
      const { top, bottom } = row.getBoundingClientRect()
      if (top >= box.top && bottom <= box.bottom + 1) rows[row.dataset.key] = top - box.top
    }
    return { rows, isAtEnd: list.scrollHeight - list.clientHeight - list.scrollTop < 3 }
  })
}

/** A list that has come to its end cannot keep its rows still. */
function assertStill(before, after) {
  const [key, top] = Object.entries(before.rows)[0]
  assert.ok(after.isAtEnd || after.rows[key] === top, `The top row moved from ${top} to ${after.rows[key]}.`)
}

class Walk {
  isAtTail = true

  constructor(viewer, log, random) {
    Object.assign(this, { viewer, page: viewer.page, log, random })
  }

  async settle() {
    await this.viewer.painted()
    await this.viewer.painted()
    return look(this.viewer)
  }

  /** Does something that asks for no row. The selected row may still be kept in view when the list gets shorter. */
  async quietly(action) {
    const before = await look(this.viewer)
    const hadSelectedRow = await this.isSelectedRowAmong(before.rows)
    await action()
    const after = await this.settle()
    if (this.isAtTail) assert.ok(after.isAtEnd, 'It left the tail.')
    else if (hadSelectedRow) assert.ok(await this.isSelectedRowAmong(after.rows), 'The selected row left the view.')
    else assertStill(before, after)
    this.isAtTail = after.isAtEnd
  }

  async isSelectedRowAmong(rows) {
    const keys = await this.viewer.selected.evaluateAll(rows => rows.map(row => row.dataset.key))
    return keys.some(key => key in rows)
  }

  async append() {
    const before = await look(this.viewer)
    this.log.addTurns(1)
    await this.page.locator(`[data-count=turns][data-value="${this.log.turns}"]`).waitFor({ state: 'attached' })
    const after = await this.settle()
    if (this.isAtTail) assert.ok(after.isAtEnd, 'It left the tail.')
    else assert.deepEqual(after.rows, before.rows)
    assert.equal(await this.page.getByRole('button', { name: /new row/ }).count(), this.isAtTail ? 0 : 1)
  }

  resize() {
    const size = { width: this.random.pick([420, 700, 1280]), height: this.random.pick([600, 750, 900]) }
    return this.quietly(() => this.page.setViewportSize(size))
  }

  panel() {
    return this.quietly(async () => {
      await this.viewer.list.focus()
      await this.viewer.press(this.random.pick(['t', 'u', 'm', 'f']))
    })
  }

  async tab() {
    await this.viewer.page.getByRole('tab', { selected: false }).first().click()
    const after = await this.settle()
    if (this.isAtTail) assert.ok(after.isAtEnd, 'The other tab is not at the tail.')
    this.isAtTail = after.isAtEnd
  }

  async fold() {
    const { rows } = await look(this.viewer)
    const foldable = await this.page
      .locator('[role=treeitem][aria-expanded]')
      .evaluateAll(rows => rows.map(row => row.dataset.key))
    // The sticky header covers the first row.
    const key = foldable.find(key => rows[key] > 30)
    if (!key) return
    await this.page.locator(`[role=treeitem][data-key="${key}"] .sl-twisty`).click()
    const after = await this.settle()
    if (this.isAtTail) assert.ok(after.isAtEnd, 'It left the tail.')
    else assert.ok(after.isAtEnd || after.rows[key] === rows[key], 'The folded row moved.')
    this.isAtTail = after.isAtEnd
  }

  async scroll() {
    await this.viewer.scrollTo(this.random.pick([0.2, 0.6, 1, 1]))
    this.isAtTail = (await this.settle()).isAtEnd
  }

  /** Goes to a row by search, and sometimes Back again. */
  async jump() {
    const target = `file ${this.random.pick([1, 2, 3, 4])}.7`
    await this.quietly(() => this.viewer.search.fill(target))
    const before = await look(this.viewer)
    await this.viewer.search.press('Enter')
    await this.viewer.selected.filter({ hasText: target }).waitFor()
    assert.ok(await this.isSelectedRowAmong((await this.settle()).rows), 'The row is out of view.')
    if (this.random.oneIn(2)) {
      this.isAtTail = false
      return
    }
    await this.page.goBack()
    const after = await this.settle()
    if (this.isAtTail) assert.ok(after.isAtEnd, 'Back did not return to the tail.')
    else assert.equal(Object.keys(after.rows)[0], Object.keys(before.rows)[0])
    this.isAtTail = after.isAtEnd
  }
}

for (const seed of [1, 2]) {
  pageTest(`the reader's place holds through a walk of seed ${seed}`, async ({ viewer, server }) => {
    const log = new LiveLog(server).addTurns(8)
    await viewer.visit(log.address)
    await viewer.cell(log.lastCell).waitFor()
    const random = new Random(seed)
    const walk = new Walk(viewer, log, random)
    const taken = []
    for (let count = 0; count < STEPS; count++) {
      const step = random.pick(['append', 'append', 'resize', 'panel', 'tab', 'fold', 'scroll', 'jump'])
      taken.push(step)
      await walk[step]().catch(cause => {
        throw new Error(`After ${taken.join(', ')}: ${cause.message}`, { cause })
      })
    }
    assert.equal(new Set(taken).size, 7)
  })
}
