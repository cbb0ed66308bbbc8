import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { generate } from 'selfsigned'
import { tempFolder } from './repository.ts'

const DAY = 86_400_000
const KEYS = { keyType: 'ec', algorithm: 'sha256' }

/**
 * A certificate authority for one test. A visitor given its `env` trusts it, and
 * `issue(name, { expired, selfSigned })` gives the `tls` option of a web server.
 */
export async function testAuthority() {
  const root = await generate([{ name: 'organizationName', value: 'Test Authority' }], {
    ...KEYS,
    extensions: [{ name: 'basicConstraints', cA: true, critical: true }],
  })
  const file = join(tempFolder(), 'authority.pem')
  writeFileSync(file, root.cert)
  const issue = async (name, { expired = false, selfSigned = false } = {}) => {
    const issued = await generate([{ name: 'commonName', value: name }], {
      ...KEYS,
      notBeforeDate: new Date(Date.now() - 30 * DAY),
      notAfterDate: new Date(Date.now() + (expired ? -DAY : DAY)),
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: name }] }],
      ca: selfSigned ? undefined : { key: root.private, cert: root.cert },
    })
    return { key: issued.private, cert: issued.cert }
  }
  return { env: { NODE_EXTRA_CA_CERTS: file }, issue }
}
