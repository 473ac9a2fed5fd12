export { type Announcement, Cluster, departures, type Node, type Topic, type Transaction } from "./cluster.ts";
export { machineOf } from "./machine.ts";
export { socketsUntil } from "./sockets.ts";
export { leaseMs } from "./statements.ts";
