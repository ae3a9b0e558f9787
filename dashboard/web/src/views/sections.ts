import type { FunctionComponent } from "preact";

import type { IconName } from "../parts/icons";
import { Bots } from "./bots";
import { CoverageView } from "./coverage";
import { Editor } from "./editor";
import { FaultView } from "./fault";
import { Faults } from "./faults";
import { InvariantView } from "./invariant";
import { Invariants } from "./invariants";
import { Learning } from "./learning";
import { Overview } from "./overview";
import { Review } from "./review";
import type { Scope } from "./scope";
import { SteeringView } from "./steering";

type View = FunctionComponent<Scope>;

export interface Section {
  path: string;
  title: string;
  icon: IconName;
  promise: string; // what it will show, for a store that is still empty
  viewOf: (id: string) => View;
}

export const SECTIONS: Section[] = [
  {
    path: "",
    title: "Overview",
    icon: "overview",
    promise: "each API's health, open faults, traffic, latency and coverage",
    viewOf: () => Overview,
  },
  {
    path: "faults",
    title: "Faults",
    icon: "faults",
    promise: "each fault once, with the shortest way to reproduce it",
    viewOf: (id) => (id ? FaultView : Faults),
  },
  {
    path: "invariants",
    title: "Invariants",
    icon: "invariants",
    promise: "what the answers always look like, for you to confirm or reject",
    viewOf: (id) => (id === "new" ? Editor : id ? InvariantView : Invariants),
  },
  {
    path: "review",
    title: "Review",
    icon: "review",
    promise: "the ten questions whose answers would teach Unrest most",
    viewOf: () => Review,
  },
  {
    path: "learning",
    title: "Learning",
    icon: "learning",
    promise: "the rules that Unrest has found, and which strategy earns its budget",
    viewOf: () => Learning,
  },
  {
    path: "coverage",
    title: "Coverage",
    icon: "coverage",
    promise: "what has been tested, and what has not",
    viewOf: () => CoverageView,
  },
  {
    path: "bots",
    title: "Bots",
    icon: "bots",
    promise: "the monitor's bots, with their state and their logs",
    viewOf: () => Bots,
  },
  {
    path: "steering",
    title: "Steering",
    icon: "steering",
    promise: "the weights that tell testers where to spend their requests",
    viewOf: () => SteeringView,
  },
];

/** The views that cannot show all APIs at once. */
export const VIEWS_OF_ONE_API: View[] = [Editor, Learning, CoverageView, SteeringView];
