import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { rememberVm } from '../../../runner/image/remembered.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { testVm } from '../../support/pharo/vm.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { classText, packageText } from '../sync/support.ts'

export const CART_FILE = 'src/Shop/Cart.class.st'
export const cart = (total: number) => classText('Cart', { total: `^ ${total}` })
const CART_TEST = classText(
  'CartTest',
  { testTotal: 'self assert: Cart new total equals: 42' },
  'TestCase',
  'Shop-Tests',
)
const PROJECT = {
  '.project': "{\n\t'srcDirectory' : 'src'\n}\n",
  'src/.properties': '{\n\t#format : #tonel\n}\n',
  'src/Shop/package.st': packageText('Shop'),
  [CART_FILE]: cart(0),
  'src/Shop-Tests/package.st': packageText('Shop-Tests'),
  'src/Shop-Tests/CartTest.class.st': CART_TEST,
}

const forking = { ...scripted, name: 'forking', env: { SCRIPTED_FORKS: 'any' } }

/** A human's running image and checkout of one project, and a runner that knows a VM. */
export async function startWorkplace(settings = {}) {
  const human = await startImage({ packages: { Shop: cart(0) } })
  const stack = await startStack({ pharo: human, codingAgents: [scripted, forking], settings })
  const stop = () => stack.stop().finally(() => human.stop())
  try {
    const dir = join(stack.root, 'shop')
    for (const [name, text] of Object.entries(PROJECT)) {
      mkdirSync(dirname(join(dir, name)), { recursive: true })
      writeFileSync(join(dir, name), text)
    }
    const git = (...args: string[]) =>
      execFileSync('git', args, { cwd: dir, env: stack.env, encoding: 'utf8' })
    git('init', '-q')
    git('add', '.')
    git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start')
    const dataDir = join(stack.home, 'runner')
    await rememberVm(dataDir, await testVm())
    const copiesDir = join(dataDir, 'own-images')
    const copies = () => (existsSync(copiesDir) ? readdirSync(copiesDir) : [])
    return {
      human,
      stack,
      dir,
      git,
      dataDir,
      copiesDir,
      copies,
      client: await stack.client(),
      stop,
    }
  } catch (error) {
    await stop()
    throw error
  }
}
