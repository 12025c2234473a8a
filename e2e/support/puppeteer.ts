// Firefox and Chromium behind one interface. Playwright drives only its own build of Firefox, so this uses Puppeteer.

import puppeteer, { type Browser } from 'puppeteer-core'
import { findProgram } from './programs.js'

const defaultViewport = { width: 1280, height: 900 }

/** Puppeteer's profile turns off updates and telemetry. These turn off the rest of what Firefox fetches by itself. */
const OFFLINE_PREFERENCES = {
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.prefetch-next': false,
  'network.trr.mode': 5,
  'dom.push.connection.enabled': false,
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
}

export function launchFirefox(): Promise<Browser> {
  return puppeteer.launch({
    browser: 'firefox',
    executablePath: findProgram('firefox', 'firefox-esr'),
    defaultViewport,
    extraPrefsFirefox: {
      ...OFFLINE_PREFERENCES,
      'intl.accept_languages': 'en-US',
      'widget.gtk.overlay-scrollbars.enabled': false,
    },
    // A release build ignores the settings server above without this.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  })
}

export function launchChromium(flags: string[] = []): Promise<Browser> {
  // Chromium does not start as root with its sandbox on.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return puppeteer.launch({
    executablePath: findProgram('chromium'),
    defaultViewport,
    ignoreDefaultArgs: ['--hide-scrollbars'],
    args: ['--disable-quic', '--disable-component-update', '--lang=en-US', ...sandbox, ...flags],
  })
}
