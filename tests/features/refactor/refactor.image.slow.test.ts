import { expect, onTestFinished, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { browse, openTab, panelOf } from '../../web/pharo-app.ts'
import { useStack } from '../undo/support.ts'

const world = useStack()

/** A class whose `total` sends `price`. */
async function openShop() {
  const shop = await world.shop()
  const price = `price${shop.name}`
  shop.edit({ [price]: '^ 2', total: `^ self ${price}` })
  await shop.sync('import')
  const rename = { action: 'renameMethod', className: shop.name, selector: price, newName: 'cost' }
  return { ...shop, price, rename, before: shop.files() }
}

const RENAMED = { a: '^ 0', b: '^ 0', cost: '^ 2', total: '^ self cost' }

test('a phone previews a rename, applies it, and undoes it from the conversation', async () => {
  const shop = await openShop()
  const browser = await launchShell()
  onTestFinished(() => browser.close())
  const phone = await App.paired(browser, world.stack, 'Phone', PHONE)
  await phone.openTopic(shop.topic.head.value.card.title)
  await openTab(phone, 'Browse')
  await browse(phone, shop.home, shop.name, shop.price)
  await phone.page.getByRole('button', { name: 'Browser menu' }).click()
  await phone.page.getByRole('menuitem', { name: 'Refactor…' }).click()
  const dialog = phone.page.getByRole('dialog')
  const press = (name: string) => dialog.getByRole('button', { name }).click()

  await dialog.getByLabel('Refactoring').selectOption('Extract method')
  await dialog.locator('.refactor-source').getByText('2', { exact: true }).selectText()
  await expect.poll(() => dialog.getByLabel('Code to extract').inputValue()).toBe('2')

  await dialog.getByLabel('Refactoring').selectOption('Rename method')
  await dialog.getByLabel('New selector').fill('two words')
  await press('Preview')
  await dialog.getByText('two words is not a valid selector').waitFor()
  await dialog.getByLabel('New selector').fill('cost')
  await press('Preview')
  await dialog.getByText('3 definitions will change').waitFor()
  await dialog.getByText('self cost').waitFor()
  expect(await accessibilityFaults(phone)).toEqual([])
  expect(await shop.inImage()).toEqual(shop.before)

  await press('Apply')
  await panelOf(phone).getByRole('heading', { name: 'cost' }).waitFor()
  expect([shop.files(), await shop.inImage()]).toEqual([RENAMED, RENAMED])

  await phone.page.goto(phone.page.url().replace(/\/browse$/, ''))
  await phone.page.getByRole('button', { name: 'Undo', exact: true }).click()
  await expect.poll(() => shop.cards()[0].undone).toBe(true)
  expect([shop.files(), await shop.inImage()]).toEqual([shop.before, shop.before])
  expect(phone.errors).toEqual([])
})

test('an agent refactors once its edits are imported, and a device waits for its turn', async () => {
  const shop = await openShop()
  const tools = await shop.tools()
  await shop.turn(async () => {
    const byDevice = shop.topic.control('refactor', { ...shop.rename, fingerprint: '' })
    await expect(byDevice).rejects.toThrow('Cannot refactor during a turn')
    shop.edit({ a: '^ 1' })
    expect(await tools.refusal('pharo_refactor', shop.rename)).toContain('Import first')
    await tools.answer('pharo_import_package', { packageName: shop.home })
    const outdated = { ...shop.rename, confirm: 'outdated' }
    expect(await tools.refusal('pharo_refactor', outdated)).toContain('Preview it again')
    expect(await tools.answer('pharo_refactor', shop.rename)).toContain('+\t^ self cost')
  })
  expect(shop.files()).toEqual({ ...RENAMED, a: '^ 1' })
  await shop.undo()
  expect([shop.files(), await shop.inImage()]).toEqual([shop.before, shop.before])
})
