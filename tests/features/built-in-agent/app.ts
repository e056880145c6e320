import type { App } from '../../web/app.ts'

export const inspectorOf = (app: App, title: string) =>
  app.page.getByRole('dialog', { name: title })

export async function closeInspector(app: App) {
  await app.page.getByRole('dialog').getByRole('button', { name: 'Close', exact: true }).click()
  await app.page.getByRole('dialog').waitFor({ state: 'detached' })
}

export async function inspectLast(app: App) {
  await app.button('Inspect').last().click()
  return inspectorOf(app, 'Evaluation')
}

export const openSession = (app: App) => app.page.getByTitle('Model, mode and usage').click()

export async function inspectContext(app: App) {
  await openSession(app)
  await app.button('Inspect context').click()
  return inspectorOf(app, 'Context')
}
