import { expose } from 'comlink'
import { WorkerApi } from './api'

expose(new WorkerApi())
