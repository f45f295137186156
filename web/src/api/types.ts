// `npm run lint` generates openapi.d.ts from the server's document. The bundle needs none of it.
import type { components } from "./openapi";

export type Schemas = components["schemas"];

export type Assignment = Schemas["Assignment"];
export type Dialect = Assignment["dialect"];
export type Me = Schemas["Me"];
export type Regrade = Schemas["Regrade"];
export type Rules = Assignment["rules"];
export type Standing = Schemas["Gradebook"]["students"][number];
export type Verdict = Schemas["Report"]["verdict"];
