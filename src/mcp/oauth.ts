import { randomBytes } from "node:crypto";
import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { idFrom } from "../model/ids.ts";
import { VaultLocked } from "../store/index.ts";
import { LoginNeeded, type McpHost } from "./host.ts";

/** A login that waits for a person to open `url`. It is plain data, so that any node can finish it. */
export interface Login {
  url: string;
  /** Comes back with the code, and proves that this login asked for it. */
  state: string;
  serverUrl: string;
  resourceMetadataUrl?: string;
  scope?: string;
  grant: Grant;
  verifier: string;
}

interface Account {
  name: string;
  url: string;
  host: McpHost;
}

interface Grant {
  redirectUrl: string;
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
}

const fetchFn: FetchLike = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(15_000) });

/** Registers Deckhand as a client, and makes the link. An earlier login holds until this one is finished. */
export async function beginLogin(account: Account, redirectUrl: string): Promise<Login> {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" });
  const options = await challengeIn(await fetchFn(account.url, { method: "POST", headers, body }), account);

  const login: Login = {
    url: "",
    state: randomBytes(24).toString("hex"),
    serverUrl: account.url,
    resourceMetadataUrl: options.resourceMetadataUrl?.href,
    scope: options.scope,
    grant: { redirectUrl },
    verifier: "",
  };
  const provider: OAuthClientProvider = {
    ...providerFor(account, login.grant),
    state: () => login.state,
    saveCodeVerifier: (made) => void (login.verifier = made),
    redirectToAuthorization: (link) => void (login.url = link.href),
  };
  await auth(provider, options);
  return login;
}

/** Trades the code for tokens, which are kept for the address that the login was begun with. */
export async function finishLogin(name: string, host: McpHost, login: Login, authorizationCode: string) {
  const { serverUrl, scope, grant, verifier } = login;
  const account = { name, url: serverUrl, host };
  const provider = { ...providerFor(account, grant), codeVerifier: () => verifier };
  const resourceMetadataUrl = URL.parse(login.resourceMetadataUrl ?? "") ?? undefined;
  await alone(account, () => auth(provider, { serverUrl, resourceMetadataUrl, scope, fetchFn, authorizationCode }));
}

/** `fetch` with the stored token, which is renewed when the server refuses it. */
export function authorizedFetch(account: Account): FetchLike {
  return async (url, init) => {
    const send = ({ tokens }: Grant) => {
      const headers = new Headers(init?.headers);
      headers.set("authorization", `Bearer ${tokens?.access_token}`);
      return fetch(url, { ...init, headers });
    };
    const grant = await stored(account);
    const response = await send(grant);
    if (response.status !== 401) return response;
    const retried = await send(await alone(account, () => renew(account, grant, response)));
    if (retried.status === 401) throw new LoginNeeded(account.name);
    return retried;
  };
}

/** A refresh token may be good for one use, so calls that are refused together, on any node, share one renewal. */
function alone<Result>(account: Account, work: () => Promise<Result>): Promise<Result> {
  return account.host.cluster.exclusively(entryOf(account), work);
}

async function renew(account: Account, refused: Grant, refusal: Response): Promise<Grant> {
  const options = await challengeIn(refusal, account);
  const grant = await stored(account);
  if (grant.tokens?.access_token !== refused.tokens?.access_token) return grant;
  if (!grant.tokens?.refresh_token) throw new LoginNeeded(account.name);

  async function invalidateCredentials(): Promise<never> {
    await account.host.vault.remove(entryOf(account));
    throw new LoginNeeded(account.name);
  }
  const outcome = await auth({ ...providerFor(account, grant), invalidateCredentials }, options);
  if (outcome !== "AUTHORIZED") throw new Error("Its authorization server did not renew the token.");
  return grant;
}

/** A 401 may say where the authorization server is described, and which scope to ask for. */
async function challengeIn(response: Response, { url }: Account) {
  await response.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  return { serverUrl: url, resourceMetadataUrl, scope, fetchFn };
}

function providerFor(account: Account, grant: Grant): OAuthClientProvider {
  return {
    redirectUrl: grant.redirectUrl,
    clientMetadata: {
      client_name: "Deckhand",
      redirect_uris: [grant.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => grant.client,
    saveClientInformation: (client) => void (grant.client = client),
    tokens: () => grant.tokens,
    saveTokens(tokens) {
      grant.tokens = tokens;
      hide(account, grant);
      return account.host.vault.put(entryOf(account), grant, (tx) => account.host.granted(tx, account.name));
    },
    codeVerifier: () => "",
    saveCodeVerifier() {},
    redirectToAuthorization() {},
  };
}

/** From then on its secrets are scrubbed. */
export async function stored(account: Account): Promise<Grant> {
  const grant = await account.host.vault.get<Grant>(entryOf(account)).catch((error: unknown) => {
    if (!(error instanceof VaultLocked)) throw error;
    account.host.log.warn({ server: account.name }, error.message);
  });
  if (!grant) throw new LoginNeeded(account.name);
  hide(account, grant);
  return grant;
}

function hide({ host }: Account, { tokens, client }: Grant): void {
  for (const secret of [tokens?.access_token, tokens?.refresh_token, client?.client_secret]) host.secrets.add(secret);
}

/** By address too, so that a server whose `url` changes is never sent the old one's token. */
function entryOf({ name, url }: Account): string {
  return `mcp/oauth/${idFrom(name, url)}`;
}
