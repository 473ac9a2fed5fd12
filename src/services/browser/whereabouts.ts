import type { Cluster, Topic } from "../../cluster/index.ts";

interface Sighting {
  browserId: string;
  node: string;
  connected: boolean;
}

/** Which node each browser is connected to. Nothing is stored: a node that joins asks the others. */
export class Whereabouts {
  private readonly nodes = new Map<string, string>();
  private readonly sightings: Topic<Sighting>;

  /** `moved` hears of each browser that connects to another node. */
  constructor(
    private readonly cluster: Cluster,
    moved: (browserId: string) => void,
  ) {
    this.sightings = cluster.topic("browser seen", (sighting) => {
      this.note(sighting);
      if (sighting.connected) moved(sighting.browserId);
    });
    const rollCall = cluster.topic<null>("browser roll call", () => {
      for (const [browserId, node] of this.nodes) if (node === cluster.self.id) this.report(browserId, true);
    });
    void rollCall.tell(null);
  }

  report(browserId: string, connected: boolean): void {
    const sighting = { browserId, node: this.cluster.self.id, connected };
    this.note(sighting);
    void this.sightings.tell(sighting);
  }

  isConnected(browserId: string): boolean {
    return this.nodes.get(browserId) === this.cluster.self.id || this.isElsewhere(browserId);
  }

  isElsewhere(browserId: string): boolean {
    return this.cluster.peers.some(({ id }) => id === this.nodes.get(browserId));
  }

  private note({ browserId, node, connected }: Sighting): void {
    if (connected) this.nodes.set(browserId, node);
    else if (this.nodes.get(browserId) === node) this.nodes.delete(browserId);
  }
}
