// The table of sessions as a person uses it.

import type { Locator, Page } from 'playwright-core'

const ROW_HEIGHT_PIXELS = 32

export class Table {
  readonly table: Locator
  readonly rows: Locator
  readonly status: Locator

  constructor(readonly page: Page) {
    this.table = page.locator('.sl-listing-rows')
    this.rows = this.table.getByRole('rowgroup').getByRole('row')
    this.status = page.locator('.sl-listing-foot').getByRole('status')
  }

  link(title: string): Locator {
    return this.table.getByRole('link', { name: title, exact: true })
  }

  /** Waits until every session has been read, and any search has ended. */
  async filled(): Promise<void> {
    await this.rows.first().waitFor()
    await this.status.filter({ hasText: /Reading|Searching/ }).waitFor({ state: 'detached' })
  }

  async titles(): Promise<string[]> {
    await this.page.evaluate(() => new Promise(requestAnimationFrame))
    return this.rows.locator('[data-column=title] a').allTextContents()
  }

  total(name: string): Promise<string | null> {
    return this.page.locator(`[data-total=${name}]`).textContent()
  }

  sortBy(column: string): Promise<void> {
    return this.table.getByRole('button', { name: column, exact: true }).click()
  }

  scrollTo(row: number): Promise<void> {
    return this.table.evaluate((table, top) => table.scrollTo(0, top), row * ROW_HEIGHT_PIXELS)
  }
}
