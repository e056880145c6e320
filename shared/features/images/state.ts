import { IMAGE_CHOICE } from './schema.ts'

export const imagesState = {
  cardFields: IMAGE_CHOICE,
}
