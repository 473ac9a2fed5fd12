import { hash } from "node:crypto";
import { z } from "zod";
import type { FeishuPage } from "../../renderers/feishu.ts";
import { type Address, DeliveryError } from "../../src/model/index.ts";
import type { FeishuApi } from "./api.ts";
import { codes, FeishuError, hasCode } from "./error.ts";

const messages = "/open-apis/im/v1/messages";
const sent = z.object({ data: z.object({ message_id: z.string() }) }).transform(({ data }) => data.message_id);

/** Posts a page, to one viewer where that is asked for and possible. */
export async function sendPage(api: FeishuApi, to: Address, page: FeishuPage, key: string): Promise<string> {
  // An ephemeral card cannot go in a thread, and away from its thread it would be missed.
  if (to.only && !to.thread && page.msgType === "interactive") {
    const data = { chat_id: to.chat, open_id: to.only, msg_type: page.msgType, card: JSON.parse(page.content) };
    try {
      return await api.call({ method: "POST", url: "/open-apis/ephemeral/v1/send", data }, sent);
    } catch (error) {
      // Only ordinary groups take them.
      if (!(error instanceof FeishuError)) throw error;
    }
  }
  return sendMessage(api, to, page, key);
}

/** Posts as near to the address as Feishu allows: in the thread, else as a quote of its root, else in the chat. */
export async function sendMessage(
  api: FeishuApi,
  to: Address,
  { msgType, content }: { msgType: string; content: string },
  key: string,
): Promise<string> {
  // Feishu posts one message for each uuid in an hour. The type is in it so that text can stand in for a posted card.
  const uuid = hash("sha256", `${to.chat} ${msgType} ${key}`).slice(0, 40);
  const post = (path: string, fields: object) =>
    api.call({ method: "POST", url: messages + path, data: { msg_type: msgType, content, uuid, ...fields } }, sent);
  const toChat = () => post("?receive_id_type=chat_id", { receive_id: to.chat });
  const reply = (inThread: boolean) => post(`/${to.thread}/reply`, { reply_in_thread: inThread });

  if (!to.thread) return toChat();
  return reply(true)
    .catch(onCodes(codes.noThreads, () => reply(false)))
    .catch(onCodes(codes.messageGone, toChat));
}

/** Replaces a card. */
export async function editPage(api: FeishuApi, id: string, { msgType, content }: FeishuPage): Promise<void> {
  if (msgType !== "interactive") throw new DeliveryError("resend", "Feishu can replace a message only with a card");
  try {
    await api.call({ method: "PATCH", url: `${messages}/${id}`, data: { content } }, z.unknown());
  } catch (error) {
    // This is how Feishu says that the message is not a card.
    throw hasCode(error, codes.badParameter) ? new DeliveryError("resend", error.message) : error;
  }
}

function onCodes<T>(among: number[], instead: () => Promise<T>): (error: unknown) => Promise<T> {
  return (error) => (hasCode(error, among) ? instead() : Promise.reject(error));
}
