// A build of the page with a server and a browser, and a fresh tab for each run of a measure.

import { buildSync } from 'esbuild'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { Browser, CDPSession, Page } from 'playwright-core'
import { launch, openTab } from '../e2e/support/browser.js'
import { type Handler, serve, type Server } from '../e2e/support/server.js'
import { Viewer } from '../e2e/support/viewer.js'
import type { Samples } from './samples.js'

/** 2 GiB of WebAssembly memory and 1 GiB of JavaScript heap. */
export const MEMORY_CAP = '--js-flags=--wasm-max-mem-pages=32768 --max-old-space-size=1024'

const TAB_TIMEOUT_MS = 120_000
/** The browser is idle if it uses less than `IDLE_CPU_SECONDS` in one interval. */
const IDLE_INTERVAL_MS = 200
const IDLE_CPU_SECONDS = 0.015
const MOST_IDLE_INTERVALS = 50

/** Bundles a script of this folder, to run inside a page. */
export function bundleScript(name: string): string {
  const path = fileURLToPath(new URL(name, import.meta.url))
  const { outputFiles } = buildSync({ entryPoints: [path], bundle: true, write: false })
  return outputFiles[0]?.text ?? ''
}

const probeScript = bundleScript('probe.ts')

/** Cross-origin isolation gives the page a clock of microseconds. */
function isolatedPage(html: string): Handler {
  const headers = {
    'content-type': 'text/html',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  }
  return (_, response) => {
    response.writeHead(200, headers).end(html)
  }
}

type UseBuild<T> = (build: ServedBuild) => Promise<T>

export class ServedBuild {
  private constructor(
    readonly browser: Browser,
    readonly server: Server,
    /** False for the build that ours is compared with, which is asked only for what release b6a536c can do. */
    readonly isBuildUnderTest: boolean,
  ) {}

  /** Serves our build, in a browser of its own, while `use` runs. */
  static async with<T>(dist: string, browserFlags: string[], use: UseBuild<T>): Promise<T> {
    const browser = await launch(browserFlags)
    try {
      return await ServedBuild.withServer({ browser, dist, isBuildUnderTest: true }, use)
    } finally {
      await browser.close()
    }
  }

  /** Serves another build of the page, in the same browser, while `use` runs. */
  withOther<T>(dist: string, use: UseBuild<T>): Promise<T> {
    return ServedBuild.withServer({ browser: this.browser, dist, isBuildUnderTest: false }, use)
  }

  private static async withServer<T>(
    { browser, dist, isBuildUnderTest }: { browser: Browser; dist: string; isBuildUnderTest: boolean },
    use: UseBuild<T>,
  ): Promise<T> {
    const html = readFileSync(join(dist, 'index.html'), 'utf8')
    const server = await serve(dist)
    server.files.set('/index.html', isolatedPage(html))
    server.files.set('/baseline.html', isolatedPage('<!doctype html><input type="file">'))
    try {
      return await use(new ServedBuild(browser, server, isBuildUnderTest))
    } finally {
      server.close()
    }
  }

  async inTab<T>(run: (viewer: Viewer) => Promise<T>): Promise<T> {
    const { page, problems } = await openTab(this.browser, this.server.origin)
    try {
      page.setDefaultTimeout(TAB_TIMEOUT_MS)
      await page.addInitScript({ content: probeScript })
      // A page that has panicked never finishes, so do not wait for it.
      const failure = new Promise<never>((_, reject) => page.on('pageerror', reject))
      const result = await Promise.race([run(new Viewer(page)), failure])
      if (problems.length > 0) throw new Error(problems.join('\n'))
      return result
    } finally {
      await page.close()
    }
  }

  /** A tab that shows the sample, as a person finds it before opening a log. */
  inSampleTab<T>(run: (viewer: Viewer) => Promise<T>): Promise<T> {
    return this.inTab(async viewer => {
      await viewer.visitSample()
      await waitForIdleBrowser(viewer.page)
      return run(viewer)
    })
  }
}

/** A build, and where its figures go. */
export interface SampledBuild {
  build: ServedBuild
  samples: Samples
}

async function browserCpuSeconds(session: CDPSession): Promise<number> {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)
}

/** A new window keeps Chromium's own processes busy for a while, which would be timed along with the page. */
export async function waitForIdleBrowser(page: Page): Promise<void> {
  const browser = page.context().browser()
  if (!browser) throw new Error('The page has no browser.')
  const session = await browser.newBrowserCDPSession()
  for (let interval = 0; interval < MOST_IDLE_INTERVALS; interval++) {
    const before = await browserCpuSeconds(session)
    await setTimeout(IDLE_INTERVAL_MS)
    const after = await browserCpuSeconds(session)
    if (after - before < IDLE_CPU_SECONDS) break
  }
  await session.detach()
}
