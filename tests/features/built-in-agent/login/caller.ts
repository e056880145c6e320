// One request with a home's OpenAI login, as a process of its own.
import { accessIn } from '../../../../runner/features/built-in-agent/login/access.ts'

const [home, url] = process.argv.slice(2)
const access = await accessIn({ home })('openai')
console.log('ready')
console.log((await access.fetch(url)).status)
