// Keeps the agents off the network, by running the script again in a network namespace that has only loopback.

import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'

function hasOnlyLoopback(): boolean {
  const addresses = Object.values(networkInterfaces()).flat()
  return addresses.every(address => address?.internal)
}

/** What `unshare` needs before the command that it is to run. */
function unshareParameters(): string[] {
  const userOptions = process.getuid?.() === 0 ? [] : ['--map-root-user']
  return [...userOptions, '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
}

/** Returns only if there is no network to leave, or no way to leave it. Otherwise exits as the second run does. */
export function restartWithoutNetwork(): void {
  if (hasOnlyLoopback()) return
  const parameters = unshareParameters()
  const canUnshare = spawnSync('unshare', [...parameters, 'true']).status === 0
  if (!canUnshare) {
    console.warn('This system gives no network namespace, so only their settings keep the agents to loopback.')
    return
  }
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)]
  const { status } = spawnSync('unshare', [...parameters, ...command], { stdio: 'inherit' })
  process.exit(status ?? 1)
}
