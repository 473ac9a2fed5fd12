import type { SentPage } from "../store/index.ts";

export interface LateCall {
  /** The message that it was about, and the page that it sent or edited, if that is known. */
  id: string;
  page?: SentPage;
}

/**
 * Calls that ended after their node had been replaced. A node can freeze between its last check and the wire, and no
 * platform can refuse it for that. So these outlive the node, and the next one in this process puts their messages right.
 */
class LateCalls {
  private readonly waiting = new Set<LateCall>();
  private repair?: (call: LateCall) => Promise<void>;

  report(call: LateCall): void {
    this.waiting.add(call);
    this.attempt(call);
  }

  repairWith(repair: (call: LateCall) => Promise<void>): void {
    this.repair = repair;
    for (const call of this.waiting) this.attempt(call);
  }

  /** One that fails waits for the next node. */
  private attempt(call: LateCall): void {
    this.repair?.(call).then(
      () => this.waiting.delete(call),
      () => {},
    );
  }
}

export const lateCalls = new LateCalls();
