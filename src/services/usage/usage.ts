import type { Topic } from "../../cluster/index.ts";
import {
  type AgentEvent,
  dayMs,
  newId,
  type Person,
  Problem,
  type Project,
  type Turn,
  type Usage as Tokens,
  type View,
} from "../../model/index.ts";
import { tables, type Tx } from "../../store/index.ts";
import { sumUsage, type UsageSum } from "../../store/usage-sums.ts";
import type { Budget } from "../../wording/usage.ts";
import type { Basics } from "../basics.ts";
import type { Core } from "../core.ts";
import type { TurnScope } from "../turns/hooks.ts";
import { usageCard } from "./card.ts";
import { costOf, priceOf, tokensPerDollar } from "./prices.ts";
import { Spending } from "./spending.ts";

/** Records what every model call used, and holds turns to their budgets. */
export class Usage {
  private readonly spending = new Spending();
  private readonly calendar: Intl.DateTimeFormat;
  private readonly loaded: Promise<void>;
  private readonly spent: Topic<{ id: string; node: string; sums: UsageSum[] }>;
  private counting = false;
  private readonly overdrawn = new WeakSet<Turn>();

  constructor(
    private readonly core: Core,
    private readonly basics: Basics,
  ) {
    // Swedish dates are written as 2027-01-04.
    this.calendar = new Intl.DateTimeFormat("sv", { timeZone: core.settings.timezone });
    this.spent = core.cluster.topic("spent", ({ node, sums }) => {
      if (this.counting && node !== core.cluster.self.id) for (const sum of sums) this.spending.add(sum);
    });
    this.loaded = this.load();
    // If today's spending cannot be read, each turn fails with the cause, and not the process.
    this.loaded.catch(() => {});

    basics.turns.hook({
      starting: async (scope) => {
        await this.loaded;
        this.enforce(scope);
      },
      event: (scope, event) => this.watch(scope, event),
      saving: (tx, scope, events) => this.save(tx, scope, events),
    });
  }

  /** Today and the last `days`, for this project or for all. */
  async report(project: Project, asker: Person, { days, all }: { days: number; all: boolean }): Promise<View> {
    const { projects } = this.basics;
    const { today } = this;
    const firstDay = new Date(Date.parse(today) - (days - 1) * dayMs).toISOString().slice(0, 10);
    const sums = await sumUsage(this.core.store, today, firstDay, all ? undefined : project.id);
    const named = [...(await projects.all()), ...(await this.core.store.all(tables.people, {}))];
    const report = {
      project: all ? undefined : project.name,
      today,
      days,
      sums,
      names: new Map(named.map(({ id, name }) => [id, name])),
      budgets: this.budgets(project, asker.id),
      timezone: this.core.settings.timezone,
    };
    return usageCard(report, projects.wording(project));
  }

  private get today(): string {
    return this.calendar.format(Date.now());
  }

  /** In a cluster it reads while no node can write, so that each call is in the sums or in the news, and not in both. */
  private async load(): Promise<void> {
    const { store, cluster } = this.core;
    const start = (sums: UsageSum[]) => {
      for (const sum of sums) if (sum.day === this.today) this.spending.add(sum);
      this.counting = true;
    };
    if (!cluster.shared) return start(await sumUsage(store, this.today));
    await store.write(async (tx) => {
      const [sums] = await Promise.all([sumUsage(store, this.today), cluster.catchUp()]);
      tx.onCommit(() => start(sums));
    });
  }

  /** An answer or a verdict that has been paid for is kept, so a turn is stopped only when it goes on working. */
  private watch(scope: TurnScope, event: AgentEvent): void {
    if (event.type === "usage") {
      this.spending.add(this.priced(scope, event));
      if (this.overdrawn.has(scope.turn)) this.enforce(scope);
      else if (this.spentBudget(scope)) this.overdrawn.add(scope.turn);
    } else if (event.type === "tool" && !event.name.startsWith("submit_")) this.enforce(scope);
  }

  private save(tx: Tx, scope: TurnScope, events: AgentEvent[]): void {
    const { shared, self } = this.core.cluster;
    const sums = events.flatMap((event) => (event.type === "usage" ? this.priced(scope, event) : []));
    for (const sum of sums) tx.insert(tables.usage, { ...sum, runId: scope.turn.runId, at: Date.now() });
    // Without an id, two calls that cost the same would be heard as one.
    if (shared && sums.length > 0) tx.announce(this.spent, { id: newId(), node: self.id, sums });
  }

  private priced(scope: TurnScope, { inputTokens, cachedTokens, outputTokens }: Tokens): UsageSum {
    const { projectId, personId } = scope.turn;
    const tokens = { inputTokens, cachedTokens, outputTokens };
    const price = this.price(scope);
    const costUsd = price ? costOf(tokens, price) : null;
    return { ...tokens, costUsd, projectId, personId, backend: scope.thread.backend, day: this.today };
  }

  private price({ thread }: TurnScope) {
    return priceOf(this.core.settings.backends[thread.backend]);
  }

  private enforce(scope: TurnScope): void {
    const budget = this.spentBudget(scope);
    if (!budget) return;
    const unpriced = !this.price(scope);
    throw new Problem((t) =>
      [t.usage.spent(budget, this.core.settings.timezone), unpriced && t.usage.unpriced(tokensPerDollar)]
        .filter(Boolean)
        .join(" "),
    );
  }

  private spentBudget(scope: TurnScope): Budget | undefined {
    const price = this.price(scope);
    if (price?.input === 0 && price.output === 0) return undefined;
    return this.budgets(scope.project, scope.turn.personId).find(({ spent, limit }) => spent >= limit);
  }

  private budgets(project: Project, personId: string | null): Budget[] {
    const options = this.basics.projects.optionsOf(project);
    const holders = [
      ["budgets.projectDailyUsd", project.id],
      ["budgets.userDailyUsd", personId],
    ] as const;
    return holders.flatMap(([key, id]) => {
      const limit = options[key];
      return id && limit !== undefined ? { key, limit, spent: this.spending.of(id, this.today) } : [];
    });
  }
}
