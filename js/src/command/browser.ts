// Opens an address in the user's browser.

import { spawn } from 'node:child_process'
import { say } from './language.js'
import { warn } from './terminal.js'

/** A program that opens an address, and the parameters that go before the address. */
interface Opener {
  program: string
  parameters: string[]
}

function chooseOpener(): Opener {
  if (process.env.BROWSER) return { program: process.env.BROWSER, parameters: [] }
  if (process.platform === 'darwin') return { program: 'open', parameters: [] }
  if (process.platform === 'win32') return { program: 'rundll32', parameters: ['url.dll,FileProtocolHandler'] }
  return { program: 'xdg-open', parameters: [] }
}

export function openBrowser(address: string): void {
  const { program, parameters } = chooseOpener()
  const failure = say(
    `${program} could not open a browser. Open the address yourself.`,
    `${program} 无法打开浏览器。请自行打开该地址。`,
  )
  // Detached, so that stopping the command leaves the browser open.
  const child = spawn(program, [...parameters, address], { stdio: 'ignore', detached: true })
  child.on('error', () => warn(failure))
  child.on('exit', status => {
    if (status) warn(failure)
  })
  child.unref()
}
