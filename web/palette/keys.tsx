import './palette.css'
import type { VNode } from 'preact'
import { type Chord, describeChord } from './chord.ts'

export function ChordKeys({ chord }: { chord: Chord }): VNode {
  return <kbd class="keys">{describeChord(chord)}</kbd>
}
