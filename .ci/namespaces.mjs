// Succeeds where the network test can run, installing its tools if it may. Otherwise says why not.
import { spawnSync } from 'node:child_process'

const TOOLS = { ip: 'iproute2', nft: 'nftables', openssl: 'openssl' }
const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
const run = (command, ...args) => spawnSync(command, args, { stdio: 'ignore', env })
const missingPackages = () =>
  Object.entries(TOOLS).flatMap(([tool, name]) => (run(tool, 'help').error ? [name] : []))

function obstacle() {
  if (process.platform !== 'linux') return 'network namespaces need Linux'
  if (process.getuid() !== 0) return 'making network namespaces needs root'
  if (missingPackages().length > 0) {
    run('apt-get', 'update', '-qq')
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...missingPackages())
  }
  const missing = missingPackages()
  if (missing.length > 0) return `it needs ${missing.join(' and ')}`

  const probe = `relay-probe-${process.pid}`
  if (run('ip', 'netns', 'add', probe).status !== 0) return 'network namespaces are not allowed'
  const works = (...argv) => run('ip', 'netns', 'exec', probe, ...argv).status === 0
  const capable =
    works('ip', 'link', 'add', 'one', 'type', 'veth', 'peer', 'name', 'two') &&
    works('nft', 'add table inet t; add chain inet t c; add rule inet t c ct state new drop')
  run('ip', 'netns', 'delete', probe)
  return capable ? undefined : 'this kernel offers no veth links or no stateful firewall'
}

const reason = obstacle()
if (reason) {
  console.error(`== The network test cannot run here: ${reason}`)
  process.exitCode = 1
}
