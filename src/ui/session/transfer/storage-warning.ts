export const KEPT_HERE_ONLY =
  'Your work is kept in this browser only. Safari may erase it after seven days without a visit, so back up what matters.'
