import { onTestFinished } from 'vitest'
import { fingerprint } from '../formats/grants'
import { CauseService } from '../worker/cause/cause-service'
import { ExperimentService } from '../worker/experiment-service'
import { GrantedEnvironment } from '../worker/granted-environment'
import { OpenSessions } from '../worker/open-sessions'
import { database } from './database'
import { answer } from './experiment'
import { serve } from './server'

/** A tab's service on an empty database, and a model that it may ask. */
export async function experimentService(handle = (response) => answer(response, 'Done')) {
  const [db, environment] = [database(), new GrantedEnvironment()]
  const server = await serve(handle)
  onTestFinished(server.close)
  environment.grants = {
    secrets: new Map([['origin', 'a-key-of-the-users']]),
    enabled: new Set([fingerprint(server.baseUrl)]),
  }

  const newTab = () => new ExperimentService(db, environment, new OpenSessions(db, environment))
  const newCauseService = (on = db) => {
    const sessions = new OpenSessions(on, environment)
    return new CauseService(on, sessions, new ExperimentService(on, environment, sessions))
  }
  const model = { baseUrl: server.baseUrl, id: 'm' }
  return { db, experiments: newTab(), model, newTab, newCauseService, requests: server.requests }
}
