// Talking to dicecam. Addresses start from this script's, because the page may be a local file in OBS.

export function address(path, token, parameters = {}) {
  const url = new URL(path, import.meta.url);
  url.search = new URLSearchParams(token ? { token, ...parameters } : parameters);
  return url.href;
}

/** Follows the table's events, reconnecting for as long as it takes. `getToken` may be asynchronous. */
export function follow(getToken, onMessage, onLost) {
  const retry = () => {
    onLost();
    setTimeout(connect, 1000);
  };
  async function connect() {
    let token;
    try {
      token = await getToken();
    } catch {
      return retry();
    }
    const socket = new WebSocket(address("/api/events", token).replace(/^http/, "ws"));
    socket.onmessage = (event) => onMessage(JSON.parse(event.data));
    socket.onclose = retry;
  }
  connect();
}

/** The rolls, newest first, with one more put in or brought up to date. */
export function withRoll(rolls, roll, most) {
  const newestFirst = (a, b) => Date.parse(b.at) - Date.parse(a.at) || b.roll - a.roll;
  return [roll, ...rolls.filter((other) => other.id !== roll.id)].sort(newestFirst).slice(0, most);
}
