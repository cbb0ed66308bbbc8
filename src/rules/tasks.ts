// What a worker thread can be asked to do. Each task takes plain data and gives plain data.
export { judge } from './judge.ts'
export { previewOf } from './preview.ts'
export { replayVersions } from './replay.ts'
