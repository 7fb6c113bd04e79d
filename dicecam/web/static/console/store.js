// What the console knows about the table, kept up to date by the server, and its way of asking for changes.

import { address, follow, withRoll } from "../shared/server.js";

const TOKEN_KEY = "dicecam-token";
const MOST_ROLLS = 1000;

export const store = { token: null, connected: false, refusal: null, table: null, choices: null, rolls: [] };
const listeners = new Set();
const rollListeners = new Set();

export const onChange = (listener) => listeners.add(listener);
/** Called with a roll and its previous revision as it happens, and never for a snapshot. */
export const onRoll = (listener) => rollListeners.add(listener);

export function update(changes) {
  Object.assign(store, changes);
  for (const listener of listeners) listener();
}

/** Resolves to the answer's JSON, or throws the server's own words. A File is sent as it is. */
export async function api(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${store.token}`, ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(`/api${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new Error("dicecam is not answering");
  });
  const answer = await response.json().catch(() => ({ error: `dicecam failed (${response.status})` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export const apiAddress = (path, parameters) => address(`/api${path}`, store.token, parameters);
export const pictureAddress = (roll, number) => apiAddress(`/rolls/${roll.id}/pictures/${number}`);
export const refreshChoices = async () => update({ choices: await api("GET", "/choices") });

async function signIn() {
  try {
    store.token = localStorage.getItem(TOKEN_KEY) ?? (await api("GET", "/token")).token;
    await refreshChoices().catch(async (error) => {
      if (!error.status) throw error;
      store.token = (await api("GET", "/token")).token;
      await refreshChoices();
    });
  } catch (error) {
    store.refusal = error.status ? error.message : null;
    throw error;
  }
  return store.token;
}

function receive({ type, table, rolls, roll }) {
  if (type === "snapshot") return update({ connected: true, refusal: null, table, rolls });
  if (type === "table") {
    if (JSON.stringify(table.game) !== JSON.stringify(store.table.game)) refreshChoices();
    return update({ table });
  }
  const before = store.rolls.find((other) => other.id === roll.id);
  update({ rolls: withRoll(store.rolls, roll, MOST_ROLLS) });
  for (const listener of rollListeners) listener(roll, before);
}

export function connect() {
  const given = new URLSearchParams(location.search).get("token");
  if (given) {
    localStorage.setItem(TOKEN_KEY, given);
    // The address bar may well be on stream.
    history.replaceState(null, "", `/${location.hash}`);
  }
  follow(signIn, receive, () => update({ connected: false }));
}
