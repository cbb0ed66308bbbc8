import { textOf } from '../html/layout.ts'
import { tagSet } from '../html/tags.ts'
import { type Branch, descendants } from '../html/tree.ts'
import { holdsPaymentAddressOrPhone } from '../payment-details.ts'
import type { Noise } from './noise.ts'

const TRAP_NAME = /honey-?pot|ohnohoney|gform_validation_container|wpforms-field-hp/i
const FIELDS = tagSet('form input select textarea')
const MAX_TEXT = 120

/** A form's decoy for robots: one text field, kept out of sight, whose label is drawn at random. */
export function findSpamTraps(form: Branch, noise: Noise): Branch[] {
  return descendants(form, (branch) => isNamedTrap(branch) && !noise.watches(branch) && isDecoy(branch))
}

export function emptySpamTrap(trap: Branch, noise: Noise): void {
  noise.note('spam trap', textOf(trap))
  trap.children = descendants(trap, ({ name }) => name === 'script')
}

function isNamedTrap({ attributes }: Branch): boolean {
  return TRAP_NAME.test(`${attributes.class} ${attributes.id}`)
}

function isDecoy(trap: Branch): boolean {
  const [field, ...others] = descendants(trap, ({ name }) => FIELDS.has(name))
  if (field?.name !== 'input' || others.length > 0 || (field.attributes.type ?? 'text') !== 'text')
    return false
  const text = textOf(trap)
  return text.length <= MAX_TEXT && !holdsPaymentAddressOrPhone(text)
}
