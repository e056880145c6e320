import { Argument, type Command, InvalidArgumentError, Option } from 'commander'
import { unwrapped } from '../../../shared/support/typed.ts'
import { type CommandGroup, lazily } from '../../cli/action.ts'
import { nonEmpty, pharoOption, rootOption } from '../../cli/options.ts'

const loginActions = (): Promise<typeof import('./login-actions.ts')> =>
  import('./login-actions.ts')

export const builtInAgentCommands: CommandGroup[] = [
  { heading: 'Parts:', order: 30, declare: declareAgent },
  { heading: 'Set-up:', order: 30, declare: declareLogin },
]

function declareAgent(program: Command): void {
  program
    .command('agent')
    .summary('serve the built-in agent to an ACP client')
    .description('serve the built-in Smalltalk agent to any ACP client, over stdio')
    .option('--base-url <url>', 'use this OpenAI-compatible chat-completions server', nonEmpty)
    .option('--model <model>', 'the model that new sessions start with', nonEmpty)
    .option('--name <name>', 'the named agent that new sessions start as', nonEmpty)
    .addOption(pharoOption())
    .addOption(rootOption().env('PHARO_RELAY_ROOT'))
    .action(lazily(async () => (await import('./actions.ts')).agent))
}

function declareLogin(program: Command): void {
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
    .action(lazily(async () => (await loginActions()).login))

  program
    .command('logout')
    .description("forget the built-in agent's key or account")
    .addArgument(providerArgument('without one, all of them'))
    .action(lazily(async () => (await loginActions()).logout))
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
