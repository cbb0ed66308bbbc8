import { type Deadline, unlessLate } from '../deadline.ts'
import { Slots } from '../slots.ts'
import type { DnsFacts } from '../visit.ts'
import type { Names } from './names.ts'

/** How long DNS facts may keep a visit waiting once the site itself has answered. */
const GRACE_MS = 1500
/** Hosts are looked up this many at a time, as a larger burst overflows a UDP buffer and is partly lost. */
const BURST = { hosts: 24, ms: 50 }

/** Gathers each host's DNS facts beside its visit. */
export class Enquirer {
  readonly #burst = new Slots(BURST.hosts)

  async begin(host: string, names: Names, deadline: Deadline): Promise<{ finish(): Promise<DnsFacts> }> {
    const { enquireAbout } = await deadline.pauseFor(import('./facts.ts'))
    const release = await this.#burst.take('', deadline)
    const { facts, done } = enquireAbout(host, names)
    unlessLate(done, BURST.ms).then(release)
    return {
      finish: async () => {
        await unlessLate(done, GRACE_MS, deadline)
        // Sorted, or the order in which answers came would show in the snapshot.
        return Object.fromEntries(Object.entries(facts).sort())
      },
    }
  }
}
