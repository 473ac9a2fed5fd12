export { type AddJob, Jobs, type JobTry } from "./jobs.ts";
