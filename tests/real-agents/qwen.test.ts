import { scenarios } from './scenarios.ts'

scenarios('qwen')
