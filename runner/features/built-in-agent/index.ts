export { accessIn } from './login/access.ts'
export { listLogins } from './login/logins.ts'
export { openCatalogue } from './providers/catalogue.ts'
