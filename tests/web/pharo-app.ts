import type { Pharo } from '../support/pharo/index.ts'
import type { App } from './app.ts'

/** A package `name` with a class of that name and its test case. */
export function loadCounter(pharo: Pharo, name: string) {
  pharo.load(name)
  pharo.defineClass(name, { package: name, superclass: 'Object', instVars: ['count'] })
  pharo.compile(name, 'count\n\n\t^ count')
  pharo.compile(name, 'increment\n\n\tcount := count + 1')
  pharo.compile(`${name} class`, 'startingAt: aNumber\n\n\t^ self new setCount: aNumber')
  pharo.defineClass(`${name}Test`, { package: name, superclass: 'TestCase' })
  pharo.compile(`${name}Test`, 'testCount\n\n\tself assert: true')
  pharo.compile(`${name}Test`, 'testIncrement\n\n\tself assert: true')
}

export const panelOf = (app: App) => app.page.getByRole('region', { name: 'Pharo image' })

export const imageButton = (app: App) => app.page.getByTitle('Browse, evaluate and sync')

export async function openTab(app: App, name: string) {
  if ((await imageButton(app).getAttribute('aria-expanded')) === 'false') {
    await imageButton(app).click()
  }
  await app.page.getByRole('tab', { name }).click()
}

/** Opens each of these rows in turn. */
export async function browse(app: App, ...names: string[]) {
  for (const name of names) {
    await panelOf(app).getByRole('listitem').getByText(name, { exact: true }).click()
  }
}
