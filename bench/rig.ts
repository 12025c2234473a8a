// A browser and a server for measuring, with a fresh tab for each run.

import { buildSync } from 'esbuild'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { Browser, Page } from 'playwright-core'
import { launch, openTab } from '../e2e/support/browser.js'
import { type Handler, serve, type Server } from '../e2e/support/server.js'
import { Viewer } from '../e2e/support/viewer.js'
import type { Samples } from './samples.js'

/** 2 GiB of WebAssembly memory and 1 GiB of JavaScript heap. */
export const MEMORY_CAP = '--js-flags=--wasm-max-mem-pages=32768 --max-old-space-size=1024'

/** A script of this folder, to run inside a page. */
export function bundled(name: string): string {
  return (
    buildSync({ entryPoints: [fileURLToPath(new URL(name, import.meta.url))], bundle: true, write: false })
      .outputFiles[0]?.text ?? ''
  )
}

const probeScript = bundled('probe.ts')

/** Isolation gives the page a clock of microseconds. */
function isolated(html: string): Handler {
  const headers = {
    'content-type': 'text/html',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  }
  return (_, response) => void response.writeHead(200, headers).end(html)
}

export class Rig {
  private constructor(
    readonly browser: Browser,
    readonly server: Server,
    /** Another build is asked only for what release b6a536c can do. */
    readonly isOwn: boolean,
  ) {}

  static async with<T>(dist: string, flags: string[], use: (rig: Rig) => Promise<T>): Promise<T> {
    const browser = await launch(flags)
    try {
      return await Rig.serving(browser, dist, true, use)
    } finally {
      await browser.close()
    }
  }

  /** Another build of the page, in the same browser. */
  beside<T>(dist: string, use: (other: Rig) => Promise<T>): Promise<T> {
    return Rig.serving(this.browser, dist, false, use)
  }

  private static async serving<T>(
    browser: Browser,
    dist: string,
    isOwn: boolean,
    use: (rig: Rig) => Promise<T>,
  ): Promise<T> {
    const page = readFileSync(join(dist, 'index.html'), 'utf8')
    const rig = new Rig(browser, await serve(dist), isOwn)
    rig.server.files
      .set('/index.html', isolated(page))
      .set('/baseline.html', isolated('<!doctype html><input type="file">'))
    try {
      return await use(rig)
    } finally {
      rig.server.close()
    }
  }

  async inTab<T>(run: (viewer: Viewer) => Promise<T>): Promise<T> {
    const { page, problems } = await openTab(this.browser, this.server.origin)
    try {
      page.setDefaultTimeout(120_000)
      await page.addInitScript({ content: probeScript })
      // A page that has panicked never finishes, so do not wait for it.
      const failed = new Promise<never>((_, reject) => page.on('pageerror', reject))
      const result = await Promise.race([run(new Viewer(page)), failed])
      if (problems.length > 0) throw new Error(problems.join('\n'))
      return result
    } finally {
      await page.close()
    }
  }

  /** A tab that shows the sample, as a person finds it before opening a log. */
  onPage<T>(run: (viewer: Viewer) => Promise<T>): Promise<T> {
    return this.inTab(async viewer => {
      await viewer.visitSample()
      await quiet(viewer.page)
      return run(viewer)
    })
  }
}

/** A build of the page, and where its figures go. */
export interface Build {
  rig: Rig
  samples: Samples
}

/** A new window keeps Chromium's own processes busy for a while, which would be timed along with the page. */
export async function quiet(page: Page): Promise<void> {
  const PAUSE_MILLISECONDS = 200
  const IDLE_SECONDS = 0.015
  const session = await page.context().browser()?.newBrowserCDPSession()
  if (!session) throw new Error('The page has no browser.')
  const used = async () =>
    (await session.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)
  for (let pauses = 0; pauses < 50; pauses++) {
    const before = await used()
    await setTimeout(PAUSE_MILLISECONDS)
    if ((await used()) - before < IDLE_SECONDS) break
  }
  await session.detach()
}

/** Opens a file, and leaves the Waterfall on show. The times are in milliseconds. */
export async function load({ page }: Viewer, file: string): Promise<{ firstRows: number; ready: number }> {
  await page.evaluate(() => probe.expectLoad())
  await page.setInputFiles('input[type=file]', file)
  return page.evaluate(() => probe.loadTimes())
}

/** A time counts only if the whole log was read, with no warning. */
export async function checkRead(viewer: Viewer, subCalls: number): Promise<void> {
  const counts = await viewer.counts()
  const warnings = await viewer.warnings.allTextContents()
  if (counts.subCalls !== subCalls || warnings.length > 0) {
    throw new Error(`The page shows ${counts.subCalls} of ${subCalls} sub-calls. ${warnings.join(' ')}`)
  }
}
