import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";

const cipher = "aes-256-gcm";
const ivLength = 12;
const authTagLength = 16;

/** The name is authenticated too, so a value cannot be moved to another row. */
export function seal(key: Buffer, name: string, plain: string): string {
  const iv = randomBytes(ivLength);
  const sealing = createCipheriv(cipher, key, iv).setAAD(Buffer.from(name));
  return Buffer.concat([iv, sealing.update(plain), sealing.final(), sealing.getAuthTag()]).toString("base64");
}

/** Gives nothing if this key does not open it. */
export function unseal(key: Buffer, name: string, base64: string): string | undefined {
  try {
    const sealed = Buffer.from(base64, "base64");
    const opening = createDecipheriv(cipher, key, sealed.subarray(0, ivLength), { authTagLength });
    opening.setAAD(Buffer.from(name)).setAuthTag(sealed.subarray(-authTagLength));
    return Buffer.concat([opening.update(sealed.subarray(ivLength, -authTagLength)), opening.final()]).toString();
  } catch {
    return undefined;
  }
}

/** On disk, and whole, before anything is sealed or signed with it. */
export function writeKey(file: string, key = randomBytes(32).toString("hex")): void {
  writeFileSync(`${file}.new`, key, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}
