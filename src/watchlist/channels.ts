import { BadValue } from './problem.ts'
import { MAIL, urlFault, WEB } from './schema/addresses.ts'
import type { WrittenChannel } from './schema/channels.ts'
import { atCommas } from './schema/values.ts'
import { UnsetVariables, type Variables, variablesIn } from './variables.ts'
import type { Channel } from './watchlist.ts'

/** Without `variables` nothing is expanded, and a channel that needs some is unusable but not at fault. */
export function expandChannel(
  written: WrittenChannel,
  variables?: Variables,
): { channel: Channel; fault?: BadValue } {
  const needed = variablesIn(...Object.values(written).flat())
  if (!variables) return { channel: { ...written, missing: needed } }
  const fields = Object.entries(written).map(([key, value]) => [
    key,
    Array.isArray(value)
      ? value.flatMap((each) => atCommas(variables.expand(each)))
      : variables.expand(value),
  ])
  const channel: Channel = { ...Object.fromEntries(fields), missing: variables.unset(needed) }
  if (channel.missing.length > 0) return { channel, fault: new UnsetVariables(channel.missing) }
  const fault = urlFault(channel.url, channel.type === 'email' ? MAIL : WEB)
  if (!fault) return { channel }
  return {
    channel: { ...channel, missing: variablesIn(written.url) },
    fault: new BadValue(`once expanded, its url ${fault}`),
  }
}
