import { signal } from '@preact/signals-core'
import { Runner } from '../../../runner/core/runner.ts'
import { DEFAULT_SETTINGS } from '../../../runner/settings/index.ts'
import { AgentLimit } from '../../../runner/topics/agent-limit.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { Disk } from '../platform/disk.ts'
import { Agent } from './agent.ts'
import { Party } from './party.ts'

/** The developer's machine: the real runner, with no features beyond the conversation. */
export class Workstation extends Party {
  readonly disk = new Disk(this.timeline)
  /** The next death takes the whole machine with it. */
  losesPower = false
  readonly #settings = {
    ...DEFAULT_SETTINGS,
    aiPermissionWaitTimeoutSeconds: this.timeline.random.pick([3, 1800, 1800]),
  }

  async start() {
    const { timeline, ledger, disk, life, platform } = this
    const volume = disk.mount(life)
    life.onDeath(() => {
      if (!this.losesPower) return
      this.losesPower = false
      timeline.fault('power cut', this.name)
      disk.losePower()
    })
    const slowly = (value) => life.sleep(timeline.random.pause(100)).then(() => value)
    new Runner({
      name: this.name,
      root: '/root',
      membership: await Membership.load(platform),
      volume,
      agents: {
        list: async () => [],
        resolve: async (name) => name,
        start: (_request, events) => slowly(new Agent({ timeline, ledger, disk, life }, events)),
      },
      directories: { choose: ({ id }) => slowly(`/root/${id}`), prepare: () => slowly(false) },
      settings: async () => this.#settings,
      agentLimit: new AgentLimit(),
      features: () => [],
      queries: {},
      news: signal({}),
      checkDraft: async () => {},
      close: async () => {},
      report(message) {
        if (!life.alive) return
        if (message.includes('ENOSPC')) timeline.trace?.(life.name, message)
        else timeline.violate('journal', `The runner reported: ${message}`)
      },
    })
  }

  protected died() {
    this.timeline.fault('runner killed', this.name)
  }
}
