/** The whole of undici takes four times as long to load as its client, which is all that visits use. */
declare module 'undici/lib/dispatcher/client.js' {
  export { Client as default } from 'undici'
}
