import type { Draft } from '../state/draft.ts'

const WORD = 'application/x-pharo-relay-word'

/** Attributes that let an element be dragged into the composer as `word`. */
export function draggableWord(word: string): {
  draggable: true
  onDragStart(event: DragEvent): void
} {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      dataTransfer?.setData(WORD, word)
      dataTransfer?.setData('text/plain', word)
    },
  }
}

/** A text field's own drop would join the word to its neighbours. */
export function wordDropTarget(draft: Draft): {
  onDragOver(event: DragEvent): void
  onDrop(event: DragEvent): void
} {
  return {
    onDragOver(event) {
      if (event.dataTransfer?.types.includes(WORD)) event.preventDefault()
    },
    onDrop(event) {
      const word = event.dataTransfer?.getData(WORD)
      if (!word) return
      event.preventDefault()
      draft.insertWord(word)
    },
  }
}
