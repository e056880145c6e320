import { execFileSync } from 'node:child_process'
import which from 'which'

/** By its path, which the minimal environment of a test's processes may not cover. */
const IP = which.sync('ip')

/** A network namespace. None has a link to this machine's own network, or a default route. */
export class Host {
  readonly name

  constructor(role: string) {
    this.name = `relay-test-${process.pid}-${role}`
    execFileSync('ip', ['netns', 'add', this.name])
    this.run('ip', 'link', 'set', 'lo', 'up')
  }

  /** The command that runs `argv` on this host. */
  readonly wrap = (argv: string[]) => [IP, 'netns', 'exec', this.name, ...argv]

  get isOccupied() {
    return execFileSync('ip', ['netns', 'pids', this.name]).length > 0
  }

  run(...argv: string[]) {
    const [command, ...args] = this.wrap(argv)
    return execFileSync(command, args, { encoding: 'utf8' })
  }

  /** Lays a cable between two hosts. `name` is that of both its ends. */
  connect(name: string, address: string, other: Host, otherAddress: string) {
    this.run('ip', 'link', 'add', name, 'type', 'veth', 'peer', 'name', name, 'netns', other.name)
    for (const [host, own, peer] of [
      [this, address, otherAddress],
      [other, otherAddress, address],
    ] as const) {
      host.run('ip', 'address', 'add', own, 'peer', peer, 'dev', name)
      host.run('ip', 'link', 'set', name, 'up')
    }
  }

  /** As behind a NAT: only replies to its own connections come in. */
  refuseInbound() {
    this.#filter('firewall', { input: 'iif lo accept; ct state established accept; drop' })
  }

  /** Drops a cable's packets in silence, so that both ends keep half-open sockets. */
  cut(cable: string) {
    this.#filter(`cut_${cable}`, { input: `iif ${cable} drop`, output: `oif ${cable} drop` })
    return () => this.run('nft', `delete table inet cut_${cable}`)
  }

  remove() {
    execFileSync('ip', ['netns', 'delete', this.name])
  }

  #filter(table: string, rules: Record<string, string>) {
    const chains = Object.entries(rules).map(
      ([hook, rule]) => `chain ${hook} { type filter hook ${hook} priority 0; ${rule}; }`,
    )
    this.run('nft', `table inet ${table} { ${chains.join('; ')}; }`)
  }
}
