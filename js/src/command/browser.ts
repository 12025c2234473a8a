// Opens an address in the user's browser.

import { spawn } from 'node:child_process'
import { say, warn } from './words.js'

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
}

export function openBrowser(address: string): void {
  const [program = 'xdg-open', ...parameters] = process.env.BROWSER
    ? [process.env.BROWSER]
    : (OPENERS[process.platform] ?? [])
  const complain = () =>
    warn(
      say(
        `${program} could not open a browser. Open the address yourself.`,
        `${program} 无法打开浏览器。请自行打开该地址。`,
      ),
    )
  // Detached, so that stopping the command leaves the browser open.
  spawn(program, [...parameters, address], { stdio: 'ignore', detached: true })
    .on('error', complain)
    .on('exit', status => status && complain())
    .unref()
}
