import { LRUCache } from "lru-cache";
import type { Cluster, Topic } from "../../cluster/index.ts";

const mostFailures = 5;
const windowMs = 60_000;

/** Lets each address fail to sign in only so often, on all nodes together. */
export class SignInFailures {
  private readonly failures = new LRUCache<string, number>({ max: 10_000, ttl: windowMs, noUpdateTTL: true });
  private readonly failed: Topic<string>;

  constructor(private readonly cluster: Cluster) {
    this.failed = cluster.topic("failed sign-in", (address) => this.count(address));
  }

  /** `signIn` resolves to nothing when it fails. An address's tries go one at a time, so a burst gets no more. */
  attempt<Result>(address: string, signIn: () => Promise<Result>, refusal: (seconds: number) => Error) {
    return this.cluster.exclusively(`sign-in ${address}`, async () => {
      await this.cluster.catchUp();
      if ((this.failures.get(address) ?? 0) >= mostFailures)
        throw refusal(Math.ceil(this.failures.getRemainingTTL(address) / 1000));
      const result = await signIn();
      if (result) return result;
      this.count(address);
      await this.failed.tell(address);
      return undefined;
    });
  }

  private count(address: string): void {
    this.failures.set(address, (this.failures.get(address) ?? 0) + 1);
  }
}
