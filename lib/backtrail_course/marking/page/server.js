// Talks to the server. Changes go one at a time, in order, and wait while the course is locked.

const tab = [...crypto.getRandomValues(new Uint32Array(3))]
  .map((word) => word.toString(16).padStart(8, "0"))
  .join("");

/** The server could not be reached, so it may or may not have acted. */
class Unreached extends Error {}

/** @param {string} name @param {object} body @returns {Promise<any>} */
export async function request(name, body) {
  const quiet = name === "look" ? "?no_track_activity=1" : ""; // a hub may stop an idle server
  const reply = await fetch(`${location.pathname}/${name}${quiet}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-XSRFToken": document.body.dataset.xsrf ?? "" },
    body: JSON.stringify({ ...body, tab }),
    keepalive: name === "leave",
  }).catch(() => null);
  if (!reply || reply.status > 500) throw new Unreached("the server does not answer");
  if (reply.status === 403) throw new Error("Jupyter has logged you out, or does not allow this");
  const content = await reply.json().catch(() => ({ message: reply.statusText }));
  if (!reply.ok) throw new Error(content.message);
  return content;
}

/** Sends a change until the server takes or refuses it. Sending one twice does no harm.
 * @param {string} name @param {object} body @param {(why: string) => void} onWait */
export async function insist(name, body, onWait) {
  for (let tries = 1; ; tries++) {
    let why = "another command, such as grade or sync, is changing the course";
    try {
      const reply = await request(name, body);
      if (!reply.busy) return reply;
    } catch (error) {
      if (!(error instanceof Unreached)) throw error;
      why = error.message;
    }
    if (tries > 6) onWait(why);
    await new Promise((resolve) => setTimeout(resolve, Math.min(1000, 50 * tries)));
  }
}

let last = Promise.resolve();
export const queue = { waiting: 0, added: 0 };

/** @param {() => Promise<void>} job which does not throw @param {() => void} afterwards */
export function inTurn(job, afterwards) {
  queue.waiting++;
  queue.added++;
  last = last.then(job).then(() => {
    queue.waiting--;
    afterwards();
  });
}
