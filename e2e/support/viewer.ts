// The page as a person uses it.

import type { Locator, Page } from 'playwright-core'
import type { Content, Server } from './server.js'

const MOST_TAB_PRESSES = 60

/** What a row of the Trajectory shows. */
export interface Cell {
  index: number
  kind: string
  tag: string | null
  name: string | null
  text: string | null
  duration: string | null
  timing: string | null
  durationMs: number | null
  atMost: boolean
  isError: boolean
}

/** What a sub-call's bar in the Waterfall shows. */
export interface Lane {
  timing: string | null
  title: string | null
  titleIsSvg: boolean
  left: number
  right: number
}

const camelCase = (name: string) => name.replace(/-./g, part => part.slice(1).toUpperCase())

export class Viewer {
  readonly list: Locator
  readonly alert: Locator
  readonly warnings: Locator
  readonly progress: Locator
  readonly sampleBadge: Locator
  readonly panel: Locator
  readonly selected: Locator
  readonly search: Locator

  constructor(readonly page: Page) {
    this.list = page.getByRole('tree')
    this.alert = page.getByRole('alert')
    this.warnings = page.locator('.sl-warnings')
    this.progress = page.getByRole('progressbar')
    this.sampleBadge = page.locator('.sl-badge', { hasText: 'Sample' })
    this.panel = page.locator('.sl-panel')
    this.selected = page.getByRole('treeitem', { selected: true })
    this.search = page.getByRole('searchbox')
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true })
  }

  row(text: string): Locator {
    return this.page.getByRole('treeitem').filter({ hasText: text })
  }

  cell(index: number): Locator {
    return this.page.locator(`[data-kind][data-index="${index}"]`)
  }

  async visit(query = ''): Promise<void> {
    await this.page.goto(`/${query}`)
    await this.page.locator('.sublane[aria-busy]').waitFor()
  }

  /** Serves a log and opens it by address. `rest` is more of the address, such as `#tab=waterfall`. */
  async visitLog(server: Server, content: Content, rest = ''): Promise<void> {
    server.files.set('/log.jsonl', content)
    await this.visit(`?src=/log.jsonl${rest}`)
    await this.loaded()
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key)
    }
    await this.painted()
  }

  /** Reaches a control by the Tab key alone. */
  async tabTo(control: Locator): Promise<void> {
    for (let presses = 0; presses < MOST_TAB_PRESSES; presses++) {
      const hasFocus = await control.evaluate(element => element.matches(':focus'))
      if (hasFocus) return
      await this.page.keyboard.press('Tab')
    }
    throw new Error(`The Tab key never reached ${control}.`)
  }

  async clipboard(): Promise<string> {
    await this.page.getByRole('status').filter({ hasText: 'Copied' }).waitFor()
    return this.page.evaluate(() => navigator.clipboard.readText())
  }

  /** The numbers of the rows in the DOM, in either tab. */
  async numbers(rows = this.page.getByRole('treeitem')): Promise<number[]> {
    await this.painted()
    const labels = await rows.locator('.sl-number').allTextContents()
    return labels.filter(Boolean).map(label => Number(label.slice('#'.length)))
  }

  /** The first row in view, and how far its top is from the list's. */
  async topRow(): Promise<{ text: string | null; offset: number } | undefined> {
    await this.painted()
    return this.list.evaluate(list => {
      const listTop = list.getBoundingClientRect().top
      for (const row of list.querySelectorAll('[role=treeitem]')) {
        const offset = row.getBoundingClientRect().top - listTop
        if (offset >= 0) return { text: row.textContent, offset }
      }
      return undefined
    })
  }

  async isInView(row: Locator): Promise<boolean> {
    await this.painted()
    const rowBox = await row.boundingBox()
    const listBox = await this.list.boundingBox()
    if (!rowBox || !listBox) return false
    const rowBottom = rowBox.y + rowBox.height
    const listBottom = listBox.y + listBox.height
    return rowBox.y >= listBox.y && rowBottom <= listBottom + 1
  }

  /** Where a row's bar is on the screen. */
  async bar(text: string): Promise<{ x: number; y: number; width: number }> {
    await this.painted()
    const bar = this.row(text).locator('.sl-bar')
    return bar.evaluate(element => {
      const { x, y, width, height } = element.getBoundingClientRect()
      return { x, y: y + height / 2, width }
    })
  }

  async visitSample(): Promise<void> {
    await this.visit()
    await this.sampleBadge.waitFor()
    await this.idle()
  }

  /** Waits until a log has taken the sample's place and is read to its end. */
  async loaded(): Promise<void> {
    await this.sampleBadge.waitFor({ state: 'hidden' })
    await this.page.getByRole('treeitem').first().waitFor()
    await this.idle()
  }

  async idle(): Promise<void> {
    await this.page.locator('.sublane[aria-busy="false"]').waitFor()
    await this.painted()
  }

  async painted(): Promise<void> {
    await this.page.evaluate(() => new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve))))
  }

  async choose(content: Content, name = 'session.jsonl'): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button('Open').first().click()])
    await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) })
  }

  /** Starts afresh, and opens a log with the Open button. */
  async open(content: Content, name?: string): Promise<void> {
    await this.visitSample()
    await this.choose(content, name)
    await this.loaded()
  }

  /** Drags a real file onto the list through the browser itself, which drops only where the page allows it. */
  async drop(path: string): Promise<void> {
    const box = await this.list.boundingBox()
    if (!box) throw new Error('There is no list to drop on.')
    const drag = { x: box.x + box.width / 2, y: box.y + 20, data: { items: [], files: [path], dragOperationsMask: 1 } }
    const session = await this.page.context().newCDPSession(this.page)
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', { type, ...drag })
    }
  }

  async paste(text: string): Promise<void> {
    await this.page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await this.page.evaluate(text => navigator.clipboard.writeText(text), text)
    await this.page.keyboard.press('ControlOrMeta+V')
  }

  async showTab(name: 'Trajectory' | 'Waterfall' | 'Profile'): Promise<void> {
    await this.page.getByRole('tab', { name }).click()
    await this.page.getByRole('tab', { name, selected: true }).waitFor()
    await this.painted()
  }

  /** Scrolls to a share of the way down, from 0 to 1. */
  async scrollTo(share: number): Promise<void> {
    await this.list.evaluate((list, share) => list.scrollTo(0, share * (list.scrollHeight - list.clientHeight)), share)
    await this.painted()
  }

  elementCount(): Promise<number> {
    return this.page.locator('*').count()
  }

  /** The cells that are in the DOM now, from the top down. */
  visibleCells(): Promise<Cell[]> {
    return this.list.locator('[data-kind][data-index]').evaluateAll(cells =>
      cells
        .sort((first, second) => first.getBoundingClientRect().top - second.getBoundingClientRect().top)
        .map(cell => ({
          index: Number(cell.dataset.index),
          kind: cell.dataset.kind ?? '',
          tag: cell.querySelector('[data-tag]')?.textContent ?? null,
          name: cell.querySelector('.sl-name')?.textContent ?? null,
          text: cell.querySelector('.sl-text')?.textContent ?? null,
          duration: cell.querySelector('.sl-duration')?.textContent ?? null,
          timing: cell.dataset.timing ?? null,
          durationMs: cell.dataset.durationMs === undefined ? null : Number(cell.dataset.durationMs),
          atMost: cell.hasAttribute('data-at-most'),
          isError: cell.hasAttribute('data-failed'),
        })),
    )
  }

  /** Every cell, found by scrolling through the list. */
  async cells(): Promise<Cell[]> {
    const found = new Map<number, Cell>()
    const screens = await this.list.evaluate(list => Math.ceil(list.scrollHeight / list.clientHeight))
    for (let screen = 0; screen < screens; screen++) {
      await this.scrollTo(screen / Math.max(screens - 1, 1))
      for (const cell of await this.visibleCells()) {
        found.set(cell.index, cell)
      }
    }
    return [...found.values()]
  }

  /** The lanes that are in the DOM now, from the top down. */
  visibleLanes(): Promise<Lane[]> {
    return this.list.locator('[data-subspan] svg [data-timing]').evaluateAll(bars =>
      bars
        .sort((first, second) => first.getBoundingClientRect().top - second.getBoundingClientRect().top)
        .map(bar => ({
          timing: bar.getAttribute('data-timing'),
          title: bar.querySelector('title')?.textContent ?? null,
          titleIsSvg: bar.querySelector('title') instanceof SVGTitleElement,
          left: bar.getBoundingClientRect().left,
          right: bar.getBoundingClientRect().right,
        })),
    )
  }

  counts(): Promise<Record<string, number>> {
    return this.#figures('data-count')
  }

  /** Opens the Tokens panel, reads the tokens, and closes it. */
  async tokens(): Promise<Record<string, number>> {
    const tokensButton = this.button('Tokens')
    // Fail at once: every corpus test comes here, and each would otherwise wait out its whole time limit.
    if ((await tokensButton.count()) === 0) throw new Error('There is no Tokens button.')
    await tokensButton.click()
    await this.painted()
    const hasNone = await this.page.getByText('The log reports no usage.').isVisible()
    const tokens = hasNone ? { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 } : await this.#figures('data-tokens')
    await tokensButton.click()
    return tokens
  }

  /** The values of the elements that have this attribute, named as in the `analyze` report. */
  async #figures(attribute: string): Promise<Record<string, number>> {
    const elements = this.page.locator(`[${attribute}]`)
    const figures = await elements.evaluateAll(
      (all, attribute) => all.map(element => ({ name: element.getAttribute(attribute), value: element.dataset.value })),
      attribute,
    )
    return Object.fromEntries(figures.map(({ name, value }) => [camelCase(name ?? ''), Number(value)]))
  }
}
