// What the JSON API answers. dashboard/api/openapi.yaml is the definition.

export interface Paged {
  total?: number;
  next: number | null;
}
export type Page<Name extends string, Item> = Paged & Record<Name, Item[]>;

export interface Api {
  name: string;
  url: string;
  writes: string;
  tested: string | null;
  health: {
    grade: "unknown" | "healthy" | "degraded" | "down";
    reason: string;
    since: string | null;
    certificate_expiry: string | null;
  };
  faults: { errors: number; warnings: number; muted: number; since: string | null };
  requests: number;
  failed_exchanges: number;
  coverage: number | null;
  coverage_level: string | null;
  undelivered_alerts: number;
  ledger_entries: number;
  bots: { total: number; held: number; up: number; crashing: number };
}

export interface Flux {
  requests: number;
  successes: number;
  refusals: number;
  errors: number;
  failed: number;
  valid: number;
  accepted: number;
  p50: number | null;
  p95: number | null;
}

export interface Traffic {
  step_seconds: number;
  total: Flux;
  points: (Flux & { time: string; coverage: number | null })[];
}

export interface ApiEvent {
  api: string;
  time: string;
  kind: string;
  subject: string;
  what: string;
  text: string;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string | null;
  body_base64?: string;
  captures?: { variable: string; pointer: string; value: string }[];
}

export interface Fault {
  id: string;
  api: string;
  state: "open" | "regressed" | "flaky" | "fixed";
  muted: boolean;
  check: string;
  severity: "error" | "warning";
  operations: string[];
  message: string;
  count: number;
  trigger: string | null;
  status: number;
  answer: string;
  steps: HttpRequest[];
  curl: string;
  since: string | null;
  first_seen: string | null;
  last_seen: string | null;
  regressions: number;
  tries: number;
  repeats: number;
  same_cause: string[];
}

export interface FaultDetail extends Fault {
  check_summary: string;
  can_replay: boolean;
  replay_command: string;
}

export type OracleState = "candidate" | "trusted" | "confirmed" | "rejected";

export interface Invariant {
  id: string;
  api: string;
  operation: string;
  status: number | null;
  expression: string;
  words: string;
  state: OracleState;
  kind: string;
  support: number;
  challenges: number;
  broken: boolean;
  likelihood: number;
}

export interface Exhibit {
  request: HttpRequest;
  status: number;
  headers: Record<string, string>;
  answer: string;
  message: string;
  marks: string[];
}

export interface Trial {
  held: number;
  broken: number;
  unknown: number;
  examples: Exhibit[];
  counterexamples: Exhibit[];
  obstacle: string | null;
}

export interface InvariantDetail extends Invariant {
  trial: Trial;
  has_fault: boolean;
}

export type Question = { id: string; api: string; likelihood: number } & (
  | { kind: "invariant"; invariant: Invariant; similar: number }
  | { kind: "grouping"; faults: [Fault, Fault]; likenesses: string[] }
);

export interface Gains {
  tests: number;
  failures: number;
  new_coverage: number;
  new_faults: number;
  novelties: number;
}

export interface Operation extends Gains {
  api: string;
  operation: string;
  invariants: number;
  weight: number;
}

export interface Strategy extends Gains {
  name: string;
  summary: string | null;
}

export interface Criterion {
  name: string;
  level: number;
  covered: number;
  total: number;
}

export interface OperationCoverage {
  operation: string;
  level: string;
  criteria: Criterion[];
  missing: { criterion: string; element: string; why: string }[];
}

export interface Coverage extends Page<"operations", OperationCoverage> {
  level: string | null;
  summary: string;
  criteria: Criterion[];
}

export interface FeatureMap extends Page<"rows", { label: string; tests: number[]; failures: number[] }> {
  columns: string[];
  filled: number;
}

export interface Weights {
  coverage: number;
  faults: number;
  novelty: number;
}

export interface Steering extends Weights {
  operations: Record<string, number>;
}

export interface Bot {
  api: string;
  name: string;
  kind: string;
  state: string;
  orders: "work" | "pause" | "stop";
  held: boolean;
  activity: string;
  pid: number | null;
  restarts: number;
  since: string | null;
}
