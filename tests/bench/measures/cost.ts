import { type Counts, total } from '../../support/metered-relay.ts'
import { liveDays, TOPICS } from '../cost/days.ts'
import { openOffice } from '../cost/office.ts'
import { atMost, type Figure, type Measure, spread } from '../figures.ts'

const MESSAGES_PER_REQUEST = 20
const OBJECT_GB = 0.128
/** Reading the list costs a row for each topic, so the few here stand for this many. */
const LISTED_TOPICS = 200
const OBJECTS = ['Topic', 'Workspace', 'Devices']

interface Limit {
  readonly unit: string
  readonly free: number
  /** By all objects, or by those of one kind. */
  used(counts: Counts, kind?: string): number
}

const gbSeconds = (ms: number) => (ms / 1000) * OBJECT_GB

const LIMITS: Record<string, Limit> = {
  'rows written': {
    unit: 'rows',
    free: 100_000,
    used: ({ written }, kind) => total(written, kind),
  },
  'rows read': {
    unit: 'rows',
    free: 5_000_000,
    used({ read }, kind = '') {
      const listed = 'Workspace'.startsWith(kind) ? (read?.['Workspace topics'] ?? 0) : 0
      return total(read, kind) + listed * (LISTED_TOPICS / TOPICS - 1)
    },
  },
  'object requests': {
    unit: 'requests',
    free: 100_000,
    used: ({ requests, messages }, kind) =>
      total(requests, kind) + total(messages, kind) / MESSAGES_PER_REQUEST,
  },
  'Worker requests': {
    unit: 'requests',
    free: 100_000,
    used: ({ worker }, kind) => total(worker, kind),
  },
  duration: {
    unit: 'GB-s',
    free: 13_000,
    used: ({ awakeMs }, kind) => gbSeconds(total(awakeMs, kind)),
  },
}

type Slice = { counts: Counts; times: number }

function figuresOf(day: string, { counts, times }: Slice, mostPercent: number): Figure[] {
  return Object.entries(LIMITS).map(([name, { unit, free, used }]) => {
    const amount = used(counts) * times
    const byObject = OBJECTS.map((kind) => [kind, used(counts, kind) * times] as const)
    return {
      measure: `${day}: ${name}`,
      unit,
      ours: spread([amount]),
      others: Object.fromEntries(
        byObject.filter(([, share]) => share > 0).map(([kind, share]) => [kind, spread([share])]),
      ),
      target: atMost((100 * amount) / free, mostPercent, '% of the free limit'),
    }
  })
}

export const measure: Measure = async (progress) => {
  const office = await openOffice()
  try {
    const { heavy, idle, reconnecting } = await liveDays(office, progress)
    if (process.env.COST_CAUSES) console.error(heavy.counts)
    return [
      ...figuresOf('A heavy day', heavy, 12),
      {
        measure: 'A heavy day: duration, were objects billed until they hibernate',
        unit: 'GB-s',
        ours: spread([gbSeconds(total(heavy.counts.residentMs)) * heavy.times]),
      },
      {
        measure: 'A heavy day: added to storage',
        unit: 'MB',
        ours: spread([(total(heavy.counts.stored) * heavy.times) / 1e6]),
      },
      ...figuresOf('An idle day', idle, 0),
      ...figuresOf('An idle day, reconnecting hourly', reconnecting, 2),
    ]
  } finally {
    await office.close()
  }
}
