// The link to towerhost. It holds all the state and sends each topic whole and in order, so every tab shows the
// same thing, and an old answer can't follow a new one.

/** @type {Partial<Topics>} */
export const latest = {};

/** @type {(keyof Topics)[]} */
const TOPICS = ["session", "curve", "playthrough", "network", "tower", "findings", "changes"];

/**
 * @param {(topic: keyof Topics) => void} changed
 * @param {(isConnected: boolean) => void} connected
 */
export function listen(changed, connected) {
  const connect = () => {
    const source = new EventSource("events");
    source.addEventListener("open", () => connected(true));
    source.addEventListener("error", () => connected(false));
    for (const topic of TOPICS) {
      source.addEventListener(topic, (event) => {
        latest[topic] = JSON.parse(event.data);
        changed(topic);
      });
    }
    return source;
  };
  // A browser allows six connections to one server, so a hidden tab gives up its own.
  let source = connect();
  document.addEventListener("visibilitychange", () => {
    source.close();
    if (!document.hidden) source = connect();
  });
}

/**
 * Rejects with the server's own words if it refuses.
 * @template {keyof Actions} Name
 * @param {Name} name
 * @param {Actions[Name][0]} fields
 * @returns {Promise<Actions[Name][1]>}
 */
export async function act(name, fields) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ do: name, ...fields }),
  };
  const response = await fetch("action", request).catch(() => {
    throw new Error("towerhost isn't answering, so nothing was changed");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {Session} session
 * @param {PartName} part
 */
export function isCurrent(session, part) {
  return (latest[part]?.revision ?? 0) >= session.revisions[part];
}
