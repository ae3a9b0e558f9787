import type { Api } from "../data/types";

/** What every view is given. */
export interface Scope {
  apis: Api[]; // the chosen one, or all
  api: Api; // the chosen one, or for a view of one API at a time, the first
  filter: { api: string | undefined }; // for a request that covers `apis`
  id: string; // the second part of the view's path
}
