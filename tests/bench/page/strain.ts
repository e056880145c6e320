import { writeFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Browser, CDPSession } from 'playwright-core'
import type { App } from '../../web/app.ts'

const SLOWDOWN = 4
const KEY_EVERY_MS = 100
const COUNT_EVERY_MS = 250
const TYPED = 'and then run the tests again '
/** With PAGE_TRACE=PREFIX, each trace is saved in more detail, for Chromium's Performance panel. */
const TRACE = process.env.PAGE_TRACE
const CATEGORIES = TRACE ? ['toplevel', 'devtools.timeline'] : ['toplevel']

// Source text, because tsx adds helpers to functions that the page does not have.
const COUNT_NODES = `document.evaluate('count(//node())', document, null, XPathResult.NUMBER_TYPE).numberValue`

export interface Strain {
  /** Of every task on the page's main thread, in milliseconds by the clock. */
  readonly tasks: number[]
  readonly nodes: number[]
}

export async function evaluate(session: CDPSession, expression: string) {
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', { expression })
  if (exceptionDetails) throw new Error(`${expression}: ${result.description}`)
  return result.value
}

/** Does `work` on a slowed page while typing. Locators run in the page, so `work` must use none. */
export async function whileTyping(
  app: App,
  name: string,
  work: (session: CDPSession) => Promise<void>,
): Promise<Strain> {
  const browser = app.page.context().browser() as Browser
  const session = await app.page.context().newCDPSession(app.page)
  const nodes: number[] = []
  let typed = ''
  let working = true
  async function repeat(everyMs: number, act: () => Promise<unknown>) {
    while (working) await Promise.all([act(), sleep(everyMs)])
  }
  function type() {
    const key = TYPED[typed.length % TYPED.length]
    typed += key
    return app.page.keyboard.type(key)
  }

  await app.composer.fill('')
  await session.send('Emulation.setCPUThrottlingRate', { rate: SLOWDOWN })
  await browser.startTracing(app.page, { categories: CATEGORIES })
  await Promise.all([
    work(session).finally(() => (working = false)),
    repeat(KEY_EVERY_MS, type),
    repeat(COUNT_EVERY_MS, async () => nodes.push(await evaluate(session, COUNT_NODES))),
  ])
  await session.send('Emulation.setCPUThrottlingRate', { rate: 1 })
  const trace = await browser.stopTracing()
  if (TRACE) await writeFile(`${TRACE}${name}.json`, trace)
  if ((await app.composer.inputValue()) !== typed) throw new Error('The composer lost keys.')
  return { tasks: tasksIn(JSON.parse(trace.toString()).traceEvents), nodes }
}

function tasksIn(events): number[] {
  const threadOf = ({ pid, tid }) => `${pid}/${tid}`
  const main = new Set(events.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf))
  return events
    .filter(({ name, dur }) => name === 'ThreadControllerImpl::RunTask' && dur !== undefined)
    .filter((event) => main.has(threadOf(event)))
    .map(({ dur }) => dur / 1000)
}
