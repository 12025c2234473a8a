// The optional test data that lies beside the checkout.

import { existsSync, readFileSync } from 'node:fs'

const folder = new URL('../../../shared/', import.meta.url)

/** For a test's `skip` option: the reason, or false when the data is there. */
export const withoutShared = existsSync(folder) ? false : '../shared is absent'

export const readShared = (path: string): Buffer => readFileSync(new URL(path, folder))
