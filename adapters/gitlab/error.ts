import { z } from "zod";
import { clip, parseJson, Problem, type Secrets } from "../../src/model/index.ts";

interface Facts {
  /** The HTTP status; `unsent` if no connection was made, and `lost` if a request may have arrived. */
  status: number | "unsent" | "lost";
  /** GitLab's own words. */
  reason?: string;
  retryAfterMs?: number;
}

/** A failed API call. It holds neither the request nor the error beneath, since those hold the token. */
export class GitLabError extends Problem {
  readonly status: Facts["status"];
  readonly reason: string;
  readonly retryAfterMs?: number;

  constructor(say: Problem["say"], { status, reason = "", retryAfterMs }: Facts) {
    super(say);
    this.status = status;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }

  /** GitLab may have done what was asked. */
  get unsure(): boolean {
    return this.status === "lost" || (this.status !== "unsent" && this.status >= 500);
  }

  /** The same request may work later. */
  override get passing(): boolean {
    return this.unsure || this.status === "unsent" || this.status === 408 || this.status === 429;
  }
}

/** Whether GitLab's API answered with one of these. A token's missing scope is never what a caller means by 403. */
export function hasStatus(error: unknown, ...statuses: number[]): error is GitLabError {
  return error instanceof GitLabError && error.reason !== missingScope && statuses.some((it) => it === error.status);
}

/** For `catch`: puts what a status means for one call in place of its general meaning. */
export function meaning(status: number, say: Problem["say"]): (error: unknown) => never {
  return (error) => {
    throw hasStatus(error, status) ? new Problem(say) : error;
  };
}

/** For `catch`: what to go on with where GitLab does not have something, or does not show it to the bot. */
export function ifHidden<T>(instead: T): (error: unknown) => T {
  return (error) => {
    if (hasStatus(error, 403, 404)) return instead;
    throw error;
  };
}

const missingScope = "insufficient_scope";
const errorBody = z.object({ message: z.unknown().optional(), error: z.unknown().optional() });
const networkError = z.object({ cause: z.object({ code: z.string() }) });
const beforeSending = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY/;

export function refusal({ status, headers }: Response, body: string, secrets: Secrets): GitLabError {
  const reason = clip(secrets.scrub(reasonIn(body) ?? `HTTP ${status}`), 300);
  const location = secrets.scrub(headers.get("location") ?? "");
  const retryAfterMs = Number(headers.get("retry-after")) * 1000 || (status === 429 ? 60_000 : undefined);
  const say: Problem["say"] = ({ gitlab }) => {
    if (status < 400) return gitlab.redirected(location);
    if (status === 401) return gitlab.badToken;
    if (status === 403) return reason === missingScope ? gitlab.missingScope : gitlab.forbidden;
    if (status === 429) return gitlab.rateLimited;
    return status >= 500 ? gitlab.unavailable(status) : gitlab.refused(reason);
  };
  return new GitLabError(say, { status, reason, retryAfterMs });
}

export function noReply(url: string, error: unknown): GitLabError {
  const cause = networkError.safeParse(error).data?.cause.code ?? (error instanceof Error ? error.name : "no reply");
  const status = beforeSending.test(cause) ? "unsent" : "lost";
  return new GitLabError((t) => t.gitlab.unreachable(url, cause), { status });
}

export function badToken(): GitLabError {
  return new GitLabError((t) => t.gitlab.badToken, { status: 401 });
}

export function notGitLab(url: string): GitLabError {
  return new GitLabError((t) => t.gitlab.notGitLab(url), { status: 200 });
}

/** `message` may be a string, a list or a map of fields. A proxy's HTML page says nothing of use. */
function reasonIn(body: string): string | undefined {
  const { data } = errorBody.safeParse(parseJson(body));
  const said = data?.message ?? data?.error;
  return typeof said === "string" ? said : JSON.stringify(said);
}
