// A recording holds no private key: only made-up secrets and backups, which each test seals under new ones.
// Another implementation of age does that, so the vault's format is held to the standard.

import { readFileSync } from "node:fs";
import { Decrypter, Encrypter, generateHybridIdentity, identityToRecipient } from "age-encryption";

export const PASSPHRASE = "guards nothing real";
export const VAULT_KEY = "state/vault/key.age";

/** Returns a function that gives the text of one of that vault's files. */
export async function openVault(keyFile) {
  const [ofKey, ofEntries] = [new Decrypter(), new Decrypter()];
  ofKey.addPassphrase(PASSPHRASE);
  ofEntries.addIdentity(await ofKey.decrypt(readFileSync(keyFile), "text"));
  return (file) => ofEntries.decrypt(readFileSync(file), "text");
}

/** `backupKey` is a secret of the vault, and seals the backups of clients' entries in the database. */
export async function newVault() {
  const [identity, backupKey] = [await generateHybridIdentity(), await generateHybridIdentity()];
  const ofKey = new Encrypter();
  ofKey.setPassphrase(PASSPHRASE);
  // The file names its own work factor, and a real one takes seconds in JavaScript.
  ofKey.setScryptWorkFactor(10);
  return { key: await ofKey.encrypt(identity), seal: (text) => sealFor(identity, text), backupKey };
}

export function openBackups(dump, backupKey) {
  const opener = new Decrypter();
  if (backupKey) opener.addIdentity(backupKey);
  return recode(dump, "sealed", "open", (bytes) => opener.decrypt(bytes));
}

export function sealBackups(dump, backupKey) {
  return recode(dump, "open", "sealed", (bytes) => sealFor(backupKey, bytes));
}

async function sealFor(identity, content) {
  const sealer = new Encrypter();
  sealer.addRecipient(await identityToRecipient(identity));
  return sealer.encrypt(content);
}

async function recode(dump, from, to, change) {
  let recoded = dump;
  for (const [whole, base64] of dump.matchAll(new RegExp(`"backup":\\{"${from}":"(.*?)"`, "g"))) {
    const changed = Buffer.from(await change(Buffer.from(base64, "base64")));
    recoded = recoded.replace(whole, `"backup":{"${to}":"${changed.toString("base64")}"`);
  }
  return recoded;
}
