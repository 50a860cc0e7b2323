import { expose } from 'comlink'
import { Database } from '../../storage/database'
import { CatalogService } from './catalog-service'

// The Sessions screen has this worker to itself, so that reading logs holds up neither the page nor an agent.
expose(new CatalogService(new Database()))
