import { Argument, type Command, InvalidArgumentError, Option } from 'commander'
import { unwrapped } from '../../../shared/support/typed.ts'
import { lazily } from '../../cli/action.ts'
import { rootOption } from '../../cli/options.ts'

const actions = (): Promise<typeof import('./login-actions.ts')> => import('./login-actions.ts')

export function loginCommands(program: Command): void {
  program
    .command('login')
    .summary('give the built-in agent a key or an account')
    .description('give the built-in agent a key (typed, or on standard input) or an account')
    .addArgument(providerArgument('without one, show what is logged in'))
    .option('--account', 'for openai: log in to an account in the browser')
    .addOption(
      new Option('--base-url <url>', 'for compatible: the server that the key is for').argParser(
        httpUrl,
      ),
    )
    .addOption(rootOption())
    .hook('preAction', checkUsage)
    .action(lazily(async () => (await actions()).login))

  program
    .command('logout')
    .description("forget the built-in agent's key or account")
    .addArgument(providerArgument('without one, all of them'))
    .action(lazily(async () => (await actions()).logout))
}

function providerArgument(description: string): Argument {
  return new Argument('[provider]', description).choices(['openai', 'anthropic', 'compatible'])
}

function httpUrl(text: string): string {
  const url = unwrapped(text)
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url
  throw new InvalidArgumentError('Give a URL such as https://openrouter.ai/api/v1.')
}

function checkUsage(command: Command): void {
  const [provider] = command.processedArgs
  const { account, baseUrl } = command.opts()
  if (account && provider !== 'openai') {
    command.error('error: only openai has accounts. Use `login openai --account`.')
  }
  if ((provider === 'compatible') !== (baseUrl !== undefined)) {
    command.error(
      'error: compatible and --base-url go together: `login compatible --base-url URL`.',
    )
  }
}
