import { parentPort } from 'node:worker_threads'
import { createEngine } from '../sandbox/engine'
import type { Job } from '../sandbox/job'

const run = await createEngine()

parentPort?.on('message', (job: Job) => parentPort?.postMessage(run(job)))
parentPort?.postMessage('ready')
