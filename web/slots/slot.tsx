import type { FunctionComponent, VNode } from 'preact'
import { FEATURES } from '../features/index.ts'
import type { Slots, Tab } from './feature.ts'

export const TABS: readonly Tab[] = FEATURES.flatMap(({ tabs = [] }) => tabs)

type Props = { [Name in keyof Slots]: { name: Name } & Slots[Name] }[keyof Slots]

/** Draws what each feature has registered for the place called `name`. */
export function Slot({ name, ...props }: Props): VNode {
  return (
    <>
      {FEATURES.map(({ slots }, index) => {
        // `Props` pairs each name with its props, which TypeScript forgets once they are apart.
        const Content = slots?.[name] as FunctionComponent | undefined
        return Content && <Content key={index} {...props} />
      })}
    </>
  )
}

export async function showSettings(): Promise<void> {
  await Promise.all(FEATURES.map((feature) => feature.onSettings?.()))
}
